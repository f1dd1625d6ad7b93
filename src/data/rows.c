#include "src/data/rows.h"

#include "src/file/system_error.h"
#include <csv.h>
#include <stdlib.h>
#include <string.h>

/* Ctrl-Z, with which old programs end a file. */
#define DOS_END '\x1a'

struct qinet_rows {
    FILE *stream;
    size_t skip;
    char separator;
    bool preview, drained;
    size_t lines;      /* taken so far */
    size_t next, size; /* block[next, size) is not taken yet, and a zero follows it */
    char block[QINET_BLOCK_BYTES + 1];

    struct csv_parser parser;
    bool row_ended, overflowed;
    size_t unquoted_size;
    char unquoted[QINET_BLOCK_BYTES]; /* the text of the cells that come from the parser */
    qinet_row row;
};

static qinet_status refill(qinet_rows *rows, qinet_error *error) {
    size_t kept = rows->size - rows->next, room = QINET_BLOCK_BYTES - kept;
    if (room == 0)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "row %zu is longer than the limit of %d bytes",
                          rows->lines + 1, QINET_BLOCK_BYTES);
    memmove(rows->block, rows->block + rows->next, kept);
    size_t added = fread(rows->block + kept, 1, room, rows->stream);
    if (ferror(rows->stream))
        return qinet_system_error(error, "read", "the table");
    if (memchr(rows->block + kept, '\0', added))
        return QINET_FAIL(error, QINET_ERROR_FORMAT,
                          "the table is not UTF-8 or ASCII text: save a workbook, an archive or "
                          "UTF-16 text as CSV in UTF-8");
    rows->drained = added < room;
    rows->next = 0;
    rows->size = kept + added;
    rows->block[rows->size] = '\0';
    return QINET_OK;
}

