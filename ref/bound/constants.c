#include "ref/bound/constants.h"

#include "ref/bound/lattice.h"
#include "ref/support/ball.h"

enum {
    BITS = 24, /* of each constant: more than a bound has use for */
    MARGIN_BITS = 5,
    ALIAS_BANDS = 64,
    SPLITS = 14 /* places at which the stencil's tail is tried in two parts */
};

static const slong precision = QINET_ROUGH_BITS;
/* The coefficients that matter fall by this many factors of e. */
static const double USEFUL_DECAY = 160;
/* The strip is chosen for a distance over which they fall by at least this many. */
static const double LEAST_DECAY = 16;

size_t qinet_useful_stencil(const qinet_normalizer *normalizer, size_t stencil) {
    return (size_t)fmin((double)stencil, USEFUL_DECAY / qinet_ball_lower(normalizer->sigma_star));
}

/* Raises B and T to cover one lambda. A ball that held both would lose them to cancellation. */
static qinet_status cover_coefficients(qinet_constants *c, const arb_t lambda, qinet_error *error) {
    qinet_normalizer point = c->normalizer; /* a view, whose sigma* holds this lambda's */
    *point.lambda = *lambda;
    qinet_coefficients b;
    qinet_coefficients_init(&b, qinet_useful_stencil(&point, c->scheme->stencil));
    qinet_status status = qinet_coefficients_compute(&b, &point, BITS, error);
    c->named.coefficient_sum = fmax(c->named.coefficient_sum, qinet_ball_upper(b.sum));
    c->named.stencil_sum = fmax(c->named.stencil_sum, qinet_ball_upper(b.tail));
    qinet_coefficients_clear(&b);
    return status;
}

/* Since d_0 vanishes like sigma* - sigma, exp(-sigma n) / d_0 is least near sigma* - 1 / n. */
static qinet_status choose_strip(qinet_constants *c, qinet_error *error) {
    const qinet_normalizer *n = &c->normalizer;
    double falls =
        fmax(LEAST_DECAY, qinet_ball_lower(n->sigma_star) * (double)(c->scheme->halo + 1));
    arb_t sigma, margin;
    mag_t bound;
    arb_init(sigma);
    arb_init(margin);
    mag_init(bound);
    qinet_normalizer_height(sigma, n, 1 - 1 / fmin(falls, USEFUL_DECAY));
    qinet_status status = qinet_normalizer_margin(margin, n, sigma, MARGIN_BITS, error);
    c->named.sigma = qinet_ball_lower(sigma); /* exact */
    c->named.d0 = fmax(0, qinet_ball_lower(margin));
    qinet_coefficient_tail(bound, sigma, margin, c->scheme->stencil + 1);
    c->named.stencil_sum = fmin(c->named.stencil_sum, qinet_mag_upper(bound));
    if (status == QINET_OK)
        status = qinet_contour_multiplier(bound, n, sigma, error);
    c->named.c_l = qinet_mag_upper(bound);
    arb_clear(sigma);
    arb_clear(margin);
    mag_clear(bound);
    return status;
}

/* (T1). */
static void bound_kernel_sums(qinet_constants *c) {
    for (unsigned p = 0; p < QINET_MOMENTS; p++)
        c->moments[p] = qinet_lattice_sum(c, p, 0);
    c->named.kernel_sum = c->moments[0];
    if (c->normalizer.kernel->totally_positive) {
        arb_t peak;
        arb_init(peak);
        qinet_symbol_on_axis(peak, c->normalizer.kernel, c->normalizer.lambda, 0, peak, precision);
        c->named.kernel_sum = qinet_ball_upper(peak);
        arb_clear(peak);
    }
}

/* (T9): T covers the coefficients up to any place past the stencil, and (C1) those from there. */
static double weighted_stencil_sum(const qinet_constants *c, double growth) {
    const qinet_bound_constants *k = &c->named;
    if (growth == 0)
        return k->stencil_sum;
    double rate = rounded_down(k->sigma - growth), least = INFINITY;
    for (int doublings = 0; doublings < SPLITS; doublings++) {
        double place = (double)c->scheme->stencil + ldexp(1, doublings);
        double near = PRODUCT(k->stencil_sum, qinet_exp_upper(PRODUCT(growth, place - 1)));
        double far = quotient(PRODUCT(2, decay(rate, place), decay_sum(rate)), k->d0);
        least = fmin(least, doublings == 0 ? far : SUM(near, far));
    }
    return least;
}

