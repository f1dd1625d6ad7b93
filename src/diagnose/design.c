/* The linear problem of a frozen hidden layer: its numerical rank, and its pruning frontier. */
#include "src/diagnose/examination.h"

#include "src/activation/activation.h"
#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEPS_PER_REPORT = 64
};

/* The neurons' columns and then y's, less their means. It is soon replaced by the R of its QR
 * factorisation, which has the same singular values and least-squares problems, in fewer rows. */
typedef struct {
    int rows, width; /* there are width + 1 columns */
    double *matrix;
    double
        *sizes; /* the columns' norms before their means were taken: the scale of their rounding */
    double *norms; /* and after */
    double *scratch;
    double rounding; /* of a column in the factorisation, over its size */
} design;

static double *column_of(const design *a, int j) {
    return a->matrix + (size_t)j * a->rows;
}

static void fill(design *a, const qinet_examination *exam, const qinet_trace *trace) {
    for (int j = 0; j <= a->width; j++) {
        double *column = column_of(a, j);
        if (j < a->width) {
            qinet_trace_arguments(column, trace, &exam->network, j);
            qinet_activation_values(column, NULL, NULL, exam->network.activation, column, a->rows);
        } else {
            for (int i = 0; i < a->rows; i++)
                column[i] = trace->y[i] / exam->scale;
        }
        a->sizes[j] = cblas_dnrm2(a->rows, column, 1);
        for (int pass = 0; pass < 2; pass++) { /* the second takes the rounding of the first */
            double sum = 0;
            for (int i = 0; i < a->rows; i++)
                sum += column[i];
            for (int i = 0; i < a->rows; i++)
                column[i] -= sum / a->rows;
        }
        a->norms[j] = cblas_dnrm2(a->rows, column, 1);
    }
}

static qinet_status triangulate(design *a, qinet_error *error) {
    int columns = a->width + 1;
    if (a->rows <= columns)
        return QINET_OK;
    if (LAPACKE_dgeqrf(LAPACK_COL_MAJOR, a->rows, columns, a->matrix, a->rows, a->scratch) != 0)
        return QINET_OUT_OF_MEMORY(error);
    for (int j = 0; j < columns; j++) {
        double *packed = a->matrix + (size_t)j * columns;
        memmove(packed, column_of(a, j), (j + 1) * sizeof *packed);
        memset(packed + j + 1, 0, (columns - j - 1) * sizeof *packed);
    }
    a->rows = columns;
    return QINET_OK;
}

qinet_status qinet_singular_values(qinet_spectrum *spectrum, double *matrix, size_t rows,
                                   size_t columns, qinet_error *error) {
    /* With fewer rows than columns, the last values are zero. */
    spectrum->values = calloc(columns + 1, sizeof *spectrum->values);
    if (!spectrum->values)
        return QINET_OUT_OF_MEMORY(error);
    int fault = LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'N', (int)rows, (int)columns, matrix, (int)rows,
                               spectrum->values, NULL, 1, NULL, 1);
    spectrum->count = fault ? 0 : columns;
    return fault == LAPACK_WORK_MEMORY_ERROR ? QINET_OUT_OF_MEMORY(error) : QINET_OK;
}

/* A singular value counts if rounding could not have made it. */
static qinet_status find_rank(qinet_diagnosis *d, const design *a, qinet_error *error) {
    size_t bytes = (size_t)a->rows * a->width * sizeof(double);
    double *copy = malloc(bytes);
    if (!copy)
        return QINET_OUT_OF_MEMORY(error);
    qinet_status status = qinet_singular_values(&d->singular_values, memcpy(copy, a->matrix, bytes),
                                                a->rows, a->width, error);
    free(copy);
    double noise = a->rounding * cblas_dnrm2(a->width, a->sizes, 1);
    while (d->rank < d->singular_values.count && d->singular_values.values[d->rank] > noise)
        d->rank++;
    return status;
}

/* After k reflections, rows k and on hold what the chosen columns leave of y and of the others.
 * Returns the column from k on that correlates best with the former, or -1 if all that is left of
 * them is rounding. */
