/* What an optimizer is to the trainer. A new one needs a file, and a row in methods.c. */
#ifndef QINET_TRAIN_METHOD_H
#define QINET_TRAIN_METHOD_H

#include "src/train/set.h"
#include <float.h>

/* A relative error at which nothing is left to gain. */
#define QINET_TRAIN_PRECISION (2 * DBL_EPSILON)

/* What the trainer and the optimizer share. */
typedef struct {
    qinet_training_set set;
    qinet_train_options options; /* with the defaults resolved */
    size_t width;
    size_t iteration; /* the steps taken so far */

    /* The latest network, scaled: the start at first, and then whatever each step leaves here. */
    double *parameters;
    double error;    /* its relative L2 error on the samples */
    double expected; /* the same between the samples, as far as they tell; the least is kept */
    bool stalled;    /* set by a step that finds no way on */
} qinet_search;

typedef struct {
    size_t state_size;
    /* Takes all the memory that the steps need, without touching it, and returns about how many
     * floating-point operations a step costs. The state arrives as zeros, the samples unread. */
    double (*allocate)(void *state, qinet_arena *arena, const qinet_search *search);
    qinet_status (*step)(void *state, qinet_search *search, qinet_error *error);
} qinet_method;

typedef struct {
    const char *name;
    const qinet_method *method;
    qinet_start start; /* what QINET_START_AUTO means */
    size_t iterations; /* the default limit, for a small job */
    size_t patience;   /* it has stalled after this many steps without gain; 0 for never */
} qinet_optimizer_row;

const qinet_optimizer_row *qinet_optimizer_lookup(qinet_optimizer optimizer);

extern const qinet_method qinet_method_grid, qinet_method_lm, qinet_method_adam, qinet_method_lbfgs,
    qinet_method_bfgs, qinet_method_ssbroyden, qinet_method_adam_ssbroyden;

#endif
