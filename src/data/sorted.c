/* A sample sort: one pass deals the pairs into buckets that fit the cache, and that are then
 * sorted one by one, in threads and with a chance to cancel. */
#include "src/data/sorted.h"

#include "src/support/random.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BUCKETS = 1024, /* a power of two */
    LEAST_BUCKET = 256,
    DRAWS_PER_BUCKET = 4,
    BUCKETS_PER_REPORT = 64
};

typedef struct {
    size_t count;                    /* a power of two */
    double bounds[MOST_BUCKETS];     /* the least x of each bucket but the first */
    size_t starts[MOST_BUCKETS + 1]; /* where each starts among the pairs */
} buckets;

static bool holds(qinet_interval interval, double x) {
    return x >= interval.lower && x <= interval.upper;
}

static qinet_status count_inside(size_t *count, bool *ascending, qinet_samples samples,
                                 qinet_interval interval, qinet_error *error) {
    if (samples.count == 0 || !samples.x || !samples.y)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there are no samples");
    *count = 0;
    *ascending = true;
    for (size_t i = 0; i < samples.count; i++) {
        if (!isfinite(samples.x[i]) || !isfinite(samples.y[i]))
            return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                              "the sample at index %zu is not finite: x = %g, y = %g", i,
                              samples.x[i], samples.y[i]);
        *count += holds(interval, samples.x[i]);
        *ascending &= i == 0 || samples.x[i] > samples.x[i - 1];
    }
    if (*count == 0)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "no sample lies in the interval [%g, %g]",
                          interval.lower, interval.upper);
    return QINET_OK;
}

static void choose_bounds(buckets *b, qinet_samples samples) {
    double draws[MOST_BUCKETS * DRAWS_PER_BUCKET];
    qinet_random random = {0};
    while (b->count < MOST_BUCKETS && b->count * LEAST_BUCKET < samples.count)
        b->count *= 2;
    for (size_t i = 0; i < b->count * DRAWS_PER_BUCKET; i++)
        draws[i] = samples.x[qinet_random_bits(&random) % samples.count];
    qinet_sort(draws, b->count * DRAWS_PER_BUCKET);
    for (size_t k = 0; k < b->count; k++)
        b->bounds[k] = draws[k * DRAWS_PER_BUCKET];
}

/* A binary search without a branch to mispredict. */
static size_t bucket_of(const buckets *b, double x) {
    size_t k = 0;
    for (size_t step = b->count / 2; step > 0; step /= 2)
        k += step * (b->bounds[k + step] <= x);
    return k;
}

static void deal(qinet_pair *pairs, buckets *b, qinet_samples samples, qinet_interval interval) {
    for (size_t i = 0; i < samples.count; i++)
        b->starts[bucket_of(b, samples.x[i]) + 1] += holds(interval, samples.x[i]);
    for (size_t k = 0; k < b->count; k++)
        b->starts[k + 1] += b->starts[k];
    size_t next[MOST_BUCKETS];
    memcpy(next, b->starts, sizeof next);
    for (size_t i = 0; i < samples.count; i++)
        if (holds(interval, samples.x[i]))
            pairs[next[bucket_of(b, samples.x[i])]++] = (qinet_pair){samples.x[i], samples.y[i]};
}

static qinet_status sort_buckets(qinet_pair *pairs, const buckets *b, const qinet_control *control,
                                 qinet_error *error) {
    for (size_t first = 0; first < b->count; first += BUCKETS_PER_REPORT) {
        qinet_progress progress = {"sorting", (double)first / (double)b->count, 0, NAN};
        QINET_TRY(qinet_control_report(control, progress, error));
        size_t end = b->count < BUCKETS_PER_REPORT ? b->count : first + BUCKETS_PER_REPORT;
#pragma omp parallel for schedule(dynamic) if (b->count == MOST_BUCKETS)                           \
    num_threads(qinet_control_threads(control))
        for (size_t k = first; k < end; k++)
            qinet_sort_pairs(pairs + b->starts[k], b->starts[k + 1] - b->starts[k]);
    }
    return QINET_OK;
}

qinet_status qinet_sorted_init(qinet_sorted *sorted, qinet_samples samples,
                               const qinet_interval *interval, const qinet_control *control,
                               qinet_error *error) {
    qinet_interval range = interval ? *interval : (qinet_interval){-INFINITY, INFINITY};
    size_t count;
    bool ascending;
    QINET_TRY(count_inside(&count, &ascending, samples, range, error));
    qinet_pair *pairs = malloc(count * sizeof *pairs);
    if (!pairs)
        return QINET_OUT_OF_MEMORY(error);
    buckets b = {.count = 1};
    if (!ascending)
        choose_bounds(&b, samples);
    deal(pairs, &b, samples, range);
    qinet_status status = ascending ? QINET_OK : sort_buckets(pairs, &b, control, error);
    if (status == QINET_OK)
        *sorted = (qinet_sorted){count, pairs};
    else
        free(pairs);
    return status;
}

void qinet_sorted_clear(qinet_sorted *sorted) {
    free(sorted->pairs);
    sorted->pairs = NULL;
}
