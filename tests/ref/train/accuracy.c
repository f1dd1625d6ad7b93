/* What training reaches, measured at points that it has not seen. */
#include "tests/src/train/fixture.h"

#include <qinet/arb.h>
#include <qinet/train_function.h>

TestSuite(train_accuracy, .fini = flint_cleanup);

static void expect_on(qinet_interval interval, const char *expression, qinet_train_options options,
                      double bound) {
    qinet_function *function;
    qinet_network *network;
    double test;
    ASSERT_OK(qinet_function_parse(&function, expression, &error));
    ASSERT_OK(qinet_train_function(&network, NULL, function, interval, &options, &error));
    ASSERT_OK(qinet_relative_l2(&test, network, qinet_function_target(function, 0), &error));
    cr_expect_lt(test, bound, "%s, %s, %s, width %zu: %g", expression,
                 qinet_optimizer_name(options.optimizer), qinet_activation_name(options.activation),
                 options.width, test);
    cr_expect_eq(qinet_network_parameters(network)->width, options.width);
    cr_expect_str_eq(qinet_network_parameters(network)->target, expression);
    qinet_network_free(network);
    qinet_function_free(function);
}

static void expect(const char *expression, size_t width, double bound) {
    expect_on(unit_interval, expression, options_for(QINET_OPTIMIZER_GRID, width, 0), bound);
}

Test(train_accuracy, the_sine_at_each_width) {
    expect("sin(2*pi*x)", 4, 0.1);
    expect("sin(2*pi*x)", 16, 3e-11);
    expect("sin(2*pi*x)", 32, 1e-14);
    expect("sin(2*pi*x)", 64, 1e-15);
    for (size_t width = 2048; width > 64; width = width * 3 / 4)
        expect("sin(2*pi*x)", width, 1e-14);
}

Test(train_accuracy, targets_that_need_the_grid_to_move) {
    expect("1/(1+25*x^2)", 64, 1e-13);
    expect("1/(1+25*x^2)", 1024, 1e-13);
    expect("atan(30*(x-0.2))", 48, 1e-9);
    /* Only large weights fit this one, and a large ridge would take it for noise. */
    expect("sin(40*x)", 40, 1e-6);
}

Test(train_accuracy, every_activation_from_either_start) {
    qinet_train_options options = options_for(QINET_OPTIMIZER_GRID, 64, 0);
    for (options.activation = 0; options.activation < QINET_ACTIVATION_COUNT; options.activation++)
        for (options.start = QINET_START_QI; options.start <= QINET_START_RANDOM; options.start++)
            expect_on(unit_interval, "1/(1+25*x^2)", options, 1e-13);
}

Test(train_accuracy, neither_scale_matters) {
    qinet_train_options options = options_for(QINET_OPTIMIZER_GRID, 64, 0);
    expect("1e-8*sin(2*pi*x)", 64, 1e-15);
    expect("1e300*sin(2*pi*x)", 64, 1e-15);
    expect_on((qinet_interval){0, 2e-50}, "sin(2e50*pi*x)", options, 1e-15);
    expect_on((qinet_interval){1e8, 1e8 + 2}, "sin(2*pi*x)", options, 1e-14);

    options = options_for(QINET_OPTIMIZER_ADAM_SSBROYDEN, 64, 0);
    expect_on(unit_interval, "sin(2*pi*x)", options, 2e-8);
    expect_on((qinet_interval){3e9, 5e9}, "1e-8*sin(2e-9*pi*x)", options, 2e-8);
}

Test(train_accuracy, many_samples_resolve_a_sharp_target) {
    qinet_train_options options = options_for(QINET_OPTIMIZER_GRID, 64, 0);
    options.samples = 3000;
    options.tolerance = 1e-10;
    expect_on(unit_interval, "1/(1+2500*x^2)", options, 2e-10);
}

Test(train_accuracy, a_pole_between_the_samples_is_refused) {
    qinet_function *function;
    qinet_network *network;
    ASSERT_OK(qinet_function_parse(&function, "1/(x-0.25)", &error));
    ASSERT_FAILS(qinet_train_function(&network, NULL, function, unit_interval, NULL, &error),
                 QINET_ERROR_DOMAIN, "0.25");
    qinet_function_free(function);
}
