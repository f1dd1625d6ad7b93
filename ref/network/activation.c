#include "ref/network/activation.h"

#include <math.h>

/* Covers the few roundings to nearest in a formula on doubles. */
#define SLACK 0x1p-40

enum {
    LEAST_REACH_BITS = 16 /* Lemma 2 needs at least these */
};

/* From t' = 1 - t^2. Each product in the square occurs twice, and is taken once. */
static void tanh_series(arb_ptr t, const arb_t z, slong length, slong precision) {
    arb_tanh(t, z, precision);
    if (length > 1) {
        /* Not 1 - t^2, which would lose its relative accuracy far from zero. */
        arb_sech(t + 1, z, precision);
        arb_sqr(t + 1, t + 1, precision);
    }
    for (slong k = 1; k + 1 < length; k++) {
        arb_ptr next = t + k + 1;
        arb_dot(next, NULL, 0, t, 1, t + k, -1, (k + 1) / 2, precision);
        arb_mul_2exp_si(next, next, 1);
        if (k % 2 == 0)
            arb_addmul(next, t + k / 2, t + k / 2, precision);
        arb_div_si(next, next, -(k + 1), precision);
    }
}

/* (1 + tanh(z / 2)) / 2 */
static void sigmoid_series(arb_ptr series, const arb_t z, slong length, slong precision) {
    arb_t half;
    arb_init(half);
    arb_mul_2exp_si(half, z, -1);
    tanh_series(series, half, length, precision);
    arb_add_ui(series, series, 1, precision);
    for (slong k = 0; k < length; k++)
        arb_mul_2exp_si(series + k, series + k, -k - 1);
    arb_clear(half);
}

static void sech2_series(arb_ptr series, const arb_t z, slong length, slong precision) {
    arb_ptr t = _arb_vec_init(length + 1);
    tanh_series(t, z, length + 1, precision);
    _arb_poly_derivative(series, t, length + 1, precision);
    _arb_vec_clear(t, length + 1);
}

/* From g' = -z g. */
static void gaussian_series(arb_ptr g, const arb_t z, slong length, slong precision) {
    arb_sqr(g, z, precision);
    arb_mul_2exp_si(g, g, -1);
    arb_neg(g, g);
    arb_exp(g, g, precision);
    for (slong k = 1; k < length; k++) {
        arb_mul(g + k, g + k - 1, z, precision);
        if (k > 1)
            arb_add(g + k, g + k, g + k - 2, precision);
        arb_div_si(g + k, g + k, -k, precision);
    }
}

/* Turns the series of a gate into that of z times the gate. */
static void gate(arb_ptr series, const arb_t z, slong length, slong precision) {
    for (slong k = length - 1; k >= 0; k--) {
        arb_mul(series + k, series + k, z, precision);
        if (k > 0)
            arb_add(series + k, series + k, series + k - 1, precision);
    }
}

static void silu_series(arb_ptr series, const arb_t z, slong length, slong precision) {
    sigmoid_series(series, z, length, precision);
    gate(series, z, length, precision);
}

/* The gate is the normal distribution function, the integral of a Gaussian over sqrt(2 pi). */
static void gelu_series(arb_ptr series, const arb_t z, slong length, slong precision) {
    arb_t factor;
    arb_init(factor);
    if (length > 1)
        gaussian_series(series + 1, z, length - 1, precision);
    arb_const_pi(factor, precision);
    arb_mul_2exp_si(factor, factor, 1);
    arb_rsqrt(factor, factor, precision);
    for (slong k = 1; k < length; k++) {
        arb_mul(series + k, series + k, factor, precision);
        arb_div_si(series + k, series + k, k, precision);
    }
    arb_rsqrt_ui(factor, 2, precision);
    arb_mul(series, z, factor, precision);
    arb_hypgeom_erf(series, series, precision);
    arb_add_ui(series, series, 1, precision);
    arb_mul_2exp_si(series, series, -1);
    gate(series, z, length, precision);
    arb_clear(factor);
}

