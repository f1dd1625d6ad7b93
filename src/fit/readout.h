/* The outer layer: least squares for the weights v and the constant c on a given grid. */
#ifndef QINET_FIT_READOUT_H
#define QINET_FIT_READOUT_H

#include "src/fit/grid.h"
#include <qinet/control.h>

/* Values y + y_low at the ascending points x + x_low of the grid's interval; repeats are allowed.
 * A view. x_low and y_low may be NULL for zeros, and weights for ones. */
typedef struct {
    size_t count;
    const double *x, *x_low, *y, *y_low, *weights;
} qinet_points;

/* The least ridge at which refinement converges, for a few points of weight 1 in each cell. */
#define QINET_LEAST_RIDGE 5e-17

/* Minimises sum_i (weights_i (y_i - net(x_i)))^2 + sum_j (ridge penalties_j v_j)^2. For values that
 * are good to a relative error e, a ridge of about e / 30 keeps the weights modest. With k points
 * in each cell, scale it by sqrt(k / 3). The scales of x and y do not matter.
 *
 * `residuals` is NULL, or receives y_i - net(x_i) for the stored weights in extended precision.
 *
 * With n neurons unsaturated at a point (the width, or about 200 if that is less), the work is
 * 2 n^2 operations and 8 n bytes for each point: condense millions of points first. */
QINET_CHECKED qinet_status qinet_readout(qinet_network **network, double *residuals,
                                         const qinet_grid *grid, qinet_points points, double ridge,
                                         const qinet_control *control, qinet_error *error);

#endif
