/* Reads the rows of data, once the layout is known. */
#include <qinet/table.h>

#include "src/data/layout.h"
#include "src/file/system_error.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 1024,
    ROWS_PER_REPORT = 1 << 16
};

struct qinet_table {
    double *values[2]; /* x and y */
    size_t count, capacity;
    qinet_table_origin origin;
    char names[2][QINET_NAME_BYTES];
};

typedef struct {
    qinet_table_options options;
    qinet_table_layout layout;
    qinet_powers powers;
    char decimal; /* 0 until a number shows it */
    /* The first number such as 1,234 that was read with a decimal comma before that was shown. */
    bool in_doubt;
    qinet_error doubt;
} reader;

static qinet_status refuse_cell(const reader *r, const qinet_row *row, size_t column,
                                const char *fault, qinet_error *error) {
    const char *name = r->layout.columns[column].name;
    qinet_field cell = qinet_row_field(row, column);
    qinet_error place = {""};
    if (*name)
        qinet_error_set(&place, " (%.*s)", QINET_FIELD_SHOWN(((qinet_field){name, strlen(name)})));
    qinet_error_set(&place, "row %zu, column %zu%s", row->number, column + 1, place.message);
    if (cell.length == 0)
        return QINET_FAIL(error, QINET_ERROR_FORMAT, "%s is empty", place.message);
    return QINET_FAIL(error, QINET_ERROR_FORMAT, "%s: '%.*s' %s", place.message,
                      QINET_FIELD_SHOWN(cell), fault);
}

static const char ambiguous[] = "may have decimals or thousands: say which mark is the decimal "
                                "one with --decimal comma or --decimal point";

static bool is_ambiguous(const qinet_numeral *numeral) {
    return numeral->grouped && !numeral->has_decimal_mark;
}

/* Scans a cell while the decimal mark is unknown, and learns it if the cell shows it. */
static bool scan_either(qinet_numeral *numeral, reader *r, const qinet_row *row, size_t column) {
    qinet_field cell = qinet_row_field(row, column);
    bool with_point = qinet_numeral_scan(numeral, cell, '.');
    if (with_point && !is_ambiguous(numeral)) {
        r->decimal = numeral->has_decimal_mark ? '.' : 0;
        return true;
    }
    qinet_numeral with_comma;
    if (!qinet_numeral_scan(&with_comma, cell, ','))
        return with_point;
    *numeral = with_comma;
    if (!with_point)
        r->decimal = ',';
    else if (!r->in_doubt)
        r->in_doubt = refuse_cell(r, row, column, ambiguous, &r->doubt) != QINET_OK;
    return true;
}

static qinet_status read_cell(double *value, reader *r, const qinet_row *row, size_t column,
                              qinet_error *error) {
    qinet_field cell = qinet_row_field(row, column);
    qinet_numeral numeral;
    if (r->decimal ? qinet_numeral_scan(&numeral, cell, r->decimal)
                   : scan_either(&numeral, r, row, column)) {
        if (is_ambiguous(&numeral) && !r->options.decimal)
            return refuse_cell(r, row, column, ambiguous, error);
        *value = qinet_numeral_value(&numeral, &r->powers);
        return isfinite(*value) ? QINET_OK
                                : refuse_cell(r, row, column, "is too large for a double", error);
    }
    const char *fault = "is not a number";
    if (qinet_field_classify(cell) == QINET_FIELD_MISSING)
        fault = "is not a finite number: correct the row or remove it";
    else if (qinet_field_classify(cell) == QINET_FIELD_NUMBER)
        fault = r->decimal == '.' ? "has a decimal comma, but the table's mark is the point; if "
                                    "points group thousands, give --decimal comma"
                                  : "has a decimal point, but the table's mark is the comma";
    return refuse_cell(r, row, column, fault, error);
}

/* Refuses a row whose cells may have slipped into other columns. */
static qinet_status check_width(const qinet_table_layout *layout, const qinet_row *row,
                                qinet_error *error) {
    bool blanks = layout->separator == ' ';
    size_t width = layout->width;
    bool too_long = row->filled > width &&
                    qinet_field_classify(row->cells[width]) == QINET_FIELD_NUMBER &&
                    !(blanks && width > layout->numeric_width &&
                      qinet_field_classify(row->cells[layout->numeric_width]) == QINET_FIELD_TEXT);
    if (too_long)
        return QINET_FAIL(error, QINET_ERROR_FORMAT,
                          "row %zu, column %zu: '%.*s' lies beyond the table's %zu columns%s",
                          row->number, width + 1, QINET_FIELD_SHOWN(row->cells[width]), width,
                          layout->separator == ','
                              ? "; if numbers hold commas, quote them or separate with semicolons"
                              : "");
    if (blanks && row->count < layout->numeric_width)
        return QINET_FAIL(error, QINET_ERROR_FORMAT,
                          "row %zu, column %zu is empty, or one before it is: the row has %zu of "
                          "%zu cells",
                          row->number, row->count + 1, row->count, layout->numeric_width);
    return QINET_OK;
}

