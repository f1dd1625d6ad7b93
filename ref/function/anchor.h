/* An anchor is a point at which an expression may be singular, known exactly enough to prove that
 * parts of the expression vanish there. proofs/functions.md, "Anchors". */
#ifndef QINET_FUNCTION_ANCHOR_H
#define QINET_FUNCTION_ANCHOR_H

#include "ref/function/jet.h"
#include "ref/function/pool.h"

/* Zeros are followed up to this order. */
enum {
    QINET_MAX_ZERO_ORDER = 16
};

typedef struct {
    qinet_pool pool;         /* for the trees that reasoning about the point makes */
    const qinet_node *point; /* a constant; or x, if it is known only as the zero of a node */
    arb_t location;          /* a narrow ball that holds it */
    slong precision;
    qinet_jets jets; /* values at the location */
    qinet_memo values, fractions;
} qinet_anchor;

/* `precision` is that of the work which the anchor serves. Its own is higher. */
void qinet_anchor_init(qinet_anchor *anchor, const qinet_pool *base, slong precision);
void qinet_anchor_clear(qinet_anchor *anchor);

/* Looks in and around the ball for the point at which a jet's culprit is singular. */
bool qinet_anchor_find(qinet_anchor *anchor, const qinet_node *culprit, const arb_t ball);

/* The rest is in exact.c. */

/* Forgets what was known, and records that this node, unless it is NULL, vanishes at the anchor. */
void qinet_anchor_reset(qinet_anchor *anchor, const qinet_node *vanishing);

/* The exact value at the anchor, as a simplified tree. A result proves the node analytic there,
 * once removable singularities are filled in. NULL says nothing. */
const qinet_node *qinet_anchor_value(qinet_anchor *anchor, const qinet_node *node);

/* The same with another exact value in the place of x. */
const qinet_node *qinet_anchor_substitute(qinet_anchor *anchor, const qinet_node *node,
                                          const qinet_node *value);

/* For a node with a value: the first order from `first` on whose derivative is not proved to
 * vanish at the anchor, or `limit` if that is less. */
slong qinet_anchor_order(qinet_anchor *anchor, const qinet_node *node, slong first, slong limit);

/* A tree that equals the node around the anchor, and whose only singular quotients there cancel a
 * proved zero. NULL unless the node is proved analytic at the anchor. */
const qinet_node *qinet_anchor_regular(qinet_anchor *anchor, const qinet_node *node);

#endif
