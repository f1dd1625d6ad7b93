#include <qinet/fit.h>

#include "src/activation/activation.h"
#include "src/fit/search.h"
#include <float.h>

/* The samples miss the peaks of the error, so a trial has to stay within this share of a limit. */
#define ERROR_SHARE 0.85
#define FORWARD_SHARE 0.85
/* A plain forward pass may err by this many tolerances, beyond what rounding x would cost. */
#define FORWARD_TOLERANCES 4
/* A default tolerance that has to rise goes this far above what was reached; for noise, only if
 * that is within so many times the tolerance. */
#define RELAXED_MARGIN 1.5
#define MOST_RELAXATION_FOR_NOISE 16
/* No default tolerance rises past this share of the swing, lest a jump pass for a fit. */
#define LOOSEST_DEFAULT 1e-3
/* A tolerance below this share of what rounding usually allows is not even tried. */
#define HOPELESS 0.02
/* With a tail of this share of the swing, part of the function is not resolved at all. */
#define UNRESOLVED_SHARE 0.2
/* The error that is easily had at a singular point which the scan could not follow to its end. */
#define ERROR_PER_CUSP_TAIL 200
/* The halo reaches some lengths past the interval, and must stay within the range of doubles. */
#define LARGEST_END 1e304
#define SHORTEST_INTERVAL 1e-304

enum {
    /* The scan goes on to so many times a given width, since a quarter of the cells that full
     * accuracy needs still gives a few digits; and always to the second number. */
    SCAN_PER_WIDTH = 4,
    LEAST_SCAN = 8192,
    /* The width of the network that shows how far off an unreachable tolerance is. */
    CONSOLATION_WIDTH = 2000
};

const char *qinet_grid_name(qinet_grid_kind grid) {
    static const char *const names[] = {"auto", "uniform", "graded"};
    return (unsigned)grid <= QINET_GRID_GRADED ? names[grid] : NULL;
}

void qinet_fit_defaults(qinet_fit_options *options) {
    *options = (qinet_fit_options){.activation = QINET_TANH, .grid = QINET_GRID_AUTO};
}

qinet_status qinet_fit_check(const qinet_fit_options *options, qinet_error *error) {
    if (!qinet_activation_name(options->activation))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there is no activation %d",
                          options->activation);
    if (!qinet_grid_name(options->grid))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there is no kind of grid %d",
                          options->grid);
    if (!(options->tolerance >= 0 && options->tolerance < INFINITY &&
          options->relative_tolerance >= 0 && options->relative_tolerance < INFINITY))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "a tolerance must be positive and finite");
    if (options->width > QINET_MAX_WIDTH)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "the width %zu is past the limit of %zu",
                          options->width, QINET_MAX_WIDTH);
    return QINET_OK;
}

static double rounding_of_x(const qinet_search *search) {
    return DBL_EPSILON * search->scan->sensitivity;
}

static double error_share(const qinet_search *search) {
    return ERROR_SHARE * exp2(-search->source->guide.caution);
}

static void set_limits(qinet_search *search, double tolerance) {
    const qinet_scan *scan = search->scan;
    double usual = qinet_scan_tolerance(scan, &(qinet_fit_options){0});
    search->limits.error = error_share(search) * tolerance;
    search->limits.forward =
        FORWARD_SHARE * (FORWARD_TOLERANCES * fmax(tolerance, usual) + rounding_of_x(search));
}

/* The constant halfway between the extreme values is the network to beat. */
static qinet_status offer_constant(qinet_search *search, qinet_error *error) {
    const qinet_fit_options *options = search->source->options;
    double zero = 0, swing = qinet_scan_swing(search->scan);
    if (search->best.network && search->best.error < swing)
        return QINET_OK;
    qinet_network_free(search->best.network);
    qinet_parameters parameters = {options->activation,
                                   search->source->interval,
                                   1,
                                   &zero,
                                   &zero,
                                   &zero,
                                   search->scan->least + swing,
                                   NULL};
    search->best = (qinet_trial){.width = 1, .error = swing, .at = parameters.interval.lower};
    search->best.kind = options->grid == QINET_GRID_AUTO ? QINET_GRID_UNIFORM : options->grid;
    return qinet_network_new(&search->best.network, &parameters, error);
}

