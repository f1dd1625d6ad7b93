/* Levenberg-Marquardt steps on the slopes and biases, with the readout eliminated.
 *
 * The objective is log(misfit) + occam * complexity, in the terms of projection.h: occam = 0 is
 * plain least squares, and occam = 1 is the evidence. Being a logarithm, it has no scale.
 *
 *     qinet_marquardt_linearize(m, ...);
 *     while (qinet_marquardt_propose(m)) {
 *         ... solve m->projection at the point plus m->step ...
 *         if (qinet_marquardt_judge(m)) ... the step is taken ...
 *     }
 */
#ifndef QINET_TRAIN_MARQUARDT_H
#define QINET_TRAIN_MARQUARDT_H

#include "src/train/projection.h"

typedef struct {
    qinet_projection projection;
    double occam, damping; /* the caller sets both before the first step */
    double *step;          /* the proposal */
    double gain;           /* by which the step that was judged last lowers the objective */

    size_t size; /* of a step */
    int trials;
    double objective, predicted_gain;
    double *jacobian, *residual; /* both projected, and divided by the misfit */
    double *tilt;                /* the gradient of occam * complexity */
    qinet_ridge qr;
    double *full, *full_tilt, *top, *side, *network; /* scratch */
} qinet_marquardt;

/* For up to `width` neurons and steps of up to `size` numbers. Returns the cost of a step. */
double qinet_marquardt_allocate(qinet_marquardt *m, qinet_arena *arena,
                                const qinet_training_set *set, size_t width, size_t size);

/* Models the objective about the projection's solution. A step moves the standard slopes and
 * biases by chart * step, where the chart has `size` columns; NULL stands for the identity. */
void qinet_marquardt_linearize(qinet_marquardt *m, const double *chart, size_t size);

/* Sets the step. Returns false once more damping is pointless. */
bool qinet_marquardt_propose(qinet_marquardt *m);

/* Whether the projection's solution is better than the one that was modelled. */
bool qinet_marquardt_judge(qinet_marquardt *m);

/* Turns the proposal down without trying it. */
void qinet_marquardt_reject(qinet_marquardt *m);

#endif
