/* libqinet proposes a network from samples, and the certifier judges it. */
#include <qinet/construct_function.h>

#include "ref/certify/certify.h"
#include <math.h>

typedef struct {
    const qinet_function *function;
    qinet_interval interval;
    qinet_construct_options options; /* with the tolerance filled in */
    bool binding;                    /* missing the tolerance is a failure */
    bool certified;
    qinet_survey survey; /* of the function on the interval */
} request;

typedef struct {
    qinet_network *network;
    qinet_construction construction;
    qinet_certificate certificate;
} result;

qinet_derivatives qinet_function_derivatives(const qinet_function *function) {
    qinet_derivatives f;
    for (unsigned k = 0; k < sizeof f.of / sizeof *f.of; k++)
        f.of[k] = qinet_function_target(function, k);
    return f;
}

/* Refuses what the survey refuses. Where it gives up, the certificate is left to judge. */
static qinet_status check_continuous(const request *r, unsigned derivative, qinet_interval where,
                                     qinet_error *error) {
    qinet_survey survey;
    qinet_status status = qinet_function_survey(&survey, r->function, derivative, where.lower,
                                                where.upper, &r->options.control, error);
    if (status == QINET_OK)
        qinet_survey_clear(&survey);
    return status == QINET_ERROR_UNDECIDED ? QINET_OK : status;
}

/* Samples alone would miss a pole between two nodes. */
static qinet_status check_halo(const request *r, qinet_interval span, qinet_error *error) {
    qinet_error cause;
    qinet_status status = check_continuous(r, 0, span, &cause);
    if (status == QINET_OK)
        return QINET_OK;
    if (status != QINET_ERROR_DOMAIN)
        return QINET_FAIL(error, status, "%s", cause.message);
    return QINET_FAIL(error, status,
                      "with its halo and stencil the construction samples f on %s[%g, %g], but %s; "
                      "more cells make the halo shorter, and a fit needs none",
                      r->options.cells ? "" : "at least ", span.lower, span.upper, cause.message);
}

static qinet_status check_smooth(const request *r, qinet_error *error) {
    qinet_scheme kind = {.activation = r->options.activation};
    unsigned order = qinet_scheme_order(&kind);
    qinet_error cause;
    qinet_status status = order ? check_continuous(r, order, r->interval, &cause) : QINET_OK;
    if (status == QINET_ERROR_DOMAIN)
        return QINET_FAIL(error, status,
                          "the construction for %s needs a continuous %s derivative, but %s; a fit "
                          "needs none",
                          qinet_activation_name(kind.activation), order == 1 ? "first" : "second",
                          cause.message);
    return status == QINET_OK ? QINET_OK : QINET_FAIL(error, status, "%s", cause.message);
}

static qinet_status prepare(request *r, qinet_error *error) {
    qinet_construct_options *options = &r->options;
    QINET_TRY(qinet_construct_check(options, r->interval, error));
    r->binding = options->tolerance > 0 ||
                 (options->cells == 0 && options->bandwidth == 0 &&
                  options->halo == QINET_AUTOMATIC && options->stencil == QINET_AUTOMATIC);

    qinet_survey survey;
    QINET_TRY(qinet_function_survey(&survey, r->function, 0, r->interval.lower, r->interval.upper,
                                    &options->control, error));
    r->survey = survey;
    if (options->tolerance == 0)
        options->tolerance = survey.negligible
                                 ? 4 * survey.upper
                                 : qinet_default_tolerance(survey.lower, survey.variation);

    QINET_TRY(check_smooth(r, error));
    if (options->cells)
        return QINET_OK;
    double clearance = QINET_LEAST_CLEARANCE * (r->interval.upper - r->interval.lower);
    return check_halo(
        r, (qinet_interval){r->interval.lower - clearance, r->interval.upper + clearance}, error);
}

/* QINET_ERROR_TOLERANCE if the samples showed that more cells would not help. After any failure,
 * made->network is still the caller's to free. */
static qinet_status attempt(result *made, const request *r, qinet_error *error) {
    qinet_derivatives f = qinet_function_derivatives(r->function);
    qinet_status found =
        qinet_construct(&made->network, &made->construction, &f, r->interval, &r->options, error);
    if (found != QINET_ERROR_TOLERANCE || !made->network)
        QINET_TRY(found);
    if (r->options.cells)
        QINET_TRY(check_halo(r, qinet_scheme_span(&made->construction.scheme), error));
    QINET_TRY(qinet_network_label(&made->network, qinet_function_expression(r->function), error));
    if (!r->certified)
        return found;

    qinet_certify_options judging;
    qinet_certify_defaults(&judging);
    judging.control = r->options.control;
    if (r->binding)
        judging.bound = made->construction.tolerance;
    QINET_TRY(qinet_certify_surveyed(&made->certificate, NULL, made->network, r->function,
                                     &r->survey, &judging, error));
    return found;
}

/* Goes on while the proof finds an error that the samples missed. A large one is a narrow feature
 * between the nodes. */
static qinet_status refine(result *best, request *r, qinet_error *error) {
    for (;;) {
        result made = {0};
        qinet_status status = attempt(&made, r, error);
        if (status != QINET_OK && (status != QINET_ERROR_TOLERANCE || !made.network)) {
            qinet_network_free(made.network);
            return status;
        }
        size_t cells = made.construction.scheme.cells;
        double excess = made.certificate.lower / made.construction.tolerance;
        if (!best->network || made.certificate.upper < best->certificate.upper) {
            qinet_network_free(best->network);
            *best = made;
        } else {
            qinet_network_free(made.network);
        }
        if (status != QINET_OK || !(excess > 1) || r->options.cells ||
            cells >= QINET_MAX_CHOSEN_CELLS)
            return QINET_OK;
        r->options.min_cells = excess > 2 ? 2 * cells : cells + 1;
    }
}

static qinet_status judge(const result *best, const request *r, qinet_error *error) {
    const qinet_certificate *proof = &best->certificate;
    const qinet_construction *built = &best->construction;
    double least = r->certified ? proof->lower : built->estimate;
    if (r->binding && (proof->verdict == QINET_REFUTED || least > built->tolerance))
        return QINET_FAIL(error, QINET_ERROR_TOLERANCE,
                          "the tolerance %.3g was not reached: the best network, of %zu cells, is "
                          "off by about %.3g",
                          built->tolerance, built->scheme.cells, least);
    if (proof->verdict == QINET_UNDECIDED)
        return QINET_FAIL(error, QINET_ERROR_UNDECIDED,
                          "the proof for the network of %zu cells ran out of its work budget",
                          built->scheme.cells);
    return QINET_OK;
}

qinet_status qinet_construct_function(qinet_network **network, qinet_certificate *certificate,
                                      qinet_construction *construction,
                                      const qinet_function *function, qinet_interval interval,
                                      const qinet_construct_options *options, qinet_error *error) {
    request r = {.function = function, .interval = interval, .certified = certificate != NULL};
    qinet_construct_defaults(&r.options);
    if (options)
        r.options = *options;

    result best = {0};
    qinet_status status = prepare(&r, error);
    if (status == QINET_OK)
        status = refine(&best, &r, error);
    qinet_survey_clear(&r.survey);
    if (status != QINET_OK) {
        qinet_network_free(best.network);
        *network = NULL;
        return status;
    }
    *network = best.network;
    if (certificate)
        *certificate = best.certificate;
    if (construction)
        *construction = best.construction;
    return judge(&best, &r, error);
}
