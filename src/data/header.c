/* Where the data start, and which row above them names the columns. A row that might be data with
 * a bad cell counts as data, so that it is refused by name instead of being dropped as a title. */
#include "src/data/layout.h"

#include <string.h>

static bool is_value(qinet_field cell) {
    qinet_field_kind kind = qinet_field_classify(cell);
    return kind == QINET_FIELD_NUMBER || kind == QINET_FIELD_MISSING;
}

static bool is_sound_data(const qinet_table_layout *layout, const qinet_row *row) {
    for (size_t i = 0; i < layout->numeric_width; i++)
        if (layout->columns[i].numeric &&
            qinet_field_classify(qinet_row_field(row, i)) != QINET_FIELD_NUMBER)
            return false;
    return qinet_row_tally(row, QINET_FIELD_NUMBER) > 0;
}

/* As in "3 m", "-4%" and "(5)". */
static bool starts_like_a_number(qinet_field cell) {
    size_t i = 0;
    while (i < cell.length && strchr("+-.(<>~", cell.text[i]))
        i++;
    return i < cell.length && cell.text[i] >= '0' && cell.text[i] <= '9';
}

/* As in "1;2" above rows that have commas. */
static bool has_another_separator(qinet_field cell) {
    bool separated = false;
    for (size_t i = 0; i < cell.length; i++) {
        if (!strchr("0123456789+-.eE,;|\t ", cell.text[i]))
            return false;
        separated |= strchr(",;|\t ", cell.text[i]) != NULL;
    }
    return separated && starts_like_a_number(cell);
}

static bool might_be_data(const qinet_table_layout *layout, const qinet_row *row) {
    qinet_field first = row->cells[0];
    if (has_another_separator(first))
        return true;
    if (first.length > 1 && strchr(":=", first.text[first.length - 1])) /* "Points: 100" */
        return false;
    size_t words = qinet_row_tally(row, QINET_FIELD_TEXT);
    if (words == 0 || (words == 1 && qinet_row_tally(row, QINET_FIELD_NUMBER) > 0))
        return true;
    if (layout->separator == ' ' && row->count != layout->width)
        return false;
    bool all_alike = true;
    for (size_t i = 0; i < layout->numeric_width; i++) {
        qinet_field cell = qinet_row_field(row, i);
        if (!layout->columns[i].numeric)
            continue;
        if (qinet_field_classify(cell) == QINET_FIELD_NUMBER)
            return true;
        all_alike &= is_value(cell) || starts_like_a_number(cell);
    }
    return all_alike;
}

/* ",0,1" is what pandas writes above an index and columns without names. */
static bool numbers_the_columns(const qinet_row *row) {
    if (row->filled < 3 || row->cells[0].length > 0)
        return false;
    for (size_t i = 1; i < row->filled; i++) {
        char number[sizeof "18446744073709551615"];
        snprintf(number, sizeof number, "%zu", i - 1);
        if (!qinet_field_spells(row->cells[i], number))
            return false;
    }
    return true;
}

/* Between blanks, the "(s)" of "time (s)" is a cell of its own, but heads no column. */
static bool is_loose_unit(const qinet_table_layout *layout, qinet_field cell) {
    return layout->separator == ' ' && cell.length > 0 && strchr("([", cell.text[0]);
}

static size_t count_headings(const qinet_table_layout *layout, const qinet_row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->filled; i++)
        count += !is_loose_unit(layout, row->cells[i]);
    return count;
}

/* R leaves out the heading of its row names, and quotes the others. */
static bool omits_first_heading(const qinet_table_layout *layout, const qinet_row *row) {
    return layout->separator != ',' && row->quoted && row->count + 1 == layout->width;
}

/* Whether the cell is the name wanted for x (axis 0) or for y (axis 1). */
static bool is_named(qinet_field cell, const qinet_table_options *options, int axis) {
    const char *asked = axis ? options->y_column : options->x_column;
    return !is_value(cell) && qinet_heading_match(cell, asked ? asked : axis ? "y" : "x");
}

