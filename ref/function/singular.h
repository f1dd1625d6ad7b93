/* Enclosures at and around a singular point, once its anchor is found. */
#ifndef QINET_FUNCTION_SINGULAR_H
#define QINET_FUNCTION_SINGULAR_H

#include "ref/function/anchor.h"
#include "ref/function/model.h"

/* The jet of a tree from qinet_anchor_regular, on a ball that holds the anchor. Cancelling a zero
 * costs terms, so more are computed until `length` are left, if that can be done. */
const qinet_jet *qinet_singular_jet(qinet_jets *jets, const qinet_node *regular, const arb_t ball,
                                    const arf_t step, slong length, slong precision);

/* Encloses a derivative on a cell that holds the anchor or lies beside it, and proves it continuous
 * there; or else is not finite. */
void qinet_singular_range(arb_t range, const qinet_function *function, unsigned derivative,
                          qinet_anchor *anchor, const qinet_cell *cell);

/* The limit of a derivative at an anchor that is a constant: from both sides, or from one if the
 * other has none. */
void qinet_singular_limit(arb_t limit, const qinet_function *function, unsigned derivative,
                          qinet_anchor *anchor, slong precision);

/* The node that keeps a derivative from being enclosed on the ball as it stands, or NULL. */
const qinet_node *qinet_singular_culprit(const qinet_function *function, unsigned derivative,
                                         const arb_t ball, slong precision);

#endif
