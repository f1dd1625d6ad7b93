#include "src/train/adam.h"

static const double mean_decay = 0.9, square_decay = 0.999, epsilon = 1e-8;

/* On its own, Adam's rate falls geometrically, by this factor up to the iteration limit. */
static const double rate_decay = 1e-3;

void qinet_adam_allocate(qinet_adam *adam, qinet_arena *arena, size_t size) {
    adam->mean = qinet_arena_take(arena, size, 1);
    adam->square = qinet_arena_take(arena, size, 1);
}

void qinet_adam_step(qinet_adam *adam, qinet_loss *loss, double rate) {
    double steps = (double)++adam->steps;
    double length = rate / (1 - pow(mean_decay, steps));
    double unbias = 1 / (1 - pow(square_decay, steps));
#pragma omp simd
    for (size_t k = 0; k < loss->size; k++) {
        double g = loss->gradient[k];
        adam->mean[k] += (1 - mean_decay) * (g - adam->mean[k]);
        adam->square[k] += (1 - square_decay) * (g * g - adam->square[k]);
        loss->point[k] -= length * adam->mean[k] / (sqrt(adam->square[k] * unbias) + epsilon);
    }
    qinet_loss_evaluate(loss);
}

typedef struct {
    qinet_loss loss;
    qinet_adam adam;
} adam_state;

static double allocate(void *state, qinet_arena *arena, const qinet_search *search) {
    adam_state *s = state;
    double cost = qinet_loss_allocate(&s->loss, arena, search);
    qinet_adam_allocate(&s->adam, arena, s->loss.size);
    return cost;
}

static qinet_status step(void *state, qinet_search *search, qinet_error *error) {
    (void)error;
    adam_state *s = state;
    if (search->iteration == 0)
        qinet_loss_begin(&s->loss, search);
    double done = (double)search->iteration / (double)search->options.iterations;
    qinet_adam_step(&s->adam, &s->loss, search->options.learning_rate * pow(rate_decay, done));
    qinet_loss_publish(search, &s->loss);
    return QINET_OK;
}

const qinet_method qinet_method_adam = {sizeof(adam_state), allocate, step};
