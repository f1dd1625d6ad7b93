#include "src/samples/segment.h"

#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    TERMS = QINET_SEGMENT_MAX_TERMS,
    POINTS = QINET_SEGMENT_POINTS,
    TAIL = 3,          /* the last terms, which should be no more than noise */
    LEAST_FREEDOM = 4, /* points beyond the terms, to tell noise by */
    BATCH = 64,        /* residuals at a time */
    SPIKE_LENGTH = 3
};

/* In variances of the noise: what stands out in the mean square of the tail, and in one term. */
static const double LOUD_TAIL = 6, LOUD_TERM = 12;
/* In standard deviations: of a correlation between neighbours, and of each sample of a spike. */
static const double CORRELATED = 3, SPIKE_HEIGHT = 3.5;

/* Maps the span of the segment onto [-1, 1]. */
typedef struct {
    double middle, radius;
} span;

static span span_of(const qinet_segment *segment, const qinet_series *series) {
    double lower = series->pairs[segment->first].key;
    double length = series->pairs[segment->first + segment->count - 1].key - lower;
    return (span){lower + length / 2, fmax(length / 2, DBL_TRUE_MIN)};
}

/* The residuals of at most BATCH pairs, by Clenshaw's recurrence. */
static void find_residuals(double residuals[BATCH], const qinet_segment *segment, span s,
                           const qinet_pair *pairs, size_t count) {
    double t[BATCH], next[BATCH], after[BATCH];
    for (size_t i = 0; i < count; i++) {
        t[i] = (pairs[i].key - s.middle) / s.radius;
        next[i] = after[i] = 0;
    }
    for (size_t k = segment->terms; k-- > 1;)
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            double sum = segment->coefficients[k] + 2 * t[i] * next[i] - after[i];
            after[i] = next[i];
            next[i] = sum;
        }
    for (size_t i = 0; i < count; i++)
        residuals[i] = (pairs[i].value - segment->offset) -
                       (segment->coefficients[0] + t[i] * next[i] - after[i]);
}

/* Groups shrink towards both ends, where a polynomial can turn fastest. None is empty. */
static size_t group_start(const qinet_segment *segment, size_t group, size_t groups) {
    double even = (double)group / (double)groups, chebyshev = (1 - cos(M_PI * even)) / 2;
    return segment->first + group + (size_t)round((double)(segment->count - groups) * chebyshev);
}

/* The first and the last group stand at the ends, which must stay among the points. */
static size_t group_centre(size_t first, size_t end, size_t group, size_t groups) {
    return group == 0 ? first : group + 1 == groups ? end - 1 : (first + end - 1) / 2;
}

void qinet_segment_condense(qinet_weighted *points, const qinet_segment *segment,
                            const qinet_series *series, size_t groups) {
    span s = span_of(segment, series);
    groups = groups < segment->count ? groups : segment->count;
    for (size_t group = 0; group < groups; group++) {
        size_t first = group_start(segment, group, groups),
               end = group_start(segment, group + 1, groups);
        const qinet_pair *centre = &series->pairs[group_centre(first, end, group, groups)];
        double residuals[BATCH], own, sum = 0, samples = 0;
        find_residuals(residuals, segment, s, centre, 1);
        own = residuals[0];
        for (size_t start = first; start < end; start += BATCH) {
            size_t count = end - start < BATCH ? end - start : BATCH;
            find_residuals(residuals, segment, s, series->pairs + start, count);
            for (size_t i = 0; i < count; i++) {
                samples += series->repeats[start + i] + 1.0;
                sum += (series->repeats[start + i] + 1.0) * (residuals[i] - own);
            }
        }
        /* Averaging does not shrink the rounding of the point's own value. */
        double share =
            DBL_EPSILON / 2 / fmax(fmax(segment->noise, series->scatter), DBL_EPSILON / 2);
        qinet_weighted_add(points, centre->key, centre->value + sum / samples,
                           1 / sqrt(fmax(1 / samples, share * share)));
    }
}

/* Whether neighbouring residuals agree more than noise does. Taking the smoothest `terms` of
 * `count` components out of noise leaves it with a negative correlation. */
static bool is_correlated(double products, double squares, size_t count, size_t terms) {
    double taken = (double)terms / (double)count;
    double expected = -sin(M_PI * taken) / (M_PI * (1 - taken));
    return products > squares * (expected + CORRELATED / sqrt((double)count));
}

/* Q'y in a QR factorisation: y's components along the polynomials that are orthonormal on the
 * points. The factors stay in `matrix`. */
static void project(double *components, double *matrix, double *reflectors,
                    const qinet_segment *segment, span s, const qinet_weighted *points) {
    int rows = (int)points->count, terms = (int)segment->terms;
    for (int i = 0; i < rows; i++) {
        double t = (points->x[i] - s.middle) / s.radius;
        double term = points->weights[i], previous = t * term;
        for (int k = 0; k < terms; k++) {
            double next = 2 * t * term - previous;
            matrix[i + k * rows] = previous = term;
            term = next;
        }
        components[i] = points->weights[i] * (points->y[i] - segment->offset);
    }
    double work[TERMS];
    LAPACKE_dgeqr2_work(LAPACK_COL_MAJOR, rows, terms, matrix, rows, reflectors, work);
    LAPACKE_dormqr_work(LAPACK_COL_MAJOR, 'L', 'T', rows, 1, terms, matrix, rows, reflectors,
                        components, rows, work, TERMS);
}

static double mean_square(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * values[i];
    return count ? sum / (double)count : 0;
}

