#include "src/support/random.h"
#include "tests/ref/bound/truth.h"
#include "tests/support/check.h"

#include <math.h>

static const qinet_scheme fine = {QINET_TANH, {-1, 1}, 64, 0.25, 70, 220};

/* Returns the network's bound over its error. */
static double assert_holds(const char *expression, const qinet_scheme *s,
                           const qinet_bound_options *options) {
    qinet_bound b = bound_of(expression, s, options);
    true_errors e = measure_errors(expression, s);
    cr_assert(e.cut_samples <= b.cut_samples.total && e.cut_kernels <= b.cut_kernels.total &&
                  e.network <= b.network.total && isfinite(b.stored_total),
              "%s, %s on [%g, %g], N %zu, lambda %.17g, R %zu, K %zu: %g %g %g against %g %g %g",
              expression, qinet_activation_name(s->activation), s->interval.lower,
              s->interval.upper, s->cells, s->bandwidth, s->halo, s->stencil, e.cut_samples,
              e.cut_kernels, e.network, b.cut_samples.total, b.cut_kernels.total, b.network.total);
    return b.network.total / e.network;
}

static void sweep(const char *const *targets, int count, int cases, uint64_t seed) {
    qinet_random random = {seed};
    for (int i = 0; i < cases; i++) {
        qinet_scheme s = {.activation = i % QINET_ACTIVATION_COUNT};
        s.interval.lower = qinet_random_uniform(&random, -1.5, 0.5);
        s.interval.upper = s.interval.lower + qinet_random_uniform(&random, 0.3, 2.5);
        s.bandwidth = exp(qinet_random_uniform(&random, log(0.45), log(4)));
        s.cells = (size_t)exp(qinet_random_uniform(&random, 0, log(80)));
        s.halo = (size_t)pow(qinet_random_uniform(&random, 0, 6), 2);
        s.stencil = (size_t)pow(qinet_random_uniform(&random, 0, 9), 2);
        assert_holds(targets[qinet_random_bits(&random) % count], &s, NULL);
    }
}

Test(bound, holds_for_sums_of_sines) {
    const char *targets[] = {"3", "sin(2*pi*x)", "cos(3*x) + sin(20*x)/2", "cos(x - 1)^3*sin(7*x)"};
    sweep(targets, 4, 36, 1);
}

Test(bound, holds_for_analytic_targets) {
    const char *targets[] = {"1/(1 + 25*x^2)", "exp(x)", "exp(x)/(1 + x^2)", "tanh(2*x)",
                             "exp(sin(x))"};
    sweep(targets, 5, 18, 2);
}

Test(bound, holds_for_exponentials_and_powers) {
    const char *targets[] = {"exp(-x/4)", "x", "(x - 1)^3", "x*sin(4*x)", "cosh(x/5 - 1)*cos(9*x)"};
    sweep(targets, 5, 18, 3);
}

/* One term is nearly all of each total, so no other can hide a factor that it has lost.
 */
Test(bound, each_term_alone_is_sharp) {
    const struct {
        const char *target;
        qinet_scheme scheme;
        double ratio; /* of equation 8's total to its error, which is not to be passed */
    } cases[] = {
        {"1", {QINET_TANH, {-1, 1}, 8, 1, 30, 40}, 1.01},         /* aliasing */
        {"1", {QINET_SECH2, {-1, 1}, 8, 0.5, 6, 90}, 1.01},       /* halo */
        {"1", {QINET_SECH2, {-1, 1}, 8, 0.8, 40, 0}, 2.5},        /* stencil */
        {"exp(x)", {QINET_SECH2, {0, 1}, 32, 1, 30, 40}, 1.2},    /* aliasing */
        {"exp(-x)", {QINET_TANH, {0, 3}, 12, 0.5, 12, 140}, 1.3}, /* halo */
        {"exp(x)", {QINET_SECH2, {0, 4}, 16, 0.8, 40, 4}, 30},    /* stencil */
        {"x^6", {QINET_SECH2, {-1, 1}, 200, 1, 20, 30}, 12},      /* aliasing */
        {"cosh(x)", {QINET_GELU, {-1, 1}, 16, 1.5, 30, 60}, 2.4}, /* aliasing */
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const char *target = cases[i].target;
        const qinet_scheme *s = &cases[i].scheme;
        assert_holds(target, s, NULL);
        double ratio =
            bound_of(target, s, NULL).cut_kernels.total / measure_errors(target, s).cut_kernels;
        cr_assert_lt(ratio, cases[i].ratio, "case %zu: %g", i, ratio);
    }
}

