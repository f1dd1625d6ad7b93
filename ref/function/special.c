#include "ref/function/special.h"

#include "ref/function/elementary.h"
#include "ref/support/ball.h"
#include <math.h>

enum {
    BOUND_BITS = 32, /* the precision of a bound that only scales a radius */
    GUARD_BITS = 48
};

void qinet_lgamma(arb_t y, const arb_t x, slong precision) {
    if (arb_is_positive(x)) {
        arb_lgamma(y, x, precision);
        return;
    }
    arb_gamma(y, x, precision);
    arb_abs(y, y);
    arb_log(y, y, precision);
}

/* Replaces the series y of g about the constant term of u by that of g(u). */
static void compose(arb_poly_t y, const arb_poly_t u, slong length, slong precision) {
    arb_poly_t step;
    arb_poly_init(step);
    arb_poly_set(step, u);
    arb_poly_set_coeff_si(step, 0, 0);
    arb_poly_compose_series(y, y, step, length, precision);
    arb_poly_clear(step);
}

/* A lower bound on the distance from x to 0, -1, -2, ... */
static void distance_to_poles(mag_t distance, const arb_t x, slong precision) {
    arb_t offset;
    arb_init(offset);
    if (arf_sgn(arb_midref(x)) < 0) {
        fmpz_t nearest;
        fmpz_init(nearest);
        arf_get_fmpz(nearest, arb_midref(x), ARF_RND_NEAR);
        arb_set_fmpz(offset, nearest);
        fmpz_clear(nearest);
    }
    arb_sub(offset, x, offset, precision);
    arb_get_mag_lower(distance, offset);
    arb_clear(offset);
}

/* The series of digamma at the midpoint, widened by proofs/functions.md, "Polygamma". */
slong qinet_polygamma_series(arb_poly_t y, const qinet_node *call, const arb_poly_t u, slong length,
                             slong precision) {
    arb_srcptr x = qinet_coefficient(u, 0);
    if (arf_cmp_si(arb_midref(x), -WORD_MAX) < 0)
        return 0;
    slong order = fmpz_get_si(fmpq_numref(call->right->number));
    mag_t distance, spread, term;
    mag_init(distance);
    mag_init(spread);
    mag_init(term);
    distance_to_poles(distance, x, precision);
    bool defined = !mag_is_zero(distance);
    if (defined) {
        arb_poly_zero(y);
        arb_poly_set_coeff_si(y, 1, 1);
        arb_set_arf(y->coeffs, arb_midref(x));
        arb_poly_digamma_series(y, y, length + order, precision);
        mag_add_ui(spread, distance, 1);
        mag_mul(spread, spread, arb_radref(x));
        mag_mul_2exp_si(spread, spread, 1);
        mag_div(spread, spread, distance);
        defined = y->length == length + order;
        for (slong k = 0; k < y->length; k++) {
            mag_div(spread, spread, distance); /* 2 radius (1 + d) / d^(k+2), rounded up */
            mag_mul_ui(term, spread, k + 1);
            arb_add_error_mag(y->coeffs + k, term);
        }
        for (slong k = 0; k < order; k++)
            arb_poly_derivative(y, y, precision);
        compose(y, u, length, precision);
    }
    mag_clear(distance);
    mag_clear(spread);
    mag_clear(term);
    return defined ? length : 0;
}

/* C_order on a narrow box; Arb's series overestimates greatly on a wide one. */
static void clifford(acb_t y, const acb_t order, const acb_t z, slong precision) {
    acb_t b;
    acb_init(b);
    acb_add_ui(b, order, 1, precision);
    acb_hypgeom_0f1(y, b, z, 1, precision);
    acb_clear(b);
}

/* Bounds exp(2 Re sqrt z), where 2 (Re sqrt z)^2 = |z| + Re z = (Im z)^2 / (|z| - Re z). */
static void clifford_growth(mag_t growth, const acb_t z) {
    mag_t other, divisor;
    mag_init(other);
    mag_init(divisor);
    acb_get_mag(growth, z);
    mag_mul_2exp_si(growth, growth, 2);
    if (arb_is_negative(acb_realref(z))) {
        arb_get_mag(other, acb_imagref(z));
        mag_mul(other, other, other);
        arb_get_mag_lower(divisor, acb_realref(z));
        mag_div(other, other, divisor);
        mag_min(growth, growth, other);
    }
    mag_sqrt(growth, growth);
    mag_exp(growth, growth);
    mag_clear(other);
    mag_clear(divisor);
}

/* Bounds |C_m| on a box, for m = order + shift >= 0: proofs/functions.md, "Bessel". */
static void clifford_bound(mag_t bound, const arb_t order, slong shift, const acb_t z) {
    arb_t m, term;
    mag_t other;
    arb_init(m);
    arb_init(term);
    mag_init(other);
    arb_add_si(m, order, shift, BOUND_BITS);
    arb_add_ui(term, m, 1, BOUND_BITS);
    arb_rgamma(term, term, BOUND_BITS);
    arb_get_mag(bound, term);
    if (arb_is_int(order) || (acb_is_real(z) && arb_is_negative(acb_realref(z)))) {
        arb_zero(term);
        acb_get_abs_lbound_arf(arb_midref(term), z, BOUND_BITS);
        arb_rsqrt(term, term, BOUND_BITS);
        arb_pow(term, term, m, BOUND_BITS);
        arb_get_mag(other, term);
        if (arb_is_finite(term))
            mag_min(bound, bound, other);
    }
    clifford_growth(other, z);
    mag_mul(bound, bound, other);
    arb_clear(m);
    arb_clear(term);
    mag_clear(other);
}

