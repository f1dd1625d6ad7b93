#include "src/construct/stencil.h"
#include "src/support/random.h"
#include "tests/support/check.h"
#include <mpfr.h>
#include <stdlib.h>

static qinet_scheme kernel(qinet_activation activation, double bandwidth, size_t stencil) {
    return (qinet_scheme){activation, {-1, 1}, 1, bandwidth, 0, stencil};
}

/* From the trapezoid rule on the kernel's transform, and from inverting the Toeplitz matrix of its
 * samples, both at 900 bits. */
static const struct {
    qinet_activation activation;
    double bandwidth;
    size_t j;
    const char *value;
} known[] = {
    {QINET_TANH, 0.25, 0, "3.984281462332873011102279297061376700377e+5"},
    {QINET_TANH, 0.25, 5, "-1.980504720880750930452605889037825520347e+5"},
    {QINET_TANH, 0.25, 100, "2.901514535987020430021817714068079273579e-6"},
    {QINET_SIGMOID, 0.5, 20, "4.082055063730962745344801888534960334900e+3"},
    {QINET_SECH2, 0.5, 100, "1.247228663725101218390609303179335279621e-22"},
    {QINET_TANH, 1.5, 1, "-2.614492689213443091638260162599247483366e-1"},
    {QINET_TANH, 1.5, 100, "1.478216723269481136555440331940123158654e-89"},
    {QINET_GELU, 1, 2, "6.204261406605123359747140614928888052259e-1"},
    {QINET_GELU, 1, 100, "5.417553330070437880062160548406784004197e-27"},
    {QINET_SILU, 1, 1, "-8.200860979749916347080294050495816460188e+0"},
    {QINET_SILU, 1, 100, "2.489532159127713841069207204060435208548e-23"},
    {QINET_GAUSSIAN, 1, 0, "1.326977350692005950111846465476253820576e+1"},
    {QINET_GAUSSIAN, 1, 100, "3.766748215732504028956841202777254124679e-21"},
};

Test(construct_coefficients, known_values_to_a_hundred_bits) {
    MPFR_DECL_INIT(exact, 200);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        double high[101], low[101];
        size_t j = known[i].j;
        qinet_scheme scheme = kernel(known[i].activation, known[i].bandwidth, j);
        ASSERT_OK(qinet_scheme_coefficients(high, low, &scheme, &error));
        mpfr_set_str(exact, known[i].value, 10, MPFR_RNDN);
        cr_expect_eq(high[j], mpfr_get_d(exact, MPFR_RNDN), "row %zu", i);
        mpfr_sub_d(exact, exact, high[j], MPFR_RNDN);
        cr_expect_leq(fabs(mpfr_get_d(exact, MPFR_RNDN) - low[j]), 0x1p-100 * fabs(high[j]),
                      "row %zu", i);
    }
}

/* For sech^2 they alternate, and fall by exp(-1.239183) at lambda = 1. */
Test(construct_coefficients, underflow_to_zero_and_not_to_noise) {
    static double b[1001];
    qinet_scheme scheme = kernel(QINET_TANH, 1, 1000);
    ASSERT_OK(qinet_scheme_coefficients(b, NULL, &scheme, &error));
    for (size_t j = 50; j < 560; j++)
        cr_assert_float_eq(log(-b[j] / b[j + 1]), 1.239183, 1e-6, "j = %zu", j);
    for (size_t j = 610; j <= 1000; j++)
        cr_assert_eq(b[j], 0, "j = %zu", j);
}

Test(construct_coefficients, the_cardinal_function_is_one_at_zero_and_zero_at_other_nodes) {
    enum {
        COUNT = 61
    };
    static const double bandwidths[QINET_ACTIVATION_COUNT] = {0.2, 0.5, 0.6, 0.4, 0.55, 2};
    double t[COUNT], y[COUNT];
    for (int i = 0; i < COUNT; i++)
        t[i] = i - 30;
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        qinet_scheme scheme = kernel(a, bandwidths[a], 450);
        ASSERT_OK(qinet_scheme_cardinal(y, &scheme, t, COUNT, &error));
        for (int i = 0; i < COUNT; i++)
            cr_assert_float_eq(y[i], t[i] == 0, 1e-19, "%s at %g: %g", qinet_activation_name(a),
                               t[i], y[i]);
    }
}

Test(construct_coefficients, every_instruction_set_convolves_to_the_same_bits) {
    enum {
        HALF = 37,
        COUNT = 131
    };
    qinet_dd g[COUNT + 2 * HALF], first[COUNT], u[COUNT];
    qinet_random random = {1};
    for (size_t i = 0; i < COUNT + 2 * HALF; i++)
        g[i] = qinet_dd_product(qinet_random_uniform(&random, -1, 1), M_PI);
    qinet_stencil *stencil;
    qinet_scheme scheme = kernel(QINET_TANH, 0.3, HALF);
    ASSERT_OK(qinet_stencil_new(&stencil, &scheme, &error));
    qinet_convolution *const versions[] = QINET_EACH_SET(qinet_convolve);
    versions[QINET_PORTABLE](first, stencil, g, COUNT);
    for (qinet_instruction_set set = QINET_PORTABLE; set <= qinet_instruction_set_best(); set++) {
        versions[set](u, stencil, g, COUNT);
        for (size_t m = 0; m < COUNT; m++)
            cr_assert(u[m].high == first[m].high && u[m].low == first[m].low);
    }
    free(stencil);
}

Test(construct_coefficients, parameters_out_of_range_are_named) {
    static const struct {
        qinet_scheme scheme;
        qinet_status status;
        const char *words;
    } cases[] = {
        {{QINET_TANH, {-1, 1}, 8, 0, 0, 0}, QINET_ERROR_ARGUMENT, "lambda = 0 is not positive"},
        {{QINET_TANH, {-1, 1}, 8, NAN, 0, 0}, QINET_ERROR_ARGUMENT, "not positive"},
        {{QINET_TANH, {-1, 1}, 8, 0.05, 0, 0}, QINET_ERROR_ARGUMENT, "between 0.09 and 16"},
        {{QINET_GELU, {-1, 1}, 8, 1e-320, 0, 0}, QINET_ERROR_ARGUMENT, "too small"},
        {{QINET_SILU, {-1, 1}, 8, 17, 0, 0}, QINET_ERROR_ARGUMENT, "too large"},
        {{QINET_TANH, {1, 1}, 8, 1, 0, 0}, QINET_ERROR_ARGUMENT, "empty"},
        {{QINET_TANH, {-1, 1}, 0, 1, 0, 0}, QINET_ERROR_ARGUMENT, "cells"},
        {{QINET_TANH, {-1, 1}, QINET_MAX_WIDTH, 1, 0, 0}, QINET_ERROR_LIMIT, "neurons"},
        {{QINET_TANH, {-1, 1}, 8, 1, QINET_AUTOMATIC, 0}, QINET_ERROR_LIMIT, "halo"},
        {{QINET_TANH, {-1, 1}, 8, 1, 0, 10000}, QINET_ERROR_LIMIT, "stencil"},
        {{QINET_TANH, {0, 1e308}, 8, 1, 90, 0}, QINET_ERROR_LIMIT, "largest double"},
        {{QINET_TANH, {0, 1e-320}, 8, 1, 0, 0}, QINET_ERROR_LIMIT, "largest double"},
        {{QINET_ACTIVATION_COUNT, {-1, 1}, 8, 1, 0, 0}, QINET_ERROR_ARGUMENT, "activation"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ASSERT_FAILS(qinet_scheme_check(&cases[i].scheme, &error), cases[i].status, cases[i].words);
}
