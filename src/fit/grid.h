/* The hidden layer: where the neurons stand and how sharp they are. */
#ifndef QINET_FIT_GRID_H
#define QINET_FIT_GRID_H

#include "src/support/double_double.h"
#include <qinet/network.h>

/* The w and b that will be stored. The slopes are positive, and the centres -b/w ascend.
 *
 * Centres may be irregular, but full accuracy needs slopes that vary smoothly with the index. */
typedef struct {
    qinet_activation activation;
    qinet_interval interval;
    size_t width;
    double *slopes, *biases;
    double *penalties; /* factors on the ridge of each weight; they start as ones */
} qinet_grid;

/* a - b, rounded. */
static inline double qinet_dd_difference(qinet_dd a, qinet_dd b) {
    return qinet_dd_add(a, qinet_dd_neg(b)).high;
}

static inline qinet_dd qinet_dd_shifted(qinet_dd x, double offset) {
    return qinet_dd_add(x, (qinet_dd){offset, 0});
}

/* slope x + bias, to full precision however much its terms cancel. */
static inline qinet_dd qinet_argument(double slope, double bias, qinet_dd x) {
    qinet_dd z = qinet_dd_add(qinet_dd_product(slope, x.high), (qinet_dd){bias, 0});
    return x.low == 0 ? z : qinet_dd_add(z, qinet_dd_product(slope, x.low));
}

/* The |z| beyond which the activation is within `tail` of its asymptotes. */
double qinet_grid_reach(qinet_activation activation, double tail);

/* The share of the 15 digits of full accuracy that an error of this size beside the values has. */
double qinet_grid_digits(double relative_error);

/* The lambda = slope * spacing that suits an error of this size beside the values. */
double qinet_grid_bandwidth(qinet_activation activation, double relative_error);

/* How many cells the centres should reach past each end, for the same error. */
double qinet_grid_halo(qinet_activation activation, double relative_error);

/* Makes room for the neurons, which the caller then places. A failure leaves nothing to clear. */
QINET_CHECKED qinet_status qinet_grid_init(qinet_grid *grid, qinet_activation activation,
                                           qinet_interval interval, size_t width,
                                           qinet_error *error);

/* Accepts a grid of all zeros. */
void qinet_grid_clear(qinet_grid *grid);

/* The first neuron that is the caller's to place. It is 1 for a ramp (GELU, SiLU) of some width:
 * placing it also makes neuron 0 a straight line on the interval, for the linear term. */
size_t qinet_grid_first(const qinet_grid *grid);

void qinet_grid_place(qinet_grid *grid, size_t neuron, qinet_dd centre, double slope);

/* The cells within the interval, if `halo` cells lie past each end. A narrow grid has a shorter
 * halo. */
double qinet_grid_cells(const qinet_grid *grid, double halo);

/* How many cells a neuron stands from the interval's lower end. */
double qinet_grid_index(const qinet_grid *grid, size_t neuron, double cells);

/* Places evenly spaced neurons of one slope, with `halo` cells past each end. */
void qinet_grid_place_uniformly(qinet_grid *grid, double halo, double bandwidth);

#endif
