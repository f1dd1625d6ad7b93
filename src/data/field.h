/* The text in a cell of a table, and the number that it spells. */
#ifndef QINET_DATA_FIELD_H
#define QINET_DATA_FIELD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Without its quotes and outer blanks. The text is not terminated. */
typedef struct {
    const char *text;
    size_t length;
} qinet_field;

/* The arguments of "%.*s" that show a cell, cut short enough for a message. */
#define QINET_FIELD_SHOWN(cell) qinet_field_shown_length(cell), (cell).text

int qinet_field_shown_length(qinet_field cell);

/* Whether the cell holds this word, whatever the case of the letters A to Z. */
bool qinet_field_spells(qinet_field cell, const char *word);

typedef enum {
    QINET_FIELD_EMPTY,
    QINET_FIELD_NUMBER,  /* with either decimal mark */
    QINET_FIELD_MISSING, /* what programs write in place of a number: NaN, inf, n/a, #DIV/0! */
    QINET_FIELD_TEXT
} qinet_field_kind;

qinet_field_kind qinet_field_classify(qinet_field cell);

/* The length of the spreadsheet error, such as #N/A, with which the cell starts, or 0. */
size_t qinet_field_error_length(qinet_field cell);

/* The number +-digits * 10^exponent. */
typedef struct {
    qinet_field digits; /* with their marks */
    size_t digit_count; /* from the first that is not zero */
    uint64_t integer;   /* their value modulo 2^64 */
    long exponent;
    bool negative, has_decimal_mark, grouped;
} qinet_numeral;

/* Whether the cell is a number with this decimal mark. The other mark may group thousands. */
bool qinet_numeral_scan(qinet_numeral *numeral, qinet_field cell, char decimal);

/* 10^q rounded down to 64 bits, for each q that can take 19 digits to a normal double. */
enum {
    QINET_LEAST_POWER = -326,
    QINET_GREATEST_POWER = 308
};
typedef struct {
    struct {
        uint64_t mantissa;
        int exponent;
    } of_ten[QINET_GREATEST_POWER - QINET_LEAST_POWER + 1];
} qinet_powers;

void qinet_powers_init(qinet_powers *powers);

/* The nearest double, ties to even; infinite on overflow. */
double qinet_numeral_value(const qinet_numeral *numeral, const qinet_powers *powers);

#endif
