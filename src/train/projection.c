#include "src/train/projection.h"

#include "src/train/jacobian.h"
#include <cblas.h>
#include <lapacke.h>
#include <string.h>

/* The least ridge, over the norm of a typical column. */
static const double rounding_ridge = DBL_EPSILON / 8;
/* Samples that look like noise would drive it up without end, and leave nothing to descend. */
static const double largest_ridge = 0.01;
/* Weights this many times y have fitted rounding errors, and must not vouch for a small ridge. */
static const double largest_weights = 1e7;
/* The ridge has settled once it would grow by less than the first factor. Until then the suggestion
 * tends to fall short, and is raised by the second. */
static const double settled = 1.5, stride = 10;

double qinet_projection_allocate(qinet_projection *p, qinet_arena *arena,
                                 const qinet_training_set *set, size_t width, size_t sides) {
    size_t columns = width + 1;
    p->set = set;
    qinet_ridge_allocate(&p->qr, arena, set->count, columns, sides > columns ? sides : columns);
    p->parameters = qinet_arena_take(arena, 3, columns);
    p->readout = qinet_arena_take(arena, columns, 1);
    p->residual = qinet_arena_take(arena, set->count, 1);
    p->square = qinet_arena_take(arena, columns, columns);
    p->basis = qinet_arena_take(arena, set->count, columns);
    p->midpoints = qinet_arena_take(arena, set->count, 1);
    p->misses = qinet_arena_take(arena, set->count, 1);
    p->variances = qinet_arena_take(arena, set->count, 1);
    p->correction = qinet_arena_take(arena, columns, 1);
    return 2.0 * set->count * columns * columns;
}

static void fill_design(double *matrix, const qinet_projection *p, const double *x, size_t count) {
    qinet_parameters network = qinet_set_scaled_view(p->set, p->parameters, p->width);
    qinet_features(matrix, NULL, &network, x, count);
    for (size_t i = 0; i < count; i++)
        matrix[p->width * count + i] = 1;
}

void qinet_projection_solve(qinet_projection *p, const double *standard, size_t width,
                            double ridge) {
    const qinet_training_set *set = p->set;
    size_t count = set->count, columns = width + 1;
    p->width = width;
    qinet_set_from_standard(p->parameters, set, standard, width);
    fill_design(p->qr.matrix, p, set->x, count);
    double squares = cblas_ddot(count * columns, p->qr.matrix, 1, p->qr.matrix, 1);
    p->ridge = fmax(ridge, rounding_ridge * sqrt(squares / (double)columns));
    qinet_ridge_factor(&p->qr, count, columns, p->ridge);

    memset(p->readout, 0, columns * sizeof *p->readout);
    for (size_t i = 0; i < count; i++)
        p->residual[i] = set->y[i] - set->y_axis.middle;
    qinet_ridge_solve(p->readout, p->residual, &p->qr);
    cblas_dcopy(columns, p->readout, 1, p->parameters + 2 * width, 1);
    p->parameters[3 * width] += set->y_axis.middle;

    p->misfit = cblas_dnrm2(count, p->residual, 1);
    p->complexity = 0;
    for (size_t j = 0; j < columns; j++)
        p->complexity += log(fabs(p->qr.triangle[j * (columns + 1)]) / p->ridge) / (double)count;
}

/* How many numbers the readout takes from the samples: the trace of A (R^T R)^-1 A^T. */
static double degrees_of_freedom(qinet_projection *p) {
    size_t n = p->width + 1;
    cblas_dcopy(n * n, p->qr.triangle, 1, p->square, 1);
    /* The diagonal is no smaller than the ridge, so the inverse exists. */
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', n, p->square, n);
    return (double)n - p->ridge * p->ridge * cblas_ddot(n * n, p->square, 1, p->square, 1);
}

double qinet_projection_next_ridge(qinet_projection *p) {
    double freedom = degrees_of_freedom(p), size = cblas_dnrm2(p->width + 1, p->readout, 1);
    double squares = p->misfit * p->misfit - (p->ridge * size) * (p->ridge * size);
    double sigma = sqrt(squares / ((double)p->set->count - freedom));
    double ridge = sigma / fmin(size / sqrt(freedom), largest_weights * p->set->y_axis.radius);
    return isfinite(ridge) ? fmin(ridge, largest_ridge) : p->ridge;
}

/* It climbs from the least ridge to the first peak of the evidence. A further peak would be one at
 * which a large ridge hides the signal, and then seems right for what is left. */
