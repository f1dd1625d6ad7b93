/* Cells with their Taylor models, and the stack on which they are bisected. Trees here can be
 * thousands of levels deep, which is too deep for recursion. */
#ifndef QINET_NETWORK_BRANCH_H
#define QINET_NETWORK_BRANCH_H

#include "ref/network/sum.h"
#include <qinet/network.h>

typedef struct {
    qinet_cell cell;
    size_t pending; /* how many neurons the sum still lacks */
    qinet_sum sum;
} qinet_branch;

/* All zeros is an empty stack. A push or a split may move the branches. */
typedef struct {
    qinet_branch *branches;
    size_t count, capacity;
} qinet_stack;

void qinet_stack_clear(qinet_stack *stack);

static inline qinet_branch *qinet_stack_top(const qinet_stack *stack) {
    return &stack->branches[stack->count - 1];
}

/* Pushes a copy of a branch from elsewhere. False if there is no memory. */
QINET_CHECKED bool qinet_stack_push(qinet_stack *stack, const qinet_branch *branch);

/* Replaces the top branch by its halves, the one on this side on top. False if there is no memory.
 */
QINET_CHECKED bool qinet_stack_split(qinet_stack *stack, int side);

/* Sets `part` to what lies of the cell in the interval. False if that is a point or less. */
bool qinet_cell_clip(qinet_cell *part, const qinet_cell *cell, qinet_interval interval);

#endif
