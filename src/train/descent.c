#include "src/train/descent.h"

enum {
    MAX_DEGREE = 127,
    SAMPLES_PER_NEURON = 6,
    LEAST_SUBSET = 256
};

/* A stage is over once the objective gains less than this in a window. */
static const double least_gain = 0.1;

static size_t subset_size(const qinet_training_set *set, size_t width) {
    size_t wanted =
        SAMPLES_PER_NEURON * width > LEAST_SUBSET ? SAMPLES_PER_NEURON * width : LEAST_SUBSET;
    return wanted < set->count ? wanted : set->count;
}

double qinet_descent_allocate(qinet_descent *d, qinet_arena *arena, const qinet_training_set *set,
                              size_t width) {
    size_t modes = qinet_shape_mode_count(width, MAX_DEGREE);
    qinet_shape_allocate(&d->shape, arena, set->activation, width);
    qinet_shape_allocate(&d->trial, arena, set->activation, width);
    qinet_projection_allocate(&d->whole, arena, set, width, 1);
    qinet_set_allocate(&d->subset, arena, set->activation, subset_size(set, width));
    d->modes = qinet_arena_take(arena, qinet_shape_size(width), modes);
    d->chart = qinet_arena_take(arena, 2 * width, modes);
    return qinet_marquardt_allocate(&d->marquardt, arena, &d->subset, width, modes);
}

static void begin_stage(qinet_descent *d, size_t degree, double occam) {
    size_t count = subset_size(d->whole.set, d->shape.width);
    qinet_shape_spread(d->subset.standard_x, &d->shape, count);
    qinet_set_thin(&d->subset, d->whole.set, d->subset.standard_x, count);
    qinet_shape_modes(d->modes, d->shape.width, degree);
    d->degree = degree;
    d->steps = 0;
    d->marquardt.occam = occam;
    d->marquardt.damping = 1;
}

void qinet_descent_begin(qinet_descent *d, size_t degree, double occam) {
    begin_stage(d, degree, occam);
    qinet_projection_settle(&d->marquardt.projection, d->shape.network, d->shape.width);
    d->ridge = d->marquardt.projection.ridge;
    d->running = true;
}

static void end_stage(qinet_descent *d) {
    if (d->degree < d->shape.width && d->degree < MAX_DEGREE)
        begin_stage(d, 2 * d->degree + 1, d->marquardt.occam);
    else if (d->marquardt.occam > 0)
        begin_stage(d, d->degree, 0);
    else
        d->running = false;
}

/* Leaves the projection solved at the shape, whether that has moved or not. */
static bool move(qinet_descent *d) {
    qinet_marquardt *m = &d->marquardt;
    size_t width = d->shape.width, count = qinet_shape_mode_count(width, d->degree);
    qinet_projection_solve(&m->projection, d->shape.network, width, d->ridge);
    qinet_shape_chart(d->chart, &d->shape, d->modes, count);
    qinet_marquardt_linearize(m, d->chart, count);
    double ridge = m->projection.ridge;
    while (qinet_marquardt_propose(m)) {
        if (!qinet_shape_move(&d->trial, &d->shape, d->modes, m->step, count)) {
            qinet_marquardt_reject(m);
            continue;
        }
        qinet_projection_solve(&m->projection, d->trial.network, width, ridge);
        if (qinet_marquardt_judge(m)) {
            qinet_shape old = d->shape;
            d->shape = d->trial;
            d->trial = old;
            return true;
        }
    }
    qinet_projection_solve(&m->projection, d->shape.network, width, ridge);
    return false;
}

static bool gains_dwindle(qinet_descent *d) {
    d->gains[d->steps++ % QINET_DESCENT_WINDOW] = d->marquardt.gain;
    double sum = 0;
    for (size_t n = 0; n < QINET_DESCENT_WINDOW; n++)
        sum += d->gains[n];
    return d->steps >= QINET_DESCENT_WINDOW && sum < least_gain;
}

/* The modes were fitted to the samples too, and each hides a little of the error: by Akaike's final
 * prediction error, one part in as many as there are samples. */
static qinet_status publish(qinet_search *search, const qinet_descent *d, qinet_projection *p,
                            qinet_error *error) {
    QINET_TRY(qinet_projection_assess(p, error));
    qinet_projection_publish(search, p);
    search->expected *=
        1 + (double)qinet_shape_mode_count(p->width, d->degree) / (double)p->set->count;
    return QINET_OK;
}

/* A subset can miss a feature, so only a network that has met all the samples may be kept. That is
 * costly, and is done when the result could be the last. */
static qinet_status confirm(qinet_descent *d, qinet_search *search, bool stage_over,
                            qinet_error *error) {
    bool enough = search->expected <= fmax(search->options.tolerance, QINET_TRAIN_PRECISION);
    search->expected = INFINITY;
    if (!stage_over && !enough && search->iteration + 1 < search->options.iterations)
        return QINET_OK;
    qinet_projection_settle(&d->whole, d->shape.network, d->shape.width);
    return publish(search, d, &d->whole, error);
}

qinet_status qinet_descent_step(qinet_descent *d, qinet_search *search, qinet_error *error) {
    bool stage_over = !move(d) || gains_dwindle(d);
    d->ridge = qinet_projection_next_ridge(&d->marquardt.projection);
    QINET_TRY(publish(search, d, &d->marquardt.projection, error));
    if (d->subset.count < search->set.count)
        QINET_TRY(confirm(d, search, stage_over, error));
    if (stage_over)
        end_stage(d);
    return QINET_OK;
}
