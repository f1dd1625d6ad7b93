/* libqinet: networks net(x) = c + sum_j v_j act(w_j x + b_j) at fp64 machine precision.
 *
 * Conventions for this library and for libqinet-ref:
 *  - Outputs come first and the error comes last. The error may be NULL, and so may options.
 *  - After a failure the outputs are untouched, unless the function says otherwise.
 *  - Every *_free accepts NULL.
 *  - Nothing prints, exits or keeps global state. Any number of threads may share a const handle.
 *  - The rounding mode is the default, to nearest.
 */
#ifndef QINET_H
#define QINET_H

#include <qinet/activation.h>
#include <qinet/basis.h>
#include <qinet/construct.h>
#include <qinet/control.h>
#include <qinet/diagnose.h>
#include <qinet/evaluator.h>
#include <qinet/export.h>
#include <qinet/file.h>
#include <qinet/fit.h>
#include <qinet/fit_samples.h>
#include <qinet/instruction_set.h>
#include <qinet/network.h>
#include <qinet/output.h>
#include <qinet/status.h>
#include <qinet/table.h>
#include <qinet/target.h>
#include <qinet/train.h>

#endif
