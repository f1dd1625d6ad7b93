/* The widest zero-free strip of the normalizer (Z3), and its margin on a narrower one (Z4). */
#include "ref/cardinal/normalizer.h"

#include "ref/support/ball.h"
#include <math.h>

enum {
    GUARD_BITS = 64,
    MAX_SCAN_STEPS = 400,
    BISECTIONS = 12,
    MAX_SECANT_STEPS = 32,
    WIDENING_BITS = 4
};

static const double MOST_LAMBDA = 32;

/* 1 or -1, or 0 if the sign of D at this height on the axis is not proved. */
static int sign_at(const qinet_normalizer *n, int axis, const arf_t height, slong precision) {
    arb_t value;
    arb_init(value);
    arb_set_arf(value, height);
    qinet_symbol_on_axis(value, n->kernel, n->lambda, axis, value, precision);
    int sign = arb_is_positive(value) - arb_is_negative(value);
    arb_clear(value);
    return sign;
}

static int rough_sign(const qinet_normalizer *n, int axis, double height) {
    arf_t y;
    arf_init(y);
    arf_set_d(y, height);
    int sign = sign_at(n, axis, y, QINET_ROUGH_BITS);
    arf_clear(y);
    return sign;
}

static bool positive_on_both_axes(const qinet_normalizer *n, double height) {
    return rough_sign(n, 1, height) > 0 && rough_sign(n, 0, height) > 0;
}

/* Guesses two close heights, either side of the first zero on an axis. Nothing rests on it. */
static void guess_bracket(double *below, double *above, const qinet_normalizer *n) {
    double lambda = qinet_ball_lower(n->lambda), pole = qinet_kernel_pole(n->kernel) * lambda;
    double low = 0, high = lambda * fmin(lambda, 1) / 3;
    for (int i = 0; i < MAX_SCAN_STEPS && positive_on_both_axes(n, high); i++) {
        low = high;
        high += fmin(high / 8, (pole - high) / 4);
    }
    for (int i = 0; i < BISECTIONS; i++) {
        double height = (low + high) / 2;
        *(positive_on_both_axes(n, height) ? &low : &high) = height;
    }
    *below = low - (high - low);
    *above = high + (high - low);
}

/* The secant method on midpoints. Nothing rests on it either. */
static void guess_zero(arf_t zero, const qinet_normalizer *n, int axis, double below, double above,
                       slong bits) {
    slong precision = bits + GUARD_BITS;
    arb_t y, value, step, change;
    arb_init(y);
    arb_init(value);
    arb_init(step);
    arb_init(change);
    arb_set_d(y, below);
    qinet_symbol_on_axis(value, n->kernel, n->lambda, axis, y, precision);
    arb_set_d(step, above - below);
    for (int i = 0; i < MAX_SECANT_STEPS && arb_is_finite(step); i++) {
        arb_add(y, y, step, precision);
        arb_get_mid_arb(y, y);
        if (arf_cmpabs_2exp_si(arb_midref(step), ilogb(below) - bits) < 0)
            break;
        arb_swap(change, value);
        qinet_symbol_on_axis(value, n->kernel, n->lambda, axis, y, precision);
        arb_sub(change, change, value, precision);
        arb_mul(step, step, value, precision);
        arb_div(step, step, change, precision);
        arb_get_mid_arb(step, step);
    }
    arf_set(zero, arb_midref(y));
    arb_clear(y);
    arb_clear(value);
    arb_clear(step);
    arb_clear(change);
}

/* Encloses a zero between two heights at which D is positive and negative on the axis. */
static void enclose_zero(arb_t zero, const qinet_normalizer *n, int axis, double below,
                         double above, slong bits) {
    slong precision = bits + GUARD_BITS;
    arf_t guess, low, high;
    arf_init(guess);
    arf_init(low);
    arf_init(high);
    guess_zero(guess, n, axis, below, above, bits);
    for (slong exponent = ilogb(below) - bits;; exponent += WIDENING_BITS) {
        arf_set_si_2exp_si(high, 1, exponent);
        arf_sub(low, guess, high, precision, ARF_RND_FLOOR);
        arf_add(high, guess, high, precision, ARF_RND_CEIL);
        if (arf_cmp_d(low, below) <= 0 || arf_cmp_d(high, above) >= 0) {
            arf_set_d(low, below);
            arf_set_d(high, above);
            break;
        }
        if (sign_at(n, axis, low, precision) > 0 && sign_at(n, axis, high, precision) < 0)
            break;
    }
    arb_set_interval_arf(zero, low, high, precision);
    arf_clear(guess);
    arf_clear(low);
    arf_clear(high);
}

/* Finds zeros on the axes by their changes of sign, and shows by counting that there are no more.
 */
