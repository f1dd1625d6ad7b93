#include <qinet/fit_function.h>

#include "tests/support/check.h"
#include "tests/support/targets.h"
#include <float.h>

static const qinet_interval unit = {-1, 1};

typedef struct {
    qinet_status status;
    qinet_error error;
    size_t width;
    qinet_certificate certificate;
    qinet_fit_report report;
    double forward_share; /* of what a default fit may lose in a forward pass; for tanh only */
} result;

/* A forward pass with libm, near every centre and all along the interval, beside its allowance. */
static double forward_share(const qinet_parameters *p, qinet_target target, double tolerance) {
    enum {
        COUNT = 2000
    };
    qinet_random random = {7};
    double x[2], y[2], low[2], largest = 0, sensitivity = 0;
    for (size_t i = 0; i < COUNT; i++) {
        size_t j = i / 2 % p->width;
        x[0] = i % 2 ? qinet_random_uniform(&random, p->interval.lower, p->interval.upper)
                     : (qinet_random_uniform(&random, -1, 1) - p->biases[j]) / p->slopes[j];
        x[0] = fmin(fmax(x[0], p->interval.lower), p->interval.upper);
        x[1] = nextafter(x[0], p->interval.lower / 2 + p->interval.upper / 2);
        ASSERT_OK(qinet_target_sample(y, low, target, x, 2, &error));
        sensitivity =
            fmax(sensitivity, fabs(x[0] / (x[1] - x[0]) * (y[1] - y[0] + (low[1] - low[0]))));
        double sum = 0, lanes[4] = {0};
        for (j = 0; j < p->width; j++) {
            double term = p->weights[j] * tanh(p->slopes[j] * x[0] + p->biases[j]);
            sum += term;
            lanes[j % 4] += term;
        }
        double in_lanes = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
        largest = fmax(largest, fabs(sum + p->constant - y[0] - low[0]));
        largest = fmax(largest, fabs(in_lanes + p->constant - y[0] - low[0]));
    }
    return largest / (4 * tolerance + DBL_EPSILON * sensitivity);
}

static result attempt(const char *expression, qinet_interval interval, qinet_fit_options options) {
    qinet_function *function;
    qinet_network *network = NULL;
    ASSERT_OK(qinet_function_parse(&function, expression, &error));
    result r = {0};
    r.status = qinet_fit_function(&network, &r.certificate, &r.report, function, interval, &options,
                                  &r.error);
    if (network) {
        const qinet_parameters *p = qinet_network_parameters(network);
        cr_assert_str_eq(p->target, expression);
        r.width = p->width;
        if (r.status == QINET_OK && p->activation == QINET_TANH && p->width > 1 && !options.width)
            r.forward_share =
                forward_share(p, qinet_function_target(function, 0), r.report.tolerance);
    }
    qinet_network_free(network);
    qinet_function_free(function);
    return r;
}

static result proved(const char *expression, qinet_interval interval, qinet_fit_options options) {
    result r = attempt(expression, interval, options);
    cr_assert_eq(r.status, QINET_OK, "%s: %s", expression, r.error.message);
    cr_assert_eq(r.certificate.verdict, QINET_PROVED, "%s", expression);
    cr_assert_leq(r.certificate.upper, r.report.tolerance, "%s", expression);
    cr_assert_leq(r.forward_share, 1, "%s: forward pass at %g", expression, r.forward_share);
    return r;
}

static result by_default(const char *expression, qinet_interval interval) {
    return proved(expression, interval, (qinet_fit_options){0});
}

static void check_table(const fit_case *cases) {
    for (const fit_case *c = cases; c->expression; c++) {
        result r = proved(c->expression, c->interval, (qinet_fit_options){.grid = c->grid});
        cr_assert_leq(r.width, c->most_width, "%s takes %zu", c->expression, r.width);
    }
}

Test(fit_function, proves_smooth_functions_within_their_widths) {
    check_table(smooth_cases);
}

Test(fit_function, proves_sharp_functions_within_their_widths) {
    check_table(sharp_cases);
}

Test(fit_function, proves_random_sharp_functions) {
    qinet_random random = {2};
    for (int i = 0; i < 8; i++) {
        random_target target = random_sharp_target(&random);
        by_default(target.expression, target.interval);
    }
}

