/* A smooth increasing map from an index t to x. A graded grid has its centres at equal steps of t,
 * and slopes in inverse proportion to dx/dt. */
#ifndef QINET_FIT_MAP_H
#define QINET_FIT_MAP_H

#include "src/fit/grid.h"
#include <qinet/fit.h>

/* The map is the broken line through (k, knots[k]), continued straight, and smoothed by a Gaussian.
 * Knots that close in geometrically on a point still close in on that very point after smoothing.
 * Without knots the map is linear. */
typedef struct {
    qinet_interval interval;
    qinet_dd *knots; /* owned */
    size_t count;
    double start; /* the t of the interval's lower end */
    double cells; /* the length of the interval in t: about the cells that the function needs */
} qinet_map;

/* Accepts a map of all zeros, and leaves one. */
void qinet_map_clear(qinet_map *map);

/* Takes over two or more ascending knots, which run from the interval's lower end to its upper end
 * or just beyond. */
void qinet_map_set_knots(qinet_map *map, qinet_dd *knots, size_t count);

/* The point at a share of the interval's length in t, and the derivative by that share. */
qinet_dd qinet_map_point(double *derivative, const qinet_map *map, double share);

/* Places the neurons of a grid of any width, with `halo` cells past each end. */
void qinet_map_place(qinet_grid *grid, const qinet_map *map, double halo, double bandwidth);

/* A part of the interval, and the spacing that it needs. */
typedef struct {
    qinet_dd lower, upper;
    double spacing;
    double digits; /* ln(the swing of the values here / the error allowed); at least 0 */
} qinet_stretch;

/* Makes the map whose knots are as sparse as the stretches allow, given that the spacing can change
 * only so fast at this many digits, and for a uniform grid not at all. The stretches tile the
 * interval in ascending order. */
QINET_CHECKED qinet_status qinet_map_follow(qinet_map *map, const qinet_stretch *stretches,
                                            size_t count, qinet_grid_kind kind,
                                            qinet_activation activation, qinet_error *error);

/* The knot that is nearest to a share of the interval's length in t. */
size_t qinet_map_knot_at(const qinet_map *map, double share);

/* Given the largest error near each knot of a fit, moves knots from where it was
 * below `aim` to where it was above. */
QINET_CHECKED qinet_status qinet_map_balance(qinet_map *map, const double *errors, double aim,
                                             qinet_error *error);

#endif
