/* Chooses the parameters that were left out, by building networks until one is good enough. */
#include "src/construct/choose.h"
#include "src/construct/estimate.h"
#include "src/construct/profile.h"
#include "src/construct/sample.h"
#include "src/construct/scheme.h"
#include <float.h>
#include <stdlib.h>

/* The range of relative errors that parameters are chosen for. */
#define FINEST_ACCURACY 1e-18
#define COARSEST_ACCURACY 1e-2

/* Samples miss the peak of the error, so the estimate has to be this far inside the tolerance. */
#define MARGIN 0.75

/* A plain forward pass may lose this many tolerances. */
#define FORWARD_ALLOWANCE 2.0

/* A larger network replaces the best one if it cuts the error to this part. */
#define IMPROVEMENT 0.8

enum {
    LEAST_CELLS = 8,
    /* The search ends once this many times the cells of the best network have brought nothing... */
    PATIENCE = 4,
    /* ...and its error is within this factor of what the other parameters allow. */
    NEAR_FLOOR = 64,
    BANDWIDTH_TRIALS = 4
};

typedef struct {
    qinet_scheme scheme;
    qinet_network *network;
    double estimate;
    double score; /* the estimate, or more if a forward pass would lose much more */
} trial;

typedef struct {
    const qinet_derivatives *f;
    qinet_interval interval;
    const qinet_construct_options *options;
    double size, amplitude, variation; /* the most that has been seen of f */
    double tuned_accuracy;
    qinet_scheme scheme; /* of the next trial */
    qinet_stencil *stencil;
    trial best;
} search;

void qinet_construct_defaults(qinet_construct_options *options) {
    *options = (qinet_construct_options){
        .activation = QINET_TANH, .halo = QINET_AUTOMATIC, .stencil = QINET_AUTOMATIC};
}

static double default_tolerance(const search *s) {
    return qinet_default_tolerance(s->size, s->variation);
}

static double tolerance(const search *s) {
    return s->options->tolerance > 0 ? s->options->tolerance : default_tolerance(s);
}

/* The tolerance beside the size of f. */
static double accuracy(const search *s) {
    return fmax(fmin(tolerance(s) / s->size, COARSEST_ACCURACY), FINEST_ACCURACY);
}

static bool is_done(const search *s) {
    return s->best.network && s->best.score <= MARGIN * tolerance(s);
}

static qinet_status set_bandwidth(search *s, double bandwidth, qinet_error *error) {
    const qinet_construct_options *given = s->options;
    qinet_scheme *scheme = &s->scheme;
    QINET_TRY(qinet_scheme_check_kernel(given->activation, bandwidth, error));
    scheme->bandwidth = bandwidth;
    scheme->halo = given->halo != QINET_AUTOMATIC
                       ? given->halo
                       : qinet_choose_halo(given->activation, bandwidth, accuracy(s));
    scheme->stencil = given->stencil != QINET_AUTOMATIC
                          ? given->stencil
                          : qinet_choose_stencil(given->activation, bandwidth, accuracy(s));
    QINET_TRY(qinet_scheme_check(scheme, error));
    free(s->stencil);
    s->stencil = NULL;
    return qinet_stencil_new(&s->stencil, scheme, error);
}

/* A short halo or stencil limits the accuracy, and is better served by a larger bandwidth. */
static double first_bandwidth(const search *s) {
    const qinet_construct_options *given = s->options;
    for (double aim = accuracy(s);;) {
        double bandwidth = qinet_choose_bandwidth(given->activation, aim);
        if (aim >= COARSEST_ACCURACY ||
            (qinet_choose_halo(given->activation, bandwidth, aim) <= given->halo &&
             qinet_choose_stencil(given->activation, bandwidth, aim) <= given->stencil))
            return bandwidth;
        aim *= 2;
    }
}

/* Sets the bandwidth, halo and stencil for what has been seen of f so far. */
static qinet_status tune(search *s, qinet_error *error) {
    double given = s->options->bandwidth;
    s->tuned_accuracy = accuracy(s);
    return set_bandwidth(s, given != 0 ? given : first_bandwidth(s), error);
}

