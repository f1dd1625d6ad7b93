/* Adam (Kingma and Ba, 2015) on the full batch, with PyTorch's constants. */
#ifndef QINET_TRAIN_ADAM_H
#define QINET_TRAIN_ADAM_H

#include "src/train/loss.h"

typedef struct {
    double *mean, *square; /* the running averages of the gradient and of its square */
    size_t steps;
} qinet_adam;

void qinet_adam_allocate(qinet_adam *adam, qinet_arena *arena, size_t size);

/* Moves the loss's point, and evaluates there. */
void qinet_adam_step(qinet_adam *adam, qinet_loss *loss, double rate);

#endif
