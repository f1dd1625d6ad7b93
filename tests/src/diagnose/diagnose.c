#include "src/fit/readout.h"
#include "tests/support/check.h"
#include "tests/support/networks.h"
#include <lapacke.h>
#include <qinet/diagnose.h>
#include <qinet/train.h>
#include <stdlib.h>

enum {
    POINTS = 600
};

static const qinet_interval unit = {-1, 1};

static qinet_status sine(double *y, double *low, const double *x, size_t count, void *context,
                         qinet_error *error) {
    (void)low, (void)context, (void)error;
    for (size_t i = 0; i < count; i++)
        y[i] = sin(2 * M_PI * x[i]);
    return QINET_OK;
}

static qinet_samples tabulate(double *x, double *y, double noise) {
    qinet_random random = {1};
    for (size_t i = 0; i < POINTS; i++) {
        x[i] = -1 + 2 * (double)i / (POINTS - 1);
        y[i] = sin(2 * M_PI * x[i]) + qinet_random_uniform(&random, -noise, noise);
    }
    return (qinet_samples){x, y, POINTS};
}

/* Least squares for the sine on an even grid. */
static qinet_network *on_grid(size_t width, double halo, double lambda) {
    double x[POINTS], y[POINTS];
    tabulate(x, y, 0);
    qinet_grid grid;
    qinet_network *network;
    ASSERT_OK(qinet_grid_init(&grid, QINET_TANH, unit, width, &error));
    qinet_grid_place_uniformly(&grid, halo, lambda);
    qinet_points points = {.count = POINTS, .x = x, .y = y};
    ASSERT_OK(qinet_readout(&network, NULL, &grid, points, 1e-15, NULL, &error));
    qinet_grid_clear(&grid);
    return network;
}

static qinet_network *trained(qinet_optimizer optimizer, size_t iterations) {
    qinet_train_options options;
    qinet_train_defaults(&options);
    options.optimizer = optimizer;
    options.iterations = iterations;
    qinet_network *network;
    ASSERT_OK(qinet_train(&network, NULL, (qinet_target){sine, NULL}, unit, &options, &error));
    return network;
}

static qinet_network *in_floats(qinet_network *network) {
    qinet_parameters p = *qinet_network_parameters(network);
    double layers[3][POINTS];
    for (size_t j = 0; j < p.width; j++) {
        layers[0][j] = (float)p.slopes[j];
        layers[1][j] = (float)p.biases[j];
        layers[2][j] = (float)p.weights[j];
    }
    qinet_network_free(network);
    return network_make((qinet_parameters){p.activation, p.interval, p.width, layers[0], layers[1],
                                           layers[2], (float)p.constant, NULL});
}

static qinet_diagnosis *diagnose(const qinet_network *network, bool with_target) {
    qinet_diagnose_options options;
    qinet_diagnose_defaults(&options);
    options.target.evaluate = with_target ? sine : NULL;
    options.max_hessian_width = 0;
    qinet_diagnosis *d;
    ASSERT_OK(qinet_diagnose(&d, network, &options, &error));
    return d;
}

static void expect_limits(qinet_network *network, qinet_limit with_target, qinet_limit alone) {
    for (int k = 0; k < 2; k++) {
        qinet_diagnosis *d = diagnose(network, k);
        qinet_limit expected = k ? with_target : alone;
        cr_expect_eq(d->limit, expected, "not %s: %s", qinet_limit_name(expected), d->summary);
        qinet_diagnosis_free(d);
    }
    qinet_network_free(network);
}

Test(diagnose, names_the_fault_of_a_grid) {
    expect_limits(on_grid(64, 8, 0.22), QINET_LIMIT_NONE, QINET_LIMIT_UNKNOWN);
    expect_limits(on_grid(22, 7, 0.22), QINET_LIMIT_WIDTH, QINET_LIMIT_CANCELLATION);
    expect_limits(on_grid(100, 8, 0.6), QINET_LIMIT_ALIASING, QINET_LIMIT_ALIASING);
    expect_limits(on_grid(64, 0, 0.22), QINET_LIMIT_HALO, QINET_LIMIT_HALO);
    expect_limits(on_grid(64, 8, 0.03), QINET_LIMIT_CANCELLATION, QINET_LIMIT_CANCELLATION);
    expect_limits(in_floats(on_grid(64, 8, 0.22)), QINET_LIMIT_SINGLE_PRECISION,
                  QINET_LIMIT_SINGLE_PRECISION);
}

