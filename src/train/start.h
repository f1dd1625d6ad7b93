/* The networks from which training can start. Each function sets the search's latest network. */
#ifndef QINET_TRAIN_START_H
#define QINET_TRAIN_START_H

#include "src/train/projection.h"
#include "src/train/shape.h"

/* As PyTorch's nn.Linear: uniform within 1 / sqrt(inputs), in standard units. */
QINET_CHECKED qinet_status qinet_start_random(qinet_search *search, qinet_error *error);

QINET_CHECKED qinet_status qinet_start_network(qinet_search *search, const qinet_network *network,
                                               qinet_error *error);

/* At a relative error above this, a grid may have missed the target altogether. */
#define QINET_UNRESOLVED 0.5

/* No grid is made narrower than this, unless the network is. */
enum {
    QINET_SMALLEST_GRID = 8
};

/* The most neurons that a grid may use: beyond one for each sample, they add nothing. */
size_t qinet_grid_capacity(const qinet_search *search);

/* Tries uniform grids of growing size, and keeps the one with the least expected error. It is left
 * in the shape. Both that and the projection have room for qinet_grid_capacity neurons.
 * If it is cancelled, the best grid so far is kept. */
QINET_CHECKED qinet_status qinet_start_uniform(qinet_search *search, qinet_shape *shape,
                                               qinet_projection *projection, qinet_error *error);

#endif
