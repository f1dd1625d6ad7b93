/* The function that is being fitted, and its samples. */
#ifndef QINET_FIT_SOURCE_H
#define QINET_FIT_SOURCE_H

#include "src/fit/readout.h"
#include <qinet/fit.h>

typedef struct {
    double x, y, low;
} qinet_known_value;

typedef struct {
    qinet_target target;
    qinet_fit_guide guide;
    qinet_interval interval;
    const qinet_fit_options *options;
    qinet_progress progress; /* what is reported while sampling */
    size_t evaluations;
    /* A plain callback may be a whole simulation, so each of its values is kept. */
    qinet_known_value *known;
    size_t known_count, known_capacity;
} qinet_source;

/* Whether the values are free of noise, and can be had between the doubles. */
static inline bool qinet_source_is_exact(const qinet_source *source) {
    return source->guide.evaluate_between;
}

void qinet_source_clear(qinet_source *source);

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

/* Fills in the values. */
QINET_CHECKED qinet_status qinet_batch_sample(qinet_batch *batch, qinet_source *source,
                                              qinet_error *error);

/* The same for ascending points. A point may first move a little, to one whose
 * value is known. */
QINET_CHECKED qinet_status qinet_batch_sample_thriftily(qinet_batch *batch, qinet_source *source,
                                                        qinet_error *error);

#endif
