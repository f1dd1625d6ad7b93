#include "src/train/arena.h"

#include <qinet/train.h>
#include <stdlib.h>

struct qinet_piece {
    struct qinet_piece *next;
    _Alignas(max_align_t) double numbers[];
};

double *qinet_arena_take(qinet_arena *arena, size_t rows, size_t columns) {
    double bytes = (double)rows * (double)columns * sizeof(double) + sizeof(struct qinet_piece);
    arena->bytes += bytes;
    bool allowed = !arena->failed && arena->bytes < QINET_TRAIN_MAX_MEMORY;
    struct qinet_piece *piece = allowed ? calloc(1, (size_t)bytes) : NULL;
    if (!piece) {
        arena->failed = true;
        return NULL;
    }
    piece->next = arena->pieces;
    arena->pieces = piece;
    return piece->numbers;
}

void qinet_arena_clear(qinet_arena *arena) {
    while (arena->pieces) {
        struct qinet_piece *next = arena->pieces->next;
        free(arena->pieces);
        arena->pieces = next;
    }
    *arena = (qinet_arena){0};
}
