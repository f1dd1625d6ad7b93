/* The default optimizer: it moves the neurons as one grid, with the readout eliminated.
 *
 * Three things set it apart from plain Levenberg-Marquardt. The grid moves along smooth modes, a
 * few at first and more whenever those are spent (shape.h). The ridge follows the residual, which
 * keeps the weights small. And the objective counts the complexity of the fit (projection.h).
 * The objective has local minima, so a few descents are made, and the trainer keeps the best. */
#include "src/train/marquardt.h"
#include "src/train/start.h"

typedef struct {
    size_t degree; /* of the modes at first */
    double occam;  /* as in marquardt.h */
} plan;

static const plan plans[] = {{3, 1}, {15, 1}, {3, 0}};

enum {
    PLANS = sizeof plans / sizeof *plans,
    MAX_DEGREE = 127,
    WINDOW = 5 /* steps, over which the gain is summed */
};

/* The modes in use are spent once the objective gains less than this in a window. */
static const double least_gain = 0.1;

typedef struct {
    qinet_marquardt marquardt;
    qinet_shape shape, trial;
    double *modes, *chart, *scratch;
    size_t uniform_width; /* of the best uniform grid, or 0 while that is unknown */
    size_t next_plan;
    bool descending;
    size_t degree, steps; /* the steps are counted from the last change of degree */
    double gains[WINDOW];
    double ridge;
} grid_state;

static double allocate(void *state, qinet_arena *arena, const qinet_search *search) {
    grid_state *s = state;
    size_t width = qinet_grid_capacity(search), modes = qinet_shape_mode_count(width, MAX_DEGREE);
    qinet_shape_allocate(&s->shape, arena, search->set.activation, width);
    qinet_shape_allocate(&s->trial, arena, search->set.activation, width);
    s->modes = qinet_arena_take(arena, qinet_shape_size(width), modes);
    s->chart = qinet_arena_take(arena, 2 * width, modes);
    s->scratch = qinet_arena_take(arena, search->width + 1, 5);
    return qinet_marquardt_allocate(&s->marquardt, arena, &search->set, width, modes);
}

static void release_modes(grid_state *s, size_t degree) {
    s->degree = degree;
    s->steps = 0;
    s->marquardt.damping = 1;
    qinet_shape_modes(s->modes, s->shape.width, degree);
}

static void begin_descent(grid_state *s, plan p) {
    qinet_projection *projection = &s->marquardt.projection;
    qinet_projection_settle(projection, s->shape.network, s->shape.width, 0);
    s->ridge = projection->ridge;
    s->marquardt.occam = p.occam;
    s->descending = true;
    release_modes(s, p.degree);
}

/* A start that is a grid is where the first descent begins. */
static void adopt_start(grid_state *s, const qinet_search *search) {
    size_t width = search->width;
    qinet_set_to_standard(s->scratch, &search->set, search->parameters, width);
    qinet_parameters start = qinet_set_standard_view(&search->set, s->scratch, width);
    if (!qinet_shape_adopt(&s->shape, s->scratch + 3 * width + 1, &start,
                           qinet_grid_capacity(search)))
        return;
    if (search->options.start == QINET_START_QI)
        s->uniform_width = s->shape.width;
    else
        begin_descent(s, plans[0]);
}

/* Leaves the projection solved at the shape, whether that has moved or not. */
static bool move(grid_state *s) {
    qinet_marquardt *m = &s->marquardt;
    size_t width = s->shape.width, count = qinet_shape_mode_count(width, s->degree);
    qinet_projection_solve(&m->projection, s->shape.network, width, s->ridge);
    qinet_shape_chart(s->chart, &s->shape, s->modes, count);
    qinet_marquardt_linearize(m, s->chart, count);
    double ridge = m->projection.ridge;
    while (qinet_marquardt_propose(m)) {
        if (!qinet_shape_move(&s->trial, &s->shape, s->modes, m->step, count)) {
            qinet_marquardt_reject(m);
            continue;
        }
        qinet_projection_solve(&m->projection, s->trial.network, width, ridge);
        if (qinet_marquardt_judge(m)) {
            qinet_shape old = s->shape;
            s->shape = s->trial;
            s->trial = old;
            return true;
        }
    }
    qinet_projection_solve(&m->projection, s->shape.network, width, ridge);
    return false;
}

static bool gains_dwindle(grid_state *s) {
    s->gains[s->steps++ % WINDOW] = s->marquardt.gain;
    double sum = 0;
    for (size_t n = 0; n < WINDOW; n++)
        sum += s->gains[n];
    return s->steps >= WINDOW && sum < least_gain;
}

static qinet_status step(void *state, qinet_search *search, qinet_error *error) {
    grid_state *s = state;
    qinet_projection *projection = &s->marquardt.projection;
    if (search->iteration == 0)
        adopt_start(s, search);
    if (!s->descending && !s->uniform_width) {
        qinet_status status = qinet_start_uniform(search, &s->shape, projection, error);
        s->uniform_width = s->shape.width;
        return status;
    }
    if (!s->descending) {
        qinet_shape_uniform(&s->shape, s->uniform_width);
        begin_descent(s, plans[s->next_plan++]);
    }

    if (!move(s) || gains_dwindle(s)) {
        s->descending = s->degree < s->shape.width && s->degree < MAX_DEGREE;
        if (s->descending)
            release_modes(s, 2 * s->degree + 1);
        search->stalled = !s->descending && s->next_plan == PLANS;
    }
    s->ridge = qinet_projection_next_ridge(projection);
    QINET_TRY(qinet_projection_assess(projection, error));
    qinet_projection_publish(search, projection);
    return QINET_OK;
}

const qinet_method qinet_method_grid = {sizeof(grid_state), allocate, step};
