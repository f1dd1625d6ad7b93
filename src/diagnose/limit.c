/* Weighs the evidence, and names what limits the network. The causes are tried from the one whose
 * signs are surest to the one that is left when the others are ruled out. */
#include "src/diagnose/examination.h"

#include "src/fit/readout.h"
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

/* An error is put down to a floor that is within this factor of it. */
static const double MARGIN = 10;
/* Factors by which one error is below another. */
static const double BETTER = 3, FAR_BETTER = 100;
/* Neurons are redundant if the rank is below this share of them. */
static const double REDUNDANT_SHARE = 0.9;
/* Terms this much larger than the network, and than this share of its variation, are cancelling. */
static const double HEAVY_CANCELLATION = 30, VARIATION_SHARE = 0.125;
/* A lambda below this share of the good one makes neighbours nearly alike. */
static const double FLAT_SHARE = 0.5;
/* Aliasing is to blame above these multiples of the lambda that suits the error, and the good one.
 */
static const double ALIASING_SHARE = 0.9, GROSS_ALIASING = 1.25;
/* Noise leaves neighbouring residuals at most this correlated, give or take chance. */
static const double WHITE_CORRELATION = 0.2;
/* An error that is a large part of the target shows that the two are unrelated. */
static const double UNRELATED = 0.3;

enum {
    END_SHARE = 4, /* an end is one part in so many of the points */
    LEAST_NOISE_POINTS = 16,
    MOST_TRIAL_WIDTH = 4096 /* of the even grid that is tried for comparison */
};

const char *qinet_limit_name(qinet_limit limit) {
    static const char *const names[] = {"none",         "unknown",  "noise",    "single_precision",
                                        "cancellation", "halo",     "aliasing", "width",
                                        "stalled",      "placement"};
    return (size_t)limit < sizeof names / sizeof *names ? names[limit] : NULL;
}

/* Errors here are maxima, relative to max |f|. */
typedef struct {
    double error;      /* NaN without a target */
    double goal;       /* what a default fit reaches */
    double even_error; /* of least squares on a good even grid of the same width, or NaN */
    double refit_gain; /* in L2, of least squares on the network's own neurons, or NaN */
    double end_excess; /* of the error near the ends over that in between */
    bool white;        /* the residuals of samples look like noise */
} evidence;

static double largest(const double *values, size_t first, size_t end) {
    double most = 0;
    for (size_t i = first; i < end; i++)
        most = fmax(most, fabs(values[i]));
    return most;
}

/* Judges the mean residual at each x: against the scatter among repeats if they are many, and
 * otherwise by its correlation with its neighbour. */
static bool is_white(const qinet_trace *trace) {
    double size = largest(trace->residuals, 0, trace->count), previous = 0, places = 0;
    double squares = 0, products = 0, total = 0, explained = 0;
    for (size_t first = 0, end; first < trace->count; first = end) {
        double sum = 0;
        for (end = first; end < trace->count && trace->x[end] == trace->x[first]; end++) {
            sum += trace->residuals[end] / size;
            total += pow(trace->residuals[end] / size, 2);
        }
        double mean = sum / (double)(end - first);
        explained += mean * sum;
        squares += mean * mean;
        products += mean * previous;
        previous = mean;
        places++;
    }
    double repeats = (double)trace->count - places;
    if (repeats >= places)
        return explained / places <= BETTER * (total - explained) / repeats;
    return places >= LEAST_NOISE_POINTS &&
           products / squares < WHITE_CORRELATION + 1 / sqrt(places);
}

static qinet_status try_even_grid(evidence *e, const qinet_examination *exam, qinet_error *error) {
    const qinet_parameters *p = &exam->network;
    qinet_trace trace;
    qinet_grid grid;
    QINET_TRY(qinet_trace_for_matrix(&trace, &exam->trace, p->width + 1, error));
    qinet_status status = qinet_grid_init(&grid, p->activation, p->interval, p->width, error);
    if (status == QINET_OK) {
        qinet_network *network = NULL;
        double aim = e->error / (MARGIN * FAR_BETTER);
        qinet_grid_place_uniformly(&grid, qinet_grid_halo(p->activation, aim),
                                   qinet_grid_bandwidth(p->activation, aim));
        qinet_points points = {.count = trace.count, .x = trace.x, .y = trace.y};
        status = qinet_readout(&network, trace.residuals, &grid, points,
                               fmax(aim / MARGIN, MARGIN * QINET_LEAST_RIDGE),
                               &exam->options.control, error);
        e->even_error = largest(trace.residuals, 0, trace.count) / exam->scale;
        qinet_network_free(network);
        qinet_grid_clear(&grid);
    }
    free(trace.x);
    return status;
}