static qinet_status enclose_sigma_star(qinet_normalizer *n, slong bits, qinet_error *error) {
    double below, above;
    guess_bracket(&below, &above, n);
    /* The product is exact: the pole's height is a power of two, or infinite. */
    bool in_range = below > 0 && above < qinet_kernel_pole(n->kernel) * qinet_ball_lower(n->lambda);
    slong found = 0, count = 0;
    arb_t height;
    arb_init(height);
    for (int axis = 0; axis < 2 && in_range; axis++) {
        if (rough_sign(n, axis, below) <= 0 || rough_sign(n, axis, above) >= 0)
            continue;
        enclose_zero(height, n, axis, below, above, bits);
        if (found++)
            arb_min(height, height, n->sigma_star, bits + GUARD_BITS);
        arb_set(n->sigma_star, height);
    }
    arb_set_d(height, above);
    qinet_status status = found ? qinet_contour_zeros(&count, n, height, error) : QINET_OK;
    arb_clear(height);
    if (status == QINET_OK && (found == 0 || count != found))
        return QINET_FAIL(error, QINET_ERROR_UNDECIDED,
                          "the nearest zero of the normalizer could not be isolated for "
                          "lambda = %.6g",
                          qinet_ball_nearest(n->lambda));
    return status;
}

qinet_status qinet_normalizer_init(qinet_normalizer *normalizer, qinet_activation activation,
                                   const arb_t lambda, slong bits, const qinet_control *control,
                                   qinet_error *error) {
    const qinet_kernel *kernel = qinet_kernel_lookup(activation);
    *normalizer = (qinet_normalizer){.kernel = kernel, .control = control};
    arb_init(normalizer->lambda);
    arb_init(normalizer->sigma_star);
    arb_set(normalizer->lambda, lambda);
    if (!kernel)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there is no activation %d", activation);
    if (!arb_is_finite(lambda) || !arb_is_positive(lambda))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "lambda must be a positive number, not %g",
                          qinet_ball_nearest(lambda));
    if (qinet_ball_nearest(lambda) < kernel->least_lambda)
        return QINET_FAIL(error, QINET_ERROR_LIMIT,
                          "lambda = %g is below %g, the least for the %s kernel: the coefficients "
                          "there exceed 1e200",
                          qinet_ball_nearest(lambda), kernel->least_lambda,
                          qinet_activation_name(activation));
    if (qinet_ball_nearest(lambda) > MOST_LAMBDA)
        return QINET_FAIL(error, QINET_ERROR_LIMIT,
                          "lambda = %g is above the limit of %g: kernels so narrow do not overlap",
                          qinet_ball_nearest(lambda), MOST_LAMBDA);
    return enclose_sigma_star(normalizer, bits, error);
}

void qinet_normalizer_clear(qinet_normalizer *normalizer) {
    arb_clear(normalizer->lambda);
    arb_clear(normalizer->sigma_star);
}

void qinet_normalizer_height(arb_t sigma, const qinet_normalizer *normalizer, double fraction) {
    arb_set_d(sigma, fraction * qinet_ball_lower(normalizer->sigma_star));
}

static qinet_status check_sigma(const qinet_normalizer *n, const arb_t sigma, qinet_error *error) {
    if (!arb_is_finite(sigma) || !arb_is_nonnegative(sigma))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "sigma is the half-width of a strip, so it cannot be %g",
                          qinet_ball_nearest(sigma));
    if (arb_lt(sigma, n->sigma_star))
        return QINET_OK;
    return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                      "the strip of sigma = %.12g %s a zero of the normalizer: sigma must be "
                      "below sigma* = %.12g",
                      qinet_ball_nearest(sigma),
                      arb_ge(sigma, n->sigma_star) ? "contains" : "reaches, to the digits in use,",
                      qinet_ball_nearest(n->sigma_star));
}

qinet_status qinet_normalizer_margin(arb_t margin, const qinet_normalizer *normalizer,
                                     const arb_t sigma, slong bits, qinet_error *error) {
    QINET_TRY(check_sigma(normalizer, sigma, error));
    /* Near the zero, D cancels as many bits as sigma shares with sigma*. */
    arb_sub(margin, normalizer->sigma_star, sigma, QINET_ROUGH_BITS);
    slong precision =
        bits + GUARD_BITS + FLINT_MAX(0, -arf_abs_bound_lt_2exp_si(arb_midref(margin)));
    if (!normalizer->kernel->totally_positive)
        return qinet_contour_minimum(margin, normalizer, sigma, bits, precision, error);
    qinet_symbol_on_axis(margin, normalizer->kernel, normalizer->lambda, 1, sigma, /* (Z5) */
                         precision);
    return QINET_OK;
}
