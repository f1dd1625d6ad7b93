/* A local basis for the networks on a grid, in which least squares is sparse and well scaled.
 *
 * A bump is local as it is. Of steps and ramps, neuron j and its neighbour make the unit step
 *
 *     S_j = own_j (act_j - act(-infinity)) - next_j act_(j+1),
 *
 * and column k of the basis is S_(k-1) - S_k, with S_(-1) = 1 and S_width = 0. For bumps, column 0
 * is the constant and column k is neuron k - 1. Either way there are width + 1 columns. */
#ifndef QINET_FIT_BASIS_H
#define QINET_FIT_BASIS_H

#include "src/activation/activation.h"
#include "src/fit/grid.h"

typedef struct {
    qinet_dd own, next;
    bool endless; /* a ramp that no neighbour levels off */
} qinet_step;

typedef struct {
    const qinet_grid *grid;
    const qinet_activation_row *row;
    qinet_step *steps;
} qinet_basis;

/* The most points that qinet_basis_values takes at once. */
#define QINET_BASIS_POINTS 128

QINET_CHECKED qinet_status qinet_basis_init(qinet_basis *basis, const qinet_grid *grid,
                                            qinet_error *error);
void qinet_basis_clear(qinet_basis *basis);

/* The neurons that make up a column, from *first to *last, and whether it is nonzero all the way to
 * the left and to the right of them. */
typedef struct {
    size_t first, last;
    bool open_left, open_right;
} qinet_support;

qinet_support qinet_basis_support(const qinet_basis *basis, size_t column);

/* Evaluates ascending columns at `count` points, each to a relative error of about an ulp, into
 * values + place[column] * stride. x_low may be NULL. */
void qinet_basis_values(double *values, const size_t *place, size_t stride,
                        const qinet_basis *basis, const size_t *columns, size_t column_count,
                        const double *x, const double *x_low, size_t count);

/* The weight of a neuron is the sum of factors[i] times the coefficient of column neuron + 1 - i,
 * for i up to the activation's order. Returns how many of those columns exist. */
size_t qinet_basis_weight_factors(double factors[3], const qinet_basis *basis, size_t neuron);

/* Adds a combination of the columns to outer[0 .. width - 1], the weights, and outer[width], the
 * constant. Each rounding error is carried into the neighbouring neurons, which all but cancel it.
 * `exact` is room for width + 1 numbers. */
void qinet_basis_add(double *outer, qinet_dd *exact, const qinet_basis *basis,
                     const double *coefficients);

#endif