static qinet_status gather(evidence *e, const qinet_examination *exam, qinet_error *error) {
    const qinet_diagnosis *d = exam->result;
    const qinet_trace *trace = &exam->trace;
    size_t end = trace->count / END_SHARE;
    *e = (evidence){.error = d->max_error / exam->scale,
                    .goal = qinet_default_tolerance(1, exam->variation),
                    .even_error = NAN,
                    .refit_gain = d->frontier.count
                                      ? d->relative_l2 / d->frontier.values[d->frontier.count - 1]
                                      : NAN,
                    .end_excess = d->max_error / largest(trace->residuals, end, trace->count - end),
                    .white = exam->options.samples.count && is_white(trace)};
    /* With no more points than neurons, any grid would pass through them. */
    if (e->error > MARGIN * e->goal && d->active <= MOST_TRIAL_WIDTH &&
        exam->options.max_design_width > 0 && trace->count > d->active)
        return try_even_grid(e, exam, error);
    return QINET_OK;
}

/* A steady climb through the values takes terms of half their variation, without any cancelling. */
static bool cancels(const qinet_examination *exam) {
    return exam->result->cancellation >
           HEAVY_CANCELLATION * fmax(1, VARIATION_SHARE * exam->variation);
}

static bool is_flat(const qinet_diagnosis *d) {
    return d->lambda < FLAT_SHARE * d->good_lambda;
}

static bool is_redundant(const qinet_diagnosis *d) {
    return d->design_points > d->active && (double)d->rank < REDUNDANT_SHARE * (double)d->active;
}

static double shorter_halo(const qinet_diagnosis *d) {
    return (double)(d->halo_below < d->halo_above ? d->halo_below : d->halo_above);
}

static qinet_limit judge_alone(const qinet_examination *exam) {
    const qinet_diagnosis *d = exam->result;
    bool grid = exam->regular && !is_flat(d);
    if (!grid && cancels(exam))
        return QINET_LIMIT_CANCELLATION;
    if (!grid && (d->design_points ? is_redundant(d) : is_flat(d)))
        return QINET_LIMIT_PLACEMENT;
    if (grid && d->lambda > GROSS_ALIASING * d->good_lambda)
        return QINET_LIMIT_ALIASING;
    if (grid && shorter_halo(d) < qinet_grid_halo(exam->network.activation, DBL_EPSILON) / 2)
        return QINET_LIMIT_HALO;
    if (d->single_precision)
        return QINET_LIMIT_SINGLE_PRECISION;
    return cancels(exam) ? QINET_LIMIT_CANCELLATION : QINET_LIMIT_UNKNOWN;
}

/* For neurons on a grid, the theory of quasi-interpolation applies. Large weights are then only a
 * symptom, of a grid that is too coarse. */
static qinet_limit judge_grid(const qinet_examination *exam, const evidence *e) {
    const qinet_diagnosis *d = exam->result;
    qinet_activation activation = exam->network.activation;
    bool stalled = e->refit_gain > FAR_BETTER, untried = isnan(e->even_error);
    bool improvable = d->width_suffices || stalled || untried;
    if (improvable && d->lambda > ALIASING_SHARE * qinet_grid_bandwidth(activation, e->error) &&
        d->lambda > GROSS_ALIASING * d->good_lambda && e->end_excess < FAR_BETTER)
        return QINET_LIMIT_ALIASING;
    if (improvable ? e->end_excess > FAR_BETTER ||
                         shorter_halo(d) < qinet_grid_halo(activation, e->error) - 1
                   : e->end_excess > BETTER && shorter_halo(d) == 0)
        return QINET_LIMIT_HALO;
    return stalled && !cancels(exam) ? QINET_LIMIT_STALLED : QINET_LIMIT_WIDTH;
}

/* For neurons that training has scattered, or left flat. */
static qinet_limit judge_scattered(const qinet_examination *exam, const evidence *e) {
    const qinet_diagnosis *d = exam->result;
    bool stalled = e->refit_gain > BETTER;
    if (!stalled && !d->width_suffices && !is_redundant(d) && !(is_flat(d) && isnan(e->even_error)))
        return QINET_LIMIT_WIDTH;
    if (cancels(exam))
        return QINET_LIMIT_CANCELLATION;
    if (d->lambda > 1 / FLAT_SHARE * qinet_grid_bandwidth(exam->network.activation, e->error) &&
        d->width_suffices)
        return QINET_LIMIT_ALIASING;
    return stalled ? QINET_LIMIT_STALLED : QINET_LIMIT_PLACEMENT;
}

