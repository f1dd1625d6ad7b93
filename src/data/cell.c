#include "src/data/cell.h"

#include <string.h>

enum {
    SHOWN_BYTES = 32
};

int qinet_cell_shown_length(qinet_cell cell) {
    if (cell.length <= SHOWN_BYTES)
        return (int)cell.length;
    int length = SHOWN_BYTES;
    while (length > 0 && (cell.text[length] & 0xc0) == 0x80) /* inside a character of UTF-8 */
        length--;
    return length;
}

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

/* Not tolower, which depends on the locale. */
static int fold(char c) {
    return is_capital(c) ? c - 'A' + 'a' : c;
}

bool qinet_cell_spells(qinet_cell cell, const char *word) {
    if (strlen(word) != cell.length)
        return false;
    for (size_t i = 0; i < cell.length; i++)
        if (fold(cell.text[i]) != fold(word[i]))
            return false;
    return true;
}

size_t qinet_cell_error_length(qinet_cell cell) {
    const char *text = cell.text;
    if (cell.length == 0 || text[0] != '#')
        return 0;
    size_t n = 1;
    while (n < cell.length && (is_capital(text[n]) || text[n] == '/' || text[n] == '0'))
        n++;
    /* Their words differ by language, but all except "not available" end in a mark. */
    if (n > 2 && n < cell.length && (text[n] == '!' || text[n] == '?'))
        return n + 1;
    qinet_cell word = {text, n};
    return (n == 4 && text[1] == 'N' && text[2] == '/') || qinet_cell_spells(word, "#NV") ? n : 0;
}

static bool is_missing(qinet_cell cell) {
    static const char *const words[] = {"nan", "inf",  "infinity", "na",
                                        "n/a", "null", "none",     "missing"};
    if (cell.text[0] == '-' || cell.text[0] == '+')
        cell = (qinet_cell){cell.text + 1, cell.length - 1};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (qinet_cell_spells(cell, words[i]))
            return true;
    return qinet_cell_error_length(cell) > 0;
}

qinet_cell_kind qinet_cell_classify(qinet_cell cell) {
    qinet_numeral numeral;
    if (cell.length == 0)
        return QINET_CELL_EMPTY;
    if (qinet_numeral_scan(&numeral, cell, '.') || qinet_numeral_scan(&numeral, cell, ','))
        return QINET_CELL_NUMBER;
    return is_missing(cell) ? QINET_CELL_MISSING : QINET_CELL_TEXT;
}