/* How many of the two names the row holds. */
static int count_wanted(const qinet_row *row, const qinet_table_options *options) {
    bool found[2] = {false, false};
    for (size_t i = 0; i < row->filled; i++)
        for (int axis = 0; axis < 2; axis++)
            found[axis] |= is_named(row->cells[i], options, axis);
    return found[0] + found[1];
}

/* How good a header the row would make; 0 if its cells do not line up with the columns. */
static int rate_header(const qinet_table_layout *layout, const qinet_row *row, int wanted) {
    size_t headings = count_headings(layout, row);
    bool lines_up = row->comment || layout->separator == ' '
                        ? headings >= layout->numeric_width && headings <= layout->width
                        : headings >= layout->numeric_width || wanted == 2;
    if (!lines_up && !omits_first_heading(layout, row))
        return 0;
    bool complete = qinet_row_tally(row, QINET_FIELD_EMPTY) <= (row->cells[0].length == 0);
    /* The wanted names count most; then, not being a comment; then, having no holes. */
    return 1 + 4 * wanted + 2 * !row->comment + complete;
}

static void take_names(qinet_table_layout *layout, const qinet_row *row) {
    size_t column = omits_first_heading(layout, row);
    for (size_t i = 0; i < row->filled; i++)
        if (!is_loose_unit(layout, row->cells[i]))
            snprintf(layout->columns[column++].name, QINET_NAME_BYTES, "%.*s",
                     (int)row->cells[i].length, row->cells[i].text);
    /* Numbers beyond the header's end are then refused: they may be split at decimal commas. */
    if (layout->separator != ' ')
        layout->width = column;
}

static qinet_status find_rows(qinet_table_layout *layout, qinet_rows *rows,
                              const qinet_table_options *options, qinet_error *error) {
    const qinet_row *row;
    int best = 0;
    bool named = false; /* the header so far holds the wanted names: data may follow at once */
    qinet_rows_restart(rows, layout->separator, true);
    for (;;) {
        QINET_TRY(qinet_rows_next(&row, rows, error));
        if (!row->number)
            return QINET_OK;
        int wanted = count_wanted(row, options);
        bool sound = !row->comment && is_sound_data(layout, row);
        /* A header may hold numbers, as "x,300,400" does. */
        bool heads = wanted == 2 || numbers_the_columns(row) ||
                     (!named && layout->columns[0].numeric && is_named(row->cells[0], options, 0));
        if (sound || (!heads && might_be_data(layout, row))) {
            if (!row->comment && !layout->first_row)
                layout->first_row = row->number;
            /* A setting starts with its name, so a full row that starts with a number is none. */
            bool no_setting =
                layout->separator != ' ' && row->count == layout->width && is_value(row->cells[0]);
            if (sound || (!row->comment && (named || no_setting)))
                return QINET_OK;
            continue;
        }
        if (!row->comment && layout->first_row) { /* those were settings, such as "rate,100" */
            layout->first_row = layout->header_row = 0;
            best = 0;
        }
        /* Names come above their units, but below other comments. */
        int rating = layout->first_row ? 0 : rate_header(layout, row, wanted);
        if (rating > best || (rating > 0 && rating == best && row->comment)) {
            best = rating;
            layout->header_row = row->number;
            named = wanted == 2 && !row->comment;
        }
    }
}

qinet_status qinet_table_find_header(qinet_table_layout *layout, qinet_rows *rows,
                                     const qinet_table_options *options, qinet_error *error) {
    QINET_TRY(find_rows(layout, rows, options, error));
    const qinet_row *row;
    qinet_rows_restart(rows, layout->separator, true);
    for (size_t seen = 0; seen < QINET_PREVIEW_ROWS;) {
        QINET_TRY(qinet_rows_next(&row, rows, error));
        if (!row->number)
            break;
        if (row->number == layout->header_row)
            take_names(layout, row);
        if (row->comment || row->number < layout->first_row)
            continue;
        seen++;
        for (size_t i = 0; i < row->filled && i < layout->width; i++)
            layout->columns[i].has_values |= is_value(row->cells[i]);
    }
    return QINET_OK;
}
