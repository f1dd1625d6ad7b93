/* Training on a function whose error can be proved afterwards, by qinet_certify. */
#ifndef QINET_TRAIN_FUNCTION_H
#define QINET_TRAIN_FUNCTION_H

#include <qinet/function.h>
#include <qinet/train.h>

QINET_BEGIN_DECLS

/* qinet_train, after a proof that the function is continuous on the interval: a pole or a jump,
 * which the samples could miss, is QINET_ERROR_DOMAIN. The network records the expression. */
QINET_API QINET_CHECKED qinet_status qinet_train_function(
    qinet_network **network, qinet_train_report *report, const qinet_function *function,
    qinet_interval interval, const qinet_train_options *options, qinet_error *error);

QINET_END_DECLS

#endif
