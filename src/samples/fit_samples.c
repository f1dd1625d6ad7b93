/* samples -> series -> partition -> points -> candidates -> network: see docs/data.md. */
#include <qinet/fit_samples.h>

#include "src/fit/scan.h"
#include "src/samples/candidate.h"
#include <float.h>
#include <math.h>
#include <qinet/evaluator.h>
#include <stdlib.h>

enum {
    MOST_SEGMENTS = 4096, /* unless the width that was asked for needs more */
    NEURONS_PER_SEGMENT = 8
};

/* Of an interval; its reciprocal is the shortest. Beyond them centres or slopes overflow. */
static const double LONGEST = 1e303;
/* Held-out errors are few, so the search aims this far below a tolerance. */
static const double SAFETY = 0.7;
/* What a segment's polynomial may leave: this share of the tolerance, or about the rounding. */
static const double NEGLIGIBLE_SHARE = 0.03, ROUNDING_MARGIN = 1.25;

const char *qinet_samples_stop_name(qinet_samples_stop stop) {
    static const char *const names[] = {"tolerance", "noise", "width", "data", "budget"};
    return (size_t)stop < sizeof names / sizeof *names ? names[stop] : NULL;
}

/* In the units of the series. The variation is that of the samples. */
static double find_tolerance(const qinet_series *series, const qinet_fit_options *options) {
    if (qinet_has_tolerance(options))
        return fmax(scalbn(options->tolerance, -series->exponent),
                    options->relative_tolerance * series->largest);
    double variation = 0;
    for (size_t i = 1; i < series->count; i++)
        variation += fabs(series->pairs[i].value - series->pairs[i - 1].value);
    return qinet_default_tolerance(series->largest, variation);
}

static qinet_interval find_largest_gap(const qinet_series *series, qinet_interval interval) {
    qinet_interval gap = {series->pairs[series->count - 1].key, interval.upper};
    for (size_t i = 0; i < series->count; i++) {
        qinet_interval next = {i > 0 ? series->pairs[i - 1].key : interval.lower,
                               series->pairs[i].key};
        if (next.upper - next.lower > gap.upper - gap.lower)
            gap = next;
    }
    return gap;
}

/* Compares the network with every sample in its interval, as the caller gave them. */
static qinet_status measure(qinet_samples_report *report, const qinet_network *network,
                            qinet_samples samples, int exponent, const qinet_control *control,
                            qinet_error *error) {
    qinet_evaluator_options options;
    qinet_evaluator_defaults(&options);
    options.control = *control;
    qinet_evaluator *evaluator;
    QINET_TRY(qinet_evaluator_new(&evaluator, network, &options, error));
    double squares = 0, unit = scalbn(1, exponent - 1);
    for (size_t i = 0; i < samples.count; i++) {
        double miss = fabs(samples.y[i] - qinet_evaluate_at(evaluator, samples.x[i]));
        if (isnan(miss)) /* outside the interval */
            continue;
        squares += (miss / unit) * (miss / unit);
        report->residual_max = miss > report->residual_max ? miss : report->residual_max;
    }
    report->residual_rms = unit * sqrt(squares / (double)report->count);
    qinet_evaluator_free(evaluator);
    return QINET_OK;
}

static void conclude(qinet_samples_report *r, const qinet_candidate *best, bool cut_short,
                     const qinet_sample_problem *problem) {
    int exponent = problem->series->exponent;
    double squared_weights = 0;
    for (size_t i = 0; i < problem->points.count; i++)
        squared_weights += pow(problem->points.weights[i], 2);
    /* A point that averages many samples errs less than they do, so the residuals bound the
     * estimates from below. */
    double held_out = best->held_out_rms * sqrt((double)problem->points.count / squared_weights);
    r->estimated_rms = isnan(held_out) ? NAN : fmax(scalbn(held_out, exponent), r->residual_rms);
    r->estimated_error =
        isnan(held_out) ? NAN : fmax(scalbn(best->max_error, exponent), r->residual_max);
    r->noise = scalbn(problem->partition->noise, exponent);
    /* Noise cannot be predicted: what the survey took for it was detail too fine for polynomials.
     */
    if (r->noise > QINET_NOISE_MARGIN * r->estimated_rms)
        r->noise = 0;
    r->grid = best->grid;
    /* Two samples give no estimate, so their residuals answer for a tolerance that was given. */
    if ((qinet_has_tolerance(problem->options) ? fmax(r->estimated_error, r->residual_max)
                                               : r->estimated_error) <= r->tolerance)
        r->stop = QINET_SAMPLES_TOLERANCE;
    else if (fmax(r->estimated_rms, r->residual_rms) <= QINET_NOISE_MARGIN * r->noise)
        r->stop = QINET_SAMPLES_NOISE;
    else if (best->width == problem->max_width)
        r->stop = QINET_SAMPLES_WIDTH;
    else
        r->stop = cut_short ? QINET_SAMPLES_BUDGET : QINET_SAMPLES_DATA;
}

