/* The curvature of the loss L = (1/M) sum_i r_i^2, with r_i = net(x_i) - y_i:
 *
 *     Hessian = (2/M) (J'J + sum_i r_i (the Hessian of net(x_i))),
 *
 * whose first term is the Gauss-Newton matrix. */
#include "src/diagnose/examination.h"

#include "src/activation/activation.h"
#include "src/train/jacobian.h"
#include <cblas.h>
#include <lapacke.h>
#include <stdlib.h>

/* Adds the second term to the upper triangle. Each v act(w x + b) couples its own three parameters
 * only. */
static qinet_status add_curvature(double *matrix, const qinet_parameters *network,
                                  const qinet_trace *trace, qinet_error *error) {
    double *first = malloc(2 * trace->count * sizeof *first);
    if (!first)
        return QINET_OUT_OF_MEMORY(error);
    double *second = first + trace->count;
    size_t width = network->width, order = 3 * width + 1;
    for (size_t j = 0; j < width; j++) {
        qinet_trace_arguments(first, trace, network, j);
        qinet_activation_values(NULL, first, second, network->activation, first, trace->count);
        size_t w = j, b = width + j, v = 2 * width + j;
        for (size_t i = 0; i < trace->count; i++) {
            double x = trace->x[i], slope = trace->residuals[i] * first[i];
            double bend = trace->residuals[i] * network->weights[j] * second[i];
            matrix[w + w * order] += bend * x * x;
            matrix[w + b * order] += bend * x;
            matrix[b + b * order] += bend;
            matrix[w + v * order] += slope * x;
            matrix[b + v * order] += slope;
        }
    }
    free(first);
    return QINET_OK;
}

/* Overwrites the upper triangle. A matrix that has overflowed gets no spectrum. */
static qinet_status find_eigenvalues(qinet_spectrum *spectrum, double *matrix, int order,
                                     double factor, qinet_error *error) {
    if (!isfinite(LAPACKE_dlange_work(LAPACK_COL_MAJOR, 'M', order, order, matrix, order, NULL)))
        return QINET_OK;
    spectrum->values = malloc(order * sizeof *spectrum->values);
    if (!spectrum->values)
        return QINET_OUT_OF_MEMORY(error);
    int fault = LAPACKE_dsyev(LAPACK_COL_MAJOR, 'N', 'U', order, matrix, order, spectrum->values);
    if (fault)
        return fault == LAPACK_WORK_MEMORY_ERROR ? QINET_OUT_OF_MEMORY(error) : QINET_OK;
    spectrum->count = order;
    cblas_dscal(order, factor, spectrum->values, 1);
    LAPACKE_dlasrt('D', order, spectrum->values);
    return QINET_OK;
}

static qinet_status find_spectra(qinet_examination *exam, double *jacobian, double *matrix,
                                 const qinet_trace *trace, qinet_error *error) {
    qinet_diagnosis *d = exam->result;
    int rows = (int)trace->count, order = 3 * (int)exam->network.width + 1;
    double factor = 2.0 / rows;
    QINET_TRY(qinet_examination_report(exam, "finding the Hessian", 0, error));
    qinet_jacobian(jacobian, &exam->network, trace->x, rows);
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, order, rows, 1, jacobian, rows, 0, matrix,
                order);
    QINET_TRY(add_curvature(matrix, &exam->network, trace, error));
    QINET_TRY(qinet_examination_report(exam, "finding the Hessian", 0.2, error));
    QINET_TRY(find_eigenvalues(&d->hessian, matrix, order, factor, error));
    if (d->hessian.count == 0)
        return QINET_OK;
    /* Squared singular values reach down to 1e-32 of the largest; those of J'J would stop at 1e-16.
     */
    QINET_TRY(qinet_examination_report(exam, "finding the Hessian", 0.5, error));
    QINET_TRY(qinet_singular_values(&d->gauss_newton, jacobian, rows, order, error));
    for (size_t k = 0; k < d->gauss_newton.count; k++)
        d->gauss_newton.values[k] *= factor * d->gauss_newton.values[k];
    return QINET_OK;
}

qinet_status qinet_examine_hessian(qinet_examination *exam, qinet_error *error) {
    size_t order = 3 * exam->network.width + 1;
    qinet_trace trace;
    QINET_TRY(qinet_trace_for_matrix(&trace, &exam->trace, exam->network.width + 1, error));
    double *jacobian = malloc(trace.count * order * sizeof *jacobian);
    double *matrix = calloc(order * order, sizeof *matrix);
    qinet_status status = jacobian && matrix ? find_spectra(exam, jacobian, matrix, &trace, error)
                                             : QINET_OUT_OF_MEMORY(error);
    free(jacobian);
    free(matrix);
    free(trace.x);
    return status;
}
