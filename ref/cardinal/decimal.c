#include "ref/cardinal/decimal.h"

#include "ref/cardinal/kernel.h"
#include "ref/support/ball.h"
#include <string.h>

enum {
    READ_BITS = 1 << 18,
    MAX_LENGTH = 4000,
    MAX_EXPONENT_DIGITS = 4,
    BITS_PER_DIGIT = 4, /* at least */
    RADIUS_DIGITS = 3
};

/* Arb prints a number within one unit of its last digit, which is 1% of three digits at most. */
static const double RADIUS_SLACK = 1.02;

static const char *skip_sign(const char *text) {
    return text + (*text == '+' || *text == '-');
}

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

/* Arb's own reader takes more than plain decimals, and exponents of any length. */
static bool is_decimal(const char *text) {
    text = skip_sign(text);
    size_t whole = count_digits(text), point = text[whole] == '.';
    size_t fraction = count_digits(text + whole + point);
    text += whole + point + fraction;
    if (*text == 'e' || *text == 'E') {
        text = skip_sign(text + 1);
        if (count_digits(text) == 0 || count_digits(text) > MAX_EXPONENT_DIGITS)
            return false;
        text += count_digits(text);
    }
    return whole + fraction > 0 && *text == '\0';
}

qinet_status qinet_exact_read(arb_t ball, qinet_exact number, const char *name,
                              qinet_error *error) {
    const char *text = number.decimal;
    if (!text)
        arb_set_d(ball, number.value);
    else if (strlen(text) > MAX_LENGTH)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "%s has more than %d characters", name,
                          MAX_LENGTH);
    else if (!is_decimal(text) || arb_set_str(ball, text, READ_BITS) != 0)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "%s must be a decimal number such as 0.25 or 2e-1, not '%.40s'", name,
                          text);
    return QINET_OK;
}

void qinet_enclosure_init(qinet_enclosure *enclosure, const arb_t ball, slong digits) {
    slong precision = BITS_PER_DIGIT * digits + QINET_ROUGH_BITS;
    arb_t rest, slack;
    arb_init(rest);
    arb_init(slack);
    /* Digits far below the radius would say nothing. */
    slong known = FLINT_MAX(0, FLINT_MIN(arb_rel_accuracy_bits(ball), precision)) / 3;
    arb_get_mid_arb(rest, ball);
    char *mid = arb_get_str(rest, FLINT_MIN(digits, known + RADIUS_DIGITS), ARB_STR_NO_RADIUS);
    /* The radius is measured from the text, so it does not matter how that was rounded. */
    arb_set_str(rest, mid, precision);
    arb_sub(rest, rest, ball, precision);
    arb_set_d(slack, RADIUS_SLACK);
    arb_mul(rest, rest, slack, precision);
    arb_get_abs_ubound_arf(arb_midref(slack), rest, QINET_ROUGH_BITS);
    *enclosure = (qinet_enclosure){.lower = qinet_ball_lower(ball),
                                   .upper = qinet_ball_upper(ball),
                                   .nearest = qinet_ball_nearest(ball),
                                   .mid = mid,
                                   .rad = arb_get_str(slack, RADIUS_DIGITS, ARB_STR_NO_RADIUS)};
    arb_clear(rest);
    arb_clear(slack);
}

void qinet_enclosure_clear(qinet_enclosure *enclosure) {
    flint_free((char *)enclosure->mid);
    flint_free((char *)enclosure->rad);
}
