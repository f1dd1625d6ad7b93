/* Decimal text to the nearest double. strtod alone would take most of the time of reading a table,
 * and would take its decimal mark from the locale. */
#include "src/data/field.h"

#include <float.h>
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GROUP = 3,                /* digits between two marks of thousands */
    WORD_DIGITS = 19,         /* so many always fit in 64 bits */
    DECIDING_DIGITS = 768,    /* no midpoint of two doubles has more */
    HUGE_EXPONENT = 100000000 /* beyond the range of doubles, however long the cell */
};

typedef struct {
    const char *at, *end;
} cursor;

static bool is_digit(const cursor *c) {
    return c->at < c->end && (unsigned char)(*c->at - '0') < 10;
}

static bool take(cursor *c, char wanted) {
    bool found = c->at < c->end && *c->at == wanted;
    c->at += found;
    return found;
}

/* Passes over a sign, if there is one, and says whether it is a minus. */
static inline bool take_sign(cursor *c) {
    static const char typographic_minus[] = "\xe2\x88\x92";
    const ptrdiff_t length = sizeof typographic_minus - 1;
    if (c->end - c->at >= length && memcmp(c->at, typographic_minus, length) == 0) {
        c->at += length;
        return true;
    }
    return !take(c, '+') && take(c, '-');
}

/* Appends eight digits at once, if the next eight bytes are digits. As a word they hold the first
 * digit lowest; neighbouring bytes are joined into pairs, the pairs into fours, and the fours. */
static inline bool take_eight(uint64_t *integer, cursor *c) {
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word;
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || c->end - c->at < (ptrdiff_t)sizeof word)
        return false;
    memcpy(&word, c->at, sizeof word);
    word ^= '0' * ones;
    if ((word | (word + 6 * ones)) & 0xf0 * ones) /* some byte is above 9 */
        return false;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    *integer = *integer * 100000000 + ((word * 10000 + (word >> 32)) & 0xffffffffU);
    c->at += sizeof word;
    return true;
}

/* Appends a run of digits to the numeral, and returns its length. */
static inline size_t take_digits(qinet_numeral *numeral, cursor *c) {
    const char *start = c->at;
    if (numeral->digit_count == 0)
        while (take(c, '0'))
            continue;
    cursor run = *c;
    uint64_t integer = numeral->integer;
    while (take_eight(&integer, &run))
        continue;
    for (; is_digit(&run); run.at++)
        integer = 10 * integer + (*run.at - '0');
    numeral->integer = integer;
    numeral->digit_count += run.at - c->at;
    *c = run;
    return run.at - start;
}

/* Fortran writes D or Q for E, and no letter at all before an exponent of three digits. */
static bool take_exponent(qinet_numeral *numeral, cursor *c) {
    if (c->at == c->end)
        return true;
    if (*c->at && strchr("eEdDqQ", *c->at))
        c->at++;
    else if (*c->at != '+' && *c->at != '-')
        return true;
    else if (!numeral->has_decimal_mark || c->end - c->at != sizeof "+123" - 1 || c->at[1] == '0')
        return false;
    bool negative = take_sign(c);
    if (!is_digit(c))
        return false;
    long exponent = 0;
    for (; is_digit(c); c->at++)
        if (exponent < HUGE_EXPONENT)
            exponent = 10 * exponent + (*c->at - '0');
    numeral->exponent += negative ? -exponent : exponent;
    return true;
}

static bool only_a_comment_follows(cursor c) {
    if (c.at == c.end)
        return true;
    while (take(&c, ' ') || take(&c, '\t'))
        continue;
    return take(&c, '#') && (take(&c, ' ') || c.at[-2] == ' ');
}