/* Turns the components into the residuals. */
static bool leaves_signal(double *components, const double *matrix, const double *reflectors,
                          size_t rows, size_t terms) {
    size_t freedom = rows - terms;
    double variance = mean_square(components + terms, freedom), work[TERMS], products = 0;
    if (terms <= TAIL || freedom < LEAST_FREEDOM ||
        mean_square(components + terms - TAIL, TAIL) > LOUD_TAIL * variance)
        return true;
    memset(components, 0, terms * sizeof *components);
    LAPACKE_dormqr_work(LAPACK_COL_MAJOR, 'L', 'N', (int)rows, 1, (int)terms, matrix, (int)rows,
                        reflectors, components, (int)rows, work, TERMS);
    for (size_t i = 1; i < rows; i++)
        products += components[i] * components[i - 1];
    return is_correlated(products, variance * (double)freedom, rows, terms);
}

static void fit_polynomial(qinet_segment *segment, span s, const qinet_weighted *points,
                           double negligible) {
    double matrix[POINTS * TERMS], reflectors[TERMS], components[POINTS];
    size_t rows = points->count, spare = rows / 4 > LEAST_FREEDOM ? rows / 4 : LEAST_FREEDOM;
    size_t terms = rows >= 2 * spare ? rows - spare : (rows + 1) / 2;
    segment->terms = terms = terms < TERMS ? terms : TERMS;
    segment->offset = points->y[rows / 2];
    double least = points->y[0], most = least;
    for (size_t i = 1; i < rows; i++) {
        least = fmin(least, points->y[i]);
        most = fmax(most, points->y[i]);
    }
    segment->swing = (most - least) / 2;
    project(components, matrix, reflectors, segment, s, points);

    double variance = mean_square(components + terms, rows - terms);
    double quiet = negligible * negligible * mean_square(points->weights, rows);
    while (segment->terms > 1 &&
           pow(components[segment->terms - 1], 2) <= LOUD_TERM * fmax(variance, quiet))
        segment->terms--;
    segment->noise = sqrt(variance);
    memcpy(segment->coefficients, components, terms * sizeof *components);
    if (!leaves_signal(components, matrix, reflectors, rows, terms))
        segment->state = QINET_SEGMENT_NOISE;
    else
        segment->state =
            rows > terms && variance <= quiet ? QINET_SEGMENT_ACCURATE : QINET_SEGMENT_ROUGH;
    if (segment->state == QINET_SEGMENT_ROUGH)
        segment->terms = terms;
    /* Points that crowd into clusters can leave the triangle singular. */
    if (LAPACKE_dtrtrs_work(LAPACK_COL_MAJOR, 'U', 'N', 'N', (int)segment->terms, 1, matrix,
                            (int)rows, segment->coefficients, TERMS) != 0 ||
        !isfinite(mean_square(segment->coefficients, segment->terms))) {
        memset(segment->coefficients, 0, sizeof segment->coefficients);
        segment->state = QINET_SEGMENT_ROUGH;
    }
}

/* Looks in every residual for what means of groups hide: a fast ripple, or a narrow spike. */
static void inspect_samples(qinet_segment *segment, const qinet_series *series, double noise,
                            double negligible) {
    double squares = 0, products = 0, previous = 0, height = SPIKE_HEIGHT * fmax(noise, negligible);
    size_t run = 0;
    for (size_t start = 0; start < segment->count; start += BATCH) {
        double residuals[BATCH];
        size_t count = segment->count - start < BATCH ? segment->count - start : BATCH;
        find_residuals(residuals, segment, span_of(segment, series),
                       series->pairs + segment->first + start, count);
        for (size_t i = 0; i < count; i++) {
            double r = residuals[i];
            run = fabs(r) <= height ? 0 : r * previous > 0 ? run + 1 : 1;
            if (run == SPIKE_LENGTH) {
                segment->state = QINET_SEGMENT_ROUGH;
                return;
            }
            squares += r * r;
            products += r * previous;
            previous = r;
        }
    }
    segment->noise = sqrt(squares / (double)(segment->count - segment->terms));
    if (is_correlated(products, squares, segment->count, segment->terms))
        segment->state =
            segment->noise <= negligible ? QINET_SEGMENT_ACCURATE : QINET_SEGMENT_ROUGH;
    else
        segment->state = QINET_SEGMENT_NOISE;
}

/* Most segments that will be halved show it in a few of their samples, which are therefore tried
 * first. Their polynomial then serves to average all the samples, for a better one. */
void qinet_segment_examine(qinet_segment *segment, const qinet_series *series, double negligible) {
    double x[POINTS], y[POINTS] = {0}, weights[POINTS];
    qinet_weighted points = {0, x, y, weights};
    span s = span_of(segment, series);
    size_t groups = segment->count < POINTS ? segment->count : POINTS;
    for (size_t group = 0; group < groups; group++) {
        size_t i = group_centre(group_start(segment, group, groups),
                                group_start(segment, group + 1, groups), group, groups);
        qinet_weighted_add(&points, series->pairs[i].key, series->pairs[i].value,
                           sqrt(series->repeats[i] + 1.0));
    }
    fit_polynomial(segment, s, &points, negligible);
    if (segment->count == groups || segment->state == QINET_SEGMENT_ROUGH)
        return;
    double noise = segment->noise;
    points.count = 0;
    qinet_segment_condense(&points, segment, series, groups);
    fit_polynomial(segment, s, &points, negligible);
    if (segment->state != QINET_SEGMENT_ROUGH)
        inspect_samples(segment, series, noise, negligible);
    else
        segment->noise = noise;
}

double qinet_segment_misfit(const qinet_segment *segment) {
    return segment->state == QINET_SEGMENT_ROUGH ? segment->noise
                                                 : segment->noise / sqrt((double)segment->count);
}