static qinet_status explain_miss(const qinet_samples_report *r, size_t width, qinet_error *error) {
    qinet_error cause = {"the samples are too few, or too rough, to support more"};
    if (r->stop == QINET_SAMPLES_NOISE)
        qinet_error_set(&cause, "the samples have noise of about %.1e", r->noise);
    else if (r->stop == QINET_SAMPLES_WIDTH)
        qinet_error_set(&cause, "the width is limited to %zu", width);
    else if (r->stop == QINET_SAMPLES_BUDGET)
        qinet_error_set(&cause, "the search reached its budget of work");
    return QINET_FAIL(error, QINET_ERROR_TOLERANCE,
                      "the estimated error %.2e is above the tolerance %.2e: %s",
                      fmax(r->estimated_error, r->residual_max), r->tolerance, cause.message);
}

static qinet_status fit_points(qinet_network **network, qinet_samples_report *report,
                               qinet_sample_problem *problem, qinet_samples samples,
                               qinet_error *error) {
    const qinet_series *series = problem->series;
    /* Equal values need no neuron, but a network has at least one. */
    qinet_candidate best = {.grid = QINET_GRID_UNIFORM, .cells = 1, .level = 1, .width = 1};
    bool cut_short = false;
    if (series->amplitude > 0)
        QINET_TRY(qinet_candidate_search(&best, &cut_short, problem, error));
    else
        problem->max_width = 1;
    QINET_TRY(qinet_candidate_network(network, &best, problem, series->exponent, error));
    QINET_TRY(
        measure(report, *network, samples, series->exponent, &problem->options->control, error));
    conclude(report, &best, cut_short, problem);
    if (qinet_has_tolerance(problem->options) && report->stop != QINET_SAMPLES_TOLERANCE)
        return explain_miss(report, best.width, error);
    return QINET_OK;
}

static qinet_status fit_series(qinet_network **network, qinet_samples_report *report,
                               const qinet_series *series, qinet_samples samples,
                               qinet_interval interval, const qinet_fit_options *options,
                               qinet_error *error) {
    QINET_TRY(qinet_interval_check(interval, error));
    double length = interval.upper - interval.lower;
    if (length < 1 / LONGEST || length > LONGEST)
        return QINET_FAIL(error, QINET_ERROR_LIMIT,
                          "x spans %g, which is too %s for the slopes of neurons: rescale it",
                          length, length < 1 ? "little" : "much");
    double tolerance = find_tolerance(series, options);
    *report = (qinet_samples_report){.count = series->samples,
                                     .tolerance = scalbn(tolerance, series->exponent),
                                     .largest_gap = find_largest_gap(series, interval)};
    qinet_partition partition;
    qinet_sample_problem problem = {.series = series,
                                    .partition = &partition,
                                    .interval = interval,
                                    .options = options,
                                    .max_width = options->width ? options->width
                                                                : QINET_FIT_DEFAULT_MAX_WIDTH,
                                    .tolerance = SAFETY * tolerance};
    size_t most = options->width / NEURONS_PER_SEGMENT;
    double negligible =
        fmax(fmax(ROUNDING_MARGIN * series->rounding, DBL_EPSILON), NEGLIGIBLE_SHARE * tolerance);
    qinet_status status =
        qinet_partition_find(&partition, series, negligible,
                             most > MOST_SEGMENTS ? most : MOST_SEGMENTS, &options->control, error);
    if (status == QINET_OK)
        status = qinet_partition_condense(&problem.points, &partition, series, error);
    if (status == QINET_OK) {
        /* Averaging hides the noise from the search, but not from the tolerance. */
        if (problem.points.count < series->samples && qinet_has_tolerance(options))
            problem.tolerance -= partition.noise * sqrt(2 * log((double)series->samples));
        status = fit_points(network, report, &problem, samples, error);
    }
    free(problem.points.x);
    free(partition.segments);
    return status;
}

qinet_status qinet_fit_samples(qinet_network **network, qinet_samples_report *report,
                               qinet_samples samples, const qinet_interval *interval,
                               const qinet_fit_options *options, qinet_error *error) {
    qinet_fit_options chosen;
    qinet_fit_defaults(&chosen);
    if (options)
        chosen = *options;
    QINET_TRY(qinet_fit_check(&chosen, error));
    if (interval)
        QINET_TRY(qinet_interval_check(*interval, error));
    qinet_series series;
    QINET_TRY(qinet_series_init(&series, samples, interval, &chosen.control, error));
    qinet_interval range = {series.pairs[0].key, series.pairs[series.count - 1].key};
    qinet_network *made = NULL;
    qinet_samples_report found;
    qinet_status status =
        fit_series(&made, &found, &series, samples, interval ? *interval : range, &chosen, error);
    qinet_series_clear(&series);
    if (status != QINET_OK && status != QINET_ERROR_TOLERANCE) {
        qinet_network_free(made);
        return status;
    }
    *network = made;
    if (report)
        *report = found;
    return status;
}
