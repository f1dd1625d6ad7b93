/* The memory of one dense job: taken in pieces, checked once against the limit, and freed at once.
 */
#ifndef QINET_TRAIN_ARENA_H
#define QINET_TRAIN_ARENA_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is an empty arena. */
typedef struct {
    struct qinet_piece *pieces;
    double bytes; /* all that was asked for, granted or not */
    bool failed;
} qinet_arena;

/* A matrix of zeros. It is NULL, and `failed` is set, past QINET_TRAIN_MAX_MEMORY or if the system
 * refuses. Nothing is touched, so a job that is too large is found out at no cost. */
double *qinet_arena_take(qinet_arena *arena, size_t rows, size_t columns);

void qinet_arena_clear(qinet_arena *arena);

#endif
