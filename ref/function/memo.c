#include "ref/function/memo.h"

#include <string.h>

enum {
    SPARE_RECORDS = 32
};

/* Memory comes from FLINT, as that of the balls in the records does. A pool's size is capped. */
void *qinet_memo_at(qinet_memo *memo, const qinet_node *node, size_t size) {
    if (node->index >= memo->capacity) {
        size_t capacity = 2 * node->index + SPARE_RECORDS;
        memo->records = flint_realloc(memo->records, capacity * sizeof(void *));
        memset(memo->records + memo->capacity, 0, (capacity - memo->capacity) * sizeof(void *));
        memo->capacity = capacity;
    }
    if (!memo->records[node->index])
        memo->records[node->index] = flint_calloc(1, size);
    return memo->records[node->index];
}

void qinet_memo_clear(qinet_memo *memo, void (*clear)(void *record)) {
    for (size_t i = 0; i < memo->capacity; i++) {
        if (!memo->records[i])
            continue;
        if (clear)
            clear(memo->records[i]);
        flint_free(memo->records[i]);
    }
    flint_free(memo->records);
    *memo = (qinet_memo){0};
}
