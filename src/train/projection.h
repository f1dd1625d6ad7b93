/* Variable projection: the best readout for given slopes and biases, and what it is worth.
 *
 * With A the features at the samples and a column of ones, the readout u minimizes
 * |A u - y|^2 + ridge^2 |u|^2. That is the most probable u if the weights are independent with
 * deviation s, and what they cannot fit is noise of deviation sigma = ridge * s. The evidence for
 * the slopes and biases is then the probability of y; docs/training.md has the formulas. */
#ifndef QINET_TRAIN_PROJECTION_H
#define QINET_TRAIN_PROJECTION_H

#include "src/train/method.h"
#include "src/train/ridge.h"

typedef struct {
    const qinet_training_set *set;
    qinet_ridge qr;

    /* Set by qinet_projection_solve. */
    size_t width;
    double *parameters; /* scaled */
    double *readout;    /* u: the weights, and the constant less the middle of y */
    double *residual;   /* rotated by Q^T */
    double ridge;
    double misfit;     /* sqrt(|A u - y|^2 + ridge^2 |u|^2) */
    double complexity; /* log det(R / ridge) / count; -log(evidence) / count = log misfit + this */

    /* Set by qinet_projection_assess. */
    double error, expected; /* as in qinet_search */

    double *square, *basis, *midpoints, *misses, *variances, *correction; /* scratch */
} qinet_projection;

/* For up to `width` neurons; `sides` is as in ridge.h. Returns the cost of a solve. */
double qinet_projection_allocate(qinet_projection *p, qinet_arena *arena,
                                 const qinet_training_set *set, size_t width, size_t sides);

/* Solves for the slopes and biases of a standard network, as they will be stored. The ridge is
 * raised to the level at which the rounding of the features acts as one. */
void qinet_projection_solve(qinet_projection *p, const double *standard, size_t width,
                            double ridge);

/* The ridge sigma / s that the last solution suggests. At its fixed point the evidence peaks. */
double qinet_projection_next_ridge(qinet_projection *p);

/* Solves, with a ridge that agrees with the solution. */
void qinet_projection_settle(qinet_projection *p, const double *standard, size_t width);

/* Sets the count by (width + 1) matrix A R^-1. It is taken from Q, and so is fully accurate. */
void qinet_projection_basis(double *basis, qinet_projection *p);

/* Refines the readout with residuals in double-double, and measures the network. */
QINET_CHECKED qinet_status qinet_projection_assess(qinet_projection *p, qinet_error *error);

/* Makes the assessed network the search's. Any further neurons of the search are left idle. */
void qinet_projection_publish(qinet_search *search, const qinet_projection *p);

#endif
