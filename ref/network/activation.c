#include "ref/network/activation.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Covers the few roundings to nearest in a formula on doubles. */
#define SLACK 0x1p-40
/* A smaller ratio of a geometric series is raised to this, so that its powers do not underflow. */
#define LEAST_RATIO 0x1p-100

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
    [QINET_TANH] = {tanh_series, qinet_series_tanh, .parity = -1,
                    .radius = 1.57, .size = 2, .has_poles = true, .max_extent = 4.7,
                    .left = -1, .right = 1, .rate = 0.35, .delay = 7},
    [QINET_SIGMOID] = {sigmoid_series, qinet_series_sigmoid,
                       .radius = 3.14, .size = 1, .has_poles = true, .max_extent = 9.4,
                       .right = 1, .rate = 0.7, .delay = 1},
    [QINET_GELU] = {gelu_series, qinet_series_gelu,
                    .radius = 8, .size = 7.1e16, .max_extent = 2,
                    .is_ramp = true, .rate = 1.55, .delay = 8},
    [QINET_SILU] = {silu_series, qinet_series_silu,
                    .radius = 3.14, .growth = 2, .has_poles = true, .max_extent = 9.4,
                    .is_ramp = true, .rate = 0.73, .delay = 5},
    [QINET_GAUSSIAN] = {gaussian_series, qinet_series_gaussian, .parity = 1,
                        .radius = 8, .size = 7.9e13, .max_extent = 2,
                        .rate = 1.55, .delay = 8},
    [QINET_SECH2] = {sech2_series, qinet_series_sech2, .parity = 1,
                     .radius = 1.57, .size = 2, .base_order = 1, .has_poles = true,
                     .max_extent = 4.7, .rate = 0.35, .delay = 7},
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

/* (n + 1) (n + 2) ... (n + count) */
static double rising(slong n, unsigned count) {
    double product = 1;
    for (unsigned i = 1; i <= count; i++)
        product *= (double)(n + i);
    return product;
}

/* Above log2 x by at least 0.0008, for a positive normal x. Its bits, read as a number, follow the
 * chords of the logarithm between powers of two, which fall short of it by at most 0.0861. */
static double log2_above(double x) {
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (double)bits * DBL_EPSILON - (DBL_MAX_EXP - 1) + 0.087;
}

/* The margin of log2_above covers every rounding. */
slong qinet_activation_terms(const qinet_activation_facts *facts, unsigned derivative,
                             double radius, double extent, slong bits) {
    unsigned order = derivative + facts->base_order;
    slong terms = order ? 1 : 2;
    if (extent == 0)
        return terms;
    double ratio = extent > LEAST_RATIO * radius ? extent / radius : LEAST_RATIO;
    double factor = (facts->size + facts->growth * radius) / (1 - ratio);
    for (unsigned i = 0; i < order; i++)
        factor /= radius * (1 - ratio);
    /* The logarithm of an eighth power is eight times as accurate. */
    double fourth = (ratio * ratio) * (ratio * ratio), per_term = -log2_above(fourth * fourth) / 8;
    for (;;) {
        double enough = ((double)bits + log2_above(factor * rising(terms, order))) / per_term;
        if (enough <= (double)terms)
            return terms;
        terms = (slong)enough + 1;
    }
}
