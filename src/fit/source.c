#include "src/fit/source.h"

#include "src/support/array.h"

/* Rounding may move a point by about 2^-10 of the gap to its neighbour. */
#define LEAST_RELATIVE_GAP 0x1p-43

/* The share of that gap by which a point may move to a known value. Below a quarter, points that
 * are fitted and points that are held out halfway between them stay apart. */
#define MOST_MOVE 0.24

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
    if (qinet_dd_difference(x, lower) < 0)
        x = lower;
    if (qinet_dd_difference(x, upper) > 0)
        x = upper;
    bool between = qinet_source_is_exact(source) && gap < LEAST_RELATIVE_GAP * fabs(x.high);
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

void qinet_source_clear(qinet_source *source) {
    free(source->known);
}

static qinet_status remember(qinet_source *source, const qinet_batch *batch, qinet_error *error) {
    if (qinet_source_is_exact(source) || batch->count == 0)
        return QINET_OK;
    qinet_known_value *known = qinet_array_reserve(
        source->known, &source->known_capacity, source->known_count + batch->count, sizeof *known);
    if (!known)
        return QINET_OUT_OF_MEMORY(error);
    source->known = known;
    for (size_t i = 0; i < batch->count; i++)
        known[source->known_count++] =
            (qinet_known_value){batch->x[i], batch->y[i], batch->y_low[i]};
    return QINET_OK;
}

qinet_status qinet_batch_sample(qinet_batch *batch, qinet_source *source, qinet_error *error) {
    for (size_t first = 0, end = 0; first < batch->count; first = end) {
        while (end < batch->count && end < first + POINTS_PER_REPORT &&
               (batch->x_low[end] == 0) == (batch->x_low[first] == 0))
            end++;
        QINET_TRY(qinet_control_report(&source->options->control, source->progress, error));
        QINET_TRY(sample_run(batch, first, end - first, source, error));
    }
    return remember(source, batch, error);
}

static int compare_known(const void *a, const void *b) {
    double x = ((const qinet_known_value *)a)->x, y = ((const qinet_known_value *)b)->x;
    return (x > y) - (x < y);
}

/* Fills in what is known. Each other point is added to `missing`, and its value left NaN. */
static void recall(qinet_batch *batch, qinet_batch *missing, const qinet_source *source) {
    const qinet_known_value *near = source->known, *last = near + source->known_count - 1;
    double previous = batch->x[0];
    missing->count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        double x = batch->x[i],
               gap = i + 1 < batch->count ? fmin(x - previous, batch->x[i + 1] - x) : 0;
        while (near < last && (near[1].x <= x || near[1].x - x < x - near->x))
            near++;
        if (fabs(near->x - x) <= MOST_MOVE * gap) {
            batch->x[i] = near->x;
            batch->y[i] = near->y;
            batch->y_low[i] = near->low;
        } else {
            batch->y[i] = NAN;
            missing->x[missing->count++] = x;
        }
        previous = x;
    }
}

qinet_status qinet_batch_sample_thriftily(qinet_batch *batch, qinet_source *source,
                                          qinet_error *error) {
    if (source->known_count == 0)
        return qinet_batch_sample(batch, source, error);
    qinet_batch missing;
    QINET_TRY(qinet_batch_init(&missing, batch->count, error));
    qsort(source->known, source->known_count, sizeof *source->known, compare_known);
    recall(batch, &missing, source);
    qinet_status status = qinet_batch_sample(&missing, source, error);
    for (size_t i = 0, next = 0; i < batch->count; i++)
        if (isnan(batch->y[i])) {
            batch->y[i] = missing.y[next];
            batch->y_low[i] = missing.y_low[next++];
        }
    qinet_batch_clear(&missing);
    return status;
}
