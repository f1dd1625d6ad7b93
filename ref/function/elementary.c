#include "ref/function/elementary.h"

#include "ref/function/pool.h"

/* Below this radius, both absolute and relative, Arb's own error propagation is tight. */
enum {
    NARROW_BITS = 40
};

static bool is_narrow(const arb_t x) {
    return arb_is_exact(x) || (mag_cmp_2exp_si(arb_radref(x), -NARROW_BITS) < 0 &&
                               arb_rel_accuracy_bits(x) > NARROW_BITS);
}

/* proofs/functions.md, "Ranges". */
void qinet_range(arb_t y, void (*g)(arb_t y, const arb_t x, const void *context, slong precision),
                 const void *context, qinet_shape shape, bool nonnegative, const arb_t x,
                 slong precision) {
    if (shape == QINET_SHAPE_ANY || is_narrow(x)) {
        g(y, x, context, precision);
        return;
    }
    arb_t lower, upper;
    arb_init(lower);
    arb_init(upper);
    if (shape == QINET_SHAPE_EVEN) {
        arb_get_abs_lbound_arf(arb_midref(lower), x, precision);
        arb_get_abs_ubound_arf(arb_midref(upper), x, precision);
    } else {
        arb_get_interval_arf(arb_midref(lower), arb_midref(upper), x, precision); /* outward */
    }
    if (nonnegative && arb_is_negative(lower))
        arb_zero(lower);
    g(y, lower, context, precision);
    g(lower, upper, context, precision);
    if (arb_is_finite(y) && arb_is_finite(lower))
        arb_union(y, y, lower, precision);
    else
        arb_indeterminate(y);
    arb_clear(lower);
    arb_clear(upper);
}

arb_srcptr qinet_coefficient(const arb_poly_t series, slong k) {
    static const arb_struct zero; /* as arb_init leaves it */
    return k < series->length ? series->coeffs + k : &zero;
}

/* Gives a series `length` terms, which the caller then sets one by one. */
static arb_ptr resize(arb_poly_t series, slong length) {
    arb_poly_fit_length(series, length);
    _arb_poly_set_length(series, length);
    return series->coeffs;
}

void qinet_series_divide(arb_poly_t y, const arb_poly_t a, const arb_poly_t b, slong length,
                         slong precision) {
    if (b->length == 1)
        length = FLINT_MIN(length, a->length);
    arb_ptr q = resize(y, length);
    for (slong k = 0; k < length; k++) {
        arb_dot(q + k, qinet_coefficient(a, k), 1, b->coeffs + 1, 1, q + FLINT_MAX(k - 1, 0), -1,
                FLINT_MIN(k, b->length - 1), precision);
        arb_div(q + k, q + k, b->coeffs, precision);
    }
    _arb_poly_normalise(y);
}

/* The coefficient of s^k in the integral of a b, from the first k terms of b. */
static void integrate_product(arb_t y, const arb_poly_t a, arb_srcptr b, slong k, slong precision) {
    arb_dot(y, NULL, 0, a->coeffs, 1, b + k - 1, -1, FLINT_MIN(k, a->length), precision);
    arb_div_ui(y, y, k, precision);
}

void qinet_series_integrate(arb_poly_t y, const arb_t value, const arb_poly_t rate, bool relative,
                            slong length, slong precision) {
    arb_ptr c = resize(y, length);
    arb_set(c, value);
    for (slong k = 1; k < length; k++) {
        if (relative)
            integrate_product(c + k, rate, c, k, precision);
        else
            arb_div_ui(c + k, qinet_coefficient(rate, k - 1), k, precision);
    }
    _arb_poly_normalise(y);
}

static void natural_power(arb_t y, const arb_t x, const void *exponent, slong precision) {
    arb_pow_fmpz(y, x, exponent, precision);
}

static void real_power(arb_t y, const arb_t x, const void *exponent, slong precision) {
    if (arb_is_positive(x))
        arb_pow(y, x, exponent, precision);
    else if (arb_is_zero(x) && arb_is_positive(exponent))
        arb_zero(y);
    else
        arb_indeterminate(y);
}