static int pick(design *a, int k) {
    int left = a->rows - k;
    double *correlations = a->scratch;
    cblas_dgemv(CblasColMajor, CblasTrans, left, a->width - k, 1, column_of(a, k) + k, a->rows,
                column_of(a, a->width) + k, 1, 0, correlations + k, 1);
    for (;;) {
        int best = -1;
        for (int j = k; j < a->width; j++)
            if (a->norms[j] > 0 && (best < 0 || fabs(correlations[j]) / a->norms[j] >
                                                    fabs(correlations[best]) / a->norms[best]))
                best = j;
        if (best < 0 || cblas_dnrm2(left, column_of(a, best) + k, 1) > a->rounding * a->sizes[best])
            return best;
        a->norms[best] = 0;
    }
}

static void bring_forward(design *a, size_t *neurons, int k, int j) {
    cblas_dswap(a->rows, column_of(a, k), 1, column_of(a, j), 1);
    a->norms[j] = a->norms[k];
    a->sizes[j] = a->sizes[k];
    size_t neuron = neurons[j];
    neurons[j] = neurons[k];
    neurons[k] = neuron;
}

/* Householder's reflection that clears column k below row k, applied to the later columns. */
static void reflect(design *a, int k) {
    double tau, *vector = column_of(a, k) + k;
    LAPACKE_dlarfg_work(a->rows - k, vector, vector + 1, 1, &tau);
    *vector = 1;
    LAPACKE_dlarfx_work(LAPACK_COL_MAJOR, 'L', a->rows - k, a->width - k, vector, tau,
                        vector + a->rows, a->rows, a->scratch);
}

/* Orthogonal matching pursuit, as a QR factorisation whose pivots follow the residual. */
static qinet_status pursue(qinet_examination *exam, design *a, qinet_error *error) {
    qinet_diagnosis *d = exam->result;
    d->frontier.values = malloc((a->width + 1) * sizeof *d->frontier.values);
    d->frontier_neurons = malloc(a->width * sizeof *d->frontier_neurons);
    if (!d->frontier.values || !d->frontier_neurons)
        return QINET_OUT_OF_MEMORY(error);
    memcpy(d->frontier_neurons, exam->neurons, a->width * sizeof *d->frontier_neurons);
    for (int k = 0;; k++) {
        double residual = cblas_dnrm2(a->rows - k, column_of(a, a->width) + k, 1);
        d->frontier.values[d->frontier.count++] = residual > 0 ? residual / a->sizes[a->width] : 0;
        int next = k < a->width && k + 1 < a->rows && residual > 0 ? pick(a, k) : -1;
        if (next < 0)
            return QINET_OK;
        if (k % STEPS_PER_REPORT == 0)
            QINET_TRY(qinet_examination_report(exam, "pruning", (double)k / a->width, error));
        bring_forward(a, d->frontier_neurons, k, next);
        reflect(a, k);
    }
}

static qinet_status analyse(qinet_examination *exam, design *a, const qinet_trace *trace,
                            qinet_error *error) {
    QINET_TRY(qinet_examination_report(exam, "finding the rank", 0, error));
    fill(a, exam, trace);
    if (!isfinite(cblas_dasum(a->width, a->norms, 1))) /* a ramp can overflow */
        return QINET_OK;
    exam->result->design_points = trace->count;
    QINET_TRY(triangulate(a, error));
    QINET_TRY(qinet_examination_report(exam, "finding the rank", 0.5, error));
    QINET_TRY(find_rank(exam->result, a, error));
    return pursue(exam, a, error);
}

qinet_status qinet_examine_design(qinet_examination *exam, qinet_error *error) {
    size_t columns = exam->network.width + 1;
    qinet_trace trace;
    QINET_TRY(qinet_trace_for_matrix(&trace, &exam->trace, columns, error));
    double *storage = malloc((trace.count + 3) * columns * sizeof *storage);
    qinet_status status = storage ? QINET_OK : QINET_OUT_OF_MEMORY(error);
    if (status == QINET_OK) {
        design a = {(int)trace.count,
                    (int)columns - 1,
                    storage + 3 * columns,
                    storage,
                    storage + columns,
                    storage + 2 * columns,
                    DBL_EPSILON * sqrt((double)trace.count)};
        status = analyse(exam, &a, &trace, error);
    }
    free(storage);
    free(trace.x);
    return status;
}