Test(bound, is_tight_for_exponentials_however_spelt) {
    const char *spellings[] = {"exp(x)", "e^x", "exp(2*x + 1 - x)/e", "exp(x/2)^2",
                               "-2^(x/log(2))"};
    cr_assert_lt(assert_holds("exp(x)", &fine, NULL), 4);
    for (size_t i = 0; i < sizeof spellings / sizeof spellings[0]; i++) {
        qinet_bound b = bound_of(spellings[i], &fine, NULL);
        cr_assert_eq(b.spectrum, QINET_SPECTRUM_EXPONENTIAL, "%s", spellings[i]);
        cr_assert_float_eq(b.network.total, 9.44e-15, 1e-16, "%s", spellings[i]);
    }
    cr_assert_lt(bound_of("x^5 - x", &fine, NULL).stored_total, 2e-11);
    /* This one outgrows the coefficients' decay, so that only a window applies. */
    cr_assert_eq(bound_of("exp(9*x)", &fine, NULL).spectrum, QINET_SPECTRUM_ANALYTIC);
}

/* The target is next to nothing on the interval, and all the error comes from far samples. */
Test(bound, sees_what_lies_beyond_the_window) {
    const qinet_scheme s = {QINET_TANH, {-1, 1}, 16, 0.8, 4, 40};
    assert_holds("exp(-4*(x - 5)^2)", &s, NULL);
    assert_holds("1e-30/(6.501 - x)^9", &s, NULL);
}

Test(bound, is_within_a_small_factor_for_a_sine) {
    cr_assert_lt(assert_holds("sin(2*pi*x)", &fine, NULL), 2.5);
    qinet_bound b = bound_of("sin(2*pi*x)", &fine, NULL);
    cr_assert_lt(b.cut_kernels.total, 6e-15);
    cr_assert_lt(b.stored_total, 2e-14);
}

Test(bound, is_useful_for_analytic_targets) {
    const struct {
        const char *target;
        size_t cells;
        double total;
    } cases[] = {{"1/(1 + 25*x^2)", 128, 1e-13},
                 {"exp(x)/(1 + x^2)", 256, 1e-11},
                 {"sinc(3*x)", 64, 1e-12},
                 {"1/(3 - x)", 320, 1e-10}}; /* whose pole is 20 cells past the last sample */
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        qinet_scheme s = fine;
        s.cells = cases[i].cells;
        s.halo = 80;
        assert_holds(cases[i].target, &s, NULL);
        cr_assert_lt(bound_of(cases[i].target, &s, NULL).stored_total, cases[i].total);
    }
}

Test(bound, a_needlessly_long_stencil_does_no_harm) {
    qinet_scheme s = fine;
    s.stencil = QINET_MAX_STENCIL;
    const char *targets[] = {"exp(x)", "exp(x)/(1 + x^2)"};
    for (int i = 0; i < 2; i++)
        cr_assert_lt(bound_of(targets[i], &s, NULL).network.total,
                     2 * bound_of(targets[i], &fine, NULL).network.total);
}

Test(bound, takes_a_removable_singularity_with_a_ramp) {
    qinet_scheme s = {QINET_SILU, {-1, 1}, 100000, 0.45, 90, 300};
    cr_assert_lt(bound_of("(1 - cos(x))/x^2", &s, NULL).stored_total, 1e-12);
}

Test(bound, recognises_sums_of_sines_however_spelt) {
    const qinet_scheme s = {QINET_TANH, {-1, 1}, 16, 1, 8, 12};
    const char *sines[] = {"-cos(x*pi/2 + 1)", "sin(pi*(x + 1)/4)*e", "(1 + cos(-x))^4/3",
                           "sin(x)*sin(2*x) - sqrt(2)", "sin(x - 3*(1 - x))**2"};
    for (size_t i = 0; i < sizeof sines / sizeof sines[0]; i++) {
        cr_assert_eq(bound_of(sines[i], &s, NULL).spectrum, QINET_SPECTRUM_TRIGONOMETRIC);
        assert_holds(sines[i], &s, NULL);
    }
    const char *others[] = {"sin(x*x/9)", "sinc(x)", "1/(2 + cos(x))", "(2 + cos(x))^-1"};
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++)
        cr_assert_eq(bound_of(others[i], &s, NULL).spectrum, QINET_SPECTRUM_ANALYTIC);
    cr_assert_float_eq(bound_of("2*sin(3*x)^2", &s, NULL).network.total,
                       bound_of("1 - cos(6*x)", &s, NULL).network.total, 1e-12);
    cr_assert_eq(bound_of("0", &s, NULL).network.total, 0);
}

