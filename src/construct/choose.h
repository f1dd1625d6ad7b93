/* The parameters that suit an accuracy, which is an error relative to the size of the target. */
#ifndef QINET_CONSTRUCT_CHOOSE_H
#define QINET_CONSTRUCT_CHOOSE_H

#include <qinet/construct.h>

/* The bandwidth is chosen for waves of up to this many radians in a cell. More would save cells,
 * but needs a smaller bandwidth, and so a longer halo and larger weights. */
#define QINET_DESIGN_FREQUENCY (M_PI / 8)

/* The largest bandwidth whose aliasing is below the accuracy, with a short mantissa. */
double qinet_choose_bandwidth(qinet_activation activation, double accuracy);

/* These two take a valid bandwidth. */
size_t qinet_choose_halo(qinet_activation activation, double bandwidth, double accuracy);
size_t qinet_choose_stencil(qinet_activation activation, double bandwidth, double accuracy);

/* Sets the scheme's interval and cells to a grid that covers `interval` with at least that many
 * cells. Its nodes are doubles; with a chosen bandwidth, so are the exact slope and biases. */
void qinet_choose_grid(qinet_scheme *scheme, qinet_interval interval, double cells);

/* About the best accuracy that more cells could bring, for this bandwidth, halo and stencil. */
double qinet_scheme_floor(const qinet_scheme *scheme);

#endif
