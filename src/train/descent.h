/* One descent of a grid to a local minimum, with the readout eliminated.
 *
 * Three things set it apart from plain Levenberg-Marquardt. The grid moves along smooth modes, a
 * few at first and twice as many whenever those are spent (shape.h). The ridge follows the
 * residual, which keeps the weights small. And until the last stage the objective counts the
 * complexity of the fit (projection.h). */
#ifndef QINET_TRAIN_DESCENT_H
#define QINET_TRAIN_DESCENT_H

#include "src/train/marquardt.h"
#include "src/train/shape.h"

/* The steps over which the gain is summed. */
enum {
    QINET_DESCENT_WINDOW = 5
};

typedef struct {
    qinet_shape shape;      /* the caller sets it before the descent begins */
    qinet_projection whole; /* on all the samples; the caller may use it between descents */
    bool running;

    /* The steps see a few samples for each neuron, which are chosen anew at each stage. */
    qinet_training_set subset;
    qinet_marquardt marquardt;
    qinet_shape trial;
    double *modes, *chart;
    size_t degree, steps; /* of the stage */
    double gains[QINET_DESCENT_WINDOW];
    double ridge;
} qinet_descent;

/* For up to `width` neurons. Returns the cost of a step. */
double qinet_descent_allocate(qinet_descent *d, qinet_arena *arena, const qinet_training_set *set,
                              size_t width);

/* The first stage has modes up to this degree. `occam` is as in marquardt.h. */
void qinet_descent_begin(qinet_descent *d, size_t degree, double occam);

/* Takes a step, and makes the result the search's network. */
QINET_CHECKED qinet_status qinet_descent_step(qinet_descent *d, qinet_search *search,
                                              qinet_error *error);

#endif
