/* Dense least squares with a ridge, min |A x - y|^2 + |ridge x - t|^2, by Householder's QR of
 * [ridge I; A]. It takes any shape of A, and never squares its condition number. */
#ifndef QINET_TRAIN_RIDGE_H
#define QINET_TRAIN_RIDGE_H

#include "src/train/arena.h"

typedef struct {
    size_t rows, columns;
    double *matrix;   /* A, which the caller fills in; the factorization overwrites it */
    double *triangle; /* R, with `columns` rows */
    double *blocks, *work;
} qinet_ridge;

/* For an A of up to this size, and up to `sides` columns in one call of qinet_ridge_rotate. */
void qinet_ridge_allocate(qinet_ridge *qr, qinet_arena *arena, size_t rows, size_t columns,
                          size_t sides);

void qinet_ridge_factor(qinet_ridge *qr, size_t rows, size_t columns, double ridge);

/* Multiplies [top; bottom] by Q^T if `transpose`, else by Q. The top has `columns` rows. */
void qinet_ridge_rotate(double *top, double *bottom, const qinet_ridge *qr, bool transpose,
                        size_t sides);

/* Turns t into x, and y into the residual of both terms in coordinates that keep its norm. */
void qinet_ridge_solve(double *t, double *y, const qinet_ridge *qr);

/* matrix <- matrix R^-1, or matrix R^-T if `transpose`. */
void qinet_ridge_divide(double *matrix, size_t rows, const qinet_ridge *qr, bool transpose);

#endif
