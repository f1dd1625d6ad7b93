/* Fitting a network to a function until its error is proved. See docs/fitting.md. */
#ifndef QINET_FIT_FUNCTION_H
#define QINET_FIT_FUNCTION_H

#include <qinet/certify.h>
#include <qinet/fit.h>

QINET_BEGIN_DECLS

/* Finds a narrow network and proves that it is within the tolerance of the function everywhere on
 * the interval. `certificate` and `report` may be NULL.
 *
 * QINET_ERROR_DOMAIN names a pole, a jump or an undefined stretch. After QINET_ERROR_TOLERANCE or
 * QINET_ERROR_UNDECIDED the outputs describe the best network that was found, which the caller
 * frees; its verdict is QINET_UNCERTIFIED if the function is too intricate for a proof to begin. */
QINET_API QINET_CHECKED qinet_status
qinet_fit_function(qinet_network **network, qinet_certificate *certificate,
                   qinet_fit_report *report, const qinet_function *function,
                   qinet_interval interval, const qinet_fit_options *options, qinet_error *error);

QINET_END_DECLS

#endif
