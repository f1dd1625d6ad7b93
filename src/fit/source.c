#include "src/fit/source.h"

#include <stdlib.h>

/* Rounding may move a point by about 2^-10 of the gap to its neighbour. */
#define LEAST_RELATIVE_GAP 0x1p-43

enum {
    POINTS_PER_REPORT = 1024
};

qinet_status qinet_batch_init(qinet_batch *batch, size_t count, qinet_error *error) {
    double *x = calloc(count, 4 * sizeof *x);
    if (!x)
        return QINET_OUT_OF_MEMORY(error);
    *batch = (qinet_batch){count, x, x + count, x + 2 * count, x + 3 * count};
    return QINET_OK;
}

void qinet_batch_clear(qinet_batch *batch) {
    free(batch->x);
    *batch = (qinet_batch){0};
}

void qinet_batch_place(qinet_batch *batch, size_t i, qinet_dd x, double gap,
                       const qinet_source *source) {
    qinet_dd lower = {source->interval.lower, 0}, upper = {source->interval.upper, 0};
    if (qinet_distance(x, lower) < 0)
        x = lower;
    if (qinet_distance(x, upper) > 0)
        x = upper;
    bool between = source->guide.evaluate_between && gap < LEAST_RELATIVE_GAP * fabs(x.high);
    batch->x[i] = x.high;
    batch->x_low[i] = between ? x.low : 0;
}

/* A run of points that are all doubles, or all between doubles. */
static qinet_status sample_run(qinet_batch *b, size_t first, size_t count, qinet_source *source,
                               qinet_error *error) {
    source->evaluations += count;
    if (b->x_low[first] == 0)
        return qinet_target_sample(b->y + first, b->y_low + first, source->target, b->x + first,
                                   count, error);
    qinet_error cause = {"the guide's callback failed"};
    qinet_status status =
        source->guide.evaluate_between(b->y + first, b->y_low + first, b->x + first,
                                       b->x_low + first, count, source->target.context, &cause);
    if (status != QINET_OK)
        return QINET_FAIL(error, status, "%s", cause.message);
    for (size_t i = first; i < first + count; i++)
        if (!isfinite(b->y[i] + b->y_low[i]))
            return QINET_FAIL(error, QINET_ERROR_DOMAIN, "the target is not finite near x = %.17g",
                              b->x[i]);
    return QINET_OK;
}

qinet_status qinet_batch_sample(qinet_batch *batch, size_t count, qinet_source *source,
                                qinet_error *error) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && end < first + POINTS_PER_REPORT &&
               (batch->x_low[end] == 0) == (batch->x_low[first] == 0))
            end++;
        QINET_TRY(qinet_control_report(&source->options->control, source->progress, error));
        QINET_TRY(sample_run(batch, first, end - first, source, error));
    }
    return QINET_OK;
}
