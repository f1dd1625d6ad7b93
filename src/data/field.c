#include "src/data/field.h"

#include <string.h>

enum {
    SHOWN_BYTES = 32
};

int qinet_field_shown_length(qinet_field cell) {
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

bool qinet_field_spells(qinet_field cell, const char *word) {
    if (strlen(word) != cell.length)
        return false;
    for (size_t i = 0; i < cell.length; i++)
        if (fold(cell.text[i]) != fold(word[i]))
            return false;
    return true;
}

size_t qinet_field_error_length(qinet_field cell) {
    const char *text = cell.text;
    if (cell.length == 0 || text[0] != '#')
        return 0;
    size_t n = 1;
    while (n < cell.length && (is_capital(text[n]) || text[n] == '/' || text[n] == '0'))
        n++;
    /* Their words differ by language, but all except "not available" end in a mark. */
    if (n > 2 && n < cell.length && (text[n] == '!' || text[n] == '?'))
        return n + 1;
    qinet_field word = {text, n};
    return (n == 4 && text[1] == 'N' && text[2] == '/') || qinet_field_spells(word, "#NV") ? n : 0;
}

static bool is_missing(qinet_field cell) {
    static const char *const words[] = {"nan", "inf",  "infinity", "na",
                                        "n/a", "null", "none",     "missing"};
    if (cell.text[0] == '-' || cell.text[0] == '+')
        cell = (qinet_field){cell.text + 1, cell.length - 1};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (qinet_field_spells(cell, words[i]))
            return true;
    return qinet_field_error_length(cell) > 0;
}

qinet_field_kind qinet_field_classify(qinet_field cell) {
    qinet_numeral numeral;
    if (cell.length == 0)
        return QINET_FIELD_EMPTY;
    if (qinet_numeral_scan(&numeral, cell, '.') || qinet_numeral_scan(&numeral, cell, ','))
        return QINET_FIELD_NUMBER;
    return is_missing(cell) ? QINET_FIELD_MISSING : QINET_FIELD_TEXT;
}