/* Takes a line, without its end. Its text is NULL if there is none left. */
static qinet_status take_line(qinet_field *line, qinet_rows *rows, qinet_error *error) {
    *line = (qinet_field){NULL, 0};
    size_t length = strcspn(rows->block + rows->next, "\r\n");
    /* It takes two more bytes to tell CR from CRLF. */
    while (rows->next + length + 2 > rows->size && !rows->drained) {
        if (rows->preview)
            return QINET_OK;
        QINET_TRY(refill(rows, error));
        length = strcspn(rows->block, "\r\n");
    }
    if (rows->next == rows->size)
        return QINET_OK;
    const char *text = rows->block + rows->next, *end = text + length;
    rows->next += length + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    rows->lines++;
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (*text == *byte_order_mark && strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    *line = (qinet_field){text, end - text};
    return QINET_OK;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline qinet_field trim(const char *start, const char *end) {
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    return (qinet_field){start, end - start};
}

/* Takes away the sign that makes the line a comment, and says whether there was one. */
static bool strip_comment_sign(qinet_field *line) {
    const char *end = line->text + line->length;
    qinet_field start = trim(line->text, end);
    char sign = *start.text;
    if (start.length == 0 || !(sign == '#' || sign == '%' || sign == '!' || sign == DOS_END ||
                               ((sign == '/' || sign == '`') && start.text[1] == sign)))
        return false;
    if (qinet_field_error_length(start) > 0)
        return false;
    const char *text = start.text;
    while (text < end && *text == sign)
        text++;
    /* A spreadsheet shows a number that is too wide as ####. */
    if (sign == '#' && text - start.text > 2 && text < end && (*text == ',' || *text == ';'))
        return false;
    *line = trim(text, end);
    return true;
}

static void add_cell(qinet_rows *rows, qinet_field cell) {
    qinet_row *row = &rows->row;
    if (row->count == QINET_MAX_COLUMNS) {
        rows->overflowed = true;
        return;
    }
    row->cells[row->count++] = cell;
    if (cell.length > 0)
        row->filled = row->count;
}

/* Without quotes the cells can stay where they are, and need not pass through the parser. */
static void split_in_place(qinet_rows *rows, qinet_field line) {
    const char *start = line.text, *end = start + line.length;
    while (start <= end) {
        const char *stop = rows->separator == ' ' ? start + strcspn(start, " \t\r\n")
                                                  : memchr(start, rows->separator, end - start);
        stop = stop && stop < end ? stop : end;
        if (stop > start || rows->separator != ' ')
            add_cell(rows, trim(start, stop));
        start = stop + 1;
    }
}

static void on_cell(void *text, size_t length, void *context) {
    qinet_rows *rows = context;
    if (!text && rows->separator == ' ')
        return;
    if (length > sizeof rows->unquoted - rows->unquoted_size) {
        rows->overflowed = true;
        return;
    }
    char *copy = memcpy(rows->unquoted + rows->unquoted_size, text ? text : "", length);
    rows->unquoted_size += length;
    add_cell(rows, trim(copy, copy + length));
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    ((qinet_rows *)context)->row_ended = true;
}

static bool feed(qinet_rows *rows, const char *text, size_t length) {
    return csv_parse(&rows->parser, text, length, on_cell, on_row_end, rows) == length;
}

/* Parses a row that has quotes. It goes on for as many lines as a quoted cell does. */
static qinet_status split_quoted(qinet_rows *rows, qinet_field line, qinet_error *error) {
    rows->row_ended = false;
    rows->unquoted_size = 0;
    csv_set_opts(&rows->parser, CSV_EMPTY_IS_NULL);
    size_t bytes = 0;
    while (line.text && (bytes += line.length + 1) <= QINET_BLOCK_BYTES &&
           feed(rows, line.text, line.length) && feed(rows, "\n", 1) && !rows->row_ended &&
           !rows->row.comment) {
        /* From here on, a lenient parser would let a stray quote swallow rows. */
        csv_set_opts(&rows->parser, CSV_EMPTY_IS_NULL | CSV_STRICT);
        QINET_TRY(take_line(&line, rows, error));
    }
    if (rows->row_ended)
        return QINET_OK;
    if (csv_error(&rows->parser) == CSV_ENOMEM)
        return QINET_OUT_OF_MEMORY(error);
    csv_fini(&rows->parser, NULL, NULL, NULL);
    if (rows->row.comment || (!line.text && !rows->drained)) /* the latter ends a preview */
        return QINET_OK;
    return QINET_FAIL(error, QINET_ERROR_FORMAT,
                      "row %zu, column %zu opens a quote that is not closed", rows->row.number,
                      rows->row.count + 1);
}

qinet_status qinet_rows_next(const qinet_row **next, qinet_rows *rows, qinet_error *error) {
    qinet_row *row = &rows->row;
    *next = row;
    do {
        qinet_field line;
        row->number = row->count = row->filled = 0;
        QINET_TRY(take_line(&line, rows, error));
        if (!line.text)
            return QINET_OK;
        row->number = rows->lines;
        row->comment = strip_comment_sign(&line);
        row->quoted = memchr(line.text, '"', line.length) != NULL;
        rows->overflowed = false;
        if (row->quoted)
            QINET_TRY(split_quoted(rows, line, error));
        else
            split_in_place(rows, line);
        if (rows->overflowed && !row->comment)
            return QINET_FAIL(error, QINET_ERROR_LIMIT,
                              "row %zu has more than the limit of %d columns: x and y go down the "
                              "table, one pair to a row",
                              row->number, QINET_MAX_COLUMNS);
    } while (row->filled == 0);
    return QINET_OK;
}

void qinet_rows_restart(qinet_rows *rows, char separator, bool preview) {
    rows->next = 0;
    rows->lines = rows->skip;
    rows->separator = separator;
    rows->preview = preview;
    csv_set_delim(&rows->parser, separator);
}

static qinet_status read_top(qinet_rows *rows, qinet_error *error) {
    qinet_field line = {"", 0};
    while (rows->lines < rows->skip && line.text)
        QINET_TRY(take_line(&line, rows, error));
    QINET_TRY(refill(rows, error));
    /* A preview needs one whole line. */
    return take_line(&line, rows, error);
}

qinet_status qinet_rows_open(qinet_rows **rows, FILE *stream, size_t skip, qinet_error *error) {
    qinet_rows *made = calloc(1, sizeof *made);
    if (!made)
        return QINET_OUT_OF_MEMORY(error);
    csv_init(&made->parser, 0);
    made->stream = stream;
    made->skip = skip;
    qinet_status status = read_top(made, error);
    if (status == QINET_OK)
        *rows = made;
    else
        qinet_rows_close(made);
    return status;
}

void qinet_rows_close(qinet_rows *rows) {
    if (rows)
        csv_free(&rows->parser);
    free(rows);
}
