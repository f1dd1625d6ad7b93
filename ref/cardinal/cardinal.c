/* The public handle: every figure for one kernel and one lambda. */
#include "ref/cardinal/decimal.h"
#include "ref/cardinal/normalizer.h"

#include "ref/support/ball.h"
#include <math.h>
#include <stdlib.h>

enum {
    DEFAULT_STENCIL = 10,
    DEFAULT_DIGITS = 20,
    GUARD_DIGITS = 2, /* printed beyond those asked for, so that the radius is below them */
    GUARD_BITS = 64
};

static const double DEFAULT_SIGMA_FRACTION = 0.9;
static const double MAX_FREQUENCY = 1e4;

struct qinet_cardinal {
    qinet_coefficients coefficients;
    arb_ptr figures;              /* one that does not apply is not finite */
    qinet_enclosure enclosures[]; /* of the figures, then of the coefficients */
};

void qinet_cardinal_defaults(qinet_cardinal_options *options) {
    *options = (qinet_cardinal_options){.activation = QINET_TANH,
                                        .sigma = {.value = NAN},
                                        .stencil = DEFAULT_STENCIL,
                                        .digits = DEFAULT_DIGITS};
}

static size_t enclosure_count(size_t stencil) {
    return QINET_CARDINAL_FIGURE_COUNT + stencil + 1;
}

void qinet_cardinal_free(qinet_cardinal *cardinal) {
    if (!cardinal)
        return;
    for (size_t i = 0; i < enclosure_count(cardinal->coefficients.stencil); i++)
        qinet_enclosure_clear(&cardinal->enclosures[i]);
    qinet_coefficients_clear(&cardinal->coefficients);
    _arb_vec_clear(cardinal->figures, QINET_CARDINAL_FIGURE_COUNT);
    free(cardinal);
}

/* A decimal of three digits, so that it can be given back as an option. */
static void choose_sigma(arb_t sigma, const qinet_normalizer *n, slong precision) {
    double height = DEFAULT_SIGMA_FRACTION * qinet_ball_lower(n->sigma_star);
    double scale = round(pow(10, 2 - floor(log10(height))));
    arb_set_d(sigma, round(height * scale));
    arb_div_ui(sigma, sigma, (ulong)scale, precision);
}

/* (Z6): lambda (1 - 8 / (exp(2 lambda - sigma) - 1)) / 2 for sech^2, where that is positive. */
static void dominance(arb_t bound, const qinet_normalizer *n, const arb_t sigma, slong precision) {
    arb_mul_2exp_si(bound, n->lambda, 1);
    arb_sub(bound, bound, sigma, precision);
    arb_expm1(bound, bound, precision);
    arb_ui_div(bound, 8, bound, precision);
    arb_sub_ui(bound, bound, 1, precision);
    arb_mul(bound, bound, n->lambda, precision);
    arb_div_si(bound, bound, -2, precision);
    if (n->kernel->value != qinet_kernel_lookup(QINET_SECH2)->value || !arb_is_positive(bound))
        arb_indeterminate(bound);
}

static qinet_status read_frequency(arb_t ball, qinet_exact number, const char *name,
                                   qinet_error *error) {
    QINET_TRY(qinet_exact_read(ball, number, name, error));
    if (qinet_ball_lower(ball) < -MAX_FREQUENCY || qinet_ball_upper(ball) > MAX_FREQUENCY)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "%s must lie between %g and %g", name,
                          -MAX_FREQUENCY, MAX_FREQUENCY);
    return QINET_OK;
}

/* Replaces theta and xi, among the figures, by D and F there, and sets D(pi). */
static void evaluate_points(arb_ptr figures, qinet_activation activation, const arb_t lambda,
                            slong precision) {
    acb_t z;
    acb_init(z);
    acb_set_arb(z, figures + QINET_CARDINAL_NORMALIZER);
    qinet_kernel_normalizer(z, activation, lambda, z, precision);
    acb_get_real(figures + QINET_CARDINAL_NORMALIZER, z);
    acb_const_pi(z, precision);
    qinet_kernel_normalizer(z, activation, lambda, z, precision);
    acb_get_real(figures + QINET_CARDINAL_NYQUIST, z);
    acb_set_arb(z, figures + QINET_CARDINAL_TRANSFORM);
    qinet_kernel_transform(z, activation, z, precision);
    acb_get_real(figures + QINET_CARDINAL_TRANSFORM, z);
    acb_clear(z);
}

static qinet_status compute(qinet_cardinal *c, const qinet_normalizer *n, const arb_t given_sigma,
                            const qinet_cardinal_options *options, slong bits, qinet_error *error) {
    slong precision = bits + GUARD_BITS;
    arb_ptr figures = c->figures, sigma = figures + QINET_CARDINAL_SIGMA;
    QINET_TRY(read_frequency(figures + QINET_CARDINAL_NORMALIZER, options->theta, "theta", error));
    QINET_TRY(read_frequency(figures + QINET_CARDINAL_TRANSFORM, options->xi, "xi", error));
    if (given_sigma)
        arb_set(sigma, given_sigma);
    else if (options->sigma.decimal || !isnan(options->sigma.value))
        QINET_TRY(qinet_exact_read(sigma, options->sigma, "sigma", error));
    else
        choose_sigma(sigma, n, precision);
    QINET_TRY(qinet_normalizer_margin(figures + QINET_CARDINAL_MARGIN, n, sigma, bits, error));
    QINET_TRY(qinet_coefficients_compute(&c->coefficients, n, bits, error));
    arb_set(figures + QINET_CARDINAL_SUM, c->coefficients.sum);
    arb_set(figures + QINET_CARDINAL_TAIL, c->coefficients.tail);
    arb_set(figures + QINET_CARDINAL_SIGMA_STAR, n->sigma_star);
    dominance(figures + QINET_CARDINAL_DOMINANCE, n, sigma, precision);
    evaluate_points(figures, options->activation, n->lambda, precision);
    return QINET_OK;
}

