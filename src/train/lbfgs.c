/* Limited-memory BFGS: Nocedal and Wright, Numerical Optimization, algorithm 7.4. */
#include "src/train/line_search.h"

#include <cblas.h>

enum {
    MEMORY = 100 /* pairs (s, y), as in PyTorch */
};

typedef struct {
    qinet_loss loss;
    qinet_line_search line;
    double *steps, *changes;   /* pair n is in column n % MEMORY */
    double curvatures[MEMORY]; /* s . y */
    size_t pairs;              /* since the last restart */
    double scale;              /* of the identity, from which the pairs build the inverse Hessian */
} lbfgs_state;

static double allocate(void *state, qinet_arena *arena, const qinet_search *search) {
    lbfgs_state *s = state;
    double cost = qinet_loss_allocate(&s->loss, arena, search);
    qinet_line_search_allocate(&s->line, arena, s->loss.size);
    s->steps = qinet_arena_take(arena, s->loss.size, MEMORY);
    s->changes = qinet_arena_take(arena, s->loss.size, MEMORY);
    return cost + 8.0 * MEMORY * s->loss.size;
}

static void choose_direction(lbfgs_state *s) {
    size_t size = s->loss.size, oldest = s->pairs > MEMORY ? s->pairs - MEMORY : 0;
    double *d = s->line.direction, alpha[MEMORY];
    cblas_dcopy(size, s->loss.gradient, 1, d, 1);
    for (size_t n = s->pairs; n-- > oldest;) {
        size_t m = n % MEMORY;
        alpha[m] = cblas_ddot(size, s->steps + m * size, 1, d, 1) / s->curvatures[m];
        cblas_daxpy(size, -alpha[m], s->changes + m * size, 1, d, 1);
    }
    cblas_dscal(size, s->pairs ? s->scale : 1, d, 1);
    for (size_t n = oldest; n < s->pairs; n++) {
        size_t m = n % MEMORY;
        double beta = cblas_ddot(size, s->changes + m * size, 1, d, 1) / s->curvatures[m];
        cblas_daxpy(size, alpha[m] - beta, s->steps + m * size, 1, d, 1);
    }
    cblas_dscal(size, -1, d, 1);
}

static void remember(lbfgs_state *s) {
    size_t size = s->loss.size, m = s->pairs++ % MEMORY;
    const double *step = s->line.step, *change = s->line.change;
    cblas_dcopy(size, step, 1, s->steps + m * size, 1);
    cblas_dcopy(size, change, 1, s->changes + m * size, 1);
    s->curvatures[m] = cblas_ddot(size, step, 1, change, 1);
    s->scale = s->curvatures[m] / cblas_ddot(size, change, 1, change, 1);
}

static qinet_status step(void *state, qinet_search *search, qinet_error *error) {
    (void)error;
    lbfgs_state *s = state;
    if (search->iteration == 0)
        qinet_loss_begin(&s->loss, search);
    choose_direction(s);
    if (qinet_line_search_run(&s->line, &s->loss))
        remember(s);
    else
        s->pairs = 0;
    search->stalled = s->line.exhausted;
    qinet_loss_publish(search, &s->loss);
    return QINET_OK;
}

const qinet_method qinet_method_lbfgs = {sizeof(lbfgs_state), allocate, step};