/* The value at the midpoint, widened by a bound on the derivative. */
void qinet_complex_clifford(acb_t y, const acb_t order, const acb_t z, slong precision) {
    if (!arb_is_nonnegative(acb_realref(order))) {
        clifford(y, order, z, precision);
        return;
    }
    mag_t change, radius;
    mag_init(change);
    mag_init(radius);
    clifford_bound(change, acb_realref(order), 1, z);
    mag_hypot(radius, arb_radref(acb_realref(z)), arb_radref(acb_imagref(z)));
    mag_mul(change, change, radius);
    acb_get_mid(y, z);
    clifford(y, order, y, precision + GUARD_BITS);
    acb_add_error_mag(y, change);
    mag_clear(change);
    mag_clear(radius);
}

/* C_(order + shift) at the midpoint of z. */
static void clifford_value(arb_t y, const arb_t order, slong shift, const arb_t z,
                           slong precision) {
    acb_t n, point;
    acb_init(n);
    acb_init(point);
    arb_add_si(acb_realref(n), order, shift, precision);
    arb_get_mid_arb(acb_realref(point), z);
    clifford(point, n, point, precision);
    arb_swap(y, acb_realref(point));
    acb_clear(n);
    acb_clear(point);
}

/* c[k] = (order + k + 1) c[k + 1] + z c[k + 2], which holds for c[k] = C_(order + k)(z). */
static void clifford_step(arb_ptr c, slong k, const arb_t order, const arb_t z, slong precision) {
    arb_add_si(c + k, order, k + 1, precision);
    arb_mul(c + k, c + k, c + k + 1, precision);
    arb_addmul(c + k, z, c + k + 2, precision);
}

/* Widens c[k] = C_(order + k)(midpoint of z) to hold on all of z, by the mean value theorem. */
static void clifford_widen(arb_ptr c, slong length, const arb_t order, const arb_t z) {
    /* From this shift on the order is at least 0. Below it the recurrence gives the bounds. */
    slong first = (slong)fmax(1, ceil(-qinet_ball_lower(order)));
    slong count = FLINT_MAX(length + 1, first > 1 ? first + 2 : 0);
    arb_ptr slopes = _arb_vec_init(count);
    acb_t box;
    mag_t slope;
    acb_init(box);
    mag_init(slope);
    acb_set_arb(box, z);
    for (slong k = count - 1; k >= 1; k--) {
        if (k >= first)
            clifford_bound(arb_radref(slopes + k), order, k, box);
        else
            clifford_step(slopes, k, order, z, BOUND_BITS);
        arb_get_mag(slope, slopes + k);
        if (k <= length)
            mag_addmul(arb_radref(c + k - 1), slope, arb_radref(z));
    }
    _arb_vec_clear(slopes, count);
    acb_clear(box);
    mag_clear(slope);
}

slong qinet_clifford_series(arb_poly_t y, const qinet_node *call, const arb_poly_t u, slong length,
                            slong precision) {
    arb_srcptr z = qinet_coefficient(u, 0);
    slong bits = precision + GUARD_BITS + 2 * length; /* each step below loses up to 2 bits */
    arb_t order, point;
    arb_init(order);
    arb_init(point);
    qinet_constant_enclose(order, call->right, bits);
    arb_get_mid_arb(point, z);
    arb_poly_fit_length(y, length);
    _arb_poly_set_length(y, length);
    for (slong k = length - 1; k >= 0; k--) {
        if (k >= length - 2)
            clifford_value(y->coeffs + k, order, k, z, bits);
        else
            clifford_step(y->coeffs, k, order, point, bits);
    }
    if (!arb_is_exact(z))
        clifford_widen(y->coeffs, length, order, z);
    _arb_poly_normalise(y);
    arb_poly_borel_transform(y, y, precision); /* divides term k by k! */
    compose(y, u, length, precision);
    arb_clear(order);
    arb_clear(point);
    return length;
}

void qinet_complex_airy(acb_t y, const acb_t z, slong precision) {
    acb_hypgeom_airy(y, NULL, NULL, NULL, z, precision);
}

void qinet_complex_airy_slope(acb_t y, const acb_t z, slong precision) {
    acb_hypgeom_airy(NULL, y, NULL, NULL, z, precision);
}

slong qinet_airy_series(arb_poly_t y, const qinet_node *call, const arb_poly_t u, slong length,
                        slong precision) {
    (void)call;
    arb_hypgeom_airy_series(y, NULL, NULL, NULL, u, length, precision);
    return length;
}

slong qinet_airy_slope_series(arb_poly_t y, const qinet_node *call, const arb_poly_t u,
                              slong length, slong precision) {
    (void)call;
    arb_hypgeom_airy_series(NULL, y, NULL, NULL, u, length, precision);
    return length;
}