slong qinet_power_series(arb_poly_t y, const qinet_node *power, const arb_poly_t u, const arb_t p,
                         slong length, slong precision) {
    arb_srcptr base = qinet_coefficient(u, 0);
    arb_t value;
    arb_init(value);
    if (qinet_node_is_integer(power->right)) {
        const fmpz *n = fmpq_numref(power->right->number);
        qinet_range(value, natural_power, n,
                    fmpz_is_even(n) ? QINET_SHAPE_EVEN : QINET_SHAPE_MONOTONE, false, base,
                    precision);
        if (!fmpz_abs_fits_ui(n))
            length = 1;
        if (length > 1)
            arb_poly_pow_ui_trunc_binexp(y, u, fmpz_get_ui(n), length, precision);
        else
            arb_poly_zero(y);
        arb_poly_set_coeff_arb(y, 0, value);
    } else {
        qinet_range(value, real_power, p, QINET_SHAPE_MONOTONE, power->left->nonnegative, base,
                    precision);
        if (!arb_is_positive(base))
            length = 1;
        arb_poly_t rate; /* y' / y = p u' / u */
        arb_poly_init(rate);
        if (length > 1) {
            arb_poly_derivative(y, u, precision);
            arb_poly_scalar_mul(y, y, p, precision);
            qinet_series_divide(rate, y, u, length - 1, precision);
        }
        qinet_series_integrate(y, value, rate, true, length, precision);
        arb_poly_clear(rate);
    }
    arb_clear(value);
    return length;
}

void qinet_abs(arb_t y, const arb_t x, slong precision) {
    (void)precision;
    arb_abs(y, x);
}

/* The argument is exact or excludes zero, as qinet_range passes it. */
void qinet_cbrt(arb_t y, const arb_t x, slong precision) {
    bool negative = arb_is_negative(x);
    arb_abs(y, x);
    if (!arb_is_zero(y))
        arb_root_ui(y, y, 3, precision);
    if (negative)
        arb_neg(y, y);
}

void qinet_complex_abs(acb_t y, const acb_t z, slong precision) {
    acb_real_abs(y, z, 1, precision);
}

void qinet_complex_cbrt(acb_t y, const acb_t z, slong precision) {
    bool negative = arb_is_negative(acb_realref(z));
    qinet_complex_abs(y, z, precision);
    acb_root_ui(y, y, 3, precision);
    if (negative)
        acb_neg(y, y);
}

slong qinet_abs_series(arb_poly_t y, const qinet_node *call, const arb_poly_t u, slong length,
                       slong precision) {
    arb_srcptr x = qinet_coefficient(u, 0);
    if (arb_contains_zero(x)) {
        qinet_builtin_range(resize(y, 1), call->builtin, x, precision);
        _arb_poly_normalise(y);
        return 1;
    }
    arb_poly_set(y, u);
    arb_poly_truncate(y, length);
    if (arb_is_negative(x))
        arb_poly_neg(y, y);
    return length;
}

/* Arb's own series serve where its values on wide balls are good. */
#define SERIES_FROM_ARB(name)                                                                      \
    slong qinet_##name##_series(arb_poly_t y, const qinet_node *call, const arb_poly_t u,          \
                                slong length, slong precision) {                                   \
        (void)call;                                                                                \
        arb_poly_##name##_series(y, u, length, precision);                                         \
        return length;                                                                             \
    }

SERIES_FROM_ARB(sin)
SERIES_FROM_ARB(cos)
SERIES_FROM_ARB(sinh)
SERIES_FROM_ARB(cosh)

static void sech_squared(arb_t y, const arb_t x, const void *context, slong precision) {
    (void)context;
    arb_sech(y, x, precision);
    arb_sqr(y, y, precision);
}

/* From y' = w u' with w = 1 - y^2. The constant term of w is taken as sech^2, which does not
 * cancel where tanh is saturated. */
slong qinet_tanh_series(arb_poly_t y, const qinet_node *call, const arb_poly_t u, slong length,
                        slong precision) {
    arb_ptr c = resize(y, length);
    qinet_builtin_range(c, call->builtin, qinet_coefficient(u, 0), precision);
    if (length > 1) {
        arb_ptr w = _arb_vec_init(length);
        arb_poly_t du;
        arb_poly_init(du);
        arb_poly_derivative(du, u, precision);
        qinet_range(w, sech_squared, NULL, QINET_SHAPE_EVEN, false, qinet_coefficient(u, 0),
                    precision);
        for (slong k = 1; k < length; k++) {
            integrate_product(c + k, du, w, k, precision);
            arb_dot(w + k, NULL, 1, c, 1, c + k, -1, k + 1, precision);
        }
        arb_poly_clear(du);
        _arb_vec_clear(w, length);
    }
    _arb_poly_normalise(y);
    return length;
}
