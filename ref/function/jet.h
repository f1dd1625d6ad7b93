/* Taylor series of the nodes of a tree, on a ball: proofs/functions.md, "Jets". */
#ifndef QINET_FUNCTION_JET_H
#define QINET_FUNCTION_JET_H

#include "ref/function/memo.h"

/* For k < length and every x in the ball, the node g has k continuous derivatives, and term k of
 * the series holds g^(k)(x) step^k / k!. A length of 0 says that g may be undefined. */
typedef struct {
    const qinet_node *node;
    arb_poly_t series;
    slong length;
    bool vanishes;             /* by its form, g is zero on the ball and around it */
    const qinet_node *culprit; /* the innermost node that cut the length short, or NULL */
    ulong stamp;               /* when it was computed */
} qinet_jet;

/* Computes each jet when it is first asked for. One thread may use it at a time. */
typedef struct qinet_jets {
    arb_poly_t x; /* ball + step s */
    slong length, precision;
    /* The ball holds the anchor, so quotients may cancel their known zeros. */
    bool cancel;
    /* Optional: jets with the same step at a point from which the ball extends `reach` steps at
     * most. They remove most of the overestimation on a wide ball. */
    struct qinet_jets *centre;
    mag_t reach;

    qinet_memo memo;
    ulong stamp, constant_stamp; /* older jets are stale */
} qinet_jets;

void qinet_jets_init(qinet_jets *jets);
void qinet_jets_clear(qinet_jets *jets);

/* Moves to another ball. A step of NULL is 1. Constants are kept while the precision stays. */
void qinet_jets_move(qinet_jets *jets, const arb_t ball, const arf_t step, slong length,
                     slong precision);

/* The jet is good until the next move. */
const qinet_jet *qinet_jets_get(qinet_jets *jets, const qinet_node *node);

/* The node's value; not finite if it may be undefined, or if the node is NULL. */
void qinet_jets_value(arb_t value, qinet_jets *jets, const qinet_node *node);

#endif
