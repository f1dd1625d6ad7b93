/* Which columns are x and y: those asked for, those so named, or the only two with numbers. */
#include "src/data/layout.h"

#include <stdlib.h>
#include <string.h>

#define UNCHOSEN SIZE_MAX

enum {
    LISTED_BYTES = 240 /* of a message that lists the columns */
};

int qinet_heading_match(qinet_field heading, const char *name) {
    size_t length = strlen(name);
    if (heading.length < length || !qinet_field_spells((qinet_field){heading.text, length}, name))
        return 0;
    size_t rest = length;
    while (rest < heading.length && strchr(" \n", heading.text[rest]))
        rest++;
    bool has_unit = rest < heading.length;
    if (has_unit && heading.text[rest] != '[' && heading.text[rest] != '(')
        return 0;
    /* The same letter case counts most, so that t and T stay apart. */
    return 1 + 2 * (memcmp(heading.text, name, length) == 0) + !has_unit;
}

static qinet_field heading_of(const qinet_table_layout *layout, size_t column) {
    return (qinet_field){layout->columns[column].name, strlen(layout->columns[column].name)};
}

/* Adds the list of columns to the message. */
static qinet_status list_columns(const qinet_table_layout *layout, qinet_status status,
                                 qinet_error *error) {
    if (!error)
        return status;
    if (!layout->header_row)
        return QINET_FAIL(error, status, "%s (there is no header, and the columns are 1 to %zu)",
                          error->message, layout->width);
    size_t i = 0;
    for (size_t start = strlen(error->message);
         i < layout->width && strlen(error->message) < start + LISTED_BYTES; i++)
        qinet_error_set(error, "%s%s%zu '%.*s'", error->message, i ? ", " : " (the columns are ",
                        i + 1, QINET_FIELD_SHOWN(heading_of(layout, i)));
    return QINET_FAIL(error, status, "%s%s)", error->message, i < layout->width ? ", ..." : "");
}

/* Leaves *column alone if no heading answers to the name. */
static qinet_status find_name(size_t *column, const qinet_table_layout *layout, const char *name,
                              char axis, qinet_error *error) {
    int best = 0;
    size_t rival = UNCHOSEN;
    for (size_t i = 0; i < layout->width; i++) {
        int match = qinet_heading_match(heading_of(layout, i), name);
        if (match > best) {
            best = match;
            *column = i;
            rival = UNCHOSEN;
        } else if (match > 0 && match == best) {
            rival = i;
        }
    }
    if (rival == UNCHOSEN)
        return QINET_OK;
    return QINET_FAIL(
        error, QINET_ERROR_FORMAT,
        "columns %zu and %zu are both named '%.40s': give the number with --%c-column", *column + 1,
        rival + 1, name, axis);
}

static qinet_status find_asked(size_t *column, const qinet_table_layout *layout, const char *asked,
                               char axis, qinet_error *error) {
    char *end;
    unsigned long number = strtoul(asked, &end, 10);
    if (*end == '\0' && number >= 1 && number <= layout->width)
        *column = number - 1;
    else if (*asked && strcmp(asked, "0") != 0)
        QINET_TRY(find_name(column, layout, asked, axis, error));
    if (*column != UNCHOSEN)
        return QINET_OK;
    qinet_error_set(error, "there is no column '%.40s' for %c", asked, axis);
    return list_columns(layout, QINET_ERROR_ARGUMENT, error);
}

/* pandas and R write an index without a heading; pandas names it so on reading it back. */
static bool is_index(const qinet_table_layout *layout, size_t column) {
    const char *name = layout->columns[column].name;
    return (column == 0 && layout->header_row && !*name) || strstr(name, "Unnamed: 0") == name;
}

/* Gives the columns that hold numbers and are still free, in order, to the axes that lack one. */
static qinet_status choose_the_rest(qinet_table_layout *layout, qinet_error *error) {
    size_t *chosen = layout->chosen, needed = (chosen[0] == UNCHOSEN) + (chosen[1] == UNCHOSEN);
    size_t spare[2] = {UNCHOSEN, UNCHOSEN}, count = 0, index = UNCHOSEN;
    for (size_t i = 0; i < layout->width; i++) {
        if (!layout->columns[i].has_values || i == chosen[0] || i == chosen[1])
            continue;
        if (is_index(layout, i))
            index = i;
        else if (count++ < 2)
            spare[count - 1] = i;
    }
    if (count + 1 == needed && chosen[0] == UNCHOSEN && index != UNCHOSEN) {
        chosen[0] = index;
        needed--;
    }
    if (count == needed) {
        for (size_t k = 0, next = 0; k < 2; k++)
            if (chosen[k] == UNCHOSEN)
                chosen[k] = spare[next++];
        return QINET_OK;
    }
    if (count < needed)
        qinet_error_set(error,
                        "x and y need a column of numbers each, but too few columns hold any");
    else
        qinet_error_set(error,
                        "more than two columns hold numbers: choose by name or number with "
                        "%s%s",
                        needed == 2             ? "--x-column and --y-column"
                        : chosen[0] == UNCHOSEN ? "--x-column"
                                                : "--y-column",
                        layout->separator == ',' && !layout->header_row
                            ? ", or if the commas are decimal, save the table with semicolons"
                            : "");
    return list_columns(layout, QINET_ERROR_FORMAT, error);
}

qinet_status qinet_table_choose_columns(qinet_table_layout *layout,
                                        const qinet_table_options *options, qinet_error *error) {
    const char *asked[] = {options->x_column, options->y_column}, *axes[] = {"x", "y"};
    size_t *chosen = layout->chosen;
    for (int k = 0; k < 2; k++) {
        chosen[k] = UNCHOSEN;
        if (asked[k])
            QINET_TRY(find_asked(&chosen[k], layout, asked[k], *axes[k], error));
        else
            QINET_TRY(find_name(&chosen[k], layout, axes[k], *axes[k], error));
    }
    if (chosen[0] == chosen[1] && asked[0] && asked[1])
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "x and y are both column %zu",
                          chosen[0] + 1);
    if (chosen[0] == chosen[1]) /* --x-column y, say: the name alone gives way */
        chosen[asked[0] ? 1 : 0] = UNCHOSEN;
    if (chosen[0] != UNCHOSEN && chosen[1] != UNCHOSEN)
        return QINET_OK;
    return choose_the_rest(layout, error);
}
