/* The two solvers for the coefficients of the cardinal basis. */
#include "src/construct/basis.h"
#include "src/construct/scheme.h"
#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

/* The functions of the halo are nearly dependent on the interval. A ridge at the level of rounding
 * keeps their coefficients small. */
#define RIDGE (2 * DBL_EPSILON)

enum {
    DEFAULT_STEPS = 10000,
    REFINEMENTS = 3,
    POWER_STEPS = 30
};

typedef struct {
    size_t rows, size;
    const double *matrix; /* by rows */
    const double *y;
    double *w;
    const qinet_control *control;
} linear_system;

void qinet_basis_defaults(qinet_basis_options *options) {
    *options = (qinet_basis_options){.method = QINET_BASIS_LEAST_SQUARES, .steps = DEFAULT_STEPS};
}

/* y - A w, summed in extended precision. */
static void exact_residuals(double *residuals, const linear_system *s) {
    for (size_t i = 0; i < s->rows; i++) {
        qinet_dd sum = {s->y[i], 0};
        for (size_t j = 0; j < s->size; j++)
            sum = qinet_dd_add(sum, qinet_dd_product(-s->matrix[i * s->size + j], s->w[j]));
        residuals[i] = sum.high;
    }
}

/* A matrix stored by rows is its own transpose stored by columns, so LAPACK's LQ is our QR. */
static qinet_status least_squares(const linear_system *s, qinet_error *error) {
    size_t size = s->size, rows = s->rows + size;
    lapack_int n = (lapack_int)size, m = (lapack_int)rows;
    double *factors = calloc(rows * size + size + rows, sizeof *factors);
    if (!factors)
        return QINET_OUT_OF_MEMORY(error);
    double *reflectors = factors + rows * size, *step = reflectors + size;
    memcpy(factors, s->matrix, s->rows * size * sizeof *factors);
    for (size_t j = 0; j < size; j++)
        factors[(s->rows + j) * size + j] = RIDGE;

    bool solved = LAPACKE_dgelqf(LAPACK_COL_MAJOR, n, m, factors, n, reflectors) == 0;
    for (int round = 0; round < REFINEMENTS && solved; round++) {
        exact_residuals(step, s);
        for (size_t j = 0; j < size; j++)
            step[s->rows + j] = -RIDGE * s->w[j];
        solved = LAPACKE_dormlq(LAPACK_COL_MAJOR, 'L', 'N', m, 1, n, factors, n, reflectors, step,
                                m) == 0;
        cblas_dtrsv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, n, factors, n, step, 1);
        cblas_daxpy(n, 1, step, 1, s->w, 1);
    }
    free(factors);
    return solved ? QINET_OK : QINET_OUT_OF_MEMORY(error); /* LAPACKE's workspace */
}

/* Sets `gradient` to A'(A w - weight y). */
static void gradient_at(double *gradient, double *residuals, const linear_system *s,
                        const double *w, double weight) {
    int m = (int)s->rows, n = (int)s->size;
    memcpy(residuals, s->y, s->rows * sizeof *residuals);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, m, n, 1, s->matrix, n, w, 1, -weight, residuals, 1);
    cblas_dgemv(CblasRowMajor, CblasTrans, m, n, 1, s->matrix, n, residuals, 1, 0, gradient, 1);
}

/* A step that is safely short of 1 / |A'A|, whose norm the power method finds from below. */
static double step_length(double *vector, double *residuals, const linear_system *s) {
    double norm = 1;
    for (size_t j = 0; j < s->size; j++)
        vector[j] = 1 / (double)(j + 1);
    for (int i = 0; i < POWER_STEPS; i++) {
        gradient_at(vector, residuals, s, vector, 0);
        norm = cblas_dnrm2((int)s->size, vector, 1);
        cblas_dscal((int)s->size, 1 / norm, vector, 1);
    }
    return 0.8 / norm;
}

/* The momentum starts afresh whenever it points uphill. */
static qinet_status descend(const linear_system *s, size_t steps, qinet_error *error) {
    double *ahead = calloc(2 * s->size + s->rows, sizeof *ahead);
    if (!ahead)
        return QINET_OUT_OF_MEMORY(error);
    double *gradient = ahead + s->size, *residuals = gradient + s->size;
    double length = step_length(gradient, residuals, s), age = 0;
    qinet_status status = QINET_OK;
    for (size_t step = 0; step < steps && status == QINET_OK; step++) {
        gradient_at(gradient, residuals, s, ahead, 1);
        double climb = 0, momentum = age / (age + 3);
        for (size_t j = 0; j < s->size; j++) {
            double next = ahead[j] - length * gradient[j], move = next - s->w[j];
            climb += gradient[j] * move;
            ahead[j] = next + momentum * move;
            s->w[j] = next;
        }
        age = climb > 0 ? 0 : age + 1;
        qinet_progress progress = {"descending", (double)step / (double)steps, s->size, NAN};
        status = qinet_control_report(s->control, progress, error);
    }
    free(ahead);
    return status;
}

static qinet_status check_samples(qinet_samples samples, qinet_interval interval, size_t size,
                                  qinet_error *error) {
    if (samples.count == 0)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there are no samples");
    if (samples.count > QINET_MAX_BASIS_ENTRIES / size)
        return QINET_FAIL(error, QINET_ERROR_LIMIT,
                          "%zu samples of %zu functions are past the limit of %zu entries",
                          samples.count, size, QINET_MAX_BASIS_ENTRIES);
    for (size_t i = 0; i < samples.count; i++)
        if (!(samples.x[i] >= interval.lower && samples.x[i] <= interval.upper))
            return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                              "sample %zu, at x = %g, is outside the interval [%g, %g]", i,
                              samples.x[i], interval.lower, interval.upper);
    return qinet_check_finite("value", samples.y, samples.count, error);
}

qinet_status qinet_basis_fit(double *coefficients, const qinet_basis *basis, qinet_samples samples,
                             const qinet_basis_options *options, qinet_error *error) {
    qinet_basis_options defaults;
    qinet_basis_defaults(&defaults);
    options = options ? options : &defaults;
    if ((unsigned)options->method > QINET_BASIS_GRADIENT_DESCENT)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there is no method number %d",
                          (int)options->method);
    size_t size;
    QINET_TRY(qinet_basis_size(&size, basis, error));
    QINET_TRY(check_samples(samples, basis->interval, size, error));
    double *matrix = calloc((samples.count + 1) * size, sizeof *matrix);
    if (!matrix)
        return QINET_OUT_OF_MEMORY(error);

    linear_system s = {samples.count,    size, matrix, samples.y, matrix + samples.count * size,
                       &options->control};
    qinet_status status =
        qinet_basis_matrix(matrix, basis, samples.x, samples.count, s.control, error);
    if (status == QINET_OK)
        status = options->method == QINET_BASIS_LEAST_SQUARES ? least_squares(&s, error)
                                                              : descend(&s, options->steps, error);
    if (status == QINET_OK)
        memcpy(coefficients, s.w, size * sizeof *coefficients);
    free(matrix);
    return status;
}
