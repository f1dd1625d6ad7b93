/* Both spectra, against differences of the loss in ball arithmetic. */
#include "ref/network/activation.h"
#include "tests/support/check.h"
#include "tests/support/networks.h"
#include <lapacke.h>
#include <math.h>
#include <qinet/diagnose.h>

enum {
    WIDTH = 3,
    ORDER = 3 * WIDTH + 1,
    POINTS = 12,
    PRECISION = 256,
    STEP_BITS = 50 /* a central difference then errs by about 2^-100 */
};

/* The mean of (net - y)^2, with the parameters in the order w, b, v, c. */
static void enclose_loss(arb_t loss, arb_srcptr parameters, qinet_activation activation,
                         const double *x, arb_srcptr y) {
    arb_ptr scratch = _arb_vec_init(3), z = scratch, value = scratch + 1, residual = scratch + 2;
    arb_zero(loss);
    for (int i = 0; i < POINTS; i++) {
        arb_sub(residual, parameters + ORDER - 1, y + i, PRECISION);
        for (int j = 0; j < WIDTH; j++) {
            arb_set_d(z, x[i]);
            arb_mul(z, z, parameters + j, PRECISION);
            arb_add(z, z, parameters + WIDTH + j, PRECISION);
            qinet_activation_series(value, activation, z, 1, PRECISION);
            arb_addmul(residual, value, parameters + 2 * WIDTH + j, PRECISION);
        }
        arb_addmul(loss, residual, residual, PRECISION);
    }
    arb_div_ui(loss, loss, POINTS, PRECISION);
    _arb_vec_clear(scratch, 3);
}

static double second_derivative(const qinet_parameters *p, int k, int l, const double *x,
                                arb_srcptr y) {
    arb_ptr parameters = _arb_vec_init(ORDER + 3), step = parameters + ORDER;
    arb_ptr loss = step + 1, sum = step + 2;
    for (int corner = 0; corner < 4; corner++) {
        for (int j = 0; j < WIDTH; j++) {
            arb_set_d(parameters + j, p->slopes[j]);
            arb_set_d(parameters + WIDTH + j, p->biases[j]);
            arb_set_d(parameters + 2 * WIDTH + j, p->weights[j]);
        }
        arb_set_d(parameters + ORDER - 1, p->constant);
        slong first = corner & 1 ? 1 : -1, second = corner & 2 ? 1 : -1;
        arb_set_d(step, ldexp(1, -STEP_BITS));
        arb_addmul_si(parameters + k, step, first, PRECISION);
        arb_addmul_si(parameters + l, step, second, PRECISION);
        enclose_loss(loss, parameters, p->activation, x, y);
        arb_addmul_si(sum, loss, first * second, PRECISION);
    }
    arb_mul_2exp_si(sum, sum, 2 * STEP_BITS - 2);
    cr_assert_lt(mag_get_d(arb_radref(sum)), 1e-25);
    double value = arf_get_d(arb_midref(sum), ARF_RND_NEAR);
    _arb_vec_clear(parameters, ORDER + 3);
    return value;
}

static void expect_spectrum(qinet_spectrum spectrum, const qinet_parameters *p, const double *x,
                            const double *values) {
    double matrix[ORDER][ORDER] = {{0}}, ascending[ORDER];
    arb_ptr y = _arb_vec_init(POINTS);
    for (int i = 0; i < POINTS; i++)
        arb_set_d(y + i, values[i]);
    for (int k = 0; k < ORDER; k++)
        for (int l = 0; l <= k; l++)
            matrix[k][l] = second_derivative(p, k, l, x, y);
    _arb_vec_clear(y, POINTS);
    cr_assert_eq(LAPACKE_dsyev(LAPACK_COL_MAJOR, 'N', 'U', ORDER, *matrix, ORDER, ascending), 0);
    cr_assert_eq(spectrum.count, ORDER);
    for (int k = 0; k < ORDER; k++)
        cr_expect_float_eq(spectrum.values[k], ascending[ORDER - 1 - k],
                           1e-13 * ascending[ORDER - 1], "%s, eigenvalue %d",
                           qinet_activation_name(p->activation), k);
}

Test(diagnose_hessian, both_spectra_for_every_activation) {
    qinet_random random = {1};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        qinet_network *network = network_random(&random, a, (qinet_interval){-1, 2}, WIDTH, 4);
        double x[POINTS], y[POINTS], met[POINTS];
        for (int i = 0; i < POINTS; i++) {
            x[i] = -1 + 0.25 * i;
            y[i] = qinet_random_uniform(&random, -1, 1);
        }
        qinet_diagnose_options options = {.samples = {x, y, POINTS}, .max_hessian_width = WIDTH};
        qinet_diagnosis *d;
        ASSERT_OK(qinet_diagnose(&d, network, &options, &error));
        expect_spectrum(d->hessian, qinet_network_parameters(network), x, y);
        /* The Gauss-Newton matrix is the Hessian for samples that the network meets. */
        for (int i = 0; i < POINTS; i++)
            met[i] = y[i] + d->residuals[i];
        expect_spectrum(d->gauss_newton, qinet_network_parameters(network), x, met);
        qinet_diagnosis_free(d);
        qinet_network_free(network);
    }
    flint_cleanup();
}
