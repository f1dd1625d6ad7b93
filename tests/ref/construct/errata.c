/* Counterexamples to the paper as it is printed. The corrected theorem holds for each. */
#include "tests/ref/construct/measure.h"
#include "tests/support/check.h"
#include <math.h>
#include <qinet/arb.h>

TestSuite(construct_errata, .fini = flint_cleanup);

static double margin(double lambda, double sigma) {
    qinet_cardinal_options options;
    qinet_cardinal_defaults(&options);
    options.lambda.value = lambda;
    options.sigma.value = sigma;
    qinet_cardinal *cardinal;
    ASSERT_OK(qinet_cardinal_new(&cardinal, &options, &error));
    double d0 = qinet_cardinal_get(cardinal, QINET_CARDINAL_MARGIN)->lower;
    qinet_cardinal_free(cardinal);
    return d0;
}

/* Equation 38, for data of size 1. */
static double printed_stencil_term(const qinet_scheme *s, double sigma) {
    return 2 / margin(s->bandwidth, sigma) * exp(-sigma * (double)(s->stencil + 1)) /
           -expm1(-sigma);
}

/* Equations 35 to 38 for 1 / (1 + x^2), which has rho = 1, B_rho = pi and size 1. */
static double printed_theorem(const qinet_scheme *s, double sigma, double epsilon, double c_alias,
                              double exponent) {
    double lambda = s->bandwidth, h = 2 / (double)s->cells, d0 = margin(lambda, sigma);
    double c_q = 1 / (d0 * tanh(sigma / 2));
    double c_l = 2 * lambda / (d0 * tanh(lambda - sigma / 2));
    return (1 + c_q) * exp(-(1 - epsilon) * M_PI / h) + c_alias * exp(-exponent / lambda) +
           2 * c_l * exp(-sigma * (double)s->halo) / -expm1(-sigma) +
           printed_stencil_term(s, sigma);
}

static void expect_violation(const qinet_scheme *scheme, double printed, double expected_printed,
                             double expected_error) {
    qinet_function *f = construct_parse("1/(1+x^2)");
    double measured = construct_operator_error(f, scheme, QINET_CUT_SAMPLES);
    qinet_bound corrected;
    ASSERT_OK(qinet_bound_compute(&corrected, f, scheme, NULL, &error));
    cr_expect_float_eq(printed, expected_printed, 1e-3);
    cr_expect_float_eq(measured, expected_error, 1e-3);
    cr_expect_gt(measured, printed);
    cr_expect_leq(measured, corrected.cut_samples.total);
    qinet_function_free(f);
}

/* The operator also emits the images of each wave, which cost as much again. */
Test(construct_errata, theorem_5_fails_by_the_images) {
    qinet_scheme scheme = {QINET_TANH, {-1, 1}, 64, 2, 40, 40};
    expect_violation(&scheme, printed_theorem(&scheme, 1, 0.8, 9.1, 0.8 * M_PI * M_PI), 0.176,
                     0.248);
}

/* Equation 36 has the prefactor C_alias where the rate c_alias belongs. */
Test(construct_errata, theorem_5_fails_by_its_exponent) {
    qinet_scheme scheme = {QINET_TANH, {-1, 1}, 64, 1.5, 60, 60};
    expect_violation(&scheme, printed_theorem(&scheme, 0.5, 0.5, 10, 10), 0.013, 0.071);
}

/* Lemma 3 takes the kernels' sum to be at most their mass. With a whole stencil the operator
 * interpolates, so its error at a node is that of the cut alone. */
Test(construct_errata, the_stencil_term_fails_for_narrow_kernels) {
    qinet_scheme scheme = {QINET_TANH, {-1, 1}, 2, 10, 4, 0};
    double ones[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, node = 0, y;
    ASSERT_OK(qinet_scheme_interpolate(&y, &scheme, QINET_CUT_SAMPLES,
                                       (qinet_extended){ones, NULL, 11}, &node, 1, &error));
    cr_expect_float_eq(y - 1, 1.65e-8, 0.01e-8);
    cr_expect_float_eq(printed_stencil_term(&scheme, 18), 1.16e-8, 0.01e-8);

    qinet_function *f = construct_parse("1");
    qinet_bound corrected;
    ASSERT_OK(qinet_bound_compute(&corrected, f, &scheme, NULL, &error));
    cr_expect_leq(y - 1, corrected.cut_samples.stencil);
    qinet_function_free(f);
}

/* Machine precision needs a small lambda, not a large one: no number of cells makes up for it. */
Test(construct_errata, a_fixed_bandwidth_stalls) {
    qinet_function *f = construct_parse("1/(1+x^2)");
    for (size_t cells = 64; cells <= 1024; cells *= 4) {
        qinet_scheme scheme = {QINET_TANH, {-1, 1}, cells, 1, 30, 30};
        cr_expect_float_eq(construct_operator_error(f, &scheme, QINET_CUT_KERNELS), 4.08e-3, 1e-5);
    }
    qinet_function_free(f);
}

Test(construct_errata, analyticity_near_the_interval_is_not_enough) {
    qinet_scheme scheme = {QINET_TANH, {-1, 1}, 64, 0.25, 70, 220};
    qinet_function *f = construct_parse("1/(1.51-x)");
    cr_expect_float_eq(construct_operator_error(f, &scheme, QINET_CUT_KERNELS), 0.24, 0.01);
    qinet_bound corrected;
    ASSERT_FAILS(qinet_bound_compute(&corrected, f, &scheme, NULL, &error), QINET_ERROR_DOMAIN,
                 "1.51");
    qinet_function_free(f);
}

/* Equations 8 and 11, with samples of f, give a network for the integral of f. */
Test(construct_errata, the_network_needs_samples_of_the_derivative) {
    qinet_function *f = construct_parse("sin(2*pi*x)");
    qinet_derivatives wrong = {{qinet_function_target(f, 0), qinet_function_target(f, 0)}};
    qinet_network *network =
        construct_exactly(&wrong, &(qinet_scheme){QINET_TANH, {-1, 1}, 64, 0.25, 70, 220});
    qinet_certificate proof;
    ASSERT_OK(qinet_certify(&proof, network, f, NULL, &error));
    cr_expect_float_eq(proof.lower, 1.17, 0.01);
    qinet_network_free(network);
    qinet_function_free(f);
}

Test(construct_errata, outer_weights_shrink_as_the_width_grows) {
    static const double expected[] = {0.47, 0.052, 0.012};
    qinet_function *f = construct_parse("sin(2*pi*x)");
    qinet_derivatives derivatives = qinet_function_derivatives(f);
    for (size_t i = 0, cells = 32; i < 3; i++, cells *= 4) {
        qinet_network *network = construct_exactly(
            &derivatives, &(qinet_scheme){QINET_TANH, {-1, 1}, cells, 0.25, 70, 220});
        const qinet_parameters *p = qinet_network_parameters(network);
        double largest = 0;
        for (size_t j = 0; j < p->width; j++)
            largest = fmax(largest, fabs(p->weights[j]));
        cr_expect_float_eq(largest / expected[i], 1, 0.04);
        qinet_network_free(network);
    }
    qinet_function_free(f);
}
