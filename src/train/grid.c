/* The default optimizer: a schedule of descents (descent.h), of which the trainer keeps the best.
 * One would not do, since the objective has local minima and the best width is not known. */
#include "src/train/descent.h"
#include "src/train/start.h"

typedef struct {
    size_t degree;
    double occam;
    bool jolt;
} plan;

/* The first plan is tried at each width, and the others at the width where it did best. */
static const plan plans[] = {
    {3, 0.5, false}, {7, 1, false}, {15, 1, false}, {3, 1, false}, {3, 0.5, true}};

/* The widths, in neurons per sample. A narrower grid that fits as well is the safer one between the
 * samples. The list ends at the first that is as wide as the steps can use. */
static const double densities[] = {0.25, 0.375, 0.5, 0.75};

/* The steps can use this many times the neurons of the best uniform grid. */
static const double headroom = 1.6;

enum {
    PLANS = sizeof plans / sizeof *plans,
    DENSITIES = sizeof densities / sizeof *densities
};

typedef struct {
    qinet_descent descent;
    double *scratch;
    size_t widest; /* 0 until the best uniform grid is known */
    size_t next_density, next_plan;
    size_t best_width;
    double best_expected;
} grid_state;

static double allocate(void *state, qinet_arena *arena, const qinet_search *search) {
    grid_state *s = state;
    s->scratch = qinet_arena_take(arena, search->width + 1, 5);
    return qinet_descent_allocate(&s->descent, arena, &search->set, qinet_grid_capacity(search));
}

static void make_schedule(grid_state *s, const qinet_search *search, size_t uniform_width) {
    double useful = search->error < QINET_UNRESOLVED ? headroom * (double)uniform_width : INFINITY;
    s->widest = (size_t)fmin(useful, (double)qinet_grid_capacity(search));
    s->best_width = s->widest;
    s->best_expected = INFINITY;
}

static void begin_next_descent(grid_state *s, size_t samples) {
    size_t width = s->best_width, p = s->next_plan;
    if (p == 0) {
        double wanted = fmax(densities[s->next_density++] * (double)samples, QINET_SMALLEST_GRID);
        width = (size_t)fmin(wanted, (double)s->widest);
    }
    if (p > 0 || width == s->widest || s->next_density == DENSITIES)
        s->next_plan++;
    qinet_shape_uniform(&s->descent.shape, width);
    if (plans[p].jolt)
        qinet_shape_jolt(&s->descent.shape);
    qinet_descent_begin(&s->descent, plans[p].degree, plans[p].occam);
}

/* A given network that is a grid gets a descent of its own, before the schedule. */
static void adopt_start(grid_state *s, const qinet_search *search) {
    size_t width = search->width;
    qinet_set_to_standard(s->scratch, &search->set, search->parameters, width);
    qinet_parameters start = qinet_set_standard_view(&search->set, s->scratch, width);
    if (!qinet_shape_adopt(&s->descent.shape, s->scratch + 3 * width + 1, &start,
                           qinet_grid_capacity(search)))
        return;
    if (search->options.start == QINET_START_QI)
        make_schedule(s, search, s->descent.shape.width);
    else
        qinet_descent_begin(&s->descent, plans[0].degree, plans[0].occam);
}

static qinet_status step(void *state, qinet_search *search, qinet_error *error) {
    grid_state *s = state;
    qinet_descent *descent = &s->descent;
    if (search->iteration == 0)
        adopt_start(s, search);
    if (!descent->running && !s->widest) {
        qinet_status status = qinet_start_uniform(search, &descent->shape, &descent->whole, error);
        make_schedule(s, search, descent->shape.width);
        return status;
    }

    if (!descent->running)
        begin_next_descent(s, search->set.count);
    QINET_TRY(qinet_descent_step(descent, search, error));
    if (search->expected < s->best_expected) {
        s->best_expected = search->expected;
        s->best_width = descent->shape.width;
    }
    search->stalled = !descent->running && s->next_plan == PLANS;
    return QINET_OK;
}

const qinet_method qinet_method_grid = {sizeof(grid_state), allocate, step};
