/* A target whose transform is assumed to be at most B_rho exp(-rho |omega|). That cannot be proved
 * here, but it can be refuted: it makes |f^(k)(x)| / k! <= B_rho / (pi rho^(k+1)) everywhere. */
#include "ref/bound/estimate.h"

#include "ref/function/enclose.h"
#include "ref/support/ball.h"
#include <stdlib.h>

enum {
    PRECISION = 128,
    TERMS = 3,  /* of the Taylor series, at each point */
    POINTS = 64 /* on each side of the middle */
};

/* A B_rho that was typed to three digits is let through. */
static const double TYPING_SLACK = 1.01;

/* A lower bound on the B_rho that the function needs at x, or NaN if it is undefined there. */
static double needed_at(const qinet_function *function, const arb_t x, double rho) {
    arb_ptr series = _arb_vec_init(TERMS);
    qinet_function_series(series, function, x, TERMS, PRECISION);
    double needed = 0, scale = PI_BELOW;
    for (int k = 0; k < TERMS; k++) {
        arb_abs(series + k, series + k);
        scale = rounded_down(scale * rho);
        needed = fmax(needed, rounded_down(qinet_ball_lower(series + k) * scale));
    }
    /* A kink, say, has a value and no series. */
    qinet_function_value(series, function, 0, x, PRECISION);
    bool defined = arb_is_finite(series);
    _arb_vec_clear(series, TERMS);
    return defined ? needed : NAN;
}

/* Tries points out to `reach` cells from the middle, the nearest first. */
static qinet_status try_to_refute(const qinet_scheme *scheme, const qinet_function *function,
                                  double reach, double rho, double b_rho, qinet_error *error) {
    double needed = 0, place = 0;
    arb_t x;
    arb_init(x);
    for (int i = 0; i <= 2 * POINTS && needed <= TYPING_SLACK * b_rho; i++) {
        int step = i % 2 ? (i + 1) / 2 : -i / 2;
        arb_set_d(x, reach * step / POINTS);
        qinet_exact_point(x, scheme, x, PRECISION);
        place = qinet_ball_nearest(x);
        arb_set_d(x, place);
        needed = needed_at(function, x, rho);
    }
    arb_clear(x);
    if (isnan(needed))
        return QINET_FAIL(
            error, QINET_ERROR_DOMAIN,
            "the target is undefined at x = %.6g, %s, so it has no rho and B_rho", place,
            place < scheme->interval.lower || place > scheme->interval.upper ? "on the halo"
                                                                             : "in the interval");
    if (needed > TYPING_SLACK * b_rho)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "the assumption is false: with rho = %g, the target and its derivatives "
                          "at x = %.6g need B_rho to be at least %.3g, not %g",
                          rho, place, needed, b_rho);
    return QINET_OK;
}

qinet_status qinet_estimate_assumed(qinet_estimate *estimate, const qinet_constants *constants,
                                    const qinet_function *function, double rho, double b_rho,
                                    qinet_error *error) {
    const qinet_scheme *scheme = constants->scheme;
    double half = (double)scheme->cells / 2, beyond = (double)(scheme->halo + scheme->stencil);
    QINET_TRY(try_to_refute(scheme, function, half, rho, b_rho, error));
    QINET_TRY(try_to_refute(scheme, function, half + beyond, rho, b_rho, error));

    qinet_decay claim = {rounded_down(rho / qinet_ball_upper(constants->spacing)),
                         quotient(b_rho, qinet_ball_lower(constants->spacing))};
    qinet_bands bands;
    QINET_TRY(qinet_bands_make(&bands, constants, claim.height, error));
    qinet_estimate_add_density(estimate, constants, &bands, &claim, 1);
    free(bands.bands);
    qinet_estimate_total(estimate);
    unsigned r = constants->order;
    estimate->sample = estimate->size_r;
    estimate->curve =
        PRODUCT(estimate->size_r, (r + 1) * (r + 2), power(quotient(1, claim.height), 2));
    return QINET_OK;
}
