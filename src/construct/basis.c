/* The functions of the cardinal basis. */
#include "src/construct/basis.h"

#include "src/construct/choose.h"
#include "src/construct/operators.h"
#include "src/construct/scheme.h"
#include "src/construct/stencil.h"
#include <float.h>
#include <stdlib.h>

/* The sums of the basis are this scheme's operator QINET_CUT_SAMPLES. Sinc uses only its grid. */
static qinet_status scheme_of(qinet_scheme *scheme, const qinet_basis *basis, qinet_error *error) {
    if ((unsigned)basis->kernel > QINET_BASIS_SINC)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there is no kernel number %d",
                          (int)basis->kernel);
    if (basis->kernel == QINET_BASIS_SINC && basis->bandwidth != 0 && basis->bandwidth != 1)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "lambda = %g does not suit sinc, which is a cardinal function only at 1",
                          basis->bandwidth);
    qinet_activation activation =
        basis->kernel == QINET_BASIS_GAUSSIAN ? QINET_GAUSSIAN : QINET_SECH2;
    double bandwidth =
        basis->bandwidth != 0 ? basis->bandwidth : qinet_choose_bandwidth(activation, DBL_EPSILON);
    QINET_TRY(qinet_scheme_check_kernel(activation, bandwidth, error));
    *scheme = (qinet_scheme){.activation = activation,
                             .interval = basis->interval,
                             .cells = basis->cells,
                             .bandwidth = bandwidth,
                             .halo = basis->halo,
                             .stencil = qinet_choose_stencil(activation, bandwidth, DBL_EPSILON)};
    QINET_TRY(qinet_scheme_check(scheme, error));
    if (qinet_scheme_kernel_count(scheme) > QINET_MAX_BASIS_SIZE)
        return QINET_FAIL(error, QINET_ERROR_LIMIT,
                          "a basis of %zu functions is past the limit of %zu",
                          qinet_scheme_kernel_count(scheme), QINET_MAX_BASIS_SIZE);
    return QINET_OK;
}

qinet_status qinet_basis_size(size_t *size, const qinet_basis *basis, qinet_error *error) {
    qinet_scheme scheme;
    QINET_TRY(scheme_of(&scheme, basis, error));
    *size = qinet_scheme_kernel_count(&scheme);
    return QINET_OK;
}

/* sinc(t - k) for k = -R .. N + R. The sine is taken of the distance to the nearest node. */
static void sinc_row(double *row, const qinet_scheme *scheme, double x) {
    qinet_dd t = qinet_scheme_place(scheme, x);
    double nearest = round(t.high), offset = (t.high - nearest) + t.low;
    double sine = sin(M_PI * offset) / M_PI;
    for (size_t j = 0; j < qinet_scheme_kernel_count(scheme); j++) {
        double whole = nearest + (double)scheme->halo - (double)j, distance = whole + offset;
        row[j] = distance == 0 ? 1 : (fmod(whole, 2) == 0 ? sine : -sine) / distance;
    }
}

/* L(t - k) is the convolution of the stencil with the kernels kappa(t - m). */
static void cardinal_row(double *row, const qinet_scheme *scheme, const qinet_stencil *stencil,
                         double x, qinet_dd *scratch) {
    size_t size = qinet_scheme_kernel_count(scheme);
    qinet_dd *kernels = scratch + size;
    qinet_scheme_kernel_values(kernels, scheme, qinet_scheme_place(scheme, x),
                               -(double)(scheme->halo + scheme->stencil),
                               qinet_scheme_sample_count(scheme));
    qinet_stencil_apply(scratch, stencil, kernels, size);
    for (size_t j = 0; j < size; j++)
        row[j] = scratch[j].high;
}

qinet_status qinet_basis_matrix(double *matrix, const qinet_basis *basis, const double *x,
                                size_t count, const qinet_control *control, qinet_error *error) {
    qinet_scheme scheme;
    qinet_stencil *stencil;
    QINET_TRY(scheme_of(&scheme, basis, error));
    QINET_TRY(qinet_stencil_new(&stencil, &scheme, error));
    size_t size = qinet_scheme_kernel_count(&scheme);
    qinet_dd *scratch = malloc((size + qinet_scheme_sample_count(&scheme)) * sizeof *scratch);
    qinet_status status = scratch ? QINET_OK : QINET_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count && status == QINET_OK; i++) {
        if (basis->kernel == QINET_BASIS_SINC)
            sinc_row(matrix + i * size, &scheme, x[i]);
        else
            cardinal_row(matrix + i * size, &scheme, stencil, x[i], scratch);
        qinet_progress progress = {"tabulating", (double)i / (double)count, size, NAN};
        status = qinet_control_report(control, progress, error);
    }
    free(scratch);
    free(stencil);
    return status;
}

static qinet_status sum_sincs(double *y, const qinet_scheme *scheme, const double *coefficients,
                              const double *x, size_t count, qinet_error *error) {
    size_t size = qinet_scheme_kernel_count(scheme);
    double *row = calloc(size, sizeof *row);
    if (!row)
        return QINET_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        sinc_row(row, scheme, x[i]);
        qinet_dd sum = {0, 0};
        for (size_t j = 0; j < size; j++)
            sum = qinet_dd_add(sum, qinet_dd_product(coefficients[j], row[j]));
        y[i] = sum.high;
    }
    free(row);
    return QINET_OK;
}

static qinet_status sum_cardinals(double *y, const qinet_scheme *scheme, const double *coefficients,
                                  const double *x, size_t count, qinet_error *error) {
    size_t length = qinet_scheme_sample_count(scheme);
    double *samples = calloc(length, sizeof *samples);
    if (!samples)
        return QINET_OUT_OF_MEMORY(error);
    for (size_t j = 0; j < qinet_scheme_kernel_count(scheme); j++)
        samples[scheme->stencil + j] = coefficients[j];
    qinet_status status = qinet_scheme_interpolate(
        y, scheme, QINET_CUT_SAMPLES, (qinet_extended){samples, NULL, length}, x, count, error);
    free(samples);
    return status;
}

qinet_status qinet_basis_evaluate(double *y, const qinet_basis *basis, const double *coefficients,
                                  const double *x, size_t count, qinet_error *error) {
    qinet_scheme scheme;
    QINET_TRY(scheme_of(&scheme, basis, error));
    QINET_TRY(
        qinet_check_finite("coefficient", coefficients, qinet_scheme_kernel_count(&scheme), error));
    QINET_TRY(qinet_check_finite("point", x, count, error));
    return basis->kernel == QINET_BASIS_SINC
               ? sum_sincs(y, &scheme, coefficients, x, count, error)
               : sum_cardinals(y, &scheme, coefficients, x, count, error);
}
