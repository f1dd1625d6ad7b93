#include "ref/cardinal/normalizer.h"
#include "tests/ref/cardinal/facts.h"
#include "tests/support/check.h"

#include <math.h>
#include <stdlib.h>

enum {
    PRECISION = 512
};

static qinet_cardinal_options options_for(qinet_activation activation, const char *lambda,
                                          size_t stencil, unsigned digits) {
    qinet_cardinal_options options;
    qinet_cardinal_defaults(&options);
    options.activation = activation;
    options.lambda.decimal = lambda;
    options.stencil = stencil;
    options.digits = digits;
    return options;
}

static qinet_cardinal *make(qinet_cardinal_options options) {
    qinet_cardinal *cardinal;
    ASSERT_OK(qinet_cardinal_new(&cardinal, &options, &error));
    return cardinal;
}

/* The whole ball rounds to the text, which has the form d.ddde+x. */
static void assert_digits(const arb_t ball, const char *text) {
    const char *exponent = strchr(text, 'e');
    long decimals = exponent - strchr(text, '.') - 1;
    char spelt[128];
    snprintf(spelt, sizeof spelt, "[%s +/- 5e%ld]", text,
             strtol(exponent + 1, NULL, 10) - decimals - 1);
    arb_t fact;
    arb_init(fact);
    cr_assert_eq(arb_set_str(fact, spelt, PRECISION), 0);
    cr_assert(arb_contains(fact, ball), "%s is not %s", arb_get_str(ball, 45, 0), text);
    arb_clear(fact);
}

Test(cardinal, agrees_with_independent_values) {
    arb_t inverse;
    arb_init(inverse);
    for (size_t i = 0; i < sizeof facts / sizeof facts[0]; i++) {
        const cardinal_fact *fact = &facts[i];
        qinet_cardinal *c = make(options_for(fact->activation, fact->lambda, 100, 45));
        for (size_t k = 0; k < sizeof fact_indices / sizeof fact_indices[0]; k++)
            assert_digits(qinet_cardinal_coefficient_ball(c, fact_indices[k]),
                          fact->coefficients[k]);
        assert_digits(qinet_cardinal_ball(c, QINET_CARDINAL_SUM), fact->sum);
        assert_digits(qinet_cardinal_ball(c, QINET_CARDINAL_NORMALIZER), fact->at_zero);
        assert_digits(qinet_cardinal_ball(c, QINET_CARDINAL_SIGMA_STAR), fact->sigma_star);
        arb_inv(inverse, qinet_cardinal_ball(c, QINET_CARDINAL_NYQUIST), PRECISION);
        assert_digits(inverse, fact->inverse_at_pi);
        qinet_cardinal_free(c);
        for (size_t k = 0; k < 3 && fact->margins[k].sigma; k++) {
            qinet_cardinal_options options = options_for(fact->activation, fact->lambda, 0, 20);
            options.sigma.decimal = fact->margins[k].sigma;
            c = make(options);
            assert_digits(qinet_cardinal_ball(c, QINET_CARDINAL_MARGIN), fact->margins[k].value);
            qinet_cardinal_free(c);
        }
    }
    arb_clear(inverse);
}

/* The text and the doubles of a coarse enclosure both hold a far finer ball. */
static void assert_encloses(const qinet_enclosure *coarse, const arb_t fine, double accuracy) {
    arb_t distance, radius;
    arb_init(distance);
    arb_init(radius);
    cr_assert_eq(arb_set_str(distance, coarse->mid, PRECISION), 0);
    cr_assert_eq(arb_set_str(radius, coarse->rad, PRECISION), 0);
    arb_sub(distance, distance, fine, PRECISION);
    arb_abs(distance, distance);
    cr_assert(arb_le(distance, radius), "%s +/- %s", coarse->mid, coarse->rad);
    cr_assert_leq(arf_cmp_d(arb_midref(radius), accuracy * fabs(coarse->nearest)), 0);
    cr_assert(arf_cmp_d(arb_midref(fine), coarse->lower) >= 0 &&
              arf_cmp_d(arb_midref(fine), coarse->upper) <= 0);
    arb_clear(distance);
    arb_clear(radius);
}

