/* What holds for every optimizer, and how the default copes with awkward samples. */
#include "tests/src/train/fixture.h"

#include "src/activation/activation.h"
#include "src/support/random.h"

static qinet_network *train(qinet_train_report *report, qinet_samples samples,
                            qinet_train_options options) {
    qinet_network *network = NULL;
    ASSERT_OK(
        qinet_train_samples(&network, report, samples, NULL, &unit_interval, &options, &error));
    return network;
}

static double value_at(const qinet_network *network, double x) {
    qinet_dd y;
    ASSERT_OK(
        qinet_network_values_dd(&y, qinet_network_parameters(network), 0, &x, 1, NULL, &error));
    return y.high;
}

static double largest_error(const qinet_network *network, double (*f)(double)) {
    double largest = 0;
    for (int i = -1000; i <= 1000; i++)
        largest = fmax(largest, fabs(value_at(network, i / 1000.0) - f(i / 1000.0)));
    return largest;
}

static bool same_weights(const qinet_network *first, const qinet_network *second) {
    const qinet_parameters *a = qinet_network_parameters(first),
                           *b = qinet_network_parameters(second);
    for (size_t j = 0; j < a->width; j++)
        if (a->slopes[j] != b->slopes[j] || a->weights[j] != b->weights[j])
            return false;
    return true;
}

Test(train_trainer, every_optimizer_learns_with_every_activation_and_reports_the_true_error) {
    table t;
    qinet_samples samples = tabulate(&t, exp);
    for (qinet_optimizer o = 0; o < QINET_OPTIMIZER_COUNT; o++)
        for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
            qinet_train_options options = options_for(o, 6, o == QINET_OPTIMIZER_ADAM ? 3000 : 200);
            options.activation = a;
            options.start = QINET_START_RANDOM;
            qinet_train_report report;
            qinet_network *network = train(&report, samples, options);
            double differences = 0, values = 0;
            for (size_t i = 0; i < SAMPLES; i++) {
                differences = hypot(differences, value_at(network, t.x[i]) - t.y[i]);
                values = hypot(values, t.y[i]);
            }
            cr_assert_float_eq(report.error, differences / values, 1e-15);
            cr_assert_lt(report.error, o == QINET_OPTIMIZER_ADAM ? 0.1 : 1e-3, "%s, %s: %g",
                         qinet_optimizer_name(o), qinet_activation_name(a), report.error);
            cr_assert_gt(report.start_error, 0.2);
            qinet_network_free(network);
        }
}

Test(train_trainer, the_seed_decides_and_the_order_of_the_samples_does_not) {
    table t, reversed;
    qinet_samples samples = tabulate(&t, runge);
    for (size_t i = 0; i < SAMPLES; i++) {
        reversed.x[i] = t.x[SAMPLES - 1 - i];
        reversed.y[i] = t.y[SAMPLES - 1 - i];
    }
    qinet_train_options options = options_for(QINET_OPTIMIZER_ADAM_SSBROYDEN, 8, 100);
    qinet_network *first = train(NULL, samples, options);
    qinet_network *again = train(NULL, (qinet_samples){reversed.x, reversed.y, SAMPLES}, options);
    options.seed = 1;
    qinet_network *other = train(NULL, samples, options);
    cr_assert(same_weights(first, again));
    cr_assert_not(same_weights(first, other));
    qinet_network_free(first);
    qinet_network_free(again);
    qinet_network_free(other);
}

Test(train_trainer, the_result_is_no_worse_than_a_random_start) {
    table t;
    qinet_train_options options = options_for(QINET_OPTIMIZER_ADAM, 8, 1);
    options.learning_rate = 10;
    qinet_train_report report;
    qinet_network_free(train(&report, tabulate(&t, sine), options));
    cr_assert_gt(report.latest_error, 2 * report.start_error);
    cr_assert_eq(report.error, report.start_error);
}

static double ripple(double x) {
    return sin(30 * x);
}

/* The flat neurons of a random start can fit it only with weights that rounding ruins. */
Test(train_trainer, lm_is_not_misled_by_weights_too_large_to_round) {
    table t;
    qinet_train_options options = options_for(QINET_OPTIMIZER_LM, 64, 100);
    options.start = QINET_START_RANDOM;
    qinet_train_report report;
    qinet_network_free(train(&report, tabulate(&t, ripple), options));
    cr_assert_lt(report.error, 0.3);
}

static void count_calls(const qinet_train_report *report, void *context) {
    cr_assert_eq(report->iterations, (*(size_t *)context)++);
}

Test(train_trainer, single_steps_arrive_where_the_driver_does) {
    table t;
    qinet_samples samples = tabulate(&t, runge);
    for (qinet_optimizer o = 0; o < QINET_OPTIMIZER_COUNT; o++) {
        qinet_train_options options = options_for(o, 10, 7);
        qinet_network *driven = train(NULL, samples, options), *stepped;
        size_t calls = 0;
        options.observe = count_calls;
        options.control.context = &calls;
        qinet_trainer *trainer;
        ASSERT_OK(qinet_trainer_new(&trainer, samples, NULL, &unit_interval, &options, &error));
        for (int n = 0; n < 10; n++)
            ASSERT_OK(qinet_trainer_step(trainer, &error));
        cr_assert_eq(qinet_trainer_report(trainer)->stop, QINET_STOP_ITERATIONS);
        cr_assert_eq(calls, 8);
        ASSERT_OK(qinet_trainer_network(&stepped, trainer, &error));
        cr_assert(same_weights(driven, stepped));
        qinet_trainer_free(trainer);
        qinet_network_free(driven);
        qinet_network_free(stepped);
    }
}

