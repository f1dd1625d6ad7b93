/* The separator is the one under which most rows agree on a width and hold two numbers. */
#include "src/data/layout.h"

#include <stdlib.h>
#include <string.h>

/* In the order that settles a tie. */
static const char separators[] = ";\t|, ";

typedef struct {
    size_t numbers; /* 2 if some row has two, or else 1 if some row has one */
    size_t rows;    /* that have so many numbers, and the commonest width among such rows */
    size_t digits;  /* bytes in numbers: "1,5 2,5" has more when split at the space */
    size_t width;
} evidence;

size_t qinet_row_tally(const qinet_row *row, qinet_field_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < row->filled; i++)
        count += qinet_field_classify(row->cells[i]) == kind;
    return count;
}

static bool is_stronger(evidence a, evidence b) {
    if (a.numbers != b.numbers)
        return a.numbers > b.numbers;
    return a.rows != b.rows ? a.rows > b.rows : a.digits > b.digits;
}

/* A fault in a row ends the preview: it is the wrong separator, or else reading will name it. */
static evidence weigh(qinet_rows *rows, char separator, size_t *widths) {
    evidence found = {0};
    const qinet_row *row;
    qinet_rows_restart(rows, separator, true);
    for (size_t seen = 0; seen < QINET_PREVIEW_ROWS;) {
        if (qinet_rows_next(&row, rows, NULL) != QINET_OK || !row->number)
            break;
        size_t numbers = row->comment ? 0 : qinet_row_tally(row, QINET_FIELD_NUMBER);
        numbers = numbers > 2 ? 2 : numbers;
        if (numbers > found.numbers) {
            found = (evidence){.numbers = numbers};
            memset(widths, 0, (QINET_MAX_COLUMNS + 1) * sizeof *widths);
        }
        if (numbers == 0 || numbers < found.numbers)
            continue;
        seen += numbers == 2;
        if (++widths[row->count] > found.rows) {
            found.rows++;
            found.width = row->count;
        }
        for (size_t i = 0; i < row->filled; i++)
            if (qinet_field_classify(row->cells[i]) == QINET_FIELD_NUMBER)
                found.digits += row->cells[i].length;
    }
    return found;
}

static void find_numeric_columns(qinet_table_layout *layout, qinet_rows *rows, evidence shape,
                                 size_t *counts) {
    const qinet_row *row;
    memset(counts, 0, shape.width * sizeof *counts);
    qinet_rows_restart(rows, layout->separator, true);
    for (size_t seen = 0; seen < shape.rows;) {
        if (qinet_rows_next(&row, rows, NULL) != QINET_OK || !row->number)
            break;
        if (row->comment || row->count != shape.width ||
            qinet_row_tally(row, QINET_FIELD_NUMBER) < shape.numbers)
            continue;
        seen++;
        for (size_t i = 0; i < shape.width; i++)
            counts[i] += qinet_field_classify(row->cells[i]) == QINET_FIELD_NUMBER;
    }
    for (size_t i = 0; i < shape.width; i++) {
        layout->columns[i].numeric = 2 * counts[i] > shape.rows;
        if (layout->columns[i].numeric)
            layout->numeric_width = i + 1;
    }
}

static qinet_status explain_no_numbers(qinet_rows *rows, char separator, qinet_error *error) {
    const qinet_row *row;
    qinet_status status = QINET_FAIL(error, QINET_ERROR_FORMAT, "the table has no rows of data");
    qinet_rows_restart(rows, separator ? separator : ',', true);
    for (int seen = 0; seen < 2; seen += !row->comment) {
        QINET_TRY(qinet_rows_next(&row, rows, error));
        if (!row->number)
            break;
        if (!row->comment)
            qinet_error_set(error,
                            "the table has no rows of data: they hold numbers between commas, "
                            "semicolons, tabs or spaces, and row %zu starts with '%.*s'",
                            row->number, QINET_FIELD_SHOWN(row->cells[0]));
    }
    return status;
}

qinet_status qinet_table_find_shape(qinet_table_layout *layout, qinet_rows *rows, char separator,
                                    qinet_error *error) {
    if (separator && !strchr(separators, separator))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "the separator must be a comma, semicolon, bar, tab or space");
    size_t *counts = calloc(QINET_MAX_COLUMNS + 1, sizeof *counts);
    if (!counts)
        return QINET_OUT_OF_MEMORY(error);
    evidence best = {0};
    for (const char *candidate = separators; *candidate; candidate++) {
        if (separator && separator != *candidate)
            continue;
        evidence found = weigh(rows, *candidate, counts);
        if (is_stronger(found, best)) {
            best = found;
            layout->separator = *candidate;
        }
    }
    layout->width = best.width;
    if (best.numbers > 0)
        find_numeric_columns(layout, rows, best, counts);
    free(counts);
    return best.numbers > 0 ? QINET_OK : explain_no_numbers(rows, separator, error);
}
