/* How an expression behaves on one side of a singular point: proofs/functions.md, "Germs". */
#ifndef QINET_FUNCTION_GERM_H
#define QINET_FUNCTION_GERM_H

#include "ref/function/anchor.h"

typedef struct {
    const qinet_node *limit; /* exact, as qinet_anchor_value gives it; NULL if none is proved */
    bool hopeless;           /* none is, and a part of the tree is proved undefined or unbounded */
} qinet_approach;

/* Follows a node from the anchor for a distance `reach`, to the left (side -1) or the right (1).
 * A limit proves the node analytic on that stretch, the anchor aside. `range` then encloses it
 * there, with a width that tends to zero with the reach. */
qinet_approach qinet_germ_approach(arb_t range, qinet_anchor *anchor, const qinet_node *node,
                                   int side, const mag_t reach);

#endif
