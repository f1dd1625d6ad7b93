#include "ref/bound/estimate.h"

#include "ref/cardinal/decimal.h"
#include "ref/function/tree.h"
#include "ref/support/ball.h"

void qinet_bound_defaults(qinet_bound_options *options) {
    *options = (qinet_bound_options){0};
}

static qinet_status check_assumption(const qinet_bound_options *options,
                                     const qinet_function *function, qinet_error *error) {
    double rho = options->rho, b_rho = options->b_rho;
    if (rho == 0 && b_rho == 0 && !qinet_function_tree(function))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "a callback cannot be proved analytic: give its rho and B_rho");
    if ((rho != 0 || b_rho != 0) && !(rho > 0 && b_rho > 0 && isfinite(rho) && isfinite(b_rho)))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "rho and B_rho must both be positive and finite, not %g and %g", rho,
                          b_rho);
    return QINET_OK;
}

static qinet_status estimate_target(qinet_estimate *estimate, qinet_bound *bound,
                                    const qinet_constants *constants,
                                    const qinet_function *function,
                                    const qinet_bound_options *options, qinet_error *error) {
    if (options->rho > 0) {
        bound->spectrum = QINET_SPECTRUM_ASSUMED;
        bound->rho = options->rho;
        bound->b_rho = options->b_rho;
        return qinet_estimate_assumed(estimate, constants, function, options->rho, options->b_rho,
                                      error);
    }
    bool recognised, improved;
    QINET_TRY(qinet_estimate_sines(estimate, &recognised, constants, function, error));
    bound->spectrum = recognised ? QINET_SPECTRUM_TRIGONOMETRIC : QINET_SPECTRUM_ANALYTIC;
    if (recognised)
        return QINET_OK;
    QINET_TRY(qinet_estimate_analytic(estimate, constants, function, error));
    QINET_TRY(qinet_estimate_exponentials(estimate, &improved, constants, function, error));
    if (improved)
        bound->spectrum = QINET_SPECTRUM_EXPONENTIAL;
    bound->rho = rounded_down(estimate->rho * qinet_ball_lower(constants->spacing));
    bound->b_rho = PRODUCT(estimate->b_rho, qinet_ball_upper(constants->spacing));
    return QINET_OK;
}

static qinet_status apply_theorem(qinet_bound *bound, const qinet_constants *constants,
                                  const qinet_function *function,
                                  const qinet_bound_options *options, qinet_error *error) {
    qinet_estimate estimate = {0};
    QINET_TRY(estimate_target(&estimate, bound, constants, function, options, error));
    bound->cut_samples = estimate.terms[QINET_OF_CUT_SAMPLES];
    bound->cut_kernels = estimate.terms[QINET_OF_CUT_KERNELS];
    bound->network = estimate.terms[QINET_OF_NETWORK];
    bound->constants = constants->named;
    return qinet_bound_rounding(bound, &estimate, constants, function, error);
}

/* `decimal` is room for the exact lambda. */
static qinet_status compute(qinet_bound *bound, arb_t decimal, const qinet_function *function,
                            const qinet_bound_options *options, qinet_error *error) {
    qinet_exact lambda = {options->lambda, bound->scheme.bandwidth};
    QINET_TRY(qinet_exact_read(decimal, lambda, "lambda", error));
    bound->scheme.bandwidth = qinet_ball_nearest(decimal);
    QINET_TRY(qinet_scheme_check(&bound->scheme, error));
    QINET_TRY(check_assumption(options, function, error));
    qinet_constants constants;
    qinet_status status =
        qinet_constants_init(&constants, &bound->scheme, decimal, &options->control, error);
    if (status == QINET_OK)
        status = apply_theorem(bound, &constants, function, options, error);
    qinet_constants_clear(&constants);
    return status;
}

qinet_status qinet_bound_compute(qinet_bound *bound, const qinet_function *function,
                                 const qinet_scheme *scheme, const qinet_bound_options *options,
                                 qinet_error *error) {
    qinet_bound_options defaults;
    qinet_bound_defaults(&defaults);
    qinet_bound result = {.scheme = *scheme};
    arb_t decimal;
    arb_init(decimal);
    qinet_status status = compute(&result, decimal, function, options ? options : &defaults, error);
    arb_clear(decimal);
    if (status == QINET_OK)
        *bound = result;
    return status;
}
