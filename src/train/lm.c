/* Levenberg-Marquardt on every slope and bias, with the readout eliminated and nothing to keep the
 * neurons on a grid or their weights modest. */
#include "src/train/marquardt.h"

#include <cblas.h>

/* Far from a fit, least squares would answer with weights so large that their rounding undoes it.
 * So above this error the ridge is this many times the rounding of a column. */
static const double near_a_fit = 1e-12, safe_ridge = 16;

typedef struct {
    qinet_marquardt marquardt;
    double *point, *trial; /* standard networks; their readouts are not used */
} lm_state;

static double allocate(void *state, qinet_arena *arena, const qinet_search *search) {
    lm_state *s = state;
    size_t width = search->width;
    s->point = qinet_arena_take(arena, width + 1, 3);
    s->trial = qinet_arena_take(arena, width + 1, 3);
    s->marquardt.damping = 1;
    return qinet_marquardt_allocate(&s->marquardt, arena, &search->set, width, 2 * width);
}

/* Leaves the projection solved at the point, whether that has moved or not. */
static bool move(lm_state *s, size_t width, double ridge) {
    qinet_marquardt *m = &s->marquardt;
    qinet_projection_solve(&m->projection, s->point, width, ridge);
    qinet_marquardt_linearize(m, NULL, 2 * width);
    while (qinet_marquardt_propose(m)) {
        for (size_t k = 0; k < 2 * width; k++)
            s->trial[k] = s->point[k] + m->step[k];
        qinet_projection_solve(&m->projection, s->trial, width, ridge);
        if (qinet_marquardt_judge(m)) {
            cblas_dcopy(2 * width, s->trial, 1, s->point, 1);
            return true;
        }
    }
    qinet_projection_solve(&m->projection, s->point, width, ridge);
    return false;
}

static qinet_status step(void *state, qinet_search *search, qinet_error *error) {
    lm_state *s = state;
    if (search->iteration == 0)
        qinet_set_to_standard(s->point, &search->set, search->parameters, search->width);
    double rounding = DBL_EPSILON * sqrt((double)search->set.count);
    search->stalled =
        !move(s, search->width, search->error > near_a_fit ? safe_ridge * rounding : 0);
    QINET_TRY(qinet_projection_assess(&s->marquardt.projection, error));
    qinet_projection_publish(search, &s->marquardt.projection);
    return QINET_OK;
}

const qinet_method qinet_method_lm = {sizeof(lm_state), allocate, step};
