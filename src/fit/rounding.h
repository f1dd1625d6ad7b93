/* What a plain fp64 forward pass loses to rounding. */
#ifndef QINET_FIT_ROUNDING_H
#define QINET_FIT_ROUNDING_H

#include <qinet/network.h>

/* About the most by which a forward pass differs from the exact network, near two or more ascending
 * points. It comes from the size of each rounding in a pass, so unlike the largest error of a few
 * passes it holds no luck that a search could select for. */
QINET_CHECKED qinet_status qinet_forward_noise(double *largest, const qinet_network *network,
                                               const double *x, size_t count, qinet_error *error);

/* Replaces *network by one with the same neurons in another order. Each addition rounds at the size
 * of the sum so far, so the hundreds of tiny weights of a graded grid lose nothing if they lead. */
QINET_CHECKED qinet_status qinet_put_small_weights_first(qinet_network **network,
                                                         qinet_error *error);

/* Replaces a network of ramps on a grid by an equal one, but for two roundings, whose first ramps
 * face left: act(z) = act(-z) + z, and the linear neuron takes up the z. A ramp's term is large all
 * the way to the end that it faces, and has to cancel there. */
QINET_CHECKED qinet_status qinet_turn_ramps_outward(qinet_network **network, qinet_error *error);

#endif
