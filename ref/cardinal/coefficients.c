/* The Fourier coefficients b_j of 1 / D, by the trapezoid rule and its error bound (C2). */
#include "ref/cardinal/normalizer.h"

#include "ref/cardinal/cosine.h"
#include "ref/support/ball.h"
#include <math.h>

enum {
    GUARD_BITS = 16,
    ATTEMPTS = 4,
    SAMPLES_PER_CHECK = 8,
    LOST_BITS_PER_LEVEL = 3 /* by the balls in the two transforms */
};

/* Of the height to which the error bound shifts the contour, to sigma*. */
static const double HEIGHT_FRACTION = 0.97;
/* The most nodes times bits: 32 MB of numbers. */
static const double MAX_WORK = 0x1p27;

typedef struct {
    int levels; /* there are 2^levels nodes */
    slong precision;
} rule;

/* Every sequence here is even, so half a period is kept, with both its ends. */
static slong stored_nodes(rule r) {
    return ((slong)1 << (r.levels - 1)) + 1;
}

void qinet_coefficients_init(qinet_coefficients *coefficients, size_t stencil) {
    coefficients->stencil = stencil;
    coefficients->values = _arb_vec_init((slong)stencil + 1);
    arb_init(coefficients->sum);
    arb_init(coefficients->tail);
}

void qinet_coefficients_clear(qinet_coefficients *coefficients) {
    _arb_vec_clear(coefficients->values, (slong)coefficients->stencil + 1);
    arb_clear(coefficients->sum);
    arb_clear(coefficients->tail);
}

/* (C1): |b_j| <= exp(-sigma |j|) / d_0. */
void qinet_coefficient_tail(mag_t tail, const arb_t sigma, const arb_t margin, size_t first) {
    mag_t factor;
    mag_init(factor);
    arb_get_mag_lower(factor, sigma);
    mag_expinv(factor, factor);
    mag_geom_series(tail, factor, first);
    arb_get_mag_lower(factor, margin);
    mag_div(tail, tail, factor);
    mag_mul_2exp_si(tail, tail, 1);
    mag_clear(factor);
}

/* Expects b_j to be about exp(-sigma* j) / d_0. Only the accuracy depends on this choice. */
static qinet_status choose_rule(rule *r, const qinet_normalizer *n, const arb_t margin,
                                size_t stencil, slong bits, qinet_error *error) {
    double rate = qinet_ball_lower(n->sigma_star);
    double depth = (double)(bits + GUARD_BITS) + rate * (double)(stencil + 1) / M_LN2;
    double cancelled = fmax(0, -(double)arf_abs_bound_lt_2exp_si(arb_midref(margin)));
    /* The depth puts half the nodes past the stencil, as (C2) needs, and so makes them 4 or more.
     */
    r->levels = (int)ceil(log2(2 * depth * M_LN2 / (HEIGHT_FRACTION * rate)));
    double precision = depth + cancelled + LOST_BITS_PER_LEVEL * r->levels;
    r->precision = (slong)precision;
    if (ldexp(precision, r->levels) > MAX_WORK)
        return QINET_FAIL(error, QINET_ERROR_LIMIT,
                          "these coefficients need 2^%d nodes of %.0f bits, past the limit of "
                          "2^%d bits in all: ask for fewer digits or a shorter stencil",
                          r->levels, precision, ilogb(MAX_WORK));
    return QINET_OK;
}

static qinet_status report(const qinet_normalizer *n, qinet_error *error) {
    return qinet_control_report(n->control, (qinet_progress){"computing coefficients", NAN, 0, NAN},
                                error);
}

/* Adds kappa(k) to nodes[k mod count], as far as count / 2, for all k but a tail, which it bounds.
 */
static qinet_status fold_samples(arb_ptr nodes, mag_t tail, const qinet_normalizer *n, rule r,
                                 qinet_error *error) {
    slong count = (slong)1 << r.levels;
    qinet_status status = QINET_OK;
    arb_t sample;
    mag_t zero;
    arb_init(sample);
    mag_init(zero);
    qinet_kernel_sample(nodes, n->kernel, n->lambda, 0, r.precision);
    mag_inf(tail);
    for (slong k = 1; status == QINET_OK && mag_cmp_2exp_si(tail, -r.precision) > 0; k++) {
        qinet_kernel_sample(sample, n->kernel, n->lambda, k, r.precision);
        /* At either end of the half period, k and -k fall together. */
        slong place = FLINT_MIN(k % count, count - k % count);
        arb_addmul_ui(nodes + place, sample, place % (count / 2) ? 1 : 2, r.precision);
        if (k % SAMPLES_PER_CHECK == 0) {
            qinet_kernel_sample_tail(tail, n->kernel, n->lambda, k + 1, zero);
            status = report(n, error);
        }
    }
    arb_clear(sample);
    mag_clear(zero);
    return status;
}

