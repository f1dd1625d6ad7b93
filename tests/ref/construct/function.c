/* Constructing and proving in one call. */
#include "tests/support/check.h"
#include <math.h>
#include <qinet/arb.h>
#include <qinet_ref.h>

TestSuite(construct_function, .fini = flint_cleanup);

typedef struct {
    qinet_network *network;
    qinet_certificate proof;
    qinet_construction built;
} outcome;

static qinet_construct_options defaults(void) {
    qinet_construct_options options;
    qinet_construct_defaults(&options);
    return options;
}

/* Keeps the figures and frees the network. */
static qinet_status construct(outcome *made, const char *expression, qinet_interval on,
                              qinet_construct_options options, qinet_error *error) {
    qinet_function *f;
    *made = (outcome){0};
    QINET_TRY(qinet_function_parse(&f, expression, error));
    qinet_status status = qinet_construct_function(&made->network, &made->proof, &made->built, f,
                                                   on, &options, error);
    if (made->network)
        cr_expect_str_eq(qinet_network_parameters(made->network)->target, expression);
    qinet_network_free(made->network);
    qinet_function_free(f);
    return status;
}

static const qinet_interval unit = {-1, 1};

Test(construct_function, the_sine_is_proved_below_1e_15_for_every_activation) {
    qinet_construct_options options = defaults();
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        outcome made;
        options.activation = a;
        ASSERT_OK(construct(&made, "sin(2*pi*x)", unit, options, &error));
        cr_expect_eq(made.proof.verdict, QINET_PROVED);
        cr_expect_lt(made.proof.upper, 1e-15, "%s", qinet_activation_name(a));
    }
}

Test(construct_function, hard_targets_meet_the_default_tolerance) {
    static const struct {
        const char *expression;
        qinet_interval on;
        double tolerance;
        size_t most_cells;
    } cases[] = {
        {"exp(3*x)", {-1, 1}, 2.1e-14, 700},   {"1/(2-x)", {-1, 1}, 1e-15, 1100},
        {"1/(1+25*x^2)", {-1, 1}, 1e-15, 170}, {"sin(x)/x", {-4, 4}, 1e-15, 40},
        {"exp(x)", {0.1, 0.7}, 2.1e-15, 70},   {"sin(x)", {1e8, 1e8 + 1}, 1e-15, 70},
        {"1e300*x", {-1, 1}, 1.01e285, 130},   {"1e-300*x", {-1, 1}, 1.01e-315, 130},
        {"3", {-1, 1}, 3.01e-15, 8},           {"0", {-1, 1}, 0, 8},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome made;
        ASSERT_OK(construct(&made, cases[i].expression, cases[i].on, defaults(), &error));
        cr_expect_eq(made.proof.verdict, QINET_PROVED, "%s", cases[i].expression);
        cr_expect_leq(made.proof.upper, cases[i].tolerance, "%s", cases[i].expression);
        cr_expect_leq(made.built.scheme.cells, cases[i].most_cells, "%s: %zu cells",
                      cases[i].expression, made.built.scheme.cells);
    }
}

/* With few cells the halo reaches to where the target is huge, and its weights cancel. */
Test(construct_function, a_plain_forward_pass_stays_accurate_for_a_growing_target) {
    enum {
        COUNT = 101
    };
    qinet_function *f;
    outcome made;
    ASSERT_OK(qinet_function_parse(&f, "sinh(4*x)", &error));
    ASSERT_OK(qinet_construct_function(&made.network, NULL, &made.built, f, unit, NULL, &error));
    double x[COUNT], y[COUNT];
    for (int i = 0; i < COUNT; i++)
        x[i] = i / 50.0 - 1;
    qinet_network_forward(y, made.network, x, COUNT);
    for (int i = 0; i < COUNT; i++)
        cr_assert_float_eq(y[i], sinh(4 * x[i]), 4 * made.built.tolerance);
    qinet_network_free(made.network);
    qinet_function_free(f);
}

Test(construct_function, the_proof_finds_a_feature_that_the_samples_miss) {
    qinet_construct_options options = defaults();
    options.tolerance = 1e-3;
    outcome made;
    ASSERT_OK(construct(&made, "1+exp(-1e6*(x-0.3)^2)", unit, options, &error));
    cr_expect_eq(made.proof.verdict, QINET_PROVED);
    cr_expect_leq(made.proof.upper, 1e-3);

    /* Here the first samples also miss how large f is. */
    options.tolerance = 1e-12;
    ASSERT_OK(construct(&made, "exp(-1e6*(x-0.3)^2)", (qinet_interval){-0.5, 1}, options, &error));
    cr_expect_eq(made.proof.verdict, QINET_PROVED);
}

Test(construct_function, given_parameters_are_kept_and_bind_only_with_a_tolerance) {
    qinet_construct_options options = defaults();
    options.cells = 64;
    options.bandwidth = 0.25;
    options.halo = 70;
    options.stencil = 220;
    outcome made;
    ASSERT_OK(construct(&made, "sin(2*pi*x)", unit, options, &error));
    qinet_scheme used = made.built.scheme;
    cr_expect(used.cells == 64 && used.bandwidth == 0.25 && used.halo == 70 && used.stencil == 220);
    cr_expect_float_eq(made.proof.upper, 2.7e-15, 0.2e-15);

    options.tolerance = 1e-15;
    ASSERT_FAILS(construct(&made, "sin(2*pi*x)", unit, options, &error), QINET_ERROR_TOLERANCE,
                 "not reached");
    cr_expect_eq(made.proof.verdict, QINET_REFUTED);
}

Test(construct_function, a_coarse_grid_gets_a_smaller_bandwidth) {
    qinet_construct_options options = defaults();
    options.cells = 8;
    outcome made;
    ASSERT_OK(construct(&made, "sin(2*pi*x)", unit, options, &error));
    cr_expect_lt(made.built.scheme.bandwidth, 0.2);
    cr_expect_lt(made.proof.upper, 3e-11);
}

Test(construct_function, a_singular_halo_is_refused_with_the_place) {
    qinet_construct_options options = defaults();
    outcome made;
    ASSERT_FAILS(construct(&made, "log(x)", (qinet_interval){0.01, 1}, options, &error),
                 QINET_ERROR_DOMAIN, "halo");
    ASSERT_FAILS(construct(&made, "abs(x)", unit, options, &error), QINET_ERROR_DOMAIN,
                 "continuous first derivative");
    options.cells = 64;
    ASSERT_FAILS(construct(&made, "1/(1.51-x)", unit, options, &error), QINET_ERROR_DOMAIN, "1.51");
    ASSERT_FAILS(construct(&made, "1/(1.5-x)", unit, options, &error), QINET_ERROR_DOMAIN, "1.5");
    cr_expect_null(made.network);
}