static bool refuse(const qinet_progress *progress, void *context) {
    (void)progress, (void)context;
    return false;
}

Test(train_trainer, stops_at_a_tolerance_and_when_asked) {
    table t;
    qinet_train_report report;
    qinet_train_options options = options_for(QINET_OPTIMIZER_GRID, 32, 0);
    options.tolerance = 1e-6;
    qinet_network_free(train(&report, tabulate(&t, runge), options));
    cr_assert_eq(report.stop, QINET_STOP_TOLERANCE);
    cr_assert(report.error <= 1e-6 && report.error > 1e-9);

    options.control.progress = refuse;
    for (options.optimizer = 0; options.optimizer < QINET_OPTIMIZER_COUNT; options.optimizer++) {
        qinet_network_free(train(&report, tabulate(&t, runge), options));
        cr_assert_eq(report.stop, QINET_STOP_INTERRUPTED);
    }
}

Test(train_trainer, a_stalled_network_is_repaired_and_a_good_one_is_not_spoilt) {
    table t;
    qinet_samples samples = tabulate(&t, runge);
    qinet_train_report stalled, repaired, kept;
    qinet_network *first = train(&stalled, samples, options_for(QINET_OPTIMIZER_ADAM, 64, 500));
    qinet_train_options options = options_for(QINET_OPTIMIZER_GRID, 0, 0);
    options.initial = first;
    qinet_network *second = train(&repaired, samples, options);
    cr_assert_eq(repaired.start_error, stalled.error);
    cr_assert_gt(stalled.error, 1e-4);
    cr_assert_lt(largest_error(second, runge), 1e-14);

    options = options_for(QINET_OPTIMIZER_ADAM, 0, 50);
    options.initial = second;
    qinet_network *third = train(&kept, samples, options);
    cr_assert(same_weights(second, third));
    qinet_network_free(first);
    qinet_network_free(second);
    qinet_network_free(third);
}

Test(train_trainer, noise_is_averaged_and_not_fitted) {
    table t;
    qinet_random random = {1};
    for (int digits = 2; digits <= 10; digits += 4) {
        double noise = pow(10, -digits);
        qinet_samples samples = tabulate(&t, sine);
        for (size_t i = 0; i < SAMPLES; i++)
            t.y[i] += qinet_random_uniform(&random, -noise, noise);
        qinet_train_report report;
        qinet_network *network = train(&report, samples, options_for(QINET_OPTIMIZER_GRID, 512, 0));
        double squares = 0, deviation = noise / sqrt(3);
        for (size_t i = 0; i < SAMPLES; i++)
            squares += pow(value_at(network, t.x[i]) - sine(t.x[i]), 2);
        cr_assert_lt(sqrt(squares / SAMPLES), deviation / 2);
        /* At an end little is averaged, and the fit may stray about as far as one sample does. */
        cr_assert_lt(largest_error(network, sine), 3 * deviation);
        cr_assert_gt(report.error, noise / 2);
        qinet_network_free(network);
    }
}

Test(train_trainer, scattered_and_repeated_samples_cause_no_swings) {
    table t;
    qinet_random random = {2};
    qinet_samples samples = tabulate(&t, runge);
    for (size_t i = 1; i + 1 < SAMPLES; i++) {
        t.x[i] = i % 8 ? qinet_random_uniform(&random, -1, 1) : t.x[i - 1];
        t.y[i] = runge(t.x[i]);
    }
    qinet_network *network = train(NULL, samples, options_for(QINET_OPTIMIZER_GRID, 64, 0));
    cr_assert_lt(largest_error(network, runge), 1e-13);
    qinet_network_free(network);
}

Test(train_trainer, noisy_repeats_of_three_points_give_their_means) {
    table t;
    for (size_t i = 0; i < SAMPLES; i++) {
        t.x[i] = (double)(i % 3) - 1;
        t.y[i] = t.x[i] * t.x[i] + (i % 2 ? 0.5 : -0.5);
    }
    qinet_train_options options = options_for(QINET_OPTIMIZER_GRID, 25, 0);
    for (options.activation = 0; options.activation < QINET_ACTIVATION_COUNT;
         options.activation++) {
        qinet_train_report report;
        qinet_network *network = train(&report, (qinet_samples){t.x, t.y, 30}, options);
        cr_assert_lt(report.max_weight, 1e3);
        for (int x = -1; x <= 1; x++)
            cr_assert_float_eq(value_at(network, x), x * x, 0.05);
        qinet_network_free(network);
    }
}

Test(train_trainer, a_constant_is_exact_at_once) {
    table t;
    qinet_samples samples = tabulate(&t, sine);
    for (int constant = 0; constant <= 3; constant += 3) {
        for (size_t i = 0; i < SAMPLES; i++)
            t.y[i] = constant;
        qinet_train_report report;
        qinet_network *network = train(&report, samples, options_for(QINET_OPTIMIZER_GRID, 16, 0));
        cr_assert(report.iterations == 0 && report.error == 0 && report.active == 0);
        cr_assert_eq(value_at(network, 0.3), constant);
        qinet_network_free(network);
    }
}