/* The error of the network, which may be NULL. Each look adds to what is known of f. */
static qinet_status look(double *estimate, search *s, const qinet_network *network,
                         qinet_error *error) {
    size_t cells = s->scheme.cells;
    qinet_probe probe;
    QINET_TRY(qinet_construct_probe(&probe, s->f->of[0], s->interval,
                                    cells < QINET_MAX_CHOSEN_CELLS ? cells : QINET_MAX_CHOSEN_CELLS,
                                    network, &s->options->control, error));
    s->size = fmax(s->size, probe.size);
    s->amplitude = fmax(s->amplitude, probe.amplitude);
    s->variation = fmax(s->variation, probe.variation);
    *estimate = probe.error;
    return QINET_OK;
}

static qinet_status build(qinet_network **network, const search *s, qinet_error *error) {
    const qinet_control *control = &s->options->control;
    QINET_TRY(qinet_scheme_check(&s->scheme, error));
    qinet_construct_data data = {0};
    data.samples = malloc(qinet_scheme_sample_count(&s->scheme) * sizeof *data.samples);
    if (!data.samples)
        return QINET_OUT_OF_MEMORY(error);
    qinet_status status = qinet_construct_sample(&data, &s->scheme, s->f, control, error);
    if (status == QINET_OK)
        status = qinet_construct_network(network, &s->scheme, s->stencil, &data, s->interval,
                                         control, error);
    free(data.samples);
    return status;
}

/* The estimate, unless a chosen halo makes a plain forward pass lose much more. */
static double score_of(const trial *made, const search *s) {
    if (s->options->halo != QINET_AUTOMATIC)
        return made->estimate;
    double noise = qinet_construct_halo_noise(&made->scheme, made->network) / FORWARD_ALLOWANCE;
    return noise > MARGIN * default_tolerance(s) ? fmax(made->estimate, noise) : made->estimate;
}

/* Builds and measures the network of s->scheme, and keeps it if it is the best. */
static qinet_status try_scheme(double *score, search *s, qinet_error *error) {
    trial made = {.scheme = s->scheme};
    QINET_TRY(build(&made.network, s, error));
    qinet_status status = look(&made.estimate, s, made.network, error);
    if (status == QINET_OK) {
        *score = made.score = score_of(&made, s);
        double to_beat = fmax(IMPROVEMENT * s->best.score, MARGIN * tolerance(s));
        if (!s->best.network || made.score <= to_beat) {
            trial beaten = s->best;
            s->best = made;
            made = beaten;
        }
    }
    qinet_network_free(made.network);
    return status;
}

/* A wave with this amplitude and variation turns through pi / 2 radians for each amplitude. */
static double first_cells(const search *s) {
    double turn = s->amplitude > 0 ? M_PI / 2 * s->variation / s->amplitude : 0;
    double cells = fmax(round(turn / QINET_DESIGN_FREQUENCY), (double)s->options->min_cells);
    return fmin(fmax(cells, LEAST_CELLS), QINET_MAX_CHOSEN_CELLS);
}

/* The error falls geometrically with the cells, so its logarithm says how many more are needed. */
static double more_cells(const search *s, double score) {
    double reached = log(score / s->size), wanted = log(accuracy(s));
    double factor = reached < 0 ? fmin(fmax(0.9 * wanted / reached, 1.01), 2) : 2;
    double spacing = qinet_scheme_spacing(&s->scheme).high;
    return factor * (s->interval.upper - s->interval.lower) / spacing;
}

/* What stands in the way is either a parameter that was given, or rounding. */
static bool has_stalled(const search *s) {
    double least = qinet_scheme_floor(&s->scheme);
    if (least <= s->tuned_accuracy)
        least = DBL_EPSILON / 2;
    return s->best.network && s->scheme.cells >= PATIENCE * s->best.scheme.cells &&
           s->best.score <= NEAR_FLOOR * least * fmax(s->size, s->variation);
}

static bool can_shorten_halo(const qinet_scheme *scheme) {
    double reach = (double)(scheme->halo + scheme->stencil) / (double)scheme->cells;
    return reach > QINET_LEAST_CLEARANCE && scheme->cells < QINET_MAX_CHOSEN_CELLS;
}

/* More cells resolve the target better. They also pull the halo in, away from where the target is
 * singular or large. */
