/* Operators and networks for the wave sin(k x), against MPFR. */
#include "tests/support/check.h"
#include "tests/support/exact.h"
#include <math.h>
#include <qinet/construct.h>
#include <stdlib.h>

enum {
    BITS = 160,
    POINTS = 13
};

typedef struct {
    double k;
    unsigned derivative;
    double undefined_below;
} wave;

static void wave_value(mpfr_t y, const wave *w, double x) {
    mpfr_set_d(y, x, MPFR_RNDN);
    mpfr_mul_d(y, y, w->k, MPFR_RNDN);
    (w->derivative % 2 ? mpfr_cos : mpfr_sin)(y, y, MPFR_RNDN);
    for (unsigned i = 0; i < w->derivative; i++)
        mpfr_mul_d(y, y, i == 1 ? -w->k : w->k, MPFR_RNDN);
}

static qinet_status wave_values(double *y, double *low, const double *x, size_t count,
                                void *context, qinet_error *error) {
    (void)error;
    const wave *w = context;
    MPFR_DECL_INIT(value, BITS);
    for (size_t i = 0; i < count; i++) {
        wave_value(value, w, x[i]);
        y[i] = x[i] < w->undefined_below ? NAN : mpfr_get_d(value, MPFR_RNDN);
        mpfr_sub_d(value, value, y[i], MPFR_RNDN);
        low[i] = mpfr_get_d(value, MPFR_RNDN);
    }
    return QINET_OK;
}

static qinet_derivatives derivatives(wave waves[4], double k, double undefined_below) {
    qinet_derivatives f;
    for (unsigned r = 0; r < 4; r++) {
        waves[r] = (wave){k, r, undefined_below};
        f.of[r] = (qinet_target){wave_values, &waves[r]};
    }
    return f;
}

static double measured_error(const qinet_network *network, double k) {
    const qinet_parameters *p = qinet_network_parameters(network);
    qinet_interval on = p->interval;
    double worst = 0, f, low;
    for (int i = 0; i <= POINTS; i++) {
        double x = fmin(on.lower + (on.upper - on.lower) * i / POINTS, on.upper);
        ASSERT_OK(wave_values(&f, &low, &x, 1, &(wave){k, 0, -INFINITY}, &error));
        worst = fmax(worst, fabs(exact_network_error(p, 0, x, f, low)));
    }
    return worst;
}

/* Plain doubles of a derivative at the scheme's nodes, for the caller to free. */
static double *plain_samples(const qinet_scheme *scheme, double k, unsigned derivative) {
    size_t count = qinet_scheme_sample_count(scheme);
    double *y = malloc(3 * count * sizeof *y), *x = y + count, *low = x + count;
    cr_assert_not_null(y);
    ASSERT_OK(qinet_scheme_nodes(x, NULL, scheme, &error));
    ASSERT_OK(wave_values(y, low, x, count, &(wave){k, derivative, -INFINITY}, &error));
    return y;
}

static double operator_error(const qinet_scheme *scheme, qinet_cut cut, double k) {
    enum {
        COUNT = 257
    };
    double x[COUNT], y[COUNT], f[COUNT], low[COUNT], worst = 0;
    for (int i = 0; i < COUNT; i++)
        x[i] = i / 128.0 - 1;
    double *g = plain_samples(scheme, k, 0);
    qinet_extended samples = {g, NULL, qinet_scheme_sample_count(scheme)};
    ASSERT_OK(qinet_scheme_interpolate(y, scheme, cut, samples, x, COUNT, &error));
    ASSERT_OK(wave_values(f, low, x, COUNT, &(wave){k, 0, -INFINITY}, &error));
    for (int i = 0; i < COUNT; i++)
        worst = fmax(worst, fabs(y[i] - f[i]));
    free(g);
    return worst;
}