/* The heights of the poles, pi / 2 and pi, are rounded down; the sizes and rates are rounded up. */
/* clang-format off */
static const qinet_activation_facts table[QINET_ACTIVATION_COUNT] = {
    [QINET_TANH] = {tanh_series, .tanh = {1, 1, 0}, .radius = 1.57, .size = 2, .has_poles = true,
                    .left = -1, .right = 1, .rate = 0.35, .delay = 7, .parity = -1},
    [QINET_SIGMOID] = {sigmoid_series, .tanh = {0.5, 0.5, 0}, .radius = 3.14, .size = 1,
                       .has_poles = true, .right = 1, .rate = 0.7, .delay = 1},
    [QINET_GELU] = {gelu_series, .radius = 5, .size = 4.2e7,
                    .is_ramp = true, .rate = 1.55, .delay = 8},
    [QINET_SILU] = {silu_series, .tanh = {1, 0.5, 0}, .radius = 3.14, .growth = 2,
                    .has_poles = true, .is_ramp = true, .rate = 0.73, .delay = 5},
    [QINET_GAUSSIAN] = {gaussian_series, .radius = 5, .size = 2.7e5, .rate = 1.55, .delay = 8,
                        .parity = 1},
    [QINET_SECH2] = {sech2_series, .tanh = {1, 1, 1}, .radius = 1.57, .size = 2, .has_poles = true,
                     .base_order = 1, .rate = 0.35, .delay = 7, .parity = 1},
};
/* clang-format on */

const qinet_activation_facts *qinet_activation_facts_of(qinet_activation activation) {
    return &table[activation];
}

void qinet_activation_series(arb_ptr series, qinet_activation activation, const arb_t z,
                             slong length, slong precision) {
    if (length > 0)
        table[activation].series(series, z, length, precision);
}

double qinet_activation_radius(const qinet_activation_facts *facts, double distance) {
    if (!facts->has_poles)
        return facts->radius;
    return sqrt(distance * distance + facts->radius * facts->radius) * (1 - SLACK);
}

double qinet_activation_reach(const qinet_activation_facts *facts, slong bits) {
    double reach = facts->rate * ((double)FLINT_MAX(bits, LEAST_REACH_BITS) + facts->delay);
    return (facts->has_poles ? reach : sqrt(reach)) * (1 + SLACK);
}

/* (n + 1) (n + 2) ... (n + count), to within SLACK. */
static double rising(slong n, unsigned count) {
    double product = 1;
    for (unsigned i = 1; i <= count; i++)
        product *= (double)(n + i);
    return product;
}

static double binary_log(const mag_t x) {
    return log2(MAG_MAN(x)) + (double)(MAG_EXP(x) - MAG_BITS);
}

slong qinet_activation_truncate(mag_t remainder, const qinet_activation_facts *facts,
                                unsigned derivative, double radius, const mag_t extent,
                                const mag_t tolerance) {
    unsigned order = derivative + facts->base_order;
    mag_t ratio;
    mag_init(ratio);
    mag_set_d(ratio, (1 + SLACK) / radius);
    mag_mul(ratio, ratio, extent);

    double gap = 1 - mag_get_d(ratio); /* mag_get_d rounds up */
    double factor = (facts->size + facts->growth * radius) / gap * (1 + SLACK);
    for (unsigned i = 0; i < order; i++)
        factor /= radius * gap;

    /* Only the cost depends on this estimate. */
    slong length = order ? 1 : 2;
    if (!mag_is_zero(ratio)) {
        double bits = log2(factor) - binary_log(tolerance), per_term = -binary_log(ratio);
        if (order && bits > 0)
            bits += log2(rising((slong)(bits / per_term) + 2 * order, order));
        length = FLINT_MAX(length, (slong)ceil(bits / per_term));
    }
    mag_pow_ui(remainder, ratio, length);
    mag_set_d(ratio, factor * rising(length, order));
    mag_mul(remainder, remainder, ratio);
    mag_clear(ratio);
    return length;
}
