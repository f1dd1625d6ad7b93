/* The pieces into which the survey cuts an interval, kept in a heap with the worst on top. */
#ifndef QINET_FUNCTION_PIECE_H
#define QINET_FUNCTION_PIECE_H

#include "ref/function/model.h"
#include <qinet/status.h>

typedef struct {
    qinet_cell cell;
    mag_t remainder; /* of its model */
    mag_t bound;     /* proved: |f| <= bound */

    /* Estimates, from samples of the model's polynomial. */
    mag_t peak;
    double peak_at; /* in the cell's variable s */
    double first, last, variation;
} qinet_piece;

/* All zeros is empty. */
typedef struct {
    qinet_piece *pieces;
    size_t count, capacity;
} qinet_heap;

/* The highest degree of a model that a piece is made from. */
enum {
    QINET_PIECE_DEGREE = 16
};

void qinet_heap_clear(qinet_heap *heap);

QINET_CHECKED qinet_status qinet_heap_push(qinet_heap *heap, const qinet_cell *cell,
                                           const qinet_model *model, qinet_error *error);

/* Removes the piece with the largest remainder; of those without a model, the narrowest. */
void qinet_heap_pop(qinet_heap *heap);

/* Puts the pieces in order from left to right, after which they are no longer a heap. */
void qinet_heap_sort(qinet_heap *heap);

#endif
