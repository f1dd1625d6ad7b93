/* Fits to samples, judged against the curve behind them at points that they have not seen. */
#include "src/support/random.h"
#include "tests/support/check.h"
#include <math.h>
#include <qinet/evaluator.h>
#include <qinet/fit_samples.h>
#include <stdlib.h>

enum {
    TEST_POINTS = 4096
};

/* Reduced first, so that the rounding of 2 pi x does not add noise of several ulps. */
static double sine(double x) {
    double half_turns = round(2 * x);
    return (fmod(half_turns, 2) != 0 ? -1 : 1) * sin(M_PI * (2 * x - half_turns));
}

static double runge(double x) {
    return 1 / (1 + 25 * x * x);
}

static double cosine(double x) {
    return cos(4 * x);
}

static double spike(double x) {
    return sin(x) + exp(-1e6 * (x - 0.3) * (x - 0.3));
}

static double huge(double x) {
    return 1e300 * sin(x);
}

static double three(double x) {
    return 3 + 0 * x;
}

typedef enum {
    EVEN,
    SCATTERED,
    GEOMETRIC,
    GAPPED,  /* none from 54% to 75% of the way */
    REPEATED /* 40 places, again and again */
} spacing;

typedef struct {
    double (*f)(double);
    size_t count;
    spacing spacing;
    double noise, quantum; /* y is rounded to a multiple of the latter */
    qinet_interval range;  /* [-1, 1] if left out */
    const qinet_interval *interval;
    qinet_fit_options options;
    qinet_status status;
} experiment;

typedef struct {
    qinet_samples_report report;
    size_t width;
    double relative_l2, max_error;
} outcome;

static double place(const experiment *e, double t) {
    return e->spacing == GEOMETRIC ? e->range.lower * pow(e->range.upper / e->range.lower, t)
                                   : e->range.lower + (e->range.upper - e->range.lower) * t;
}

static void draw(double *x, double *y, const experiment *e) {
    qinet_random random = {e->count};
    for (size_t i = 0; i < e->count; i++) {
        double t = (double)i / (double)(e->count - 1);
        if (e->spacing == SCATTERED)
            t = i < 2 ? (double)i : qinet_random_uniform(&random, 0, 1);
        else if (e->spacing == GAPPED)
            t = t < 0.6 ? 0.9 * t : 1 - 0.625 * (1 - t);
        else if (e->spacing == REPEATED)
            t = (double)(i % 40) / 39;
        x[i] = place(e, t);
        y[i] = e->f(x[i]) + e->noise * qinet_random_uniform(&random, -sqrt(3), sqrt(3));
        y[i] = e->quantum > 0 ? e->quantum * round(y[i] / e->quantum) : y[i];
    }
}

static outcome run(experiment e) {
    e.range = e.range.upper != 0 ? e.range : (qinet_interval){-1, 1};
    double *x = calloc(2 * (e.count + TEST_POINTS), sizeof *x), *y = x + e.count + TEST_POINTS;
    cr_assert_not_null(x);
    draw(x, y, &e);
    outcome o = {0};
    qinet_network *network;
    qinet_error fault = {""};
    cr_assert_eq(qinet_fit_samples(&network, &o.report, (qinet_samples){x, y, e.count}, e.interval,
                                   &e.options, &fault),
                 e.status, "%s", fault.message);
    o.width = qinet_network_parameters(network)->width;

    e.range = e.interval ? *e.interval : e.range;
    for (size_t i = 0; i < TEST_POINTS; i++)
        x[i] = place(&e, ((double)i + 0.5) / TEST_POINTS);
    ASSERT_OK(qinet_network_evaluate(y, network, x, TEST_POINTS, NULL, &error));
    double misses = 0, values = 0;
    for (size_t i = 0; i < TEST_POINTS; i++) {
        misses = hypot(misses, y[i] - e.f(x[i]));
        values = hypot(values, e.f(x[i]));
        o.max_error = fmax(o.max_error, fabs(y[i] - e.f(x[i])));
    }
    o.relative_l2 = misses / values;
    qinet_network_free(network);
    free(x);
    return o;
}

#define RUN(...) run((experiment){__VA_ARGS__})

