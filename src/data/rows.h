/* A stream of text as rows of cells. */
#ifndef QINET_DATA_ROWS_H
#define QINET_DATA_ROWS_H

#include "src/data/field.h"
#include <qinet/status.h>
#include <stdio.h>

enum {
    QINET_MAX_COLUMNS = 16384,
    QINET_BLOCK_BYTES = 1 << 20 /* read at a time; a row must be shorter */
};

typedef struct {
    size_t number; /* of the line on which it starts, from 1; 0 after the last row */
    bool comment;  /* the cells are then those of the text after the comment's sign */
    bool quoted;   /* some cell is */
    size_t count;  /* of cells */
    size_t filled; /* cells up to the last that is not empty; at least 1 */
    qinet_field cells[QINET_MAX_COLUMNS];
} qinet_row;

/* An empty cell if the row is too short. */
static inline qinet_field qinet_row_field(const qinet_row *row, size_t column) {
    return column < row->count ? row->cells[column] : (qinet_field){"", 0};
}

typedef struct qinet_rows qinet_rows;

/* Reads the first block that follows `skip` lines. */
qinet_status qinet_rows_open(qinet_rows **rows, FILE *stream, size_t skip, qinet_error *error);

void qinet_rows_close(qinet_rows *rows);

/* Starts again at the top, with the separator given. A preview ends with the first block, and can
 * be repeated; after any other pass there is no going back. */
void qinet_rows_restart(qinet_rows *rows, char separator, bool preview);

/* The next row that is not empty. It lasts until the next call. */
qinet_status qinet_rows_next(const qinet_row **next, qinet_rows *rows, qinet_error *error);

#endif
