/* Chooses the parameters that were left out, by building networks until one is good enough. */
#include "src/construct/choose.h"
#include "src/construct/estimate.h"
#include "src/construct/profile.h"
#include "src/construct/sample.h"
#include "src/construct/scheme.h"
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
    qinet_probe seen;    /* the finest look at f so far */
    qinet_scheme scheme; /* of the next trial */
    qinet_stencil *stencil;
    trial best;
} search;

void qinet_construct_defaults(qinet_construct_options *options) {
    *options = (qinet_construct_options){
        .activation = QINET_TANH, .halo = QINET_AUTOMATIC, .stencil = QINET_AUTOMATIC};
}

static double default_tolerance(const search *s) {
    return qinet_default_tolerance(s->seen.size, s->seen.variation);
}

static double tolerance(const search *s) {
    return s->options->tolerance > 0 ? s->options->tolerance : default_tolerance(s);
}

/* The tolerance beside the size of f. Where the first samples missed f, it is the default's. */
static double accuracy(const search *s) {
    double ratio = tolerance(s) / s->seen.size;
    if (!(ratio < 1))
        ratio = s->seen.size > 0 ? COARSEST_ACCURACY : qinet_default_tolerance(1, 0);
    return fmin(fmax(ratio, FINEST_ACCURACY), COARSEST_ACCURACY);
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

/* Builds and measures the network of s->scheme, and keeps it if it is the best. */
static qinet_status try_scheme(double *score, search *s, qinet_error *error) {
    trial made = {.scheme = s->scheme};
    QINET_TRY(build(&made.network, s, error));
    size_t parts =
        s->scheme.cells < QINET_MAX_CHOSEN_CELLS ? s->scheme.cells : QINET_MAX_CHOSEN_CELLS;
    qinet_status status = qinet_construct_probe(&s->seen, s->f->of[0], s->interval, parts,
                                                made.network, &s->options->control, error);
    if (status == QINET_OK) {
        made.estimate = s->seen.error;
        double noise = qinet_construct_halo_noise(&s->scheme, made.network) / FORWARD_ALLOWANCE;
        made.score =
            noise > MARGIN * default_tolerance(s) ? fmax(made.estimate, noise) : made.estimate;
        *score = made.score;
        if (!s->best.network ||
            made.score <= fmax(IMPROVEMENT * s->best.score, MARGIN * tolerance(s))) {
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
    double turn = s->seen.amplitude > 0 ? M_PI / 2 * s->seen.variation / s->seen.amplitude : 0;
    double cells = fmin(round(turn / QINET_DESIGN_FREQUENCY), QINET_MAX_CHOSEN_CELLS);
    return fmax(fmax(cells, LEAST_CELLS), (double)s->options->min_cells);
}

/* The error falls geometrically with the cells, so its logarithm says how many more are needed. */
static double more_cells(const search *s, double score) {
    double reached = log(score / s->seen.size), wanted = log(accuracy(s));
    double factor = reached < 0 ? fmin(fmax(0.9 * wanted / reached, 1.01), 2) : 2;
    double spacing = qinet_scheme_spacing(&s->scheme).high;
    return factor * (s->interval.upper - s->interval.lower) / spacing;
}

static bool has_stalled(const search *s) {
    double size = fmax(s->seen.size, s->seen.variation);
    return s->best.network && s->scheme.cells >= PATIENCE * s->best.scheme.cells &&
           s->best.score <= NEAR_FLOOR * qinet_scheme_floor(&s->scheme) * size;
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
    const qinet_construct_options *given = s->options;
    QINET_TRY(
        qinet_construct_probe(&s->seen, s->f->of[0], s->interval, 0, NULL, &given->control, error));
    double bandwidth = given->bandwidth != 0
                           ? given->bandwidth
                           : qinet_choose_bandwidth(given->activation, accuracy(s));
    QINET_TRY(set_bandwidth(s, bandwidth, error));
    if (given->cells)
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