/* Noise may be larger than the scan took it to be; bumps and ramps may not reach what steps do, and
 * the terms of ramps cancel in a forward pass. Then the default tolerance says so. */
static qinet_status relax(double *tolerance, qinet_search *search, qinet_error *error) {
    bool step = qinet_activation_lookup(search->source->options->activation)->order == 1;
    const qinet_trial *best = &search->best;
    for (int round = 0; round < 2; round++) {
        double needed =
            fmax(best->error / error_share(search),
                 (best->forward / FORWARD_SHARE - rounding_of_x(search)) / FORWARD_TOLERANCES);
        if (needed <= *tolerance || (step && !qinet_search_met_noise(search)) ||
            needed > LOOSEST_DEFAULT * qinet_scan_swing(search->scan))
            break;
        *tolerance = RELAXED_MARGIN * needed;
        set_limits(search, *tolerance);
        QINET_TRY(qinet_search_narrowest(search, error));
    }
    return QINET_OK;
}

/* A tolerance that is out of the question is answered, quickly, with what can be had. */
static double within_reach(const qinet_search *search, double tolerance) {
    const qinet_scan *scan = search->scan;
    bool cusp = qinet_source_is_exact(search->source) && !scan->exhausted &&
                scan->unresolved.tail > tolerance;
    if (cusp)
        return ERROR_PER_CUSP_TAIL * scan->unresolved.tail;
    return tolerance < HOPELESS * qinet_scan_floor(scan) ? qinet_scan_floor(scan) : tolerance;
}

static qinet_status find_network(double *tolerance, qinet_search *search, qinet_error *error) {
    const qinet_scan *scan = search->scan;
    const qinet_fit_options *options = search->source->options;
    *tolerance = qinet_scan_tolerance(scan, options);
    set_limits(search, within_reach(search, *tolerance));
    if (qinet_scan_swing(scan) <= search->limits.error)
        return offer_constant(search, error);

    bool by_default = !qinet_has_tolerance(options) && !options->width;
    if (by_default && !qinet_source_is_exact(search->source))
        search->noise_allowance = MOST_RELAXATION_FOR_NOISE;
    search->cramped = scan->exhausted;
    if (!scan->exhausted)
        QINET_TRY(qinet_search_narrowest(search, error));
    if (options->width && search->best.width > options->width) {
        qinet_network_free(search->best.network);
        search->best = (qinet_trial){0};
        search->cramped = true;
    }
    search->cramped &= !search->best.network || search->best.error > search->limits.error;
    if (scan->exhausted && scan->unresolved.tail > UNRESOLVED_SHARE * qinet_scan_swing(scan))
        return offer_constant(search, error);
    if (search->cramped)
        QINET_TRY(qinet_search_closest(search, options->width ? options->width : CONSOLATION_WIDTH,
                                       error));
    else if (by_default)
        QINET_TRY(relax(tolerance, search, error));
    if (search->cramped && !options->width)
        QINET_TRY(qinet_search_shrink(search, error));
    return offer_constant(search, error);
}