bool qinet_numeral_scan(qinet_numeral *numeral, qinet_field cell, char decimal) {
    cursor c = {cell.text, cell.text + cell.length};
    *numeral = (qinet_numeral){.negative = take_sign(&c)};
    const char *start = c.at;
    size_t whole = take_digits(numeral, &c), fraction = 0;
    if (whole >= 1 && whole <= GROUP && *start != '0')
        while (take(&c, decimal == '.' ? ',' : '.')) {
            if (take_digits(numeral, &c) != GROUP)
                return false;
            numeral->grouped = true;
        }
    numeral->has_decimal_mark = take(&c, decimal);
    if (numeral->has_decimal_mark)
        fraction = take_digits(numeral, &c);
    /* "1." is a number, but the comma of "1," or ",1" separates. */
    bool complete =
        decimal == ',' && numeral->has_decimal_mark ? whole && fraction : whole || fraction;
    numeral->digits = (qinet_field){start, c.at - start};
    numeral->exponent = -(long)fraction;
    return complete && take_exponent(numeral, &c) && only_a_comment_follows(c);
}

void qinet_powers_init(qinet_powers *powers) {
    MPFR_DECL_INIT(power, 64);
    MPFR_DECL_INIT(ten, 64);
    mpfr_set_ui(ten, 10, MPFR_RNDN);
    for (int q = QINET_LEAST_POWER; q <= QINET_GREATEST_POWER; q++) {
        mpfr_pow_si(power, ten, q, MPFR_RNDD);
        int exponent = (int)mpfr_get_exp(power) - 64;
        mpfr_mul_2si(power, power, -exponent, MPFR_RNDN);
        powers->of_ten[q - QINET_LEAST_POWER].mantissa = mpfr_get_uj(power, MPFR_RNDN);
        powers->of_ten[q - QINET_LEAST_POWER].exponent = exponent;
    }
}

/* Eisel and Lemire's idea: one wide product nearly always decides the rounding. */
static bool round_quickly(double *value, const qinet_numeral *numeral, const qinet_powers *powers) {
    long q = numeral->exponent;
    if (numeral->digit_count > WORD_DIGITS || q < QINET_LEAST_POWER || q > QINET_GREATEST_POWER)
        return false;
    int shift = __builtin_clzll(numeral->integer);
    __uint128_t product =
        (__uint128_t)(numeral->integer << shift) * powers->of_ten[q - QINET_LEAST_POWER].mantissa;
    /* The power and the product are each cut by less than a unit of `top`, so the exact value lies
     * in [top, top + 2). Only a midpoint of two doubles in there leaves the rounding open. */
    uint64_t top = (uint64_t)(product >> 64);
    int spare = 63 + (int)(top >> 63) - DBL_MANT_DIG;
    uint64_t half = (uint64_t)1 << (spare - 1), rest = top & (2 * half - 1);
    int biased = powers->of_ten[q - QINET_LEAST_POWER].exponent + 64 - shift + spare +
                 (DBL_MANT_DIG - 1) + (DBL_MAX_EXP - 1);
    if (rest == half || rest + 1 == half || biased < 1 || biased > 2 * DBL_MAX_EXP - 2)
        return false;
    /* The mantissa's leading bit, and any carry out of it, add to the exponent field. */
    uint64_t bits = ((uint64_t)(biased - 1) << (DBL_MANT_DIG - 1)) + (top >> spare) + (rest > half);
    memcpy(value, &bits, sizeof bits);
    return true;
}

/* Hands strtod an integer and an exponent, which read the same in every locale. */
static double round_surely(const qinet_numeral *numeral) {
    char text[DECIDING_DIGITS + sizeof "1e-9223372036854775808"];
    size_t length = 0;
    bool inexact = false;
    cursor c = {numeral->digits.text, numeral->digits.text + numeral->digits.length};
    for (; c.at < c.end; c.at++) {
        if (!is_digit(&c) || (length == 0 && *c.at == '0'))
            continue;
        if (length < DECIDING_DIGITS)
            text[length++] = *c.at;
        else
            inexact |= *c.at != '0';
    }
    /* One more digit stands for all that were left out. */
    long exponent = numeral->exponent + (long)(numeral->digit_count - length) - 1;
    snprintf(text + length, sizeof text - length, "%de%ld", inexact, exponent);
    return strtod(text, NULL);
}

double qinet_numeral_value(const qinet_numeral *numeral, const qinet_powers *powers) {
    double value = 0;
    if (numeral->digit_count > 0 && !round_quickly(&value, numeral, powers))
        value = round_surely(numeral);
    return numeral->negative ? -value : value;
}