Test(samples, exact_samples_reach_machine_precision) {
    cr_expect_lt(RUN(.f = sine, .count = 256).relative_l2, 1e-15);
    cr_expect_lt(RUN(.f = runge, .count = 256).relative_l2, 1e-14);
    cr_expect_lt(RUN(.f = runge, .count = 257).max_error, 1e-14);
    cr_expect_lt(RUN(.f = runge, .count = 500, .spacing = SCATTERED).max_error, 1e-14);
}

Test(samples, every_activation) {
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++)
        cr_expect_lt(RUN(.f = sine, .count = 256, .options.activation = a).relative_l2, 1e-14, "%s",
                     qinet_activation_name(a));
}

Test(samples, noise_is_reported_and_not_followed) {
    const double levels[] = {1e-8, 1e-2};
    for (int k = 0; k < 2; k++)
        for (spacing s = EVEN; s <= REPEATED; s++) {
            if (s == GEOMETRIC || s == GAPPED)
                continue;
            outcome o = RUN(.f = cosine, .count = 400, .spacing = s, .noise = levels[k]);
            cr_expect_eq(o.report.stop, QINET_SAMPLES_NOISE);
            cr_expect_float_eq(o.report.noise / levels[k], 1, 0.15);
            cr_expect_float_eq(o.report.estimated_rms / levels[k], 1, 0.2);
            cr_expect_lt(o.relative_l2, 0.5 * levels[k]);
            cr_expect_leq(o.width, 32);
        }
}

static double ripple(double x) {
    return sin(40 * x);
}

Test(samples, a_wave_with_few_samples_to_a_period_is_not_noise) {
    outcome o = RUN(.f = ripple, .count = 64, .noise = 1e-3);
    cr_expect_lt(o.max_error, 0.02);
    cr_expect_lt(o.report.noise, 0.02);
}

Test(samples, ramps_follow_a_logarithm_over_eight_decades) {
    outcome o = RUN(.f = log, .count = 1000, .spacing = GEOMETRIC, .range = {1e-8, 1},
                    .options.activation = QINET_GELU);
    cr_expect_lt(o.max_error, 1e-12);
}

Test(samples, few_points_are_met_without_swings) {
    for (size_t count = 2; count <= 16; count++) {
        outcome o = RUN(.f = exp, .count = count);
        cr_expect_lt(o.report.residual_max, 1e-6, "%zu", count);
        cr_expect_lt(o.max_error, 1.5 * pow(0.4, (double)count - 1), "%zu", count);
        cr_expect_lt(RUN(.f = runge, .count = count).max_error, 1, "%zu", count);
    }
    cr_expect(isnan(RUN(.f = exp, .count = 2).report.estimated_error));
}

Test(samples, gaps_and_margins_stay_tame) {
    cr_expect_lt(RUN(.f = sine, .count = 400, .spacing = GAPPED).max_error, 1e-9);
    outcome o = RUN(.f = runge, .count = 200, .spacing = GAPPED, .noise = 1e-2);
    cr_expect_lt(o.max_error, 0.3);
    cr_expect_float_eq(o.report.largest_gap.upper, 0.5, 0.01);
    const qinet_interval wider = {-3, 3}, vast = {-1e9, 1e9};
    cr_expect_lt(RUN(.f = tanh, .count = 64, .interval = &vast).report.residual_max, 1e-9);
    cr_expect_lt(RUN(.f = tanh, .count = 100, .noise = 1e-3, .interval = &wider).max_error, 0.5);
}

Test(samples, sharp_and_unevenly_sampled_curves_get_graded_grids) {
    outcome o = RUN(.f = log, .count = 300, .spacing = GEOMETRIC, .range = {1e-3, 1e3});
    cr_expect(o.report.grid == QINET_GRID_GRADED && o.max_error < 1e-10, "%g", o.max_error);
    o = RUN(.f = spike, .count = 20000, .noise = 1e-3);
    cr_expect(o.report.grid == QINET_GRID_GRADED && o.max_error < 3e-3, "%g", o.max_error);
    cr_expect_lt(RUN(.f = fabs, .count = 301).max_error, 5e-3);
}

Test(samples, all_of_many_rows_count) {
    outcome o = RUN(.f = runge, .count = 300000, .spacing = SCATTERED, .noise = 1e-2);
    cr_expect_lt(o.relative_l2, 5e-4);
    cr_expect_float_eq(o.report.estimated_rms, 1e-2, 1e-4);
    cr_expect_lt(RUN(.f = sine, .count = 100000).relative_l2, 1e-15);
    /* Three decimals make stairs, which are not to be fitted. */
    o = RUN(.f = sine, .count = 100000, .quantum = 1e-3);
    cr_expect(o.width < 32 && o.max_error < 1e-4);
}

