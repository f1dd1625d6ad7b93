/* What a plain fp64 forward pass loses to rounding. */
#ifndef QINET_FIT_ROUNDING_H
#define QINET_FIT_ROUNDING_H

#include <qinet/control.h>
#include <qinet/network.h>

/* The largest difference between a forward pass and the exact network at many places, which are
 * spread like the two or more ascending points x. */
QINET_CHECKED qinet_status qinet_measure_rounding(double *largest, const qinet_network *network,
                                                  const double *x, size_t count,
                                                  const qinet_control *control, qinet_error *error);

/* Replaces *network by one with the same neurons in another order. Each addition rounds at the size
 * of the sum so far, so the hundreds of tiny weights of a graded grid lose nothing if they lead. */
QINET_CHECKED qinet_status qinet_put_small_weights_first(qinet_network **network,
                                                         qinet_error *error);

#endif
