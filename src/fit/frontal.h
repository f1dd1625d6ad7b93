/* Sparse least squares by a frontal QR factorisation.
 *
 * The rows come in blocks, and each column is zero outside one run of blocks. Only the columns of
 * the current block, its front, are held as a dense triangle, so a wide neuron costs one column and
 * not a wide band. */
#ifndef QINET_FIT_FRONTAL_H
#define QINET_FIT_FRONTAL_H

#include <qinet/control.h>

/* The blocks from first to last, both included. */
typedef struct {
    size_t first, last;
} qinet_run;

/* A block to be filled in. It arrives as zeros, and column k starts at entries + place[k] * rows.
 */
typedef struct {
    size_t index, rows;
    const size_t *columns; /* those of the front, ascending */
    size_t column_count;
    const size_t *place;
    double *entries;
} qinet_block;

typedef struct {
    size_t block_count, column_count;
    const size_t *starts;  /* block i has the rows from starts[i] to before starts[i + 1] */
    const qinet_run *runs; /* of each column */
    void (*fill)(const qinet_block *block, void *context);
    void *context;
} qinet_sparse_matrix;

typedef struct qinet_frontal qinet_frontal;

/* QINET_ERROR_LIMIT if the factors would pass QINET_FIT_MAX_MEMORY. */
QINET_CHECKED qinet_status qinet_frontal_new(qinet_frontal **factors,
                                             const qinet_sparse_matrix *matrix,
                                             const qinet_control *control, qinet_error *error);

/* Minimises |matrix solution - right| in the 2-norm, and leaves in `right` a vector of that norm.
 */
void qinet_frontal_solve(double *solution, qinet_frontal *factors, double *right);

void qinet_frontal_free(qinet_frontal *factors);

#endif