Test(samples, scales_do_not_matter) {
    cr_expect_lt(RUN(.f = huge, .count = 100).relative_l2, 1e-15);
    cr_expect_lt(RUN(.f = sin, .count = 100, .range = {1e8, 1e8 + 1}).relative_l2, 1e-15);
    cr_expect_lt(RUN(.f = sin, .count = 100, .range = {0, 1e-200}).relative_l2, 1e-15);
    outcome o = RUN(.f = three, .count = 10);
    cr_expect(o.width == 1 && o.max_error == 0);
}

Test(samples, tolerances_and_widths) {
    outcome o = RUN(.f = runge, .count = 400, .options.tolerance = 1e-6);
    cr_expect(o.max_error <= 1e-6 && o.width <= 50 && o.report.stop == QINET_SAMPLES_TOLERANCE);
    o = RUN(.f = runge, .count = 400, .options = {.width = 20, .grid = QINET_GRID_UNIFORM});
    cr_expect(o.width <= 20 && o.report.grid == QINET_GRID_UNIFORM && o.max_error < 0.02);
    o = RUN(.f = cosine, .count = 200, .noise = 1e-4, .options.relative_tolerance = 1e-6,
            .status = QINET_ERROR_TOLERANCE);
    cr_expect_lt(o.max_error, 2e-4);
}

static bool cancel(const qinet_progress *progress, void *context) {
    (void)context;
    return strcmp(progress->stage, "fitting") != 0;
}

Test(samples, order_and_threads_change_nothing) {
    const experiment e = {
        .f = runge, .count = 300000, .spacing = SCATTERED, .noise = 0.1, .range = {-1, 1}};
    double *x = calloc(2 * e.count, sizeof *x), *y = x + e.count;
    cr_assert_not_null(x);
    draw(x, y, &e);
    qinet_network *networks[2];
    for (int k = 0; k < 2; k++) {
        qinet_fit_options options = {.control.threads = k + 1};
        size_t half = e.count / 2;
        for (size_t i = 0; i < 2 * e.count; i += i % e.count + 1 == half ? half + 1 : 1) {
            double first = x[i];
            x[i] = x[i + half];
            x[i + half] = first;
        }
        ASSERT_OK(qinet_fit_samples(&networks[k], NULL, (qinet_samples){x, y, e.count}, NULL,
                                    &options, &error));
    }
    const qinet_parameters *a = qinet_network_parameters(networks[0]),
                           *b = qinet_network_parameters(networks[1]);
    cr_assert_eq(a->width, b->width);
    cr_expect_arr_eq(a->weights, b->weights, a->width * sizeof(double));
    qinet_network_free(networks[0]);
    qinet_network_free(networks[1]);
    free(x);
}

Test(samples, refusals) {
    double x[] = {1, 1, 2, NAN}, y[] = {1, 2, 3, 4};
    qinet_network *network = NULL;
    qinet_fit_options options = {.control.progress = cancel};
    ASSERT_FAILS(qinet_fit_samples(&network, NULL, (qinet_samples){x, y, 0}, NULL, NULL, &error),
                 QINET_ERROR_ARGUMENT, "no samples");
    ASSERT_FAILS(qinet_fit_samples(&network, NULL, (qinet_samples){x, y, 2}, NULL, NULL, &error),
                 QINET_ERROR_ARGUMENT, "two or more");
    ASSERT_FAILS(qinet_fit_samples(&network, NULL, (qinet_samples){x, y, 4}, NULL, NULL, &error),
                 QINET_ERROR_ARGUMENT, "index 3");
    ASSERT_FAILS(
        qinet_fit_samples(&network, NULL, (qinet_samples){x, y, 3}, NULL, &options, &error),
        QINET_ERROR_CANCELLED, "fitting");
    x[0] = 0, x[1] = 1e-320;
    ASSERT_FAILS(qinet_fit_samples(&network, NULL, (qinet_samples){x, y, 2}, NULL, NULL, &error),
                 QINET_ERROR_LIMIT, "rescale");
    cr_expect_null(network);
}
