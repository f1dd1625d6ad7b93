#include "src/train/projection.h"

#include "src/train/jacobian.h"
#include <cblas.h>
#include <lapacke.h>
#include <string.h>

enum {
    PROBES = 256, /* midpoints at a time */
    MAX_SETTLING = 8
};

/* The least ridge, over the norm of a typical column. */
static const double rounding_ridge = DBL_EPSILON / 2;
/* The ridge has settled once it changes by less than this factor. */
static const double settled = 1.5;

double qinet_projection_allocate(qinet_projection *p, qinet_arena *arena,
                                 const qinet_training_set *set, size_t width, size_t sides) {
    size_t columns = width + 1;
    p->set = set;
    qinet_ridge_allocate(&p->qr, arena, set->count, columns, sides);
    p->parameters = qinet_arena_take(arena, 3, columns);
    p->readout = qinet_arena_take(arena, columns, 1);
    p->residual = qinet_arena_take(arena, set->count, 1);
    p->square = qinet_arena_take(arena, columns, columns);
    p->probes = qinet_arena_take(arena, PROBES, columns);
    p->midpoints = qinet_arena_take(arena, PROBES, 1);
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
    qinet_ridge_factor(&p->qr, columns, p->ridge);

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

/* The samples that are left over to show the noise. */
static double spare_samples(const qinet_projection *p, double freedom) {
    return fmax((double)p->set->count - freedom, DBL_EPSILON);
}

double qinet_projection_next_ridge(qinet_projection *p) {
    double freedom = degrees_of_freedom(p), size = cblas_dnrm2(p->width + 1, p->readout, 1);
    double squares = p->misfit * p->misfit - (p->ridge * size) * (p->ridge * size);
    double ridge = sqrt(squares / spare_samples(p, freedom) * freedom) / size;
    /* Samples that look like noise would drive it up without end, and leave nothing to descend. */
    return isfinite(ridge) ? fmin(ridge, 1) : p->ridge;
}

void qinet_projection_settle(qinet_projection *p, const double *standard, size_t width,
                             double ridge) {
    qinet_projection_solve(p, standard, width, ridge);
    for (int n = 1; n < MAX_SETTLING; n++) {
        double next = qinet_projection_next_ridge(p);
        bool at_least_ridge = p->ridge > ridge && next < p->ridge;
        if (at_least_ridge || (next < settled * p->ridge && p->ridge < settled * next))
            break;
        ridge = next;
        qinet_projection_solve(p, standard, width, ridge);
    }
}

/* The variance of the fit midway between the samples, in units of the noise's, averaged over their
 * span. It is below 1 where the samples pin the network down, and huge where it can swing. */
static double mean_leverage(qinet_projection *p) {
    const double *x = p->set->x;
    size_t gaps = p->set->count - 1;
    double sum = 0;
    for (size_t first = 0; first < gaps; first += PROBES) {
        size_t count = gaps - first < PROBES ? gaps - first : PROBES;
        for (size_t i = 0; i < count; i++)
            p->midpoints[i] = (x[first + i] + x[first + i + 1]) / 2;
        fill_design(p->probes, p, p->midpoints, count);
        qinet_ridge_divide(p->probes, count, &p->qr, false);
        for (size_t i = 0; i < count; i++)
            sum += (x[first + i + 1] - x[first + i]) *
                   cblas_ddot(p->width + 1, p->probes + i, count, p->probes + i, count);
    }
    return sum / (x[gaps] - x[0]);
}

qinet_status qinet_projection_assess(qinet_projection *p, qinet_error *error) {
    const qinet_training_set *set = p->set;
    size_t columns = p->width + 1;
    QINET_TRY(qinet_set_measure(&p->error, p->residual, set, p->parameters, p->width, error));
    for (size_t j = 0; j < columns; j++)
        p->correction[j] = -p->ridge * p->readout[j];
    qinet_ridge_solve(p->correction, p->residual, &p->qr);
    cblas_daxpy(columns, 1, p->correction, 1, p->parameters + 2 * p->width, 1);
    QINET_TRY(qinet_set_measure(&p->error, NULL, set, p->parameters, p->width, error));

    double optimism = (double)set->count / spare_samples(p, degrees_of_freedom(p));
    p->expected = p->error * sqrt(optimism * (1 + mean_leverage(p)));
    return QINET_OK;
}

void qinet_projection_publish(qinet_search *search, const qinet_projection *p) {
    size_t width = search->width, active = p->width;
    double *out = search->parameters;
    /* An idle neuron repeats an active one, so it needs no range of x or z that they do not. */
    for (size_t j = 0; j < width; j++) {
        out[j] = p->parameters[j % active];
        out[width + j] = p->parameters[active + j % active];
        out[2 * width + j] = j < active ? p->parameters[2 * active + j] : 0;
    }
    out[3 * width] = p->parameters[3 * active];
    search->error = p->error;
    search->expected = p->expected;
}