/* The expected errors were computed at 200 bits. */
Test(construct_network, equations_7_and_8_are_different_operators) {
    qinet_scheme scheme = {QINET_TANH, {-1, 1}, 64, 0.25, 70, 220};
    cr_expect_float_eq(operator_error(&scheme, QINET_CUT_SAMPLES, 2 * M_PI), 6.1e-10, 0.1e-10);
    cr_expect_float_eq(operator_error(&scheme, QINET_CUT_KERNELS, 2 * M_PI), 5.2e-15, 0.3e-15);
    scheme.halo = 160;
    cr_expect_float_eq(operator_error(&scheme, QINET_CUT_SAMPLES, 2 * M_PI), 5.2e-15, 0.3e-15);
}

Test(construct_network, plain_samples_give_full_accuracy) {
    static const double bandwidths[QINET_ACTIVATION_COUNT] = {0.2, 0.4, 0.6, 0.4, 0.6, 0.2};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        qinet_scheme scheme = {a, {-1, 1}, 32, bandwidths[a], 110, 330};
        unsigned order = qinet_scheme_order(&scheme);
        double *g = plain_samples(&scheme, 3, order);
        qinet_network *network;
        ASSERT_OK(qinet_construct_from_samples(
            &network, &scheme, (qinet_extended){g, NULL, qinet_scheme_sample_count(&scheme)},
            (qinet_extended){(double[]){0, 3}, NULL, order}, NULL, &error));
        cr_expect_eq(qinet_network_parameters(network)->width, order == 2 ? 255 : 253);
        cr_expect_lt(measured_error(network, 3), 6e-16, "%s: %g", qinet_activation_name(a),
                     measured_error(network, 3));
        qinet_network_free(network);
        free(g);
    }
}

Test(construct_network, samples_are_counted_and_checked) {
    qinet_scheme scheme = {QINET_TANH, {-1, 1}, 2, 1, 0, 0};
    qinet_network *network;
    double g[] = {1, NAN, 1};
    qinet_extended anchor = {g, NULL, 1};
    ASSERT_FAILS(qinet_construct_from_samples(&network, &scheme, (qinet_extended){g, NULL, 2},
                                              anchor, NULL, &error),
                 QINET_ERROR_ARGUMENT, "samples must be 3, not 2");
    ASSERT_FAILS(qinet_construct_from_samples(&network, &scheme, (qinet_extended){g, NULL, 3},
                                              anchor, NULL, &error),
                 QINET_ERROR_DOMAIN, "entry 1");
    ASSERT_FAILS(qinet_construct_from_samples(&network, &scheme, (qinet_extended){g, NULL, 3},
                                              (qinet_extended){0}, NULL, &error),
                 QINET_ERROR_ARGUMENT, "anchor must be 1, not 0");
}

Test(construct_network, chosen_parameters_meet_the_tolerance_on_any_interval) {
    static const struct {
        qinet_interval on;
        double k, tolerance;
    } cases[] = {{{-1, 1}, 2 * M_PI, 0},
                 {{0.1, 0.7}, 40, 1e-7},
                 {{1e8, 1e8 + 1}, 1, 0},
                 {{-1e-50, 3e-50}, 1e50, 0}};
    wave waves[4];
    qinet_construct_options options;
    qinet_construct_defaults(&options);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
            qinet_derivatives f = derivatives(waves, cases[i].k, -INFINITY);
            options.activation = a;
            options.tolerance = cases[i].tolerance;
            qinet_network *network;
            qinet_construction built;
            ASSERT_OK(qinet_construct(&network, &built, &f, cases[i].on, &options, &error));
            cr_expect_leq(built.tolerance, fmax(cases[i].tolerance, 1e-15));
            cr_expect_leq(measured_error(network, cases[i].k), built.tolerance, "case %zu, %s", i,
                          qinet_activation_name(a));
            cr_expect_leq(built.scheme.cells, 100, "case %zu, %s", i, qinet_activation_name(a));
            qinet_network_free(network);
        }
}

