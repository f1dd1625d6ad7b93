/* libqinet-ref: proved statements about networks, in ball arithmetic.
 *
 * The conventions of qinet.h hold here too. FLINT keeps caches for each thread, which a thread of
 * yours releases by calling flint_cleanup() before it ends.
 */
#ifndef QINET_REF_H
#define QINET_REF_H

#include <qinet.h>
#include <qinet/bound.h>
#include <qinet/cardinal.h>
#include <qinet/certify.h>
#include <qinet/construct_function.h>
#include <qinet/fit_function.h>
#include <qinet/function.h>
#include <qinet/train_function.h>

#endif
