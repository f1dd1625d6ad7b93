/* Counterexamples to the paper as it is printed, on the fp64 operators and networks. Those to
 * Theorem 5's aliasing term are in tests/ref/bound/errata.c. */
#include "tests/ref/construct/measure.h"
#include "tests/support/check.h"
#include <math.h>
#include <qinet/arb.h>

TestSuite(construct_errata, .fini = flint_cleanup);

/* Equation 38 for data of size 1 and K_c = 0, with d_0 = D(pi + i sigma). */
static double printed_stencil_term(double lambda, double sigma) {
    double d0 = lambda / 2;
    for (int k = 1; k <= 30; k++)
        d0 += (k % 2 ? -lambda : lambda) * cosh(sigma * k) / pow(cosh(lambda * k), 2);
    return 2 / (d0 * expm1(sigma));
}

/* Lemma 3 takes the kernels' sum to be at most their mass. With a whole stencil the operator
 * interpolates, so its error at a node is that of the cut alone. */
Test(construct_errata, the_stencil_term_fails_for_narrow_kernels) {
    qinet_scheme scheme = {QINET_TANH, {-1, 1}, 2, 10, 4, 0};
    double ones[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, node = 0, y;
    ASSERT_OK(qinet_scheme_interpolate(&y, &scheme, QINET_CUT_SAMPLES,
                                       (qinet_extended){ones, NULL, 11}, &node, 1, &error));
    cr_expect_float_eq(y - 1, 1.65e-8, 0.01e-8);
    cr_expect_float_eq(printed_stencil_term(scheme.bandwidth, 18), 1.16e-8, 0.01e-8);

    qinet_function *f = construct_parse("1");
    qinet_bound corrected;
    ASSERT_OK(qinet_bound_compute(&corrected, f, &scheme, NULL, &error));
    cr_expect_leq(y - 1, corrected.cut_samples.stencil);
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
