#include "src/train/ridge.h"

#include <cblas.h>
#include <lapacke.h>

enum {
    BLOCK = 16, /* reflections that are applied together */
    PANEL = 512 /* rows that are folded into R at a time, so that they stay in the cache */
};

static size_t panel_count(size_t rows) {
    return (rows + PANEL - 1) / PANEL;
}

static size_t panel_rows(size_t rows, size_t panel) {
    size_t rest = rows - panel * PANEL;
    return rest < PANEL ? rest : PANEL;
}

static size_t block_of(const qinet_ridge *qr) {
    return qr->columns < BLOCK ? qr->columns : BLOCK;
}

void qinet_ridge_allocate(qinet_ridge *qr, qinet_arena *arena, size_t rows, size_t columns,
                          size_t sides) {
    qr->matrix = qinet_arena_take(arena, rows, columns);
    qr->triangle = qinet_arena_take(arena, columns, columns);
    qr->blocks = qinet_arena_take(arena, BLOCK * columns, panel_count(rows));
    qr->work = qinet_arena_take(arena, BLOCK, columns > sides ? columns : sides);
}

/* These routines of LAPACK fail for invalid sizes only. */
void qinet_ridge_factor(qinet_ridge *qr, size_t rows, size_t columns, double ridge) {
    qr->rows = rows;
    qr->columns = columns;
    LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'A', columns, columns, 0, ridge, qr->triangle, columns);
    for (size_t p = 0; p < panel_count(rows); p++)
        LAPACKE_dtpqrt_work(LAPACK_COL_MAJOR, panel_rows(rows, p), columns, 0, block_of(qr),
                            qr->triangle, columns, qr->matrix + p * PANEL, rows,
                            qr->blocks + p * BLOCK * columns, BLOCK, qr->work);
}

void qinet_ridge_rotate(double *top, double *bottom, const qinet_ridge *qr, bool transpose,
                        size_t sides) {
    size_t panels = panel_count(qr->rows), rows = qr->rows, columns = qr->columns;
    for (size_t n = 0; n < panels; n++) {
        size_t p = transpose ? n : panels - 1 - n;
        LAPACKE_dtpmqrt_work(LAPACK_COL_MAJOR, 'L', transpose ? 'T' : 'N', panel_rows(rows, p),
                             sides, columns, 0, block_of(qr), qr->matrix + p * PANEL, rows,
                             qr->blocks + p * BLOCK * columns, BLOCK, top, columns,
                             bottom + p * PANEL, rows, qr->work);
    }
}

void qinet_ridge_solve(double *t, double *y, const qinet_ridge *qr) {
    qinet_ridge_rotate(t, y, qr, true, 1);
    cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, qr->columns, qr->triangle,
                qr->columns, t, 1);
}

void qinet_ridge_divide(double *matrix, size_t rows, const qinet_ridge *qr, bool transpose) {
    for (size_t p = 0; p < panel_count(rows); p++)
        cblas_dtrsm(CblasColMajor, CblasRight, CblasUpper, transpose ? CblasTrans : CblasNoTrans,
                    CblasNonUnit, panel_rows(rows, p), qr->columns, 1, qr->triangle, qr->columns,
                    matrix + p * PANEL, rows);
}
