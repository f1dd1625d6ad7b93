#include "src/train/ridge.h"

#include <cblas.h>
#include <lapacke.h>

enum {
    BLOCK = 16 /* reflections that are applied together */
};

static size_t block_of(const qinet_ridge *qr) {
    return qr->columns < BLOCK ? qr->columns : BLOCK;
}

void qinet_ridge_allocate(qinet_ridge *qr, qinet_arena *arena, size_t rows, size_t columns,
                          size_t sides) {
    qr->matrix = qinet_arena_take(arena, rows, columns);
    qr->triangle = qinet_arena_take(arena, columns, columns);
    qr->blocks = qinet_arena_take(arena, BLOCK, columns);
    qr->work = qinet_arena_take(arena, BLOCK, columns > sides ? columns : sides);
}

/* These routines of LAPACK fail for invalid sizes only. */
void qinet_ridge_factor(qinet_ridge *qr, size_t rows, size_t columns, double ridge) {
    qr->rows = rows;
    qr->columns = columns;
    LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'A', columns, columns, 0, ridge, qr->triangle, columns);
    LAPACKE_dtpqrt_work(LAPACK_COL_MAJOR, qr->rows, columns, 0, block_of(qr), qr->triangle, columns,
                        qr->matrix, qr->rows, qr->blocks, BLOCK, qr->work);
}

void qinet_ridge_rotate(double *top, double *bottom, const qinet_ridge *qr, bool transpose,
                        size_t sides) {
    LAPACKE_dtpmqrt_work(LAPACK_COL_MAJOR, 'L', transpose ? 'T' : 'N', qr->rows, sides, qr->columns,
                         0, block_of(qr), qr->matrix, qr->rows, qr->blocks, BLOCK, top, qr->columns,
                         bottom, qr->rows, qr->work);
}

void qinet_ridge_solve(double *t, double *y, const qinet_ridge *qr) {
    qinet_ridge_rotate(t, y, qr, true, 1);
    cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, qr->columns, qr->triangle,
                qr->columns, t, 1);
}

void qinet_ridge_divide(double *matrix, size_t rows, const qinet_ridge *qr, bool transpose) {
    cblas_dtrsm(CblasColMajor, CblasRight, CblasUpper, transpose ? CblasTrans : CblasNoTrans,
                CblasNonUnit, rows, qr->columns, 1, qr->triangle, qr->columns, matrix, rows);
}
