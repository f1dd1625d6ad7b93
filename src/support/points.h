/* Points spread over an interval. */
#ifndef QINET_SUPPORT_POINTS_H
#define QINET_SUPPORT_POINTS_H

#include <math.h>
#include <qinet/network.h>

/* The point `position` cells from the lower end, of so many equal cells. Counting from the nearer
 * end gives both ends exactly, and keeps every point between them. */
static inline double qinet_point_at(qinet_interval interval, double position, double cells) {
    double length = interval.upper - interval.lower;
    return 2 * position < cells ? interval.lower + length * (position / cells)
                                : interval.upper - length * ((cells - position) / cells);
}

/* An offset in [0, 1) for the i-th point. It moves by the golden ratio, so that no wave and no grid
 * keeps step with the points. */
static inline double qinet_golden_offset(size_t i) {
    return fmod((double)i * 0.6180339887498949, 1);
}

#endif
