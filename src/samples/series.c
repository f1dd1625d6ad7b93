#include "src/samples/series.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    LEAST_STEPS = 8,  /* of a staircase that is put down to rounding */
    SMALL_STEP = 8,   /* a step of rounding is at most one part in so many of the amplitude */
    STAIRS_SHARE = 50 /* and its stairs hold at least one part in so many of the samples */
};

static void scale(qinet_series *s) {
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < s->samples; i++) {
        least = s->pairs[i].value < least ? s->pairs[i].value : least;
        most = s->pairs[i].value > most ? s->pairs[i].value : most;
    }
    s->largest = frexp(fmax(most, -least), &s->exponent);
    s->middle = (scalbn(most, -s->exponent) + scalbn(least, -s->exponent)) / 2;
    s->amplitude = (scalbn(most, -s->exponent) - scalbn(least, -s->exponent)) / 2;
    for (size_t i = 0; s->exponent != 0 && i < s->samples; i++)
        s->pairs[i].value = scalbn(s->pairs[i].value, -s->exponent);
}

/* Least squares gives the same for repeats as for their mean, weighted by their number. */
static void merge_repeats(qinet_series *s) {
    double squares = 0;
    for (size_t first = 0, end; first < s->samples; first = end) {
        qinet_pair merged = s->pairs[first];
        for (end = first + 1; end < s->samples && s->pairs[end].key == merged.key; end++) {
            double deviation = s->pairs[end].value - merged.value;
            merged.value += deviation / (double)(end - first + 1);
            squares += deviation * (s->pairs[end].value - merged.value);
            s->repeats[s->count]++;
        }
        s->pairs[s->count++] = merged;
    }
    s->scatter = s->samples > s->count ? sqrt(squares / (double)(s->samples - s->count)) : 0;
}

/* Dense samples written with few digits climb in stairs. Neighbours then share their error, so it
 * would pass for signal; but it is that of rounding to the height q of a step, q / sqrt(12). */
static double staircase_noise(const qinet_series *s) {
    const qinet_pair *p = s->pairs;
    size_t steps = 0, covered = 0, length = 1;
    double squares = 0;
    for (size_t i = 1; i + 1 < s->count; i++) {
        double step = fabs(p[i].value - p[i - 1].value);
        if (step > 0 && length > 1 && p[i + 1].value == p[i].value &&
            step * SMALL_STEP <= s->amplitude) {
            steps++;
            covered += length;
            squares += step * step * (double)length;
        }
        length = step > 0 ? 1 : length + 1;
    }
    bool stairs = steps >= LEAST_STEPS && covered * STAIRS_SHARE >= s->count;
    return stairs ? sqrt(squares / (double)covered / 12) : 0;
}

qinet_status qinet_series_init(qinet_series *series, qinet_samples samples,
                               const qinet_interval *interval, const qinet_control *control,
                               qinet_error *error) {
    qinet_sorted sorted;
    QINET_TRY(qinet_sorted_init(&sorted, samples, interval, control, error));
    qinet_series s = {.samples = sorted.count,
                      .pairs = sorted.pairs,
                      .repeats = calloc(sorted.count, sizeof *s.repeats)};
    qinet_status status = s.repeats ? QINET_OK : QINET_OUT_OF_MEMORY(error);
    if (s.pairs[0].key == s.pairs[s.samples - 1].key)
        status = QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                            "a fit needs samples at two or more values of x, but every sample%s is "
                            "at x = %.17g",
                            interval ? " in the interval" : "", s.pairs[0].key);
    if (status != QINET_OK) {
        qinet_series_clear(&s);
        return status;
    }
    scale(&s);
    merge_repeats(&s);
    s.rounding = fmax(staircase_noise(&s), DBL_EPSILON / 4);
    *series = s;
    return QINET_OK;
}

void qinet_series_clear(qinet_series *series) {
    free(series->pairs);
    free(series->repeats);
}

qinet_status qinet_weighted_init(qinet_weighted *points, size_t capacity, qinet_error *error) {
    double *storage = malloc(3 * capacity * sizeof *storage);
    if (!storage)
        return QINET_OUT_OF_MEMORY(error);
    *points = (qinet_weighted){0, storage, storage + capacity, storage + 2 * capacity};
    return QINET_OK;
}