Test(cardinal, two_precisions_agree) {
    const char *lambdas[] = {"0.45", "1.4142", "2.37", "6"};
    const qinet_cardinal_figure figures[] = {QINET_CARDINAL_SUM, QINET_CARDINAL_TAIL,
                                             QINET_CARDINAL_SIGMA_STAR, QINET_CARDINAL_MARGIN,
                                             QINET_CARDINAL_NYQUIST};
    for (qinet_activation a = 0; a < QINET_SECH2; a++)
        for (size_t i = 0; i < sizeof lambdas / sizeof lambdas[0]; i++) {
            qinet_cardinal *coarse = make(options_for(a, lambdas[i], 30, 18));
            qinet_cardinal *fine = make(options_for(a, lambdas[i], 30, 60));
            for (size_t j = 0; j <= 30; j++)
                assert_encloses(qinet_cardinal_coefficient(coarse, j),
                                qinet_cardinal_coefficient_ball(fine, j), 1e-18);
            for (size_t k = 0; k < sizeof figures / sizeof figures[0]; k++)
                assert_encloses(qinet_cardinal_get(coarse, figures[k]),
                                qinet_cardinal_ball(fine, figures[k]), 1e-18);
            qinet_cardinal_free(coarse);
            qinet_cardinal_free(fine);
        }
}

Test(cardinal, the_cardinal_function_is_one_at_zero_and_zero_at_other_integers) {
    const slong stencil = 250;
    arb_t lambda, sum, sample;
    arb_init(lambda);
    arb_init(sum);
    arb_init(sample);
    arb_set_d(lambda, 0.875);
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        qinet_cardinal *c = make(options_for(a, "0.875", stencil, 40));
        for (slong k = 0; k < 4; k++) {
            arb_set_si(sum, -(k == 0));
            for (slong j = -stencil; j <= stencil; j++) {
                qinet_kernel_sample(sample, qinet_kernel_lookup(a), lambda, k - j, PRECISION);
                arb_addmul(sum, sample, qinet_cardinal_coefficient_ball(c, labs(j)), PRECISION);
            }
            cr_assert_lt(mag_get_d(arb_radref(sum)), 1e-38);
            arb_add_error(sum, qinet_cardinal_ball(c, QINET_CARDINAL_TAIL)); /* |kappa| < 1 */
            cr_assert(arb_contains_zero(sum));
        }
        qinet_cardinal_free(c);
    }
    arb_clear(lambda);
    arb_clear(sum);
    arb_clear(sample);
}

Test(cardinal, silu_stops_alternating) {
    qinet_cardinal *c = make(options_for(QINET_SILU, "1", 41, 10));
    cr_assert_lt(qinet_cardinal_coefficient(c, 39)->upper, 0);
    cr_assert_gt(qinet_cardinal_coefficient(c, 40)->lower, 0);
    cr_assert_gt(qinet_cardinal_coefficient(c, 41)->lower, 0);
    cr_assert_null(qinet_cardinal_coefficient(c, 42));
    qinet_cardinal_free(c);
}

Test(cardinal, a_decimal_differs_from_its_nearest_double) {
    qinet_cardinal_options options = options_for(QINET_TANH, "0.2", 0, 30);
    qinet_cardinal *decimal = make(options), *ball;
    options.lambda = (qinet_exact){.value = 0.2};
    qinet_cardinal *binary = make(options);
    cr_assert_not(arb_overlaps(qinet_cardinal_coefficient_ball(decimal, 0),
                               qinet_cardinal_coefficient_ball(binary, 0)));
    arb_t lambda;
    arb_init(lambda);
    arb_set_str(lambda, "[0.2 +/- 1e-16]", PRECISION);
    ASSERT_OK(qinet_cardinal_new_from_balls(&ball, lambda, NULL, &options, &error));
    cr_assert(arb_contains(qinet_cardinal_coefficient_ball(ball, 0),
                           qinet_cardinal_coefficient_ball(decimal, 0)));
    cr_assert(arb_contains(qinet_cardinal_ball(ball, QINET_CARDINAL_SIGMA_STAR),
                           qinet_cardinal_ball(binary, QINET_CARDINAL_SIGMA_STAR)));
    arb_clear(lambda);
    qinet_cardinal_free(decimal);
    qinet_cardinal_free(binary);
    qinet_cardinal_free(ball);
}

