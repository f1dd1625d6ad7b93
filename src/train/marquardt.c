#include "src/train/marquardt.h"

#include "src/train/jacobian.h"
#include <cblas.h>
#include <string.h>

enum {
    MAX_TRIALS = 20
};

/* The factors by which one trial can change the damping. */
static const double damping_rise = 4, damping_fall = 0.2;

double qinet_marquardt_allocate(qinet_marquardt *m, qinet_arena *arena,
                                const qinet_training_set *set, size_t width, size_t size) {
    size_t count = set->count;
    double solve = qinet_projection_allocate(&m->projection, arena, set, width, size);
    m->step = qinet_arena_take(arena, size, 1);
    m->jacobian = qinet_arena_take(arena, count, size);
    m->residual = qinet_arena_take(arena, count, 1);
    m->tilt = qinet_arena_take(arena, size, 1);
    qinet_ridge_allocate(&m->qr, arena, count, size, 1);
    m->full = qinet_arena_take(arena, count, 3 * width + 1);
    m->full_tilt = qinet_arena_take(arena, width, 2);
    m->top = qinet_arena_take(arena, width + 1, size);
    m->side = qinet_arena_take(arena, count, 1);
    m->network = qinet_arena_take(arena, width + 1, 3);
    return 6 * solve + 8.0 * count * width * size + 4.0 * count * size * size;
}

static double objective_of(const qinet_marquardt *m) {
    return log(m->projection.misfit) + m->occam * m->projection.complexity;
}

/* d log det R = sum_j B_j . dA_j, over the columns of A and of B = A (R^T R)^-1. */
static void differentiate_complexity(qinet_marquardt *m, const qinet_parameters *network) {
    qinet_projection *p = &m->projection;
    const double *x = p->set->standard_x;
    size_t count = p->set->count, width = p->width;
    double *first = m->full, *b = m->full + width * count;
    qinet_features(b, first, network, x, count);

    qinet_projection_basis(b, p);
    qinet_ridge_divide(b, count, &p->qr, true);

    for (size_t j = 0; j < width; j++) {
        double by_slope = 0, by_bias = 0;
        for (size_t i = 0; i < count; i++) {
            double term = b[j * count + i] * first[j * count + i];
            by_slope += term * x[i];
            by_bias += term;
        }
        m->full_tilt[j] = by_slope / (double)count;
        m->full_tilt[width + j] = by_bias / (double)count;
    }
}

/* out = factor * in * chart, where `in` has a column for each slope and bias. */
static void through_chart(double *out, double factor, const double *in, size_t rows,
                          const qinet_marquardt *m, const double *chart) {
    size_t inner = 2 * m->projection.width;
    if (chart)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, rows, m->size, inner, factor, in,
                    rows, chart, inner, 0, out, rows);
    else
        for (size_t k = 0; k < rows * inner; k++)
            out[k] = factor * in[k];
}

void qinet_marquardt_linearize(qinet_marquardt *m, const double *chart, size_t size) {
    const qinet_projection *p = &m->projection;
    const qinet_training_set *set = p->set;
    size_t count = set->count;
    m->size = size;
    m->trials = 0;
    m->objective = objective_of(m);
    qinet_set_to_standard(m->network, set, p->parameters, p->width);
    qinet_parameters network = qinet_set_standard_view(set, m->network, p->width);

    if (m->occam > 0)
        differentiate_complexity(m, &network);
    through_chart(m->tilt, m->occam, m->full_tilt, 1, m, chart);

    /* Kaufman's Jacobian: that at a fixed readout, less what the readout can make up for. The term
     * that it leaves out is orthogonal to the residual, so the gradient is exact. */
    qinet_jacobian(m->full, &network, set->standard_x, count);
    through_chart(m->jacobian, set->y_axis.radius / p->misfit, m->full, count, m, chart);
    memset(m->top, 0, (p->width + 1) * size * sizeof *m->top);
    qinet_ridge_rotate(m->top, m->jacobian, &p->qr, true, size);
    for (size_t i = 0; i < count; i++)
        m->residual[i] = p->residual[i] / p->misfit;
}

/* The step minimizes |J step - residual|^2 / 2 + tilt . step + damping |step|^2 / 2. */
bool qinet_marquardt_propose(qinet_marquardt *m) {
    if (m->trials++ == MAX_TRIALS)
        return false;
    size_t count = m->projection.set->count, size = m->size;
    double ridge = sqrt(m->damping);
    cblas_dcopy(count * size, m->jacobian, 1, m->qr.matrix, 1);
    qinet_ridge_factor(&m->qr, count, size, ridge);
    for (size_t k = 0; k < size; k++)
        m->step[k] = -m->tilt[k] / ridge;
    cblas_dcopy(count, m->residual, 1, m->side, 1);
    qinet_ridge_solve(m->step, m->side, &m->qr);

    cblas_dgemv(CblasColMajor, CblasNoTrans, count, size, 1, m->jacobian, count, m->step, 1, 0,
                m->side, 1);
    m->predicted_gain = cblas_ddot(count, m->side, 1, m->side, 1) / 2 +
                        m->damping * cblas_ddot(size, m->step, 1, m->step, 1);
    return isfinite(m->predicted_gain);
}

void qinet_marquardt_reject(qinet_marquardt *m) {
    m->damping *= damping_rise;
}

bool qinet_marquardt_judge(qinet_marquardt *m) {
    m->gain = m->objective - objective_of(m);
    if (!(m->gain > 0)) {
        qinet_marquardt_reject(m);
        return false;
    }
    /* Nielsen's rule: the better the model held, the less damping. */
    m->damping *= fmax(damping_fall, 1 - pow(2 * m->gain / m->predicted_gain - 1, 3));
    return true;
}
