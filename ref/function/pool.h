/* The maker and owner of nodes. It makes each distinct node once, and does arithmetic on numbers
 * exactly. It simplifies nothing else, so a tree is defined just where its text is.
 *
 * Each call returns NULL if an operand is NULL or a limit is passed: check the last result only.
 */
#ifndef QINET_FUNCTION_POOL_H
#define QINET_FUNCTION_POOL_H

#include "ref/function/memo.h"

enum {
    QINET_POOL_BUCKETS = 512,
    QINET_POOL_MAX_NODES = 30000,
    QINET_POOL_MAX_DEPTH = 2000,
    QINET_POOL_MAX_BITS = 1 << 16 /* a longer number is left as an operation, to be enclosed */
};

typedef struct qinet_pool {
    const struct qinet_pool *base; /* whose nodes this pool shares, and never changes; or NULL */
    size_t count;                  /* of nodes, those of the base included */
    size_t cost;                   /* of a series of every node, counted in plain nodes */
    qinet_origin origin;           /* given to each new node */
    qinet_memo derivatives;
    qinet_node *buckets[QINET_POOL_BUCKETS];
} qinet_pool;

void qinet_pool_init(qinet_pool *pool, const qinet_pool *base);
void qinet_pool_clear(qinet_pool *pool);

const qinet_node *qinet_pool_number(qinet_pool *pool, const fmpq_t number);
const qinet_node *qinet_pool_integer(qinet_pool *pool, slong integer);

/* pi or x. */
const qinet_node *qinet_pool_symbol(qinet_pool *pool, qinet_node_kind kind);

/* An arithmetic operation. A negation ignores `right`. */
const qinet_node *qinet_pool_operation(qinet_pool *pool, qinet_node_kind kind,
                                       const qinet_node *left, const qinet_node *right);

/* A call, or the formula that stands for it. `order` is NULL if the function has none. */
const qinet_node *qinet_pool_call(qinet_pool *pool, const qinet_builtin *builtin,
                                  const qinet_node *argument, const qinet_node *order);

/* A quotient whose operands both have a zero of this order at the anchor (anchor.h). */
const qinet_node *qinet_pool_cancelling(qinet_pool *pool, const qinet_node *top,
                                        const qinet_node *bottom, slong order);

/* The same call or power, of another argument. */
const qinet_node *qinet_pool_reapply(qinet_pool *pool, const qinet_node *node,
                                     const qinet_node *argument);

/* If the node is u + |u|, |u| - u or the like: u, and the sign of u that makes the node zero. */
const qinet_node *qinet_node_ramp(int *flat_side, const qinet_node *node);

/* Both are false for NULL. */
bool qinet_node_is_integer(const qinet_node *node);
bool qinet_node_equals(const qinet_node *node, slong integer);

#endif
