/* A Taylor model that terms are added to, and that is halved many times.
 *
 * Accuracy is absolute here, so coefficients are multiples of one small unit. They are kept in
 * fixed point while they fit, and as balls while weights that cancel make them too large.
 * proofs/certificates.md, section 2, accounts for the errors. */
#ifndef QINET_NETWORK_SUM_H
#define QINET_NETWORK_SUM_H

#include "ref/function/model.h"
#include "ref/network/fixed.h"

/* Stands for a function of s in [-1, 1] that is within `remainder` of
 * large(s) + 2^unit (fixed[0] + fixed[1] s + ...). It may be moved in memory. */
typedef struct {
    slong unit;
    slong negligible; /* last coefficients below 2^negligible are moved into the remainder */
    mag_t remainder;
    arb_poly_t large;
    slong length;
    qinet_fixed_size load; /* at least the sum of |fixed[k]| */
    qinet_fixed fixed[QINET_FIXED_LENGTH];
} qinet_sum;

/* Zero, ready for about `terms` terms at an accuracy of 2^accuracy_exponent. */
void qinet_sum_init(qinet_sum *sum, slong accuracy_exponent, size_t terms);
void qinet_sum_clear(qinet_sum *sum);
void qinet_sum_set(qinet_sum *sum, const qinet_sum *other);

/* Adds a polynomial in units. Returns false, and adds nothing, if there is no room for it. */
bool qinet_sum_add_fixed(qinet_sum *sum, const qinet_fixed *coefficients, slong length);

/* Adds a polynomial with finite coefficients. */
void qinet_sum_add_balls(qinet_sum *sum, arb_srcptr coefficients, slong length);

/* Ends a run of additions: gathers everything in one of the two polynomials, and shortens it. The
 * functions below take a settled sum, and leave it settled. */
void qinet_sum_settle(qinet_sum *sum);

/* Adds a finite model on the same cell. */
void qinet_sum_add_model(qinet_sum *sum, const qinet_model *model);

/* Passes to the lower half of the cell for side = -1, to the upper half for side = 1. */
void qinet_sum_halve(qinet_sum *sum, int side);

/* Passes from a cell whose radius is a power of two to any part of it. */
void qinet_sum_restrict(qinet_sum *sum, const qinet_cell *cell, const qinet_cell *part);

/* The same in balls, without the last coefficients that are below 2^negligible. */
void qinet_sum_get_model(qinet_model *model, const qinet_sum *sum, slong negligible);

bool qinet_sum_is_constant(const qinet_sum *sum);

/* The side of the centre on which the magnitude grows, -1 or 1: a hint. */
int qinet_sum_uphill(const qinet_sum *sum);

/* Encloses the function at s, a ball within [-1, 1]. */
void qinet_sum_value(arb_t value, const qinet_sum *sum, const arb_t s);

/* Bounds its magnitude on [-1, 1] by those of the coefficients and the remainder. */
void qinet_sum_bound(arf_t bound, const qinet_sum *sum);

#endif