static qinet_limit judge(const qinet_examination *exam, const evidence *e) {
    const qinet_diagnosis *d = exam->result;
    bool grid = exam->regular && !is_flat(d),
         harmed = cancels(exam) && d->rounding_error > BETTER * MARGIN * e->goal;
    if (e->error <= MARGIN * e->goal)
        return harmed ? QINET_LIMIT_CANCELLATION : QINET_LIMIT_NONE;
    if (d->single_precision && e->error <= FLT_EPSILON * exam->sensitivity)
        return QINET_LIMIT_SINGLE_PRECISION;
    if (e->white && !d->width_suffices)
        return QINET_LIMIT_NOISE;
    /* A grid that is far too coarse can be as wrong, but then its weights are huge. */
    if (d->relative_l2 > UNRELATED &&
        (grid ? e->refit_gain > FAR_BETTER && !cancels(exam) : !(e->refit_gain < FAR_BETTER)))
        return QINET_LIMIT_STALLED;
    return grid ? judge_grid(exam, e) : judge_scattered(exam, e);
}

#define SAY(...) snprintf(d->summary, sizeof d->summary, __VA_ARGS__)

/* The limits that lie in the numbers rather than in the neurons. */
static void explain_numbers(qinet_diagnosis *d, const qinet_examination *exam, const evidence *e) {
    if (d->limit == QINET_LIMIT_NONE)
        SAY("Only the rounding of doubles limits this network: its error is %.1e of the target's "
            "size.",
            e->error);
    else if (d->limit == QINET_LIMIT_UNKNOWN)
        SAY("Nothing in the slopes, centres or weights limits this network; whether it is wide "
            "enough shows only against a target.");
    else if (d->limit == QINET_LIMIT_NOISE)
        SAY("Noise in the samples limits this network: its residuals, %.1e of the values in L2, "
            "are without pattern, so a closer fit would only follow the noise.",
            d->relative_l2);
    else
        SAY("Single precision limits this network: its parameters were rounded to F32, which "
            "alone can cost %.0e of its size.",
            FLT_EPSILON * exam->sensitivity);
}

static void explain(qinet_diagnosis *d, const qinet_examination *exam, const evidence *e) {
    switch (d->limit) {
    case QINET_LIMIT_CANCELLATION:
        SAY("Cancellation limits this network: with lambda = %.2g (%.2g is good), outer weights of "
            "up to %.1e make terms that are %.1e times their sum.",
            d->lambda, d->good_lambda, d->weights.max, d->cancellation);
        break;
    case QINET_LIMIT_HALO:
        SAY("The halo limits this network: with %zu centres below the interval and %zu above it, "
            "it cannot be as accurate near the ends as in the middle.",
            d->halo_below, d->halo_above);
        break;
    case QINET_LIMIT_ALIASING:
        SAY("Aliasing limits this network: lambda = %.2g (%.2g is good) makes the neurons too "
            "sharp for their spacing, so it ripples between the centres, at any width.",
            d->lambda, d->good_lambda);
        break;
    case QINET_LIMIT_WIDTH:
        SAY("Width limits this network: it is too narrow, with %zu centre%s in the interval, to "
            "follow the target closer than %.1e of its size.",
            d->inside, d->inside == 1 ? "" : "s", e->error);
        break;
    case QINET_LIMIT_STALLED:
        if (d->relative_l2 > UNRELATED)
            SAY("This network is untrained, or was made for another target, interval or "
                "activation: its relative L2 error is %.2g.",
                d->relative_l2);
        else
            SAY("Stalled optimization limits this network: least squares for the outer weights "
                "alone would take its relative L2 error from %.1e to %.1e%s.",
                d->relative_l2, d->frontier.values[d->frontier.count - 1],
                is_flat(d) ? ", and its slopes are so small for its width that the neurons are "
                             "nearly dependent"
                           : "");
        break;
    case QINET_LIMIT_PLACEMENT:
        SAY("The placing of its neurons limits this network: %s, with lambda = %.2g (%.2g is good) "
            "and %zu of %zu centres in the interval.",
            is_flat(d) || is_redundant(d)
                ? "they are so alike that some add nothing, as is usual where training stalls"
                : "an even grid of as many does far better",
            d->lambda, d->good_lambda, d->inside, d->active);
        break;
    default:
        explain_numbers(d, exam, e);
    }
}

qinet_status qinet_examine_limit(qinet_examination *exam, qinet_error *error) {
    qinet_diagnosis *d = exam->result;
    evidence e;
    QINET_TRY(gather(&e, exam, error));
    d->width_suffices = FAR_BETTER * e.even_error < e.error;
    d->limit = exam->has_target ? judge(exam, &e) : judge_alone(exam);
    explain(d, exam, &e);
    return QINET_OK;
}
