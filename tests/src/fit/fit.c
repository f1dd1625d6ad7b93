/* Callbacks in plain double, with libqinet alone. */
#include <qinet/fit.h>

#include "src/support/random.h"
#include "tests/support/check.h"
#include <math.h>
#include <qinet/evaluator.h>

static const qinet_interval unit = {-1, 1};

typedef struct {
    double (*f)(double);
    double noise;
    qinet_interval interval;
    qinet_random random;
    size_t calls;
} callback;

static qinet_status evaluate(double *y, double *low, const double *x, size_t count, void *context,
                             qinet_error *error) {
    (void)low, (void)error;
    callback *c = context;
    for (size_t i = 0; i < count; i++) {
        cr_assert(x[i] >= c->interval.lower && x[i] <= c->interval.upper, "sampled at %.17g", x[i]);
        y[i] = c->f(x[i]) + qinet_random_uniform(&c->random, -c->noise, c->noise);
    }
    c->calls += count;
    return QINET_OK;
}

static qinet_status fit(qinet_network **network, qinet_fit_report *report, callback *c,
                        const qinet_fit_options *options, qinet_error *error) {
    return qinet_fit(network, report, (qinet_target){evaluate, c}, c->interval, options, error);
}

/* Against the function without its added noise. Frees the network. */
static double largest_error(qinet_network *network, const callback *c) {
    enum {
        COUNT = 4001
    };
    double x[COUNT], y[COUNT], largest = 0;
    for (size_t i = 0; i < COUNT; i++)
        x[i] =
            c->interval.lower + (c->interval.upper - c->interval.lower) * (double)i / (COUNT - 1);
    ASSERT_OK(qinet_network_evaluate(y, network, x, COUNT, NULL, &error));
    for (size_t i = 0; i < COUNT; i++)
        largest = fmax(largest, fabs(y[i] - c->f(x[i])));
    qinet_network_free(network);
    return largest;
}

static double runge(double x) {
    return 1 / (1 + 25 * x * x);
}

static double spike(double x) {
    return exp(-1e6 * (x - 0.3) * (x - 0.3));
}

static double needle(double x) {
    return exp(-1e16 * (x - 0.3) * (x - 0.3));
}

static double kink(double x) {
    return fabs(x - 0.3);
}

static double cancelling(double x) {
    return (1 - cos(x)) / (x * x);
}

static double zero_in_disguise(double x) {
    return sin(x - M_PI) + sin(-x - M_PI);
}

static double single_precision(double x) {
    return (float)sin(3 * x);
}

static double jump(double x) {
    return x > 0.2;
}

static double pole(double x) {
    return x == 0.3 ? 0 : 1 / (x - 0.3);
}

Test(fit, reaches_the_default_tolerance_with_a_few_thousand_calls) {
    callback cases[] = {{exp, .interval = unit},          {runge, .interval = unit},
                        {spike, .interval = unit},        {kink, .interval = unit},
                        {log, .interval = {1e-8, 1}},     {sqrt, .interval = {0, 1}},
                        {sin, .interval = {1e8, 1e8 + 1}}};
    const double sizes[] = {M_E, 1, 1, 1.3, 18.5, 1, 1};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        qinet_network *network;
        qinet_fit_report report;
        ASSERT_OK(fit(&network, &report, &cases[i], NULL, &error));
        cr_assert_leq(report.tolerance, 1e-15 * sizes[i], "case %zu", i);
        cr_assert_leq(report.estimated_error, report.tolerance);
        cr_assert_eq(report.evaluations, cases[i].calls);
        cr_assert_lt(report.evaluations, 12000, "case %zu", i);
        cr_assert_lt(qinet_network_parameters(network)->width, 300, "case %zu", i);
        cr_assert_lt(largest_error(network, &cases[i]), 1.3e-15 * sizes[i], "case %zu", i);
    }
}

Test(fit, stops_at_the_noise_and_reports_it) {
    for (int digits = 2; digits <= 14; digits += 3) {
        callback c = {cos, pow(10, -digits), {-4, 4}, {digits}, 0};
        qinet_network *network;
        qinet_fit_report report;
        ASSERT_OK(fit(&network, &report, &c, NULL, &error));
        cr_assert(report.noise > c.noise / 2 && report.noise < 3 * c.noise, "%g", report.noise);
        cr_assert_lt(qinet_network_parameters(network)->width, 40);
        cr_assert_lt(largest_error(network, &c), 3 * c.noise);
    }
}

