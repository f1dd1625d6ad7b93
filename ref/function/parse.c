/* Recursive descent. Each rule returns its node, or NULL once something has failed. */
#include "ref/function/parse.h"

#include "ref/function/token.h"
#include <string.h>

enum {
    MAX_LENGTH = 100000,
    MAX_NESTING = 200,
    MAX_QUOTED = 40, /* bytes of a token in a message */
    CHECK_BITS = 128
};

static const double max_exponent = 1e15, max_order = 200;

typedef struct {
    qinet_pool *pool;
    const char *text;
    qinet_token token, previous;
    const qinet_node *x, *n;
    bool formula; /* it is the library's own text */
    int nesting;
    qinet_status status;
    qinet_error *error;
} parser;

static const qinet_node *read_sum(parser *p);
static const qinet_node *read_signed(parser *p);

static int column_of(const parser *p, const char *place) {
    int column = 1;
    for (const char *c = p->text; c < place; c++)
        column += (*c & 0xc0) != 0x80; /* counts characters of UTF-8, not bytes */
    return column;
}

#define REFUSE(p, code, place, format, ...)                                                        \
    ((p)->status =                                                                                 \
         QINET_FAIL((p)->error, code, "column %d: " format, column_of(p, place), __VA_ARGS__),     \
     (const qinet_node *)NULL)

#define QUOTED(token) FLINT_MIN((token).length, MAX_QUOTED), (token).text

static void advance(parser *p) {
    p->previous = p->token;
    p->token = qinet_token_read(p->token.text + p->token.length);
}

static bool accept(parser *p, int kind) {
    if (p->token.kind != kind)
        return false;
    advance(p);
    return true;
}

static const qinet_node *expected(parser *p, const char *what) {
    const char *place = p->token.text;
    if (p->token.kind == QINET_TOKEN_END)
        return REFUSE(p, QINET_ERROR_SYNTAX, place, "expected %s, but the expression ends", what);
    return REFUSE(p, QINET_ERROR_SYNTAX, place, "expected %s, not '%.*s'%s", what, QUOTED(p->token),
                  *place == '|' ? "; write abs(...)" : "");
}

/* A complete operand is followed by something that cannot follow it. */
static const qinet_node *expected_operator(parser *p, const char *what) {
    int kind = p->token.kind;
    if (kind != QINET_TOKEN_NAME && kind != QINET_TOKEN_NUMBER && kind != '(')
        return expected(p, what);
    return REFUSE(p, QINET_ERROR_SYNTAX, p->token.text,
                  "expected an operator before '%.*s'; for a product, write %.*s*%.*s",
                  QUOTED(p->token), QUOTED(p->previous), QUOTED(p->token));
}

/* The nodes made next come from the text between `start` and here. */
static void mark(parser *p, const char *start, const qinet_builtin *call) {
    if (!p->formula)
        p->pool->origin =
            (qinet_origin){start, (int)(p->previous.text + p->previous.length - start), call};
}

static const qinet_node *operate(parser *p, const char *start, qinet_node_kind kind,
                                 const qinet_node *left, const qinet_node *right) {
    mark(p, start, NULL);
    return qinet_pool_operation(p->pool, kind, left, right);
}

static const qinet_node *close_bracket(parser *p, const qinet_node *inside, const char *opening) {
    if (!inside || accept(p, ')'))
        return inside;
    if (p->token.kind == QINET_TOKEN_END)
        return REFUSE(p, QINET_ERROR_SYNTAX, p->token.text,
                      "expected ')' to close the '(' at column %d", column_of(p, opening));
    return expected_operator(p, "an operator or ')'");
}

/* Passes a constant of at most this size. */
static const qinet_node *limit(parser *p, const qinet_node *constant, const char *place,
                               const char *what, double largest) {
    if (!constant || p->formula)
        return constant;
    if (!constant->constant)
        return REFUSE(p, QINET_ERROR_SYNTAX, place, "%s must not depend on x", what);
    arb_t value;
    arb_init(value);
    qinet_constant_enclose(value, constant, CHECK_BITS);
    bool fits = arb_is_finite(value) && arf_cmpabs_d(arb_midref(value), largest) <= 0 &&
                mag_cmp_2exp_si(arb_radref(value), 0) < 0;
    arb_clear(value);
    return fits ? constant
                : REFUSE(p, QINET_ERROR_LIMIT, place, "%s must be a number of at most %g in size",
                         what, largest);
}

static const qinet_node *read_call(parser *p, const qinet_builtin *builtin) {
    const char *start = p->previous.text, *opening = p->token.text;
    if (!accept(p, '('))
        return REFUSE(p, QINET_ERROR_SYNTAX, opening, "expected '(' after %s, as in %s(%sx)",
                      builtin->name, builtin->name, builtin->has_order ? "0, " : "");
    const qinet_node *order = NULL;
    if (builtin->has_order) {
        const char *place = p->token.text;
        order = read_sum(p);
        if (order && !accept(p, ','))
            return expected(p, "',' between the order and the argument");
        order = limit(p, order, place, "the order", max_order);
        if (!order)
            return NULL;
    }
    const qinet_node *argument = read_sum(p);
    if (argument && p->token.kind == ',')
        return REFUSE(p, QINET_ERROR_SYNTAX, p->token.text, "expected ')': %s takes %s",
                      builtin->name, builtin->has_order ? "two arguments" : "one argument");
    argument = close_bracket(p, argument, opening);
    mark(p, start, builtin);
    return qinet_pool_call(p->pool, builtin, argument, order);
}

