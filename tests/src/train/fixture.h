/* Samples to train on, and a search set up as the trainer would. */
#ifndef QINET_TESTS_TRAIN_FIXTURE_H
#define QINET_TESTS_TRAIN_FIXTURE_H

#include "src/train/start.h"
#include "tests/support/check.h"

enum {
    SAMPLES = 256
};

typedef struct {
    double x[SAMPLES], y[SAMPLES];
} table;

static const qinet_interval unit_interval = {-1, 1};

static inline double sine(double x) {
    return sin(2 * M_PI * x);
}

static inline double runge(double x) {
    return 1 / (1 + 25 * x * x);
}

static inline qinet_samples tabulate(table *t, double (*f)(double)) {
    for (size_t i = 0; i < SAMPLES; i++) {
        t->x[i] = 2 * (double)i / (SAMPLES - 1) - 1;
        t->y[i] = f(t->x[i]);
    }
    return (qinet_samples){t->x, t->y, SAMPLES};
}

static inline qinet_train_options options_for(qinet_optimizer optimizer, size_t width,
                                              size_t iterations) {
    qinet_train_options options;
    qinet_train_defaults(&options);
    options.optimizer = optimizer;
    options.width = width;
    options.iterations = iterations;
    return options;
}

/* At the random start. */
static inline qinet_search search_on(qinet_arena *arena, qinet_samples samples,
                                     qinet_activation activation, size_t width) {
    qinet_search search = {.width = width, .options.seed = activation};
    qinet_set_allocate(&search.set, arena, activation, samples.count);
    search.parameters = qinet_arena_take(arena, 3 * width + 1, 1);
    cr_assert_not(arena->failed);
    ASSERT_OK(qinet_set_fill(&search.set, samples, NULL, &unit_interval, &error));
    ASSERT_OK(qinet_start_random(&search, &error));
    return search;
}

#endif
