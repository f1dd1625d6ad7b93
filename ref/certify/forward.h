/* What rounding can do to a plain forward pass. */
#ifndef QINET_CERTIFY_FORWARD_H
#define QINET_CERTIFY_FORWARD_H

#include <qinet/control.h>
#include <qinet/network.h>

/* Bounds |forward pass - net| at every double of the interval, for the forward passes and the
 * `activation_error` that docs/certificates.md describes. Infinite if one of them may overflow. */
QINET_CHECKED qinet_status qinet_forward_rounding(double *bound, const qinet_network *network,
                                                  double activation_error,
                                                  const qinet_control *control, qinet_error *error);

#endif