static qinet_status search_cells(search *s, qinet_error *error) {
    for (double cells = first_cells(s);;) {
        qinet_choose_grid(&s->scheme, s->interval, cells);
        double score = INFINITY;
        qinet_status status = try_scheme(&score, s, error);
        if (status != QINET_ERROR_DOMAIN || !can_shorten_halo(&s->scheme))
            QINET_TRY(status);
        if (is_done(s) || has_stalled(s) || cells >= QINET_MAX_CHOSEN_CELLS)
            return QINET_OK;
        if (accuracy(s) < s->tuned_accuracy / 2) /* a peak has come into view */
            QINET_TRY(tune(s, error));
        cells = fmin(fmax(more_cells(s, score), cells + 1), QINET_MAX_CHOSEN_CELLS);
    }
}

/* On a coarse grid, a smaller bandwidth aliases less. */
static qinet_status search_bandwidth(search *s, qinet_error *error) {
    double score, aim = accuracy(s);
    QINET_TRY(try_scheme(&score, s, error));
    for (int i = 1; i < BANDWIDTH_TRIALS && s->options->bandwidth == 0; i++) {
        bool improved = s->best.scheme.bandwidth == s->scheme.bandwidth;
        if (is_done(s) || !improved || s->scheme.cells > QINET_MAX_CHOSEN_CELLS)
            break;
        aim *= sqrt(sqrt(aim));
        double bandwidth = qinet_choose_bandwidth(s->scheme.activation, aim);
        if (qinet_profile_lost_bits(s->scheme.activation, bandwidth) > QINET_MAX_LOST_BITS)
            break;
        QINET_TRY(set_bandwidth(s, bandwidth, error));
        qinet_status status = try_scheme(&score, s, error);
        if (status != QINET_ERROR_DOMAIN) /* the longer halo left the target's domain */
            QINET_TRY(status);
    }
    return QINET_OK;
}

static qinet_status run_search(search *s, qinet_error *error) {
    double unused;
    QINET_TRY(look(&unused, s, NULL, error));
    QINET_TRY(tune(s, error));
    if (s->options->cells)
        return search_bandwidth(s, error);
    QINET_TRY(search_cells(s, error));
    if (s->best.estimate <= tolerance(s))
        return QINET_OK;
    return QINET_FAIL(error, QINET_ERROR_TOLERANCE,
                      "the tolerance %.3g was not reached with up to %zu cells: the least error "
                      "was about %.3g, with %zu",
                      tolerance(s), s->scheme.cells, s->best.estimate, s->best.scheme.cells);
}

qinet_status qinet_construct_check(const qinet_construct_options *options, qinet_interval interval,
                                   qinet_error *error) {
    if (!(options->tolerance >= 0 && isfinite(options->tolerance)))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "the tolerance must be positive and finite, not %g", options->tolerance);
    qinet_scheme least = {.activation = options->activation,
                          .interval = interval,
                          .cells = options->cells ? options->cells : 1,
                          .bandwidth = options->bandwidth != 0 ? options->bandwidth : 1,
                          .halo = options->halo != QINET_AUTOMATIC ? options->halo : 0,
                          .stencil = options->stencil != QINET_AUTOMATIC ? options->stencil : 0};
    return qinet_scheme_check(&least, error);
}

qinet_status qinet_construct(qinet_network **network, qinet_construction *construction,
                             const qinet_derivatives *f, qinet_interval interval,
                             const qinet_construct_options *options, qinet_error *error) {
    qinet_construct_options defaults;
    qinet_construct_defaults(&defaults);
    options = options ? options : &defaults;
    QINET_TRY(qinet_construct_check(options, interval, error));

    search s = {.f = f, .interval = interval, .options = options};
    s.scheme = (qinet_scheme){.activation = options->activation,
                              .interval = interval,
                              .cells = options->cells ? options->cells : 1};
    for (unsigned k = 0; k <= qinet_scheme_order(&s.scheme); k++)
        if (!f->of[k].evaluate)
            return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                              "a %s network needs derivative number %u of the target",
                              qinet_activation_name(options->activation), k);

    qinet_status status = run_search(&s, error);
    free(s.stencil);
    if (!s.best.network || (status != QINET_OK && status != QINET_ERROR_TOLERANCE)) {
        qinet_network_free(s.best.network);
        return status;
    }
    *network = s.best.network;
    if (construction)
        *construction = (qinet_construction){s.best.scheme, tolerance(&s), s.best.estimate};
    return status;
}
