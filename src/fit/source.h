/* The function that is being fitted, and its samples. */
#ifndef QINET_FIT_SOURCE_H
#define QINET_FIT_SOURCE_H

#include "src/fit/readout.h"
#include <qinet/fit.h>

typedef struct {
    qinet_target target;
    qinet_fit_guide guide;
    qinet_interval interval;
    const qinet_fit_options *options;
    qinet_progress progress; /* what is reported while sampling */
    size_t evaluations;
} qinet_source;

/* Points x + x_low, and the values y + y_low there. */
typedef struct {
    size_t count;
    double *x, *x_low, *y, *y_low;
} qinet_batch;

/* A failure leaves nothing to clear. */
QINET_CHECKED qinet_status qinet_batch_init(qinet_batch *batch, size_t count, qinet_error *error);

/* Accepts a batch of all zeros, and leaves one. */
void qinet_batch_clear(qinet_batch *batch);

/* Sets point i, within the interval. It is rounded to a double, unless doubles are too sparse for
 * points that are `gap` apart and the source can do better. */
void qinet_batch_place(qinet_batch *batch, size_t i, qinet_dd x, double gap,
                       const qinet_source *source);

/* Fills in the values at the first `count` points. */
QINET_CHECKED qinet_status qinet_batch_sample(qinet_batch *batch, size_t count,
                                              qinet_source *source, qinet_error *error);

#endif