static qinet_status describe(qinet_cardinal *c, slong digits, qinet_error *error) {
    for (size_t i = 0; i < enclosure_count(c->coefficients.stencil); i++) {
        arb_srcptr ball = i < QINET_CARDINAL_FIGURE_COUNT
                              ? c->figures + i
                              : c->coefficients.values + (i - QINET_CARDINAL_FIGURE_COUNT);
        if (arb_is_finite(ball))
            qinet_enclosure_init(&c->enclosures[i], ball, digits);
        else if (i != QINET_CARDINAL_DOMINANCE)
            return QINET_FAIL(error, QINET_ERROR_UNDECIDED,
                              "lambda is not known well enough to enclose the coefficients");
    }
    return QINET_OK;
}

static qinet_status check_sizes(const qinet_cardinal_options *options, qinet_error *error) {
    if (options->digits < 1 || options->digits > QINET_CARDINAL_MAX_DIGITS)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "the digits must number from 1 to %d, not %u",
                          QINET_CARDINAL_MAX_DIGITS, options->digits);
    if (options->stencil > QINET_CARDINAL_MAX_STENCIL)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "a stencil of %zu is past the limit of %d",
                          options->stencil, QINET_CARDINAL_MAX_STENCIL);
    return QINET_OK;
}

qinet_status qinet_cardinal_new_from_balls(qinet_cardinal **cardinal, const arb_t lambda,
                                           const arb_t sigma, const qinet_cardinal_options *options,
                                           qinet_error *error) {
    *cardinal = NULL;
    qinet_cardinal_options defaults;
    qinet_cardinal_defaults(&defaults);
    options = options ? options : &defaults;
    QINET_TRY(check_sizes(options, error));
    qinet_cardinal *c =
        calloc(1, sizeof *c + enclosure_count(options->stencil) * sizeof c->enclosures[0]);
    if (!c)
        return QINET_OUT_OF_MEMORY(error);
    qinet_coefficients_init(&c->coefficients, options->stencil);
    c->figures = _arb_vec_init(QINET_CARDINAL_FIGURE_COUNT);

    /* The doubles of an enclosure are worth having in full, however few digits are printed. */
    slong digits = options->digits + GUARD_DIGITS;
    slong bits = FLINT_MAX(QINET_ROUGH_BITS, (slong)ceil((double)(digits + 1) * log2(10)));
    qinet_normalizer n;
    qinet_status status =
        qinet_normalizer_init(&n, options->activation, lambda, bits, &options->control, error);
    if (status == QINET_OK)
        status = compute(c, &n, sigma, options, bits, error);
    if (status == QINET_OK)
        status = describe(c, digits, error);
    qinet_normalizer_clear(&n);
    if (status == QINET_OK)
        *cardinal = c;
    else
        qinet_cardinal_free(c);
    return status;
}

qinet_status qinet_cardinal_new(qinet_cardinal **cardinal, const qinet_cardinal_options *options,
                                qinet_error *error) {
    *cardinal = NULL;
    if (!options)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "lambda has no default: give options");
    arb_t lambda;
    arb_init(lambda);
    qinet_status status = qinet_exact_read(lambda, options->lambda, "lambda", error);
    if (status == QINET_OK)
        status = qinet_cardinal_new_from_balls(cardinal, lambda, NULL, options, error);
    arb_clear(lambda);
    return status;
}

arb_srcptr qinet_cardinal_ball(const qinet_cardinal *cardinal, qinet_cardinal_figure figure) {
    bool known = (unsigned)figure < QINET_CARDINAL_FIGURE_COUNT;
    return known && arb_is_finite(cardinal->figures + figure) ? cardinal->figures + figure : NULL;
}

arb_srcptr qinet_cardinal_coefficient_ball(const qinet_cardinal *cardinal, size_t j) {
    return j <= cardinal->coefficients.stencil ? cardinal->coefficients.values + j : NULL;
}

const qinet_enclosure *qinet_cardinal_get(const qinet_cardinal *cardinal,
                                          qinet_cardinal_figure figure) {
    return qinet_cardinal_ball(cardinal, figure) ? &cardinal->enclosures[figure] : NULL;
}

const qinet_enclosure *qinet_cardinal_coefficient(const qinet_cardinal *cardinal, size_t j) {
    return qinet_cardinal_coefficient_ball(cardinal, j)
               ? &cardinal->enclosures[QINET_CARDINAL_FIGURE_COUNT + j]
               : NULL;
}