void qinet_projection_settle(qinet_projection *p, const double *standard, size_t width) {
    qinet_projection_solve(p, standard, width, 0);
    for (;;) {
        double next = qinet_projection_next_ridge(p), ridge = p->ridge;
        double objective = log(p->misfit) + p->complexity;
        if (!(next > settled * ridge))
            return;
        qinet_projection_solve(p, standard, width, fmin(stride * next, largest_ridge));
        if (!(log(p->misfit) + p->complexity < objective)) {
            qinet_projection_solve(p, standard, width, next);
            return;
        }
    }
}

void qinet_projection_basis(double *basis, qinet_projection *p) {
    size_t columns = p->width + 1;
    LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'A', columns, columns, 0, 1, p->square, columns);
    memset(basis, 0, p->set->count * columns * sizeof *basis);
    qinet_ridge_rotate(p->square, basis, &p->qr, false, columns);
}

/* The leverage at x is |a(x) R^-1|^2, for the row a(x) of features: the variance of the fit there,
 * over that of the noise. It is huge where the samples leave the network free to swing. */
static void sum_squares(double *leverages, const qinet_projection *p, size_t count) {
    memset(leverages, 0, count * sizeof *leverages);
    for (size_t j = 0; j <= p->width; j++) {
        const double *column = p->basis + j * count;
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            leverages[i] += column[i] * column[i];
    }
}

/* A sample of leverage h hides all but sqrt(1 - h) of its noise. The residual is that of the exact
 * solution, since the rounding of the weights is not hidden. */
static void estimate_variances(qinet_projection *p) {
    size_t count = p->set->count;
    memset(p->correction, 0, (p->width + 1) * sizeof *p->correction);
    qinet_ridge_rotate(p->correction, p->residual, &p->qr, false, 1);
    qinet_projection_basis(p->basis, p);
    sum_squares(p->variances, p, count);
    for (size_t i = 0; i < count; i++)
        p->variances[i] = p->residual[i] * p->residual[i] / fmax(1 - p->variances[i], DBL_EPSILON);
}

/* The mean square of the error that is to be expected midway between the samples. */
static double predict_between_samples(qinet_projection *p) {
    const double *x = p->set->x;
    size_t gaps = p->set->count - 1;
    estimate_variances(p);
    for (size_t i = 0; i < gaps; i++)
        p->midpoints[i] = (x[i] + x[i + 1]) / 2;
    fill_design(p->basis, p, p->midpoints, gaps);
    qinet_ridge_divide(p->basis, gaps, &p->qr, false);
    double *leverages = p->midpoints, sum = 0;
    sum_squares(leverages, p, gaps);
    for (size_t i = 0; i < gaps; i++)
        sum += (x[i + 1] - x[i]) * (1 + leverages[i]) * (p->variances[i] + p->variances[i + 1]) / 2;
    return sum / (x[gaps] - x[0]);
}

/* Another round follows any that halves the error; with many samples the first may fall short. */
static qinet_status refine(qinet_projection *p, qinet_error *error) {
    const qinet_training_set *set = p->set;
    size_t columns = p->width + 1;
    QINET_TRY(qinet_set_measure(&p->error, p->misses, set, p->parameters, p->width, error));
    double before;
    do {
        before = p->error;
        for (size_t j = 0; j < columns; j++)
            p->correction[j] = -p->ridge * p->readout[j];
        cblas_dcopy(set->count, p->misses, 1, p->residual, 1);
        qinet_ridge_solve(p->correction, p->residual, &p->qr);
        cblas_daxpy(columns, 1, p->correction, 1, p->readout, 1);
        cblas_daxpy(columns, 1, p->correction, 1, p->parameters + 2 * p->width, 1);
        QINET_TRY(qinet_set_measure(&p->error, p->misses, set, p->parameters, p->width, error));
    } while (p->error < before / 2);
    return QINET_OK;
}

qinet_status qinet_projection_assess(qinet_projection *p, qinet_error *error) {
    const qinet_training_set *set = p->set;
    QINET_TRY(refine(p, error));
    p->expected = fmax(p->error, sqrt(predict_between_samples(p) * (double)set->count) / set->norm);
    return QINET_OK;
}

void qinet_projection_publish(qinet_search *search, const qinet_projection *p) {
    size_t width = search->width, active = p->width;
    double *out = search->parameters;
    for (size_t layer = 0; layer < 3; layer++)
        cblas_dcopy(active, p->parameters + layer * active, 1, out + layer * width, 1);
    /* Idle neurons are spread over the samples, where another optimizer can put them to use. */
    qinet_axis axis = p->set->x_axis;
    for (size_t j = active; j < width; j++) {
        double place = (2 * (double)(j - active) + 1) / (double)(width - active) - 1;
        out[j] = out[active / 2];
        out[width + j] = -out[j] * (axis.middle + axis.radius * place);
        out[2 * width + j] = 0;
    }
    out[3 * width] = p->parameters[3 * active];
    search->error = p->error;
    search->expected = p->expected;
}
