/* Algebra on trees: operations that simplify, and derivatives.
 *
 * Each result equals the plain operation wherever that is defined, but may be defined in more
 * places: u - u is 0. A rational factor is kept in front, so that like terms meet. As in the pool,
 * NULL propagates.
 */
#ifndef QINET_FUNCTION_ALGEBRA_H
#define QINET_FUNCTION_ALGEBRA_H

#include "ref/function/pool.h"

/* Writes a node as factor * rest, and returns the rest, which is the number 1 for a number. */
const qinet_node *qinet_algebra_split(fmpq_t factor, qinet_pool *pool, const qinet_node *node);

const qinet_node *qinet_algebra_scale(qinet_pool *pool, const fmpq_t factor, const qinet_node *a);
const qinet_node *qinet_algebra_negate(qinet_pool *pool, const qinet_node *a);
const qinet_node *qinet_algebra_add(qinet_pool *pool, const qinet_node *a, const qinet_node *b);
const qinet_node *qinet_algebra_subtract(qinet_pool *pool, const qinet_node *a,
                                         const qinet_node *b);
const qinet_node *qinet_algebra_multiply(qinet_pool *pool, const qinet_node *a,
                                         const qinet_node *b);
const qinet_node *qinet_algebra_divide(qinet_pool *pool, const qinet_node *a, const qinet_node *b);
const qinet_node *qinet_algebra_power(qinet_pool *pool, const qinet_node *a, const qinet_node *p);

/* The derivative in x of this order, valid wherever every node of the tree is analytic. */
const qinet_node *qinet_algebra_derivative(qinet_pool *pool, const qinet_node *node, slong order);

#endif