static const qinet_node *read_name(parser *p) {
    qinet_token token = p->previous;
    if (strcmp(token.name, "x") == 0)
        return p->x;
    if (strcmp(token.name, "n") == 0 && p->formula)
        return p->n;
    if (strcmp(token.name, "pi") == 0)
        return qinet_pool_symbol(p->pool, QINET_NODE_PI);
    if (strcmp(token.name, "e") == 0)
        return qinet_parse_formula(p->pool, "exp(1)", NULL, NULL);
    for (const qinet_builtin *builtin = qinet_builtins(); builtin->name; builtin++)
        if (strcmp(token.name, builtin->name) == 0 && (p->formula || !builtin->hidden))
            return read_call(p, builtin);

    const char *suggestion = qinet_token_suggestion(&token);
    if (suggestion)
        return REFUSE(p, QINET_ERROR_SYNTAX, token.text, "unknown name '%.*s'; did you mean '%s'?",
                      QUOTED(token), suggestion);
    const char *advice = strstr(token.name, ".sinc") ? "; write sinc(pi*x) for that function"
                         : p->token.kind == '('      ? ""
                                                     : "; the variable is x, and a product needs *";
    return REFUSE(p, QINET_ERROR_SYNTAX, token.text, "unknown name '%.*s'%s", QUOTED(token),
                  advice);
}

static const qinet_node *read_number(parser *p) {
    fmpq_t value;
    fmpq_init(value);
    const qinet_node *node = qinet_token_number(value, &p->previous)
                                 ? qinet_pool_number(p->pool, value)
                                 : REFUSE(p, QINET_ERROR_LIMIT, p->previous.text,
                                          "the exponent of a number must be at most %d in size",
                                          QINET_MAX_DECIMAL_EXPONENT);
    fmpq_clear(value);
    return node;
}

static const qinet_node *read_operand(parser *p) {
    const char *start = p->token.text;
    if (accept(p, QINET_TOKEN_NUMBER))
        return read_number(p);
    if (accept(p, QINET_TOKEN_NAME))
        return read_name(p);
    if (accept(p, '('))
        return close_bracket(p, read_sum(p), start);
    return expected(p, "a number, a name or '('");
}

static const qinet_node *read_power(parser *p) {
    const char *start = p->token.text;
    const qinet_node *base = read_operand(p);
    if (!base || !accept(p, '^'))
        return base;
    const char *place = p->token.text;
    const qinet_node *exponent = read_signed(p);
    if (exponent && exponent->constant)
        exponent = limit(p, exponent, place, "an exponent", max_exponent);
    return operate(p, start, QINET_NODE_POWER, base, exponent);
}

/* Every cycle of the grammar passes through here. */
static const qinet_node *read_signed(parser *p) {
    const char *start = p->token.text;
    if (p->nesting > MAX_NESTING)
        return REFUSE(p, QINET_ERROR_LIMIT, start, "the expression is nested more than %d deep",
                      MAX_NESTING);
    p->nesting++;
    const qinet_node *node;
    if (accept(p, '-'))
        node = operate(p, start, QINET_NODE_NEGATE, read_signed(p), NULL);
    else
        node = accept(p, '+') ? read_signed(p) : read_power(p);
    p->nesting--;
    return node;
}

static const qinet_node *read_product(parser *p) {
    const char *start = p->token.text;
    const qinet_node *node = read_signed(p);
    while (node && (accept(p, '*') || accept(p, '/'))) {
        qinet_node_kind kind = p->previous.kind == '*' ? QINET_NODE_MULTIPLY : QINET_NODE_DIVIDE;
        node = operate(p, start, kind, node, read_signed(p));
    }
    return node;
}

static const qinet_node *read_sum(parser *p) {
    const char *start = p->token.text;
    const qinet_node *node = read_product(p);
    while (node && (accept(p, '+') || accept(p, '-'))) {
        qinet_node_kind kind = p->previous.kind == '+' ? QINET_NODE_ADD : QINET_NODE_SUBTRACT;
        node = operate(p, start, kind, node, read_product(p));
    }
    return node;
}

qinet_status qinet_parse_expression(const qinet_node **root, qinet_pool *pool, const char *text,
                                    qinet_error *error) {
    if (strnlen(text, MAX_LENGTH + 1) > MAX_LENGTH)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "the expression is longer than %d bytes",
                          MAX_LENGTH);
    parser p = {.pool = pool,
                .text = text,
                .token = qinet_token_read(text),
                .x = qinet_pool_symbol(pool, QINET_NODE_X),
                .error = error};
    *root = read_sum(&p);
    pool->origin = (qinet_origin){0};
    if (*root && p.token.kind == ')')
        *root = REFUSE(&p, QINET_ERROR_SYNTAX, p.token.text, "this '%c' closes no bracket", ')');
    else if (*root && p.token.kind != QINET_TOKEN_END)
        *root = expected_operator(&p, "an operator");
    if (!*root && p.status == QINET_OK)
        *root = REFUSE(&p, QINET_ERROR_LIMIT, p.previous.text,
                       "the expression has more than %d operations, or %d in a chain",
                       QINET_POOL_MAX_NODES, QINET_POOL_MAX_DEPTH);
    return p.status;
}

const qinet_node *qinet_parse_formula(qinet_pool *pool, const char *formula, const qinet_node *x,
                                      const qinet_node *n) {
    parser p = {.pool = pool,
                .text = formula,
                .token = qinet_token_read(formula),
                .x = x,
                .n = n,
                .formula = true};
    return read_sum(&p);
}
