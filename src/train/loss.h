/* The mean squared error in standard units, and the point at which a gradient method stands. */
#ifndef QINET_TRAIN_LOSS_H
#define QINET_TRAIN_LOSS_H

#include "src/train/method.h"

typedef struct {
    const qinet_training_set *set;
    size_t width, size; /* size = 3 width + 1 */
    double *point, *gradient;
    double value;
    double *features, *first; /* scratch, for one block of samples */
} qinet_loss;

/* Returns the cost of one evaluation. */
double qinet_loss_allocate(qinet_loss *loss, qinet_arena *arena, const qinet_search *search);

/* Sets the value and the gradient at the point. */
void qinet_loss_evaluate(qinet_loss *loss);

/* Moves to the search's network, and evaluates there. */
void qinet_loss_begin(qinet_loss *loss, const qinet_search *search);

/* Makes the point the search's network. */
void qinet_loss_publish(qinet_search *search, const qinet_loss *loss);

#endif