/* Leaves in nodes[j] the count of nodes times the sum of b_i over i = j mod count. */
static qinet_status apply_rule(arb_ptr nodes, const qinet_normalizer *n, rule r,
                               qinet_error *error) {
    slong length = stored_nodes(r);
    arb_ptr values = _arb_vec_init(length);
    qinet_cosine_plan plan;
    mag_t tail;
    qinet_cosine_init(&plan, r.levels, r.precision);
    mag_init(tail);
    qinet_status status = fold_samples(nodes, tail, n, r, error);
    if (status == QINET_OK) {
        qinet_cosine_transform(values, nodes, &plan);
        for (slong i = 0; i < length; i++) {
            arb_add_error_mag(values + i, tail);
            arb_inv(values + i, values + i, r.precision);
        }
        status = report(n, error);
    }
    if (status == QINET_OK)
        qinet_cosine_transform(nodes, values, &plan);
    mag_clear(tail);
    qinet_cosine_clear(&plan);
    _arb_vec_clear(values, length);
    return status;
}

/* (C2). `aliases` bounds the sum of |b_j| over |j| >= half the nodes, which is past the stencil. */
static void collect(qinet_coefficients *c, arb_ptr nodes, rule r, const mag_t aliases) {
    arb_zero(c->sum);
    for (slong j = ((slong)1 << (r.levels - 1)) - 1; j >= 0; j--) {
        arb_ptr b = nodes + j;
        arb_mul_2exp_si(b, b, -r.levels);
        if ((size_t)j == c->stencil)
            arb_set(c->tail, c->sum);
        if ((size_t)j <= c->stencil) {
            arb_set(c->values + j, b);
            arb_add_error_mag(c->values + j, aliases);
        }
        arb_abs(b, b);
        arb_addmul_ui(c->sum, b, j ? 2 : 1, r.precision);
    }
    for (int twice = 0; twice < 2; twice++) {
        arb_add_error_mag(c->sum, aliases);
        arb_add_error_mag(c->tail, aliases);
    }
}

static slong least_accuracy(const qinet_coefficients *c) {
    slong least = FLINT_MIN(arb_rel_accuracy_bits(c->sum), arb_rel_accuracy_bits(c->tail));
    for (size_t j = 0; j <= c->stencil; j++)
        least = FLINT_MIN(least, arb_rel_accuracy_bits(c->values + j));
    return FLINT_MAX(least, 0);
}

static qinet_status attempt(qinet_coefficients *c, const qinet_normalizer *n, const arb_t sigma,
                            const arb_t margin, slong bits, qinet_error *error) {
    rule r;
    QINET_TRY(choose_rule(&r, n, margin, c->stencil, bits, error));
    arb_ptr nodes = _arb_vec_init(stored_nodes(r));
    qinet_status status = apply_rule(nodes, n, r, error);
    if (status == QINET_OK) {
        mag_t aliases;
        mag_init(aliases);
        qinet_coefficient_tail(aliases, sigma, margin, (size_t)1 << (r.levels - 1));
        collect(c, nodes, r, aliases);
        mag_clear(aliases);
    }
    _arb_vec_clear(nodes, stored_nodes(r));
    return status;
}

qinet_status qinet_coefficients_compute(qinet_coefficients *coefficients,
                                        const qinet_normalizer *normalizer, slong bits,
                                        qinet_error *error) {
    arb_t sigma, margin;
    arb_init(sigma);
    arb_init(margin);
    qinet_normalizer_height(sigma, normalizer, HEIGHT_FRACTION);
    qinet_status status = qinet_normalizer_margin(margin, normalizer, sigma, 1, error);
    /* A coefficient can be far below its expected size: SiLU's nearest zero has a tiny residue. */
    slong asked = bits;
    for (int i = 0; i < ATTEMPTS && status == QINET_OK; i++) {
        status = attempt(coefficients, normalizer, sigma, margin, asked, error);
        slong missing = bits - least_accuracy(coefficients);
        if (missing <= 0)
            break;
        asked += (missing + GUARD_BITS) << i;
    }
    arb_clear(sigma);
    arb_clear(margin);
    return status;
}
