/* A network redrawn as a few polynomials of high degree, from which the table's many short ones are
 * cut without evaluating the network again.
 *
 * The table must have the same bits on every machine. So this folder computes with the operations
 * that IEEE 754 defines exactly, and calls no function such as cos or pow. */
#ifndef QINET_EVAL_SKETCH_H
#define QINET_EVAL_SKETCH_H

#include "src/eval/patch.h"
#include <qinet/evaluator.h>

/* Patches that cover the interval, in ascending order. Neighbours share an end. */
typedef struct {
    qinet_patch *patches; /* from malloc */
    size_t count;
} qinet_sketch;

QINET_CHECKED qinet_status qinet_sketch_draw(qinet_sketch *sketch, const qinet_parameters *network,
                                             unsigned derivative, const qinet_control *control,
                                             qinet_error *error);

/* Fills in a table for the network. Its pieces are from aligned_alloc, a cache line each. */
QINET_CHECKED qinet_status qinet_eval_table_compile(qinet_eval_table *table,
                                                    const qinet_parameters *network,
                                                    unsigned derivative,
                                                    const qinet_control *control,
                                                    qinet_error *error);

#define QINET_TOO_MANY_PIECES(error)                                                               \
    QINET_FAIL(error, QINET_ERROR_LIMIT, "the network needs a table of more than %zu pieces",      \
               QINET_MAX_PIECES)

#endif
