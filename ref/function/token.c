#include "ref/function/token.h"

#include <string.h>

/* Other ways to write an operator, as Python and typeset papers have them. */
static const struct {
    const char *text;
    char kind;
} operators[] = {{"**", '^'},     {"\u2212", '-'}, {"\u2013", '-'}, {"\u00d7", '*'},
                 {"\u00b7", '*'}, {"\u22c5", '*'}, {"\u00f7", '/'}};

static const char *const modules[] = {"np.", "numpy.", "math.", "torch.", "scipy.special."};

static const char *const blanks[] = {" ", "\t", "\n", "\r", "\u00a0", "\u2009"};

static const char greek_pi[] = "\u03c0";

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The classes of <ctype.h> depend on the locale. */
static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_letter(char c) {
    return (lower_case(c) >= 'a' && lower_case(c) <= 'z') || c == '_';
}

/* The length of the prefix if the text starts with it, or else 0. */
static size_t starts_with(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return *text == *prefix && strncmp(text, prefix, length) == 0 ? length : 0;
}

static size_t starts_with_any(const char *text, const char *const *prefixes, size_t count) {
    size_t length = 0;
    for (size_t i = 0; i < count && !length; i++)
        length = starts_with(text, prefixes[i]);
    return length;
}

static const char *skip_digits(const char *text) {
    while (is_digit(*text))
        text++;
    return text;
}

static const char *skip_number(const char *text) {
    text = skip_digits(text);
    if (*text == '.')
        text = skip_digits(text + 1);
    if (lower_case(*text) != 'e')
        return text;
    const char *exponent = text + 1 + (text[1] == '+' || text[1] == '-');
    return is_digit(*exponent) ? skip_digits(exponent) : text;
}

static const char *read_name(qinet_token *token, const char *text) {
    size_t module = starts_with_any(text, modules, COUNT(modules));
    const char *end = text + module;
    while (is_letter(*end) || is_digit(*end))
        end++;
    /* NumPy's sinc has a factor of pi, so np.sinc stays an unknown name. */
    if (!starts_with(text + module, "sinc"))
        text += module;
    size_t length = 0, inverse = starts_with(text, "arc");
    if (inverse)
        token->name[length++] = 'a';
    for (text += inverse; text < end && length + 1 < sizeof token->name; text++)
        token->name[length++] = *text;
    return end;
}

static const char *read_symbol(qinet_token *token, const char *text) {
    for (size_t i = 0; i < COUNT(operators); i++) {
        if (starts_with(text, operators[i].text)) {
            token->kind = (unsigned char)operators[i].kind;
            return text + strlen(operators[i].text);
        }
    }
    token->kind = strchr("+-*/^(),", *text) ? *text : QINET_TOKEN_UNKNOWN;
    text++;
    while (token->kind == QINET_TOKEN_UNKNOWN && (*text & 0xc0) == 0x80) /* UTF-8 continues */
        text++;
    return text;
}

qinet_token qinet_token_read(const char *text) {
    for (size_t blank; (blank = starts_with_any(text, blanks, COUNT(blanks)));)
        text += blank;
    qinet_token token = {.kind = QINET_TOKEN_END, .text = text};
    const char *end = text;
    if (is_digit(*text) || (*text == '.' && is_digit(text[1]))) {
        token.kind = QINET_TOKEN_NUMBER;
        end = skip_number(text);
    } else if (is_letter(*text)) {
        token.kind = QINET_TOKEN_NAME;
        end = read_name(&token, text);
    } else if (starts_with(text, greek_pi)) {
        token = (qinet_token){.kind = QINET_TOKEN_NAME, .text = text, .name = "pi"};
        end = text + strlen(greek_pi);
    } else if (*text) {
        end = read_symbol(&token, text);
    }
    token.length = (int)(end - text);
    return token;
}

bool qinet_token_number(fmpq_t value, const qinet_token *token) {
    const char *text = token->text, *end = text + token->length, *point = NULL;
    fmpq_zero(value);
    for (; text < end && lower_case(*text) != 'e'; text++) {
        if (*text == '.') {
            point = text;
            continue;
        }
        fmpz_mul_ui(fmpq_numref(value), fmpq_numref(value), 10);
        fmpz_add_ui(fmpq_numref(value), fmpq_numref(value), *text - '0');
    }
    slong decimals = point ? text - point - 1 : 0, exponent = 0;
    bool negative = text < end && text[1] == '-';
    for (; text < end; text++) {
        if (is_digit(*text))
            exponent = 10 * exponent + (*text - '0');
        if (exponent > QINET_MAX_DECIMAL_EXPONENT)
            return false;
    }
    fmpq_t scale;
    fmpq_init(scale);
    fmpq_set_si(scale, 10, 1);
    fmpq_pow_si(scale, scale, (negative ? -exponent : exponent) - decimals);
    fmpq_mul(value, value, scale);
    fmpq_clear(scale);
    return true;
}

/* Whether at most `edits` insertions, deletions, changes and swaps turn a into b, case aside. */
static bool is_near(const char *a, const char *b, int edits) {
    for (; *a && lower_case(*a) == *b; a++)
        b++;
    if (!*a && !*b)
        return true;
    if (edits-- == 0)
        return false;
    return (*a && is_near(a + 1, b, edits)) || (*b && is_near(a, b + 1, edits)) ||
           (*a && *b && is_near(a + 1, b + 1, edits)) ||
           (*a && *b && a[1] == *b && b[1] == *a && is_near(a + 2, b + 2, edits));
}

const char *qinet_token_suggestion(const qinet_token *token) {
    static const char *const symbols[] = {"x", "pi", "e"};
    for (size_t i = 0; i < COUNT(symbols); i++)
        if (is_near(token->name, symbols[i], 0))
            return symbols[i];
    int length = (int)strlen(token->name);
    for (int edits = 0; edits <= FLINT_MIN(2, (length - 1) / 2); edits++)
        for (const qinet_builtin *builtin = qinet_builtins(); builtin->name; builtin++)
            if (!builtin->hidden && is_near(token->name, builtin->name, edits))
                return builtin->name;
    return NULL;
}
