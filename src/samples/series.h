/* The samples as one value for each x. */
#ifndef QINET_SAMPLES_SERIES_H
#define QINET_SAMPLES_SERIES_H

#include "src/data/sorted.h"
#include <stdint.h>

/* Values are divided by 2^exponent, which brings the largest to [1/2, 1). */
typedef struct {
    size_t count;      /* of different x: at least 2 */
    size_t samples;    /* that were merged into them */
    qinet_pair *pairs; /* (x, the mean y there), by ascending x */
    uint32_t *repeats; /* how many samples each has beyond the first */
    int exponent;
    double largest;           /* max |y| */
    double middle, amplitude; /* of the range of y, and half its length */
    double scatter;           /* the standard deviation among repeats, or 0 */
    double rounding;          /* that of writing y with too few digits, or of doubles */
} qinet_series;

/* A failure leaves nothing to clear. */
QINET_CHECKED qinet_status qinet_series_init(qinet_series *series, qinet_samples samples,
                                             const qinet_interval *interval,
                                             const qinet_control *control, qinet_error *error);

void qinet_series_clear(qinet_series *series);

/* Points of least squares. A weight is the noise of one sample over that of the point. */
typedef struct {
    size_t count;
    double *x, *y, *weights; /* one allocation, which starts at x */
} qinet_weighted;

/* Makes room for `capacity` points, and holds none. Free points->x. */
QINET_CHECKED qinet_status qinet_weighted_init(qinet_weighted *points, size_t capacity,
                                               qinet_error *error);

static inline void qinet_weighted_add(qinet_weighted *points, double x, double y, double weight) {
    points->x[points->count] = x;
    points->y[points->count] = y;
    points->weights[points->count++] = weight;
}

#endif