/* Near 1000 a node is rounded by 6e-14. The biases, whole multiples of lambda, are exact. */
Test(construct_network, nodes_that_are_not_doubles_are_corrected) {
    wave waves[4];
    qinet_derivatives f = derivatives(waves, 3, -INFINITY);
    qinet_construct_options options;
    qinet_construct_defaults(&options);
    options.cells = 100;
    double errors[2];
    for (int i = 0; i < 2; i++) {
        qinet_network *network;
        ASSERT_OK(
            qinet_construct(&network, NULL, &f, (qinet_interval){999, 1001}, &options, &error));
        errors[i] = measured_error(network, 3);
        qinet_network_free(network);
        f.of[2].evaluate = NULL;
    }
    cr_expect_lt(errors[0], 2e-16);
    cr_expect_gt(errors[1], 2e-15);
}

Test(construct_network, the_halo_is_pulled_in_from_where_the_target_is_undefined) {
    wave waves[4];
    qinet_network *network;
    qinet_construction built;
    qinet_derivatives f = derivatives(waves, 1, -2);
    ASSERT_OK(qinet_construct(&network, &built, &f, (qinet_interval){-1, 1}, NULL, &error));
    cr_expect_geq(qinet_scheme_span(&built.scheme).lower, -2);
    cr_expect_lt(measured_error(network, 1), 1e-15);
    qinet_network_free(network);

    f = derivatives(waves, 1, -1.01);
    ASSERT_FAILS(qinet_construct(&network, NULL, &f, (qinet_interval){-1, 1}, NULL, &error),
                 QINET_ERROR_DOMAIN, "undefined at x = -1.0");
    f.of[1].evaluate = NULL;
    ASSERT_FAILS(qinet_construct(&network, NULL, &f, (qinet_interval){-1, 1}, NULL, &error),
                 QINET_ERROR_ARGUMENT, "derivative number 1");
}

Test(construct_network, a_tolerance_out_of_reach_returns_the_best_network) {
    wave waves[4];
    qinet_derivatives f = derivatives(waves, 3, -INFINITY);
    qinet_construct_options options;
    qinet_construct_defaults(&options);
    options.tolerance = 1e-30;
    qinet_network *network;
    ASSERT_FAILS(qinet_construct(&network, NULL, &f, (qinet_interval){-1, 1}, &options, &error),
                 QINET_ERROR_TOLERANCE, "not reached");
    cr_expect_lt(measured_error(network, 3), 1e-16);
    qinet_network_free(network);
}

static bool cancel(const qinet_progress *progress, void *stage) {
    return strcmp(progress->stage, stage) != 0;
}

Test(construct_network, each_stage_can_be_cancelled) {
    char *stages[] = {"sampling", "convolving", "checking"};
    wave waves[4];
    qinet_derivatives f = derivatives(waves, 3, -INFINITY);
    qinet_construct_options options;
    qinet_construct_defaults(&options);
    for (int i = 0; i < 3; i++) {
        qinet_network *network;
        options.control = (qinet_control){.progress = cancel, .context = stages[i]};
        ASSERT_FAILS(qinet_construct(&network, NULL, &f, (qinet_interval){-1, 1}, &options, &error),
                     QINET_ERROR_CANCELLED, stages[i]);
    }
}

Test(construct_network, weights_do_not_depend_on_the_threads) {
    qinet_scheme scheme = {QINET_SILU, {0.1, 0.7}, 20000, 0.4, 90, 300};
    double *g = plain_samples(&scheme, 3, 2);
    qinet_extended samples = {g, NULL, qinet_scheme_sample_count(&scheme)};
    qinet_network *networks[2];
    for (int i = 0; i < 2; i++)
        ASSERT_OK(qinet_construct_from_samples(&networks[i], &scheme, samples,
                                               (qinet_extended){g, NULL, 2},
                                               &(qinet_control){.threads = 1 + 2 * i}, &error));
    const qinet_parameters *one = qinet_network_parameters(networks[0]);
    const qinet_parameters *three = qinet_network_parameters(networks[1]);
    cr_expect_eq(one->constant, three->constant);
    for (size_t j = 0; j < one->width; j++)
        cr_assert_eq(one->weights[j], three->weights[j]);
    qinet_network_free(networks[0]);
    qinet_network_free(networks[1]);
    free(g);
}