Test(diagnose, names_the_fault_of_a_training_run) {
    expect_limits(trained(QINET_OPTIMIZER_ADAM, 2000), QINET_LIMIT_STALLED, QINET_LIMIT_PLACEMENT);
    /* Floats are not to blame for an error that is far above their rounding. */
    expect_limits(in_floats(trained(QINET_OPTIMIZER_ADAM, 500)), QINET_LIMIT_STALLED,
                  QINET_LIMIT_PLACEMENT);
}

Test(diagnose, measures_a_grid) {
    qinet_network *network = on_grid(50, 8.5, 0.25); /* 32 cells, with centres in their middles */
    qinet_diagnosis *d = diagnose(network, true);
    cr_expect(d->inside == 32 && d->halo_below == 9 && d->halo_above == 9 && d->saturated == 0);
    cr_expect_float_eq(d->lambda, 0.25, 1e-12);
    cr_expect_float_eq(d->slopes.median, 4, 1e-12);
    cr_expect_float_eq(d->nominal_lambda, 4 * 2.0 / 50, 1e-12);
    cr_expect_lt(d->relative_l2, 1e-13);
    cr_expect_lt(qinet_diagnosis_neurons_needed(d, 1e-3), qinet_diagnosis_neurons_needed(d, 1e-9));
    cr_expect_eq(qinet_diagnosis_neurons_needed(d, 1e-30), SIZE_MAX);
    qinet_diagnosis_free(d);
    qinet_network_free(network);
}

Test(diagnose, finds_copies_idle_neurons_and_cancellation) {
    /* tanh(3x) twice, once mirrored; an idle neuron; a saturated one; and one more. */
    const double w[] = {3, -3, 1, 1, 2}, b[] = {0, 0, 0, 50, 1}, v[] = {501, 500, 0, 1e-9, 1e-9};
    qinet_network *network =
        network_make((qinet_parameters){QINET_TANH, unit, 5, w, b, v, 0, NULL});
    qinet_diagnosis *d = diagnose(network, false);
    cr_expect(d->active == 4 && d->saturated == 1 && d->rank == 2 && d->frontier.count == 3);
    cr_expect(d->frontier_neurons[0] <= 1 && d->frontier_neurons[1] == 4);
    cr_expect_float_eq(d->cancellation, 1001, 1e-3);
    cr_expect(isnan(d->max_error));
    qinet_diagnosis_free(d);
    qinet_network_free(network);
}

/* The pursuit as in a textbook: solve afresh at each step, and correlate the residual. */
Test(diagnose, the_frontier_is_that_of_plain_matching_pursuit) {
    enum {
        WIDTH = 12
    };
    static double x[POINTS], y[POINTS], matrix[WIDTH + 1][POINTS], residual[POINTS];
    qinet_random random = {5};
    qinet_network *network = network_random(&random, QINET_TANH, unit, WIDTH, 8);
    const qinet_parameters *p = qinet_network_parameters(network);
    qinet_diagnose_options options = {.samples = tabulate(x, y, 0), .max_design_width = WIDTH};
    qinet_diagnosis *d;
    ASSERT_OK(qinet_diagnose(&d, network, &options, &error));
    cr_assert_gt(d->frontier.count, 6);
    for (int k = 0; k < 6; k++) {
        for (int i = 0; i < POINTS; i++) {
            matrix[0][i] = 1;
            for (int j = 0; j < k; j++)
                matrix[j + 1][i] = tanh(p->slopes[d->frontier_neurons[j]] * x[i] +
                                        p->biases[d->frontier_neurons[j]]);
            residual[i] = y[i];
        }
        double tau[WIDTH + 1];
        LAPACKE_dgeqrf(LAPACK_COL_MAJOR, POINTS, k + 1, *matrix, POINTS, tau);
        LAPACKE_dormqr(LAPACK_COL_MAJOR, 'L', 'T', POINTS, 1, k + 1, *matrix, POINTS, tau, residual,
                       POINTS);
        memset(residual, 0, (k + 1) * sizeof *residual);
        LAPACKE_dormqr(LAPACK_COL_MAJOR, 'L', 'N', POINTS, 1, k + 1, *matrix, POINTS, tau, residual,
                       POINTS);
        double ratio = LAPACKE_dlange(LAPACK_COL_MAJOR, 'F', POINTS, 1, residual, POINTS) /
                       LAPACKE_dlange(LAPACK_COL_MAJOR, 'F', POINTS, 1, y, POINTS);
        cr_expect_float_eq(d->frontier.values[k], ratio, 1e-10);
        double scores[WIDTH], best = 0;
        for (int j = 0; j < WIDTH; j++) {
            double sum = 0, squares = 0, product = 0;
            for (int i = 0; i < POINTS; i++) {
                double value = tanh(p->slopes[j] * x[i] + p->biases[j]);
                sum += value;
                squares += value * value;
                product += value * residual[i];
            }
            double spread = squares - sum * sum / POINTS;
            scores[j] = spread > 1e-9 ? fabs(product) / sqrt(spread) : 0;
            best = fmax(best, scores[j]);
        }
        cr_expect_float_eq(scores[d->frontier_neurons[k]], best, 1e-8);
    }
    qinet_diagnosis_free(d);
    qinet_network_free(network);
}