Test(cardinal, diagonal_dominance_is_a_lower_bound_where_it_applies) {
    qinet_cardinal_options options = options_for(QINET_TANH, "1.5", 0, 10);
    options.sigma.decimal = "0.5";
    qinet_cardinal *c = make(options);
    const qinet_enclosure *bound = qinet_cardinal_get(c, QINET_CARDINAL_DOMINANCE);
    cr_assert_float_eq(bound->nearest, 0.75 * (1 - 8 / expm1(2.5)), 1e-15);
    cr_assert_lt(bound->upper, qinet_cardinal_get(c, QINET_CARDINAL_MARGIN)->lower);
    qinet_cardinal_free(c);
    options.lambda.decimal = "1.3";
    c = make(options);
    cr_assert_null(qinet_cardinal_get(c, QINET_CARDINAL_DOMINANCE));
    qinet_cardinal_free(c);
}

static void assert_refused(qinet_activation activation, const char *lambda, const char *sigma,
                           qinet_status status, const char *words) {
    qinet_cardinal_options options = options_for(activation, lambda, 5, 10);
    options.sigma.decimal = sigma;
    qinet_cardinal *c;
    ASSERT_FAILS(qinet_cardinal_new(&c, &options, &error), status, words);
    cr_assert_null(c);
}

Test(cardinal, refuses_a_strip_with_a_zero) {
    /* |D| is well away from zero on the edges of the first two. */
    assert_refused(QINET_TANH, "0.25", "0.4", QINET_ERROR_ARGUMENT, "contains a zero");
    assert_refused(QINET_SILU, "1", "0.6", QINET_ERROR_ARGUMENT, "contains a zero");
    assert_refused(QINET_GAUSSIAN, "1", "0.5", QINET_ERROR_ARGUMENT, "a zero");
}

static bool cancel(const qinet_progress *progress, void *context) {
    (void)progress;
    (void)context;
    return false;
}

Test(cardinal, refuses_what_is_out_of_range) {
    assert_refused(QINET_TANH, "0", NULL, QINET_ERROR_ARGUMENT, "positive");
    assert_refused(QINET_TANH, "-1", NULL, QINET_ERROR_ARGUMENT, "positive");
    assert_refused(QINET_TANH, "nan", NULL, QINET_ERROR_ARGUMENT, "decimal");
    assert_refused(QINET_TANH, "1e-9999", NULL, QINET_ERROR_LIMIT, "below 0.01");
    assert_refused(QINET_GELU, "0.09", NULL, QINET_ERROR_LIMIT, "below 0.1");
    assert_refused(QINET_TANH, "33", NULL, QINET_ERROR_LIMIT, "above");
    assert_refused(QINET_TANH, "1", "-0.1", QINET_ERROR_ARGUMENT, "sigma");
    assert_refused(QINET_ACTIVATION_COUNT, "1", NULL, QINET_ERROR_ARGUMENT, "activation");
    qinet_cardinal *c;
    qinet_cardinal_options options = options_for(QINET_TANH, "1", 100000, 10);
    ASSERT_FAILS(qinet_cardinal_new(&c, &options, &error), QINET_ERROR_LIMIT, "shorter stencil");
    options.stencil = 1;
    options.control.progress = cancel;
    ASSERT_FAILS(qinet_cardinal_new(&c, &options, &error), QINET_ERROR_CANCELLED, "interrupted");
}