Test(fit, takes_rounding_for_noise) {
    callback cases[] = {{cancelling, .interval = {0.01, 1}},
                        {single_precision, .interval = unit},
                        {zero_in_disguise, .interval = {0, 1}}};
    const double levels[] = {2e-12, 2e-7, 1e-15};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        qinet_network *network;
        ASSERT_OK(fit(&network, NULL, &cases[i], NULL, &error));
        cr_assert_lt(qinet_network_parameters(network)->width, 30, "case %zu", i);
        cr_assert_lt(largest_error(network, &cases[i]), levels[i], "case %zu", i);
    }
}

Test(fit, returns_its_best_network_for_a_tolerance_below_the_noise) {
    callback c = {.f = cos, .noise = 1e-8, .interval = unit};
    qinet_network *network = NULL;
    ASSERT_FAILS(fit(&network, NULL, &c, &(qinet_fit_options){.tolerance = 1e-12}, &error),
                 QINET_ERROR_TOLERANCE, "noisier");
    cr_assert_lt(largest_error(network, &c), 3e-8);
}

Test(fit, looks_closely_at_a_break_that_is_listed_twice) {
    callback c = {needle, .interval = unit};
    qinet_fit_guide guide = {.breaks = (const double[]){0.3, 0.3}, .break_count = 2};
    qinet_network *network;
    ASSERT_OK(
        qinet_fit_guided(&network, NULL, (qinet_target){evaluate, &c}, &guide, unit, NULL, &error));
    c.interval = (qinet_interval){0.3 - 1e-7, 0.3 + 1e-7};
    cr_assert_lt(largest_error(network, &c), 2e-15);
}

Test(fit, refuses_jumps_poles_and_undefined_values) {
    qinet_network *network = NULL;
    ASSERT_FAILS(fit(&network, NULL, &(callback){jump, .interval = unit}, NULL, &error),
                 QINET_ERROR_DOMAIN, "near x = 0.2");
    ASSERT_FAILS(fit(&network, NULL, &(callback){pole, .interval = unit}, NULL, &error),
                 QINET_ERROR_DOMAIN, "near x = 0.3");
    ASSERT_FAILS(fit(&network, NULL, &(callback){log, .interval = unit}, NULL, &error),
                 QINET_ERROR_DOMAIN, "undefined at x = -1");
    cr_assert_null(network);
}

Test(fit, refuses_bad_arguments) {
    const qinet_fit_options bad[] = {{.tolerance = -1},
                                     {.relative_tolerance = NAN},
                                     {.activation = QINET_ACTIVATION_COUNT},
                                     {.grid = QINET_GRID_GRADED + 1}};
    const char *const words[] = {"tolerance", "tolerance", "activation", "grid"};
    callback c = {sin, .interval = unit};
    qinet_network *network = NULL;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        ASSERT_FAILS(fit(&network, NULL, &c, &bad[i], &error), QINET_ERROR_ARGUMENT, words[i]);
    c.interval = (qinet_interval){-1e307, 1e307};
    ASSERT_FAILS(fit(&network, NULL, &c, NULL, &error), QINET_ERROR_LIMIT, "interval");
    cr_assert_eq(c.calls, 0);
}

static bool count_down(const qinet_progress *progress, void *context) {
    cr_assert_str_eq(progress->stage, "fitting");
    return --*(int *)context > 0;
}

Test(fit, can_be_cancelled_at_any_report) {
    for (int reports = 1;; reports += 7) {
        int left = reports;
        qinet_fit_options options = {.control = {.progress = count_down, .context = &left}};
        qinet_network *network = NULL;
        qinet_status status =
            fit(&network, NULL, &(callback){runge, .interval = unit}, &options, NULL);
        cr_assert_eq(status, left > 0 ? QINET_OK : QINET_ERROR_CANCELLED);
        cr_assert_eq(network != NULL, left > 0);
        qinet_network_free(network);
        if (left > 0)
            break;
    }
}
