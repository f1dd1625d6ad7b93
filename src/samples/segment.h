/* A run of samples, and a polynomial that follows them. The polynomials are scaffolding: they show
 * how much detail the samples hold where, how noisy they are, and how to average many into one. */
#ifndef QINET_SAMPLES_SEGMENT_H
#define QINET_SAMPLES_SEGMENT_H

#include "src/samples/series.h"

enum {
    QINET_SEGMENT_MAX_TERMS = 25,
    QINET_SEGMENT_POINTS = 128 /* the most that a polynomial is fitted to */
};

typedef enum {
    QINET_SEGMENT_NEW,
    QINET_SEGMENT_ROUGH,    /* the polynomial leaves some signal */
    QINET_SEGMENT_ACCURATE, /* it leaves less than matters */
    QINET_SEGMENT_NOISE     /* it leaves only noise */
} qinet_segment_state;

typedef struct {
    size_t first, count; /* in the series */
    qinet_segment_state state;
    size_t terms;  /* of the polynomial, up to the last that stands out of the noise */
    double noise;  /* the standard deviation of what it leaves of one sample */
    double swing;  /* half the range of the values */
    double offset; /* the polynomial is this plus a Chebyshev series on the span of the samples */
    double coefficients[QINET_SEGMENT_MAX_TERMS];
} qinet_segment;

/* Fits the polynomial and sets the state. Residuals below `negligible` do not matter. */
void qinet_segment_examine(qinet_segment *segment, const qinet_series *series, double negligible);

/* About how far the polynomial is from the curve behind the samples. */
double qinet_segment_misfit(const qinet_segment *segment);

/* Appends one point for each of `groups` runs of the samples, or the samples if they are no more.
 * A point lies off the polynomial by the mean residual of its group, so it has the group's mean
 * noise but none of the bias that the mean of a curve would have. */
void qinet_segment_condense(qinet_weighted *points, const qinet_segment *segment,
                            const qinet_series *series, size_t groups);

/* The series cut into segments, each halved until its polynomial leaves no signal. */
typedef struct {
    size_t count;
    qinet_segment *segments; /* ascending */
    double noise;            /* of one sample, where it showed; or 0 */
} qinet_partition;

/* Stops halving at about `most` segments. Free partition->segments, after a failure too. */
QINET_CHECKED qinet_status qinet_partition_find(qinet_partition *partition,
                                                const qinet_series *series, double negligible,
                                                size_t most, const qinet_control *control,
                                                qinet_error *error);

/* The whole series as few enough points to fit again and again. */
QINET_CHECKED qinet_status qinet_partition_condense(qinet_weighted *points,
                                                    const qinet_partition *partition,
                                                    const qinet_series *series, qinet_error *error);

#endif
