/* A record for each node, so that a walk over shared subexpressions visits each one once. */
#ifndef QINET_FUNCTION_MEMO_H
#define QINET_FUNCTION_MEMO_H

#include "ref/function/tree.h"

/* All zeros is empty. */
typedef struct {
    void **records; /* by the index of the node; NULL where there is none */
    size_t capacity;
} qinet_memo;

/* The node's record, which starts as `size` zero bytes and never moves. */
void *qinet_memo_at(qinet_memo *memo, const qinet_node *node, size_t size);

/* Empties the memo. `clear`, unless it is NULL, is called on each record first. */
void qinet_memo_clear(qinet_memo *memo, void (*clear)(void *record));

#endif
