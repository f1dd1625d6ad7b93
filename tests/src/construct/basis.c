#include "tests/support/check.h"
#include <math.h>
#include <qinet/basis.h>

enum {
    SAMPLES = 256,
    CHECKS = 301,
    CELLS = 48,
    HALO = 12,
    SIZE = CELLS + 2 * HALO + 1
};

static double target(double x) {
    return sin(3 * x) + x / 2;
}

/* Returns the largest error between the samples. */
static double fit(double *w, const qinet_basis *basis, qinet_basis_method method) {
    double x[CHECKS], y[CHECKS], worst = 0;
    for (int i = 0; i < SAMPLES; i++) {
        x[i] = 2.0 * i / (SAMPLES - 1) - 1;
        y[i] = target(x[i]);
    }
    qinet_basis_options options;
    qinet_basis_defaults(&options);
    options.method = method;
    ASSERT_OK(qinet_basis_fit(w, basis, (qinet_samples){x, y, SAMPLES}, &options, &error));
    for (int i = 0; i < CHECKS; i++)
        x[i] = 2.0 * i / (CHECKS - 1) - 1;
    ASSERT_OK(qinet_basis_evaluate(y, basis, w, x, CHECKS, &error));
    for (int i = 0; i < CHECKS; i++)
        worst = fmax(worst, fabs(y[i] - target(x[i])));
    return worst;
}

static void expect_fit(qinet_basis_method method, double tolerance) {
    for (qinet_basis_kernel kernel = 0; kernel <= QINET_BASIS_SINC; kernel++) {
        double w[SIZE], error = fit(w, &(qinet_basis){kernel, {-1, 1}, CELLS, HALO, 0}, method);
        cr_expect_lt(error, tolerance, "kernel %d: %g", kernel, error);
        for (int k = 0; k <= CELLS; k++)
            cr_assert_float_eq(w[HALO + k], target(2.0 * k / CELLS - 1), tolerance);
    }
}

Test(construct_basis, least_squares_reaches_rounding_and_recovers_the_samples) {
    expect_fit(QINET_BASIS_LEAST_SQUARES, 5e-15);
}

/* The halo's functions are nearly dependent, which no first-order method overcomes. */
Test(construct_basis, gradient_descent_gets_part_of_the_way) {
    expect_fit(QINET_BASIS_GRADIENT_DESCENT, 1e-4);
}

Test(construct_basis, without_a_halo_both_methods_agree) {
    for (qinet_basis_kernel kernel = 0; kernel <= QINET_BASIS_SINC; kernel++) {
        qinet_basis basis = {kernel, {-1, 1}, CELLS, 0, 0};
        double direct[CELLS + 1], descended[CELLS + 1];
        fit(direct, &basis, QINET_BASIS_LEAST_SQUARES);
        fit(descended, &basis, QINET_BASIS_GRADIENT_DESCENT);
        for (int k = 0; k <= CELLS; k++)
            cr_assert_float_eq(direct[k], descended[k], 4e-15);
    }
}

Test(construct_basis, sinc_is_its_formula) {
    qinet_basis basis = {QINET_BASIS_SINC, {0, 2}, 2, 1, 1};
    double x[] = {0, 0.3, 1, 1.75, -7.5}, y[5];
    ASSERT_OK(qinet_basis_evaluate(y, &basis, (double[]){0, 0, 1, 0, 0}, x, 5, &error));
    for (int i = 0; i < 5; i++) {
        double u = M_PI * (x[i] - 1);
        cr_expect_float_eq(y[i], u == 0 ? 1 : sin(u) / u, 3e-16);
    }
}

Test(construct_basis, bad_input_is_named) {
    double w[SIZE], x[] = {0, 2}, y[] = {NAN, 0};
    qinet_basis basis = {QINET_BASIS_SINC, {-1, 1}, CELLS, HALO, 0};
    ASSERT_FAILS(qinet_basis_fit(w, &basis, (qinet_samples){x, y, 0}, NULL, &error),
                 QINET_ERROR_ARGUMENT, "no samples");
    ASSERT_FAILS(qinet_basis_fit(w, &basis, (qinet_samples){x, y, 1}, NULL, &error),
                 QINET_ERROR_ARGUMENT, "value 0 is not finite");
    ASSERT_FAILS(qinet_basis_fit(w, &basis, (qinet_samples){x, x, 2}, NULL, &error),
                 QINET_ERROR_ARGUMENT, "outside the interval");
    basis.bandwidth = 0.5;
    ASSERT_FAILS(qinet_basis_fit(w, &basis, (qinet_samples){x, x, 1}, NULL, &error),
                 QINET_ERROR_ARGUMENT, "sinc");
    basis = (qinet_basis){QINET_BASIS_GAUSSIAN, {-1, 1}, 100000, 0, 0};
    ASSERT_FAILS(qinet_basis_fit(w, &basis, (qinet_samples){x, x, 1}, NULL, &error),
                 QINET_ERROR_LIMIT, "limit");
}
