/* Reading (x, y) pairs from a text table, in the forms in which people save them: docs/data.md. */
#ifndef QINET_TABLE_H
#define QINET_TABLE_H

#include <qinet/control.h>
#include <qinet/target.h>
#include <stdio.h>

QINET_BEGIN_DECLS

#define QINET_MAX_ROWS ((size_t)50000000)

/* Whatever is zero or NULL is worked out from the table, which is refused if that takes a guess. */
typedef struct {
    const char *x_column, *y_column; /* a name from the header, or a number counted from 1 */
    char separator;                  /* ',', ';', '|', '\t', or ' ' for any run of blanks */
    char decimal;                    /* '.' or ','; the other one may then group thousands */
    size_t skip;                     /* rows at the top that are passed over unread */
    qinet_control control;
} qinet_table_options;

QINET_API void qinet_table_defaults(qinet_table_options *options);

typedef struct qinet_table qinet_table;

/* Reads to the end of the stream. Each number becomes the nearest double, in any locale. A cell of
 * x or y that is not a finite number is QINET_ERROR_FORMAT, and is named by row and column. */
QINET_API QINET_CHECKED qinet_status qinet_table_read(qinet_table **table, FILE *stream,
                                                      const qinet_table_options *options,
                                                      qinet_error *error);

/* The same for a file, whose path then starts any message. */
QINET_API QINET_CHECKED qinet_status qinet_table_load(qinet_table **table, const char *path,
                                                      const qinet_table_options *options,
                                                      qinet_error *error);

QINET_API void qinet_table_free(qinet_table *table);

/* The pairs in the order of their rows: at least one. A view that lives as long as the table. */
QINET_API qinet_samples qinet_table_samples(const qinet_table *table);

/* Where the pairs were found. All count from 1, and every line of the file is a row. */
typedef struct {
    size_t x_column, y_column, first_row, last_row;
    const char *x_name, *y_name; /* the headings, or ""; they live as long as the table */
} qinet_table_origin;

QINET_API qinet_table_origin qinet_table_locate(const qinet_table *table);

QINET_END_DECLS

#endif
