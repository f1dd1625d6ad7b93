/* The figures of proofs/errata.md. */
#include "tests/ref/bound/truth.h"
#include "tests/support/check.h"

#include <math.h>
#include <qinet/cardinal.h>

static double figure(double lambda, double sigma, qinet_cardinal_figure which) {
    qinet_cardinal_options options;
    qinet_cardinal_defaults(&options);
    options.lambda.value = lambda;
    options.sigma.value = sigma;
    qinet_cardinal *cardinal;
    ASSERT_OK(qinet_cardinal_new(&cardinal, &options, &error));
    double value = qinet_cardinal_get(cardinal, which)->nearest;
    qinet_cardinal_free(cardinal);
    return value;
}

static double printed_norm(double lambda, double sigma) {
    return 1 / (figure(lambda, sigma, QINET_CARDINAL_MARGIN) * tanh(sigma / 2));
}

/* The paper's Theorem 5 for sech^2 and 1 / (1 + x^2), whose rho, B_rho / pi and size are all 1. */
static double printed_bound(const qinet_scheme *s, double sigma, double epsilon, double aliasing) {
    double lambda = s->bandwidth, d0 = figure(lambda, sigma, QINET_CARDINAL_MARGIN);
    double c_l = 2 * lambda / (d0 * tanh(lambda - sigma / 2)), tails = -2 / expm1(-sigma);
    return (1 + printed_norm(lambda, sigma)) * exp(-(1 - epsilon) * M_PI * (double)s->cells / 2) +
           aliasing + c_l * tails * exp(-sigma * (double)s->halo) +
           tails * exp(-sigma * (double)(s->stencil + 1)) / d0;
}

Test(bound_errata, the_printed_theorem_misses_the_images) {
    const qinet_scheme s = {QINET_TANH, {-1, 1}, 64, 2, 40, 40};
    double error = measure_errors("1/(1 + x^2)", &s).cut_samples;
    cr_assert_float_eq(printed_bound(&s, 1, 0.8, 9.1 * exp(-0.8 * M_PI * M_PI / 2)), 0.176, 1e-3);
    cr_assert_gt(error, 0.24);
    cr_assert_leq(error, bound_of("1/(1 + x^2)", &s, NULL).cut_samples.total);
}

Test(bound_errata, the_printed_exponent_is_a_misprint) {
    const qinet_scheme s = {QINET_TANH, {-1, 1}, 64, 1.5, 60, 60};
    cr_assert_float_eq(printed_bound(&s, 0.5, 0.5, 10 * exp(-10 / 1.5)), 0.013, 1e-3);
    cr_assert_gt(measure_errors("1/(1 + x^2)", &s).cut_samples, 0.07);
}

Test(bound_errata, the_printed_norm_can_be_below_one) {
    cr_assert_float_eq(printed_norm(4, 3), 0.568, 1e-3);
    cr_assert_float_eq(figure(4, 3, QINET_CARDINAL_NORMALIZER), 2.005, 1e-3);
}

Test(bound_errata, the_two_operators_differ) {
    true_errors e =
        measure_errors("sin(2*pi*x)", &(qinet_scheme){QINET_TANH, {-1, 1}, 64, 0.25, 70, 220});
    cr_assert_gt(e.cut_samples, 1e-10);
    cr_assert_lt(e.cut_kernels, 6e-15);
}

Test(bound_errata, more_cells_do_not_help_at_a_fixed_lambda) {
    for (size_t cells = 64; cells <= 256; cells *= 4) {
        qinet_scheme s = {QINET_TANH, {-1, 1}, cells, 1, 20, 30};
        cr_assert_float_eq(measure_errors("1/(1 + x^2)", &s).cut_kernels, 4.05e-3, 1e-4);
    }
}