static qinet_status grow(qinet_table *table, qinet_error *error) {
    if (table->count == QINET_MAX_ROWS)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "the table has more than the limit of %zu rows",
                          QINET_MAX_ROWS);
    size_t capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
    capacity = capacity < QINET_MAX_ROWS ? capacity : QINET_MAX_ROWS;
    for (int k = 0; k < 2; k++) {
        double *values = realloc(table->values[k], capacity * sizeof *values);
        if (!values)
            return QINET_OUT_OF_MEMORY(error);
        table->values[k] = values;
    }
    table->capacity = capacity;
    return QINET_OK;
}

static qinet_status add_row(qinet_table *table, reader *r, const qinet_row *row,
                            qinet_error *error) {
    if (table->count == table->capacity)
        QINET_TRY(grow(table, error));
    for (int k = 0; k < 2; k++)
        QINET_TRY(read_cell(&table->values[k][table->count], r, row, r->layout.chosen[k], error));
    QINET_TRY(check_width(&r->layout, row, error));
    table->count++;
    table->origin.last_row = row->number;
    return QINET_OK;
}

/* As where files have been joined. */
static bool repeats_header(const qinet_table_layout *layout, const qinet_row *row) {
    for (int k = 0; k < 2; k++)
        if (!qinet_field_spells(qinet_row_field(row, layout->chosen[k]),
                                layout->columns[layout->chosen[k]].name))
            return false;
    return qinet_row_tally(row, QINET_FIELD_NUMBER) == 0 &&
           qinet_row_field(row, layout->chosen[1]).length > 0;
}

static qinet_status read_rows(qinet_table *table, reader *r, qinet_rows *rows, qinet_error *error) {
    const qinet_table_layout *layout = &r->layout;
    qinet_rows_restart(rows, layout->separator, false);
    for (size_t seen = 1;; seen++) {
        const qinet_row *row;
        QINET_TRY(qinet_rows_next(&row, rows, error));
        if (!row->number)
            break;
        if (seen % ROWS_PER_REPORT == 0)
            QINET_TRY(qinet_control_report(&r->options.control,
                                           (qinet_progress){"reading", NAN, 0, NAN}, error));
        if (row->comment || row->number < layout->first_row)
            continue;
        qinet_status status = add_row(table, r, row, error);
        if (status == QINET_ERROR_FORMAT && repeats_header(layout, row))
            continue;
        if (status == QINET_ERROR_FORMAT && table->count == 0 && error &&
            (!layout->header_row || layout->separator == ' ') &&
            (qinet_row_tally(row, QINET_FIELD_TEXT) > 0 || row->count < layout->width))
            qinet_error_set(error, "%s; if the row is not data, pass over it with --skip %zu",
                            error->message, row->number);
        QINET_TRY(status);
    }
    if (r->in_doubt && r->decimal != ',')
        return QINET_FAIL(error, QINET_ERROR_FORMAT, "%s", r->doubt.message);
    table->origin.x_column = layout->chosen[0] + 1;
    table->origin.y_column = layout->chosen[1] + 1;
    table->origin.x_name =
        memcpy(table->names[0], layout->columns[layout->chosen[0]].name, QINET_NAME_BYTES);
    table->origin.y_name =
        memcpy(table->names[1], layout->columns[layout->chosen[1]].name, QINET_NAME_BYTES);
    table->origin.first_row = layout->first_row;
    return QINET_OK;
}

static qinet_status read_table(qinet_table *table, reader *r, qinet_rows *rows,
                               qinet_error *error) {
    r->decimal = r->options.decimal;
    if (r->decimal && r->decimal != '.' && r->decimal != ',')
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the decimal mark is a point or a comma");
    QINET_TRY(qinet_table_find_shape(&r->layout, rows, r->options.separator, error));
    QINET_TRY(qinet_table_find_header(&r->layout, rows, &r->options, error));
    QINET_TRY(qinet_table_choose_columns(&r->layout, &r->options, error));
    qinet_powers_init(&r->powers);
    return read_rows(table, r, rows, error);
}

void qinet_table_defaults(qinet_table_options *options) {
    *options = (qinet_table_options){0};
}

qinet_status qinet_table_read(qinet_table **table, FILE *stream, const qinet_table_options *options,
                              qinet_error *error) {
    qinet_rows *rows;
    QINET_TRY(qinet_rows_open(&rows, stream, options ? options->skip : 0, error));
    qinet_table *made = calloc(1, sizeof *made);
    reader *r = calloc(1, sizeof *r);
    if (r && options)
        r->options = *options;
    qinet_status status = made && r ? read_table(made, r, rows, error) : QINET_OUT_OF_MEMORY(error);
    free(r);
    qinet_rows_close(rows);
    if (status == QINET_OK)
        *table = made;
    else
        qinet_table_free(made);
    return status;
}

qinet_status qinet_table_load(qinet_table **table, const char *path,
                              const qinet_table_options *options, qinet_error *error) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return qinet_system_error(error, "open", path);
    qinet_status status = qinet_table_read(table, stream, options, error);
    fclose(stream);
    if (status != QINET_OK && error)
        qinet_error_set(error, "%.160s: %s", path, error->message);
    return status;
}

void qinet_table_free(qinet_table *table) {
    if (table) {
        free(table->values[0]);
        free(table->values[1]);
    }
    free(table);
}

qinet_samples qinet_table_samples(const qinet_table *table) {
    return (qinet_samples){table->values[0], table->values[1], table->count};
}

qinet_table_origin qinet_table_locate(const qinet_table *table) {
    return table->origin;
}
