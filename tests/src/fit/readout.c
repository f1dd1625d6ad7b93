#include "src/fit/readout.h"

#include "src/support/random.h"
#include "tests/support/check.h"
#include "tests/support/exact.h"
#include <stdlib.h>

static const qinet_interval unit = {-1, 1};

typedef struct {
    qinet_points view;
    double *x, *y, *low, *weights, *residuals;
} wave;

static qinet_dd sine(double frequency, double x) {
    MPFR_DECL_INIT(value, 160);
    mpfr_set_d(value, x, MPFR_RNDN);
    mpfr_mul_d(value, value, frequency, MPFR_RNDN);
    mpfr_sin(value, value, MPFR_RNDN);
    double high = mpfr_get_d(value, MPFR_RNDN);
    mpfr_sub_d(value, value, high, MPFR_RNDN);
    return (qinet_dd){high, mpfr_get_d(value, MPFR_RNDN)};
}

/* sin(frequency x) at Chebyshev points. */
static wave wave_new(double frequency, size_t count) {
    double *x = calloc(5 * count, sizeof *x);
    wave w = {{count, x, NULL, x + count, x + 2 * count, NULL},
              x,
              x + count,
              x + 2 * count,
              x + 3 * count,
              x + 4 * count};
    for (size_t i = 0; i < count; i++) {
        x[i] = -cos(M_PI * (double)i / (double)(count - 1));
        qinet_dd y = sine(frequency, x[i]);
        w.y[i] = y.high;
        w.low[i] = y.low;
    }
    return w;
}

static qinet_network *fit(wave *w, qinet_activation activation, size_t width) {
    qinet_grid grid;
    qinet_network *network;
    ASSERT_OK(qinet_grid_init(&grid, activation, unit, width, &error));
    qinet_grid_place_uniformly(&grid, 20, qinet_grid_bandwidth(activation, 1e-16));
    ASSERT_OK(
        qinet_readout(&network, w->residuals, &grid, w->view, QINET_LEAST_RIDGE, NULL, &error));
    qinet_grid_clear(&grid);
    return network;
}

static double error_at(const qinet_network *network, double frequency, double x) {
    qinet_dd y = sine(frequency, x);
    return exact_network_error(qinet_network_parameters(network), 0, x, y.high, y.low);
}

Test(fit_readout, reaches_machine_precision_between_its_points_with_each_activation) {
    wave w = wave_new(40, 1500);
    qinet_random random = {1};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        qinet_network *network = fit(&w, a, 400);
        for (int i = 0; i < 4; i++)
            cr_assert_lt(fabs(error_at(network, 40, qinet_random_uniform(&random, -1, 1))), 1e-15,
                         "%s", qinet_activation_name(a));
        cr_assert_float_eq(fabs(w.residuals[700]), fabs(error_at(network, 40, w.x[700])), 1e-24);
        qinet_network_free(network);
    }
    free(w.x);
}

Test(fit_readout, ignores_a_point_of_weight_zero) {
    wave w = wave_new(3, 300);
    for (size_t i = 0; i < w.view.count; i++)
        w.weights[i] = i == 100 ? 0 : 1 + (double)(i % 3);
    w.y[100] += 0.5;
    w.view.weights = w.weights;
    qinet_network *network = fit(&w, QINET_TANH, 80);
    cr_assert_lt(fabs(error_at(network, 3, w.x[100])), 1e-15);
    cr_assert_float_eq(w.residuals[100], 0.5, 1e-15);
    qinet_network_free(network);
    free(w.x);
}

Test(fit_readout, interpolates_fewer_points_than_neurons) {
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        wave w = wave_new(3, 5);
        qinet_network_free(fit(&w, a, 300));
        for (size_t i = 0; i < w.view.count; i++)
            cr_assert_lt(fabs(w.residuals[i]), 1e-15, "%s", qinet_activation_name(a));
        free(w.x);
    }
}
