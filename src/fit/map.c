#include "src/fit/map.h"

#include "src/activation/activation.h"
#include <stddef.h>
#include <stdlib.h>

/* The Gaussian's standard deviation in knots, and where it is cut off. */
#define SMOOTHING 4.0
#define WINDOW ((int)(8 * SMOOTHING))
#define END_ACCURACY 0x1p-10 /* in knots */
/* Beside the size of an end: the spacing there that calls for a fan, and the fan's extent. */
#define FAN_SPACING 0x1p-48
#define FAN_EXTENT 0x1p-24

void qinet_map_clear(qinet_map *map) {
    free(map->knots);
    *map = (qinet_map){0};
}

static qinet_dd knot(const qinet_map *map, ptrdiff_t k) {
    ptrdiff_t last = (ptrdiff_t)map->count - 1;
    if (k >= 0 && k <= last)
        return map->knots[k];
    const qinet_dd *pair = k < 0 ? map->knots : map->knots + last - 1;
    return qinet_dd_shifted(pair[0],
                            qinet_dd_difference(pair[1], pair[0]) * (k < 0 ? k : k - last + 1));
}

static qinet_dd smoothed(double *derivative, const qinet_map *map, double t) {
    double variance = SMOOTHING * SMOOTHING;
    ptrdiff_t nearest = (ptrdiff_t)rint(t);
    qinet_dd origin = knot(map, nearest);
    /* Each weight exp(-u^2 / (2 variance)) follows from the last by two multiplications. */
    double u = (double)(nearest - WINDOW) - t, weight = exp(-u * u / (2 * variance));
    double ratio = exp(-(2 * u + 1) / (2 * variance)), shrink = exp(-1 / variance);
    double mass = 0, sum = 0, moment = 0;
    for (ptrdiff_t k = nearest - WINDOW; k <= nearest + WINDOW; k++) {
        double term = weight * qinet_dd_difference(knot(map, k), origin);
        mass += weight;
        sum += term;
        moment += term * ((double)k - t);
        weight *= ratio;
        ratio *= shrink;
    }
    *derivative = moment / (mass * variance);
    return qinet_dd_shifted(origin, sum / mass);
}

/* The t of an end of the interval, which is near the knot given. */
static double index_of(const qinet_map *map, double x, double near) {
    double lower = near - WINDOW, upper = near + WINDOW, derivative;
    while (upper - lower > END_ACCURACY) {
        double middle = (lower + upper) / 2;
        bool before = qinet_dd_difference(smoothed(&derivative, map, middle), (qinet_dd){x, 0}) < 0;
        *(before ? &lower : &upper) = middle;
    }
    return lower;
}

void qinet_map_set_knots(qinet_map *map, qinet_dd *knots, size_t count) {
    free(map->knots);
    map->knots = knots;
    map->count = count;
    map->start = index_of(map, map->interval.lower, 0);
    map->cells = index_of(map, map->interval.upper, (double)count - 1) - map->start;
}

size_t qinet_map_knot_at(const qinet_map *map, double share) {
    return (size_t)fmin(fmax(rint(map->start + share * map->cells), 0), (double)map->count - 1);
}

qinet_dd qinet_map_point(double *derivative, const qinet_map *map, double share) {
    if (!map->knots) {
        *derivative = map->interval.upper - map->interval.lower;
        return qinet_dd_sum(map->interval.lower, share * *derivative);
    }
    qinet_dd x = smoothed(derivative, map, map->start + share * map->cells);
    *derivative *= map->cells;
    return x;
}

/* Within a few ulps of an end, -b/w can be the end itself and nothing else. Neurons that are all
 * centred there, and differ in slope alone, serve as well; so draw the centres in, smoothly. */
static qinet_dd fan(qinet_dd centre, const qinet_map *map, bool upper) {
    const qinet_dd *pair = upper ? map->knots + map->count - 2 : map->knots;
    qinet_dd end = {upper ? map->interval.upper : map->interval.lower, 0};
    if (qinet_dd_difference(pair[1], pair[0]) > FAN_SPACING * fabs(end.high))
        return centre;
    double extent = FAN_EXTENT * fmin(fabs(end.high), map->interval.upper - map->interval.lower);
    double offset = qinet_dd_difference(centre, end), depth = fabs(offset) / extent;
    return depth < 1 ? qinet_dd_shifted(end, -offset * expm1(-depth))
                     : qinet_dd_shifted(centre, -offset * exp(-depth));
}

void qinet_map_place(qinet_grid *grid, const qinet_map *map, double halo, double bandwidth) {
    if (!map->knots) {
        qinet_grid_place_uniformly(grid, halo, bandwidth);
        return;
    }
    /* Ramps with one centre do not make steps. */
    bool fans = qinet_activation_lookup(grid->activation)->order < 2;
    double cells = qinet_grid_cells(grid, halo);
    for (size_t j = qinet_grid_first(grid); j < grid->width; j++) {
        double derivative;
        qinet_dd centre =
            qinet_map_point(&derivative, map, qinet_grid_index(grid, j, cells) / cells);
        if (fans)
            centre = fan(fan(centre, map, false), map, true);
        qinet_grid_place(grid, j, centre, bandwidth * cells / derivative);
    }
}