Test(diagnose, tells_noise_in_samples_from_a_fault) {
    double x[POINTS], y[POINTS];
    qinet_network *good = on_grid(64, 8, 0.22), *narrow = on_grid(8, 2, 0.4);
    qinet_diagnose_options options = {.samples = tabulate(x, y, 1e-6), .max_design_width = 64};
    for (int k = 0; k < 2; k++) {
        qinet_diagnosis *d;
        ASSERT_OK(qinet_diagnose(&d, k ? narrow : good, &options, &error));
        cr_expect_eq(d->limit, k ? QINET_LIMIT_WIDTH : QINET_LIMIT_NOISE, "%s", d->summary);
        qinet_diagnosis_free(d);
    }
    qinet_diagnosis *d;
    for (size_t i = POINTS; i-- > 0;) { /* ten repeats at each place */
        y[i] += sin(2 * M_PI * x[i - i % 10]) - sin(2 * M_PI * x[i]);
        x[i] = x[i - i % 10];
    }
    ASSERT_OK(qinet_diagnose(&d, good, &options, &error));
    cr_expect_eq(d->limit, QINET_LIMIT_NOISE, "%s", d->summary);
    qinet_diagnosis_free(d);
    y[7] = NAN;
    ASSERT_FAILS(qinet_diagnose(&d, good, &options, &error), QINET_ERROR_ARGUMENT, "index 7");
    options.target.evaluate = sine;
    ASSERT_FAILS(qinet_diagnose(&d, good, &options, &error), QINET_ERROR_ARGUMENT, "not both");
    qinet_network_free(good);
    qinet_network_free(narrow);
}

Test(diagnose, any_network_gets_a_sentence) {
    qinet_random random = {7};
    const size_t widths[] = {1, 2, 9, 40};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++)
        for (size_t k = 0; k < sizeof widths / sizeof *widths; k++) {
            qinet_network *network =
                network_random(&random, a, (qinet_interval){2, 5}, widths[k], 100);
            qinet_diagnosis *d = diagnose(network, k % 2);
            cr_expect(*d->summary && !strstr(d->summary, "nan"), "%s", d->summary);
            cr_expect_eq(d->inside + d->halo_below + d->halo_above + d->saturated, d->active);
            cr_expect_leq(d->rank, d->active);
            qinet_diagnosis_free(d);
            qinet_network_free(network);
        }
}

Test(diagnose, a_wide_network_gets_the_cheap_parts) {
    qinet_network *network = on_grid(1100, 8, 0.22);
    qinet_diagnosis *d;
    ASSERT_OK(qinet_diagnose(&d, network, NULL, &error));
    cr_expect(d->design_points == 0 && d->frontier.count == 0 && d->hessian.count == 0);
    cr_expect_float_eq(d->lambda, 0.22, 1e-9);
    qinet_diagnosis_free(d);
    qinet_network_free(network);
}