/* (T2), (T4), (T9). */
qinet_cuts qinet_constants_cuts(const qinet_constants *constants, double growth) {
    const qinet_bound_constants *k = &constants->named;
    double cells = (double)constants->scheme->cells, halo = (double)constants->scheme->halo;
    double kernels =
        growth == 0 ? k->kernel_sum
                    : qinet_lattice_sum(constants, 0, quotient(growth, constants->lambda_below));
    qinet_cuts cuts = {.stencil_sum = weighted_stencil_sum(constants, growth),
                       .outermost = qinet_exp_upper(PRODUCT(growth, halo))};
    cuts.stencil = PRODUCT(kernels, cuts.stencil_sum);

    double fall = rounded_down(k->sigma - growth);
    cuts.sample_halo =
        PRODUCT(k->c_l, decay_sum(fall), decay(fall, halo + 1), SUM(1, decay(k->sigma, cells)));
    if (growth == 0)
        cuts.sample_halo = fmin(cuts.sample_halo, k->c_q);

    double size, rate, whole = qinet_constants_integral(constants, 0);
    qinet_lattice_halo(&size, &rate, constants, growth);
    cuts.kernel_halo = fmin(kernels, PRODUCT(size, SUM(1, decay(rate, cells))));
    double integrated = SUM(power(quotient(1, rate), constants->order),
                            PRODUCT(decay(rate, rounded_down(cells - constants->arm)), whole));
    cuts.network_halo = fmin(PRODUCT(cuts.kernel_halo, whole), PRODUCT(size, integrated));
    return cuts;
}

/* (T3), (T4). */
static void bound_norms(qinet_constants *c) {
    qinet_bound_constants *k = &c->named;
    double absolute = PRODUCT(k->kernel_sum, k->coefficient_sum);
    c->spread = quotient(qinet_lattice_sum(c, 0, quotient(k->sigma, c->lambda_below)), k->d0);
    k->c_c = quotient(qinet_ball_upper(c->spacing), k->d0);
    k->c_l = fmin(k->c_l, c->spread);
    k->c_q = fmin(absolute, PRODUCT(k->c_l, decay_sum(k->sigma), SUM(1, decay(k->sigma, 1))));
    c->cuts = qinet_constants_cuts(c, 0);
    k->halo_sum = c->cuts.kernel_halo;
    c->cut_samples_norm = fmin(absolute, SUM(k->c_q, c->cuts.stencil));
    c->cut_kernels_norm =
        fmin(absolute, SUM(k->c_q, c->cuts.stencil, PRODUCT(k->coefficient_sum, k->halo_sum)));
}

/* Any exponent gives a true statement; this is the one that keeps C_alias moderate. */
static void bound_aliasing(qinet_constants *c) {
    double pole = qinet_kernel_pole(c->normalizer.kernel), step = PI_ABOVE / (2 * ALIAS_BANDS);
    double leak = 0;
    for (int i = 0; i < ALIAS_BANDS; i++)
        leak = fmax(leak, qinet_constants_band(c, i * step, (i + 1) * step, 0).leak);
    c->named.alias_exponent = M_PI * M_PI / (c->lambda * (isinf(pole) ? c->lambda : pole));
    c->named.c_alias = PRODUCT(leak, qinet_exp_upper(c->named.alias_exponent));
}

static void measure(qinet_constants *c) {
    c->order = c->normalizer.kernel->order;
    c->lambda_below = qinet_ball_lower(c->normalizer.lambda);
    c->lambda = qinet_ball_upper(c->normalizer.lambda);
    qinet_exact_spacing(c->spacing, c->scheme, 2 * precision);
    qinet_interval interval = c->scheme->interval;
    double anchor = qinet_scheme_anchor(c->scheme);
    double farther = fmax(fabs(anchor - interval.lower), fabs(interval.upper - anchor));
    c->arm = quotient(rounded_up(farther), qinet_ball_lower(c->spacing));
}

qinet_status qinet_constants_init(qinet_constants *constants, const qinet_scheme *scheme,
                                  const arb_t decimal, const qinet_control *control,
                                  qinet_error *error) {
    *constants = (qinet_constants){.scheme = scheme};
    arb_init(constants->spacing);
    arb_t binary, both;
    arb_init(binary);
    arb_init(both);
    arb_set_d(binary, scheme->bandwidth);
    bool differs = decimal && !arb_equal(decimal, binary);
    arb_union(both, binary, differs ? decimal : binary, 2 * precision);
    qinet_status status = qinet_normalizer_init(&constants->normalizer, scheme->activation, both,
                                                BITS, control, error);
    if (status == QINET_OK)
        status = cover_coefficients(constants, binary, error);
    if (status == QINET_OK && differs)
        status = cover_coefficients(constants, decimal, error);
    if (status == QINET_OK)
        status = choose_strip(constants, error);
    if (status == QINET_OK) {
        measure(constants);
        bound_kernel_sums(constants);
        bound_norms(constants);
        bound_aliasing(constants);
    }
    arb_clear(binary);
    arb_clear(both);
    return status;
}

void qinet_constants_clear(qinet_constants *constants) {
    qinet_normalizer_clear(&constants->normalizer);
    arb_clear(constants->spacing);
}

double qinet_constants_integral(const qinet_constants *constants, double least) {
    unsigned r = constants->order;
    if (r == 0)
        return 1;
    return PRODUCT(power(constants->arm, r - 1), fmin(constants->arm / r, quotient(2, least)));
}
