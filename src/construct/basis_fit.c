/* The two solvers for the coefficients of the cardinal basis. */
#include "src/construct/basis.h"
#include "src/construct/scheme.h"
#include "src/train/ridge.h"
#include <cblas.h>
#include <float.h>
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

static qinet_status least_squares(const linear_system *s, qinet_error *error) {
    qinet_arena arena = {0};
    qinet_ridge qr;
    qinet_ridge_allocate(&qr, &arena, s->rows, s->size, 1);
    double *step = qinet_arena_take(&arena, s->size, 1);
    double *residuals = qinet_arena_take(&arena, s->rows, 1);
    qinet_status status = arena.failed ? QINET_OUT_OF_MEMORY(error) : QINET_OK;
    if (status == QINET_OK) {
        for (size_t i = 0; i < s->rows; i++)
            cblas_dcopy((int)s->size, s->matrix + i * s->size, 1, qr.matrix + i, (int)s->rows);
        qinet_ridge_factor(&qr, s->rows, s->size, RIDGE);
    }
    for (int round = 0; round < REFINEMENTS && status == QINET_OK; round++) {
        exact_residuals(residuals, s);
        for (size_t j = 0; j < s->size; j++)
            step[j] = -RIDGE * s->w[j];
        qinet_ridge_solve(step, residuals, &qr);
        cblas_daxpy((int)s->size, 1, step, 1, s->w, 1);
    }
    qinet_arena_clear(&arena);
    return status;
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