/* The transform of 1 / (1 + x^2) is pi exp(-|omega|). */
Test(bound, holds_under_a_true_assumption) {
    qinet_bound_options options = {.rho = 1, .b_rho = 3.1416};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        qinet_scheme s = {a, {-1, 1}, 16, 1, 20, 40};
        cr_assert_eq(bound_of("1/(1 + x^2)", &s, &options).spectrum, QINET_SPECTRUM_ASSUMED);
        assert_holds("1/(1 + x^2)", &s, &options);
    }
}

Test(bound, does_not_depend_on_the_scale) {
    qinet_scheme s = {QINET_SILU, {-1, 1}, 64, 0.75, 50, 90};
    double plain = bound_of("exp(x)", &s, NULL).stored_total;
    cr_assert_float_eq(bound_of("1e-200*exp(x)", &s, NULL).stored_total * 1e200, plain, plain / 8);
    s.interval = (qinet_interval){-1e50, 1e50};
    cr_assert_float_eq(bound_of("exp(1e-50*x)", &s, NULL).stored_total, plain, plain / 8);
}

Test(bound, a_decimal_lambda_covers_its_nearest_double) {
    qinet_scheme s = fine;
    qinet_bound decimal = bound_of("sin(x)", &s, &(qinet_bound_options){.lambda = "0.2"});
    s.bandwidth = 0.2;
    qinet_bound binary = bound_of("sin(x)", &s, NULL);
    cr_assert_eq(decimal.scheme.bandwidth, 0.2);
    cr_assert_geq(decimal.constants.stencil_sum, binary.constants.stencil_sum);
    cr_assert_float_eq(decimal.network.total, binary.network.total, 1e-3 * binary.network.total);
}

static void assert_refused(const char *expression, qinet_scheme s, qinet_bound_options options,
                           qinet_status status, const char *words) {
    qinet_function *function;
    qinet_bound b;
    ASSERT_OK(qinet_function_parse(&function, expression, &error));
    ASSERT_FAILS(qinet_bound_compute(&b, function, &s, &options, &error), status, words);
    qinet_function_free(function);
}

/* B_rho is pi for the first, and the others have none for any rho. */
Test(bound, refuses_a_false_assumption) {
    const qinet_bound_options options = {.rho = 1, .b_rho = 10};
    assert_refused("1/(1 + x^2)", fine, (qinet_bound_options){.rho = 1, .b_rho = 3},
                   QINET_ERROR_ARGUMENT, "at least 3.14");
    assert_refused("exp(x)", fine, options, QINET_ERROR_ARGUMENT, "assumption is false");
    assert_refused("sin(9*x)", fine, options, QINET_ERROR_ARGUMENT, "assumption is false");
    assert_refused("1e-9*log(x + 3)", fine, options, QINET_ERROR_DOMAIN, "on the halo");
    bound_of("1/(1 + x^2)", &fine, &(qinet_bound_options){.rho = 1, .b_rho = 3.14});
}

Test(bound, says_why_it_refuses) {
    const qinet_bound_options none = {0};
    assert_refused("log(x + 3)", fine, none, QINET_ERROR_DOMAIN, "x = -3, on the halo");
    assert_refused("1/(1.51 - x)", fine, none, QINET_ERROR_DOMAIN, "x = 1.51, on the halo");
    assert_refused("abs(x - 0.3)", fine, none, QINET_ERROR_DOMAIN, "x = 0.3, in the interval");
    assert_refused("sqrt(x^2 + 1e-12)", fine, none, QINET_ERROR_DOMAIN, "far more cells");
    assert_refused("sin(x)/0", fine, none, QINET_ERROR_DOMAIN, "in the interval");
    assert_refused("x", fine, (qinet_bound_options){.rho = 1}, QINET_ERROR_ARGUMENT, "B_rho");
    assert_refused("x", fine, (qinet_bound_options){.lambda = "0.01"}, QINET_ERROR_ARGUMENT,
                   "too small");
    assert_refused("x", (qinet_scheme){QINET_TANH, {-1, 1}, 0, 1, 1, 1}, none, QINET_ERROR_ARGUMENT,
                   "cells");
}
