#include "src/samples/segment.h"

#include <float.h>
#include <math.h>

#include <stdlib.h>

enum {
    LEAST_TO_HALVE = 16, /* samples */
    LEAST_TO_LOCATE = 64,
    SEGMENTS_PER_REPORT = 64,
    MOST_UNCONDENSED = 2048,
    /* Condensing leaves about so many points, but at least so many for each segment. */
    CONDENSED_POINTS = 512,
    LEAST_GROUPS = 64,
    FEW_SAMPLES = 32
};

/* Off the middle, so that a kink at a round number does not hide between two segments. */
static const double CUT = 0.4812;
/* A polynomial with more terms than this for its digits (natural ones) is halved too. */
static const double BASE_TERMS = 5, TERMS_PER_DIGIT = 0.6;
/* A segment this much louder than most samples are holds a jump or a spike, not noise. */
static const double STANDS_OUT = 1e4;
/* The most noise, as a share of the amplitude, that so few samples can show; fewer show less. */
static const double CREDIBLE_NOISE = 0.25;

/* Halves by x, not by rank, so that segments come out shortest where the detail is finest. */
static size_t count_lower_half(const qinet_segment *segment, const qinet_series *series) {
    const qinet_pair *pairs = series->pairs + segment->first;
    size_t below = 1, end = segment->count - 1;
    double middle = pairs[0].key + CUT * (pairs[end].key - pairs[0].key);
    while (below < end) {
        size_t i = below + (end - below) / 2;
        if (pairs[i].key < middle)
            below = i + 1;
        else
            end = i;
    }
    return below;
}

/* A polynomial with many terms for few digits hides where in the segment they are needed. */
static bool is_halved(const qinet_segment *segment) {
    if (segment->state == QINET_SEGMENT_ROUGH)
        return segment->count >= LEAST_TO_HALVE;
    double digits = log(fmax(segment->swing / qinet_segment_misfit(segment), 1));
    return segment->count >= LEAST_TO_LOCATE &&
           (double)segment->terms > BASE_TERMS + TERMS_PER_DIGIT * digits;
}

/* Replaces `halved` segments by their halves, in place and from the back. */
static qinet_status halve(qinet_partition *partition, size_t halved, const qinet_series *series,
                          qinet_error *error) {
    size_t count = partition->count + halved;
    qinet_segment *segments = realloc(partition->segments, count * sizeof *segments);
    if (!segments)
        return QINET_OUT_OF_MEMORY(error);
    for (size_t from = partition->count, to = count; from-- > 0;) {
        qinet_segment old = segments[from];
        if (is_halved(&old)) {
            size_t lower = count_lower_half(&old, series);
            segments[--to] =
                (qinet_segment){.first = old.first + lower, .count = old.count - lower};
            old = (qinet_segment){.first = old.first, .count = lower};
        }
        segments[--to] = old;
    }
    partition->segments = segments;
    partition->count = count;
    return QINET_OK;
}

static bool shows_noise(const qinet_segment *segment, const qinet_series *series) {
    return segment->state == QINET_SEGMENT_NOISE ||
           (segment->state == QINET_SEGMENT_ACCURATE && segment->noise <= 4 * series->rounding);
}

/* The geometric mean over the samples, which a few loud segments hardly move. */
static double typical_noise(const qinet_partition *partition, const qinet_series *series) {
    double sum = 0;
    for (size_t k = 0; k < partition->count; k++)
        sum += (double)partition->segments[k].count *
               log(fmax(partition->segments[k].noise, series->rounding));
    return exp(sum / (double)series->count);
}

/* Pools the scatter among repeats with that of the segments that leave nothing else. */
static void estimate_noise(qinet_partition *partition, const qinet_series *series) {
    double freedom = series->scatter > 0 ? (double)(series->samples - series->count) : 0;
    double squares = series->scatter * series->scatter * freedom;
    double loudest = STANDS_OUT * typical_noise(partition, series);
    for (size_t k = 0; k < partition->count; k++) {
        const qinet_segment *segment = &partition->segments[k];
        if (shows_noise(segment, series) && segment->noise <= loudest) {
            freedom += (double)(segment->count - segment->terms);
            squares += segment->noise * segment->noise * (double)(segment->count - segment->terms);
        }
    }
    partition->noise = freedom > 0 ? sqrt(squares / freedom) : 0;
    /* A few samples of a curve that they do not resolve scatter just as noise does. */
    if (series->samples < FEW_SAMPLES && series->scatter == 0 &&
        partition->noise >
            CREDIBLE_NOISE * series->amplitude * (double)series->samples / FEW_SAMPLES)
        partition->noise = 0;
}

qinet_status qinet_partition_find(qinet_partition *partition, const qinet_series *series,
                                  double negligible, size_t most, const qinet_control *control,
                                  qinet_error *error) {
    *partition = (qinet_partition){.count = 1, .segments = calloc(1, sizeof *partition->segments)};
    if (!partition->segments)
        return QINET_OUT_OF_MEMORY(error);
    partition->segments[0].count = series->count;
    for (;;) {
        size_t halved = 0;
        for (size_t k = 0; k < partition->count; k++) {
            qinet_segment *segment = &partition->segments[k];
            if (k % SEGMENTS_PER_REPORT == 0)
                QINET_TRY(qinet_control_report(control, (qinet_progress){"surveying", NAN, 0, NAN},
                                               error));
            if (segment->state == QINET_SEGMENT_NEW)
                qinet_segment_examine(segment, series, negligible);
            halved += is_halved(segment);
        }
        if (halved == 0 || partition->count + halved > most)
            break;
        QINET_TRY(halve(partition, halved, series, error));
    }
    estimate_noise(partition, series);
    return QINET_OK;
}

qinet_status qinet_partition_condense(qinet_weighted *points, const qinet_partition *partition,
                                      const qinet_series *series, qinet_error *error) {
    /* Stairs leave a pattern in the means of long runs, which the search would take for signal. */
    bool stairs = series->rounding > DBL_EPSILON;
    size_t groups = (stairs ? MOST_UNCONDENSED : CONDENSED_POINTS) / partition->count;
    groups = groups > LEAST_GROUPS ? groups : LEAST_GROUPS;
    if (series->count <= MOST_UNCONDENSED)
        groups = series->count;
    size_t most = groups * partition->count;
    QINET_TRY(qinet_weighted_init(points, most < series->count ? most : series->count, error));
    for (size_t k = 0; k < partition->count; k++)
        qinet_segment_condense(points, &partition->segments[k], series, groups);
    return QINET_OK;
}