Test(fit_function, takes_its_default_tolerance_from_size_and_variation) {
    double by_size = by_default("exp(x)", unit).report.tolerance / (1e-15 * M_E);
    /* 1 on every node of a coarse grid; its variation is 256. */
    double by_variation = by_default("cos(64*pi*x)", unit).report.tolerance / 32e-15;
    cr_assert(by_size > 0.99 && by_size <= 1 + DBL_EPSILON);
    cr_assert(by_variation > 0.97 && by_variation <= 1);
}

Test(fit_function, finds_what_sampling_misses) {
    by_default("exp(-1e18*(x-0.3)^2)", unit);
    /* Too low for the survey to notice: only the certificate's worst point shows it. */
    cr_assert_gt(by_default("sin(x)+1e-9*exp(-1e12*(x-0.4)^2)", unit).width, 40);
}

Test(fit_function, proves_removable_singularities_and_awkward_ends) {
    by_default("sin(x)/x", unit);
    by_default("log((x+3)/4)/(x-1)", unit);
    by_default("(1-x)*log(1-x)", (qinet_interval){0, 1});
    by_default("sqrt(x-0.1)", (qinet_interval){0.1, 1});
    cr_assert_leq(by_default("x^20", unit).width, 160);
    cr_assert_leq(by_default("sin(x)", (qinet_interval){1e8, 1e8 + 1}).width, 24);
}

/* Their halo has large weights, which must not burden every addition of a forward pass. */
Test(fit_function, stays_narrow_for_functions_that_steepen_at_the_ends) {
    cr_assert_leq(by_default("x^3-x", unit).width, 64);
    cr_assert_leq(by_default("8*x^4-8*x^2+1", unit).width, 110);
    cr_assert_leq(by_default("32*x^6-48*x^4+18*x^2-1", unit).width, 160);
    cr_assert_leq(by_default("cos(15*acos(0.999*x))", unit).width, 500);
}

Test(fit_function, fits_constants_with_one_neuron) {
    const char *const exact[] = {"0", "3"};
    for (size_t i = 0; i < 2; i++) {
        result r = by_default(exact[i], unit);
        cr_assert(r.width == 1 && r.certificate.upper == 0);
    }
    result zero = by_default("sin(x-pi)+sin(-x-pi)", (qinet_interval){0, 1});
    cr_assert(zero.width == 1 && zero.certificate.upper < 1e-30);
}

Test(fit_function, does_not_depend_on_scale_or_position) {
    size_t line = by_default("x", unit).width, curve = by_default("exp(x)", unit).width;
    cr_assert_eq(by_default("1e300*x", unit).width, line);
    cr_assert_eq(by_default("1e-300*x", unit).width, line);
    cr_assert_eq(by_default("1e16*x", unit).width, line);
    cr_assert_eq(by_default("exp(1e-50*x)", (qinet_interval){-1e50, 1e50}).width, curve);
    cr_assert_eq(by_default("exp(1e50*x)", (qinet_interval){-1e-50, 1e-50}).width, curve);
    qinet_interval wide = {-12, 12};
    double bump = (double)by_default("exp(-12*(x+4.9)^2)", wide).width;
    cr_assert_float_eq(by_default("exp(-12*(x+4.8)^2)", wide).width / bump, 1, 0.1);
    cr_assert_float_eq(by_default("exp(-12*(x+5)^2)", wide).width / bump, 1, 0.1);
}

Test(fit_function, serves_every_activation) {
    const char *const expressions[] = {"sin(2*pi*x)", "1/(1+25*x^2)"};
    for (qinet_activation a = QINET_SIGMOID; a < QINET_ACTIVATION_COUNT; a++) {
        qinet_fit_options options = {.activation = a};
        for (size_t i = 0; i < 2; i++)
            cr_assert_leq(proved(expressions[i], unit, options).report.tolerance,
                          a == QINET_SIGMOID ? 1e-15 : 1e-14);
        cr_assert_leq(proved("atan(1e3*x)", unit, options).report.tolerance, 1e-12);
    }
}

Test(fit_function, chooses_the_narrower_grid) {
    const char *const expressions[] = {"exp(x)", "sin(4*pi*x)", "1/(1+25*x^2)"};
    for (size_t i = 0; i < 3; i++) {
        result uniform =
            proved(expressions[i], unit, (qinet_fit_options){.grid = QINET_GRID_UNIFORM});
        result graded =
            proved(expressions[i], unit, (qinet_fit_options){.grid = QINET_GRID_GRADED});
        cr_assert(uniform.report.grid == QINET_GRID_UNIFORM &&
                  graded.report.grid == QINET_GRID_GRADED);
        cr_assert_eq(by_default(expressions[i], unit).width,
                     uniform.width < graded.width ? uniform.width : graded.width);
    }
}

