/* How a table is laid out, as far as its first block shows. Columns count from 0, rows from 1. */
#ifndef QINET_DATA_LAYOUT_H
#define QINET_DATA_LAYOUT_H

#include "src/data/rows.h"
#include <qinet/table.h>

enum {
    QINET_NAME_BYTES = 128
};

typedef struct {
    char name[QINET_NAME_BYTES]; /* empty if the header gives none */
    bool numeric;                /* in most rows */
    bool has_values;             /* in any row: a number, or a word such as NaN in its place */
} qinet_column;

typedef struct {
    char separator;
    size_t first_row;  /* of the data; what lies above is titles and headers */
    size_t header_row; /* or 0 */
    size_t width;
    size_t numeric_width; /* up to the last numeric column */
    size_t chosen[2];     /* the columns of x and y */
    qinet_column columns[QINET_MAX_COLUMNS];
} qinet_table_layout;

/* Each step needs those before it, and the first needs a layout of zeros. */

/* Finds the separator, the width and the numeric columns. */
qinet_status qinet_table_find_shape(qinet_table_layout *layout, qinet_rows *rows, char separator,
                                    qinet_error *error);

/* Finds the first row of data, and the header. */
qinet_status qinet_table_find_header(qinet_table_layout *layout, qinet_rows *rows,
                                     const qinet_table_options *options, qinet_error *error);

qinet_status qinet_table_choose_columns(qinet_table_layout *layout,
                                        const qinet_table_options *options, qinet_error *error);

/* How well a heading answers to a name: 0 is not at all, and more is better. */
int qinet_heading_match(qinet_field heading, const char *name);

/* How many cells of the row are of this kind. */
size_t qinet_row_tally(const qinet_row *row, qinet_field_kind kind);

/* The rows with numbers after which a preview has seen enough. */
enum {
    QINET_PREVIEW_ROWS = 500
};

#endif