static qinet_status explain_miss(const qinet_search *search, double tolerance, qinet_error *error) {
    const qinet_trial *best = &search->best;
    size_t width = search->source->options->width;
    qinet_error_set(error, "the tolerance %.3g was not reached", tolerance);
    if (!error)
        return QINET_ERROR_TOLERANCE;
    if (search->cramped)
        qinet_error_set(error, "%s within the budget of %zu neurons", error->message,
                        width ? width : QINET_FIT_DEFAULT_MAX_WIDTH);
    else if (best->error < MOST_RELAXATION_FOR_NOISE * qinet_scan_floor(search->scan))
        qinet_error_set(error, "%s, as %s", error->message,
                        search->scan->noise > 0 ? "the values are noisier than that"
                                                : "rounding the weights to doubles costs more");
    else if (search->scan->unresolved.tail > tolerance)
        qinet_error_set(
            error, "%s, as the function is too sharp near x = %.15g for weights that are doubles",
            error->message, search->scan->unresolved.lower.high);
    else
        qinet_error_set(error, "%s, as more neurons do not help near x = %.6g", error->message,
                        best->at);
    return QINET_FAIL(error, QINET_ERROR_TOLERANCE,
                      "%s; the best error was about %.3g, at width %zu", error->message,
                      best->error, best->width);
}

static qinet_status check_range(qinet_interval interval, qinet_error *error) {
    QINET_TRY(qinet_interval_check(interval, error));
    if (fmax(-interval.lower, interval.upper) > LARGEST_END ||
        interval.upper - interval.lower < SHORTEST_INTERVAL)
        return QINET_FAIL(error, QINET_ERROR_LIMIT,
                          "a fit needs an interval within +-%g that is at least %g long",
                          LARGEST_END, SHORTEST_INTERVAL);
    return QINET_OK;
}

static qinet_status check_guide(const qinet_fit_guide *guide, qinet_error *error) {
    if (!(guide->caution >= 0 && guide->caution < INFINITY))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "the guide's caution is negative or not finite");
    for (size_t i = 1; i < guide->break_count; i++)
        if (!(guide->breaks[i] >= guide->breaks[i - 1]))
            return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the guide's breaks do not ascend");
    return QINET_OK;
}

qinet_status qinet_fit_guided(qinet_network **network, qinet_fit_report *report,
                              qinet_target target, const qinet_fit_guide *guide,
                              qinet_interval interval, const qinet_fit_options *options,
                              qinet_error *error) {
    qinet_fit_options defaults;
    qinet_fit_defaults(&defaults);
    options = options ? options : &defaults;
    QINET_TRY(check_range(interval, error));
    QINET_TRY(qinet_fit_check(options, error));
    QINET_TRY(check_guide(guide, error));

    qinet_source source = {target, *guide, interval, options, .progress = {"fitting", NAN, 0, NAN}};
    qinet_scan scan;
    qinet_search search = {.source = &source, .scan = &scan};
    search.most_width = options->width ? options->width : QINET_FIT_DEFAULT_MAX_WIDTH;
    /* With room to spare, a width that the tolerance is known to need changes nothing. */
    if (options->width && qinet_has_tolerance(options))
        search.most_width = qinet_search_room(options->width);
    size_t budget =
        options->width ? SCAN_PER_WIDTH * options->width + LEAST_SCAN : 2 * search.most_width;
    double tolerance = 0;
    qinet_status status = qinet_scan_function(&scan, &source, budget, error);
    if (status == QINET_OK)
        status = find_network(&tolerance, &search, error);

    if (status == QINET_OK) {
        if (options->width && !qinet_has_tolerance(options))
            tolerance = INFINITY;
        if (!(search.best.error <= tolerance))
            status = explain_miss(&search, tolerance, error);
        *network = search.best.network;
        if (report)
            *report = (qinet_fit_report){search.best.kind, tolerance,  search.best.error,
                                         search.best.at,   scan.noise, source.evaluations};
    } else {
        qinet_network_free(search.best.network);
    }
    qinet_scan_clear(&scan);
    qinet_source_clear(&source);
    return status;
}

qinet_status qinet_fit(qinet_network **network, qinet_fit_report *report, qinet_target target,
                       qinet_interval interval, const qinet_fit_options *options,
                       qinet_error *error) {
    return qinet_fit_guided(network, report, target, &(qinet_fit_guide){0}, interval, options,
                            error);
}