Test(fit_function, narrows_with_a_looser_tolerance) {
    size_t previous = 0;
    for (int digits = 2; digits <= 14; digits += 4) {
        qinet_fit_options options = {.relative_tolerance = pow(10, -digits)};
        result r = proved("100*sqrt(1+x)", unit, options);
        cr_assert_float_eq(r.report.tolerance / options.relative_tolerance, 100 * M_SQRT2, 1);
        cr_assert_gt(r.width, previous + previous / 2);
        options.width = previous = r.width;
        cr_assert_eq(proved("100*sqrt(1+x)", unit, options).width, r.width);
    }
}

Test(fit_function, improves_with_the_width_that_it_is_given) {
    const size_t widths[] = {1, 2, 8, 16, 32, 48, 100};
    double previous = 1;
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        result r = proved("1/(1+25*x^2)", unit, (qinet_fit_options){.width = widths[i]});
        cr_assert(r.width <= widths[i] && r.certificate.upper <= previous, "width %zu", widths[i]);
        previous = r.certificate.upper;
    }
    cr_assert_lt(previous, 2e-16);
    cr_assert_leq(proved("1/(1+25*x^2)", unit, (qinet_fit_options){.width = QINET_MAX_WIDTH}).width,
                  100);
}

Test(fit_function, gives_a_few_neurons_to_the_sharp_feature) {
    const char *front = "atan(300*(x-0.2))", *spike = "exp(-1e4*(x-0.7)^2)";
    cr_assert_lt(proved(front, unit, (qinet_fit_options){.width = 8}).certificate.upper, 0.1);
    cr_assert_lt(proved(spike, unit, (qinet_fit_options){.width = 8}).certificate.upper, 0.01);
    cr_assert_leq(proved(front, unit, (qinet_fit_options){.tolerance = 0.1}).width, 10);
    cr_assert_leq(proved(spike, unit, (qinet_fit_options){.tolerance = 0.01}).width, 14);
}

Test(fit_function, tries_a_uniform_grid_on_request_even_at_a_singular_point) {
    qinet_fit_options loose = {.grid = QINET_GRID_UNIFORM, .tolerance = 0.01};
    qinet_fit_options wide = {.grid = QINET_GRID_UNIFORM, .width = 500};
    cr_assert_leq(proved("sqrt(1+x)", unit, loose).width, 250);
    cr_assert_lt(proved("sqrt(1+x)", unit, wide).certificate.upper, 0.01);
}

static void assert_missed(const char *expression, qinet_fit_options options, const char *words,
                          double best) {
    result r = attempt(expression, unit, options);
    cr_assert_eq(r.status, QINET_ERROR_TOLERANCE, "%s", r.error.message);
    cr_assert_not_null(strstr(r.error.message, words), "%s", r.error.message);
    cr_assert_eq(r.certificate.verdict, QINET_REFUTED);
    cr_assert_lt(r.certificate.upper, best);
    cr_assert(r.width > 0 && (!options.width || r.width <= options.width));
}

Test(fit_function, returns_its_best_network_and_the_cause_of_a_miss) {
    assert_missed("sin(x)", (qinet_fit_options){.tolerance = 1e-30}, "rounding", 1e-16);
    assert_missed("sin(9*x)", (qinet_fit_options){.tolerance = 1e-14, .width = 24}, "24 neurons",
                  1e-8);
    assert_missed("sqrt(abs(x-0.3))", (qinet_fit_options){0}, "too sharp near x = 0.3", 1e-8);
    assert_missed("abs(x)", (qinet_fit_options){.grid = QINET_GRID_UNIFORM}, "budget", 1e-3);
}

Test(fit_function, refuses_a_pole_without_a_network) {
    result r = attempt("1/x", unit, (qinet_fit_options){0});
    cr_assert(r.status == QINET_ERROR_DOMAIN && r.width == 0);
    cr_assert_not_null(strstr(r.error.message, "pole at x = 0"));
}

Test(fit_function, does_not_depend_on_the_threads) {
    result one = proved("sin(150*x)", unit, (qinet_fit_options){.control.threads = 1});
    result two = proved("sin(150*x)", unit, (qinet_fit_options){.control.threads = 2});
    cr_assert(one.width == two.width && one.report.estimated_error == two.report.estimated_error);
}
