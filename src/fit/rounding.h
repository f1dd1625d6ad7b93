/* What a plain fp64 forward pass loses to rounding. */
#ifndef QINET_FIT_ROUNDING_H
#define QINET_FIT_ROUNDING_H

#include "src/fit/grid.h"

/* About the most by which a forward pass differs from the exact network, near two or more ascending
 * points. It comes from the size of each rounding in a pass, so unlike the largest error of a few
 * passes it holds no luck that a search could select for. */
QINET_CHECKED qinet_status qinet_forward_noise(double *largest, const qinet_network *network,
                                               const double *x, size_t count, qinet_error *error);

/* Replaces *network by one with the same neurons in the order of their weights' octaves. Each
 * addition rounds at the size of the sum so far, so the hundreds of tiny weights of a graded grid
 * should lead, and the few large ones of the halo should come last. */
QINET_CHECKED qinet_status qinet_put_small_weights_first(qinet_network **network,
                                                         qinet_error *error);

/* Replaces the readout of a grid by a network that is equal but for two roundings, and in which the
 * first neurons face left. A ramp or a sigmoid has a large term on the side that it faces, so it
 * should face the nearer end: act(z) = act(-z) + z for a ramp, and 1 - act(-z) for a sigmoid. */
QINET_CHECKED qinet_status qinet_turn_outward(qinet_network **network, const qinet_grid *grid,
                                              qinet_error *error);

#endif
