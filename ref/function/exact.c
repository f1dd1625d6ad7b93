/* Exact values at an anchor, orders of zeros, and the removal of removable singularities. Balls
 * prove that a number is not zero; only algebra proves that it is. */
#include "ref/function/anchor.h"

#include "ref/function/algebra.h"
#include "ref/function/elementary.h"
#include "ref/function/parse.h"

enum {
    MAX_EXPONENT_BITS = 12 /* an exact ball with a longer exponent is not worth a rational */
};

typedef struct {
    bool known;
    const qinet_node *value;
} value_record;

/* top / bottom, both analytic at the anchor. A top of NULL says nothing. */
typedef struct {
    const qinet_node *top, *bottom;
} fraction;

typedef struct {
    bool known;
    fraction form;
} fraction_record;

void qinet_anchor_reset(qinet_anchor *anchor, const qinet_node *vanishing) {
    qinet_memo_clear(&anchor->values, NULL);
    qinet_memo_clear(&anchor->fractions, NULL);
    if (vanishing) {
        value_record *record = qinet_memo_at(&anchor->values, vanishing, sizeof *record);
        *record = (value_record){true, qinet_pool_integer(&anchor->pool, 0)};
    }
}

/* The sign of an exact value, or 0 if it is not proved to have one. */
static int sign_of(qinet_anchor *anchor, const qinet_node *value) {
    if (!value)
        return 0;
    const qinet_jet *jet = qinet_jets_get(&anchor->jets, value);
    return jet->length ? arb_sgn_nonzero(qinet_coefficient(jet->series, 0)) : 0;
}

/* NULL if the value may be undefined; a number if its ball is a point; or else the value. */
static const qinet_node *checked(qinet_anchor *anchor, const qinet_node *value) {
    const qinet_jet *jet = value ? qinet_jets_get(&anchor->jets, value) : NULL;
    if (!jet || !jet->length)
        return NULL;
    arb_srcptr ball = qinet_coefficient(jet->series, 0);
    if (!arb_is_exact(ball) || fmpz_bits(ARF_EXPREF(arb_midref(ball))) > MAX_EXPONENT_BITS)
        return value;
    fmpq_t number;
    fmpq_init(number);
    arf_get_fmpq(number, arb_midref(ball));
    value = qinet_pool_number(&anchor->pool, number);
    fmpq_clear(number);
    return value;
}

/* sin(q pi), as a rational where it is one, or else as +-sin(r pi) with 0 < r < 1/2. */
static const qinet_node *sine_of_pi_times(qinet_pool *pool, fmpq_t q) {
    fmpz_t turns;
    fmpz_init(turns);
    fmpz_fdiv_qr(turns, fmpq_numref(q), fmpq_numref(q), fmpq_denref(q));
    bool negative = fmpz_is_odd(turns);
    fmpz_sub(turns, fmpq_denref(q), fmpq_numref(q));
    if (fmpz_cmp(turns, fmpq_numref(q)) < 0)
        fmpz_set(fmpq_numref(q), turns);
    fmpz_clear(turns);
    const char *formula = fmpq_is_zero(q)                    ? "0"
                          : fmpz_equal_si(fmpq_denref(q), 2) ? "1"
                          : fmpz_equal_si(fmpq_denref(q), 6) ? "1/2"
                                                             : "sin(n*pi)";
    const qinet_node *value = qinet_parse_formula(pool, formula, NULL, qinet_pool_number(pool, q));
    return negative ? qinet_algebra_negate(pool, value) : value;
}

/* The call at an exact argument, by an identity where one applies. */
static const qinet_node *apply(qinet_anchor *anchor, const qinet_node *call,
                               const qinet_node *argument) {
    qinet_pool *pool = &anchor->pool;
    fmpq_t q;
    fmpq_init(q);
    const qinet_node *rest = qinet_algebra_split(q, pool, argument), *value;
    bool cosine = qinet_node_calls(call, "cos");
    if (!rest) {
        value = NULL;
    } else if ((cosine || qinet_node_calls(call, "sin")) && rest->kind == QINET_NODE_PI) {
        if (cosine)
            fmpq_add(q, q, &(fmpq){1, 2});
        value = sine_of_pi_times(pool, q);
    } else if (qinet_node_calls(call, "exp") && qinet_node_calls(rest, "log")) {
        value = qinet_algebra_power(pool, rest->left, qinet_pool_number(pool, q));
    } else if (qinet_node_calls(call, "log") && qinet_node_calls(argument, "exp")) {
        value = argument->left;
    } else if (qinet_node_calls(call, "atan") && qinet_node_equals(rest, 1) && fmpq_is_pm1(q)) {
        fmpq_div_2exp(q, q, 2);
        value = qinet_algebra_scale(pool, q, qinet_pool_symbol(pool, QINET_NODE_PI));
    } else if (qinet_node_calls(call, "abs")) {
        value = sign_of(anchor, argument) > 0 ? argument : qinet_algebra_negate(pool, argument);
    } else {
        value = qinet_pool_reapply(pool, call, argument);
    }
    fmpq_clear(q);
    return value;
}

/* By L'Hopital's rule, if the bottom vanishes. */
static const qinet_node *quotient_value(qinet_anchor *anchor, const qinet_node *top,
                                        const qinet_node *bottom) {
    qinet_pool *pool = &anchor->pool;
    slong order = qinet_anchor_order(anchor, bottom, 0, QINET_MAX_ZERO_ORDER);
    if (qinet_anchor_order(anchor, top, 0, order) < order)
        return NULL;
    top = qinet_anchor_value(anchor, qinet_algebra_derivative(pool, top, order));
    bottom = qinet_anchor_value(anchor, qinet_algebra_derivative(pool, bottom, order));
    return sign_of(anchor, bottom) ? qinet_algebra_divide(pool, top, bottom) : NULL;
}

static const qinet_node *compute_value(qinet_anchor *anchor, const qinet_node *node) {
    qinet_pool *pool = &anchor->pool;
    if (!node->left)
        return node->kind == QINET_NODE_X ? anchor->point : node;
    const qinet_node *a = qinet_anchor_value(anchor, node->left);
    const qinet_node *b = node->right ? qinet_anchor_value(anchor, node->right) : a;
    if (!a || !b)
        return NULL;
    switch (node->kind) {
    case QINET_NODE_NEGATE:
        return qinet_algebra_negate(pool, a);
    case QINET_NODE_ADD:
        return qinet_algebra_add(pool, a, b);
    case QINET_NODE_SUBTRACT:
        return qinet_algebra_subtract(pool, a, b);
    case QINET_NODE_MULTIPLY:
        return qinet_algebra_multiply(pool, a, b);
    case QINET_NODE_DIVIDE:
        return quotient_value(anchor, node->left, node->right);
    case QINET_NODE_POWER:
        if (!qinet_node_is_integer(node->right) && sign_of(anchor, a) <= 0)
            return NULL;
        return checked(anchor, qinet_algebra_power(pool, a, b));
    default:
        if (node->builtin->root && !sign_of(anchor, a))
            return NULL;
        return checked(anchor, apply(anchor, node, a));
    }
}

const qinet_node *qinet_anchor_value(qinet_anchor *anchor, const qinet_node *node) {
    if (!node)
        return NULL;
    value_record *record = qinet_memo_at(&anchor->values, node, sizeof *record);
    if (!record->known)
        *record = (value_record){true, compute_value(anchor, node)};
    return record->value;
}

const qinet_node *qinet_anchor_substitute(qinet_anchor *anchor, const qinet_node *node,
                                          const qinet_node *value) {
    const qinet_node *point = anchor->point;
    qinet_memo values = anchor->values;
    anchor->point = value;
    anchor->values = (qinet_memo){0};
    const qinet_node *result = qinet_anchor_value(anchor, node);
    qinet_memo_clear(&anchor->values, NULL);
    anchor->point = point;
    anchor->values = values;
    return result;
}

slong qinet_anchor_order(qinet_anchor *anchor, const qinet_node *node, slong first, slong limit) {
    slong order = first;
    while (order < limit &&
           qinet_node_equals(
               qinet_anchor_value(anchor, qinet_algebra_derivative(&anchor->pool, node, order)), 0))
        order++;
    return order;
}

/* A product that keeps every factor other than 1, and so its domain. */
static const qinet_node *times(qinet_pool *pool, const qinet_node *a, const qinet_node *b) {
    if (qinet_node_equals(a, 1) || qinet_node_equals(b, 1))
        return qinet_node_equals(a, 1) ? b : a;
    return qinet_pool_operation(pool, QINET_NODE_MULTIPLY, a, b);
}

static fraction fraction_of(qinet_anchor *anchor, const qinet_node *node);

static fraction fraction_of_function(qinet_anchor *anchor, const qinet_node *node, fraction u) {
    qinet_pool *pool = &anchor->pool;
    if (node->kind == QINET_NODE_POWER && qinet_node_is_integer(node->right) &&
        !qinet_node_equals(node->right, 0))
        return (fraction){qinet_pool_reapply(pool, node, u.top),
                          qinet_algebra_power(pool, u.bottom, node->right)};
    if (!qinet_node_equals(u.bottom, 1))
        return (fraction){0};
    const qinet_node *plain = qinet_pool_reapply(pool, node, u.top);
    if (qinet_node_calls(node, "gamma") && !qinet_anchor_value(anchor, plain)) /* by reflection */
        return (fraction){qinet_pool_symbol(pool, QINET_NODE_PI),
                          qinet_parse_formula(pool, "sin(pi*x)*gamma(1-x)", u.top, NULL)};
    return (fraction){plain, u.bottom};
}

/* Puts the node over a common denominator, of which each denominator that it clears is a factor. */
static fraction combine(qinet_anchor *anchor, const qinet_node *node) {
    qinet_pool *pool = &anchor->pool;
    if (node->constant || !node->left)
        return (fraction){node, qinet_pool_integer(pool, 1)};
    fraction u = fraction_of(anchor, node->left);
    if (!u.top)
        return u;
    if (node->kind == QINET_NODE_NEGATE)
        return (fraction){qinet_pool_operation(pool, node->kind, u.top, NULL), u.bottom};
    if (node->kind == QINET_NODE_POWER || node->kind == QINET_NODE_CALL)
        return fraction_of_function(anchor, node, u);
    fraction v = fraction_of(anchor, node->right);
    if (!v.top)
        return v;
    const qinet_node *common = times(pool, u.bottom, v.bottom);
    if (node->kind == QINET_NODE_MULTIPLY)
        return (fraction){times(pool, u.top, v.top), common};
    const qinet_node *first = times(pool, u.top, v.bottom);
    if (node->kind == QINET_NODE_DIVIDE)
        return (fraction){times(pool, first, v.bottom), times(pool, common, v.top)};
    return (fraction){qinet_pool_operation(pool, node->kind, first, times(pool, v.top, u.bottom)),
                      common};
}

/* Divides, if the top vanishes to the order of the bottom. */
static fraction reduce(qinet_anchor *anchor, fraction form) {
    if (!qinet_anchor_value(anchor, form.top) || !qinet_anchor_value(anchor, form.bottom))
        return (fraction){0};
    if (qinet_node_equals(form.bottom, 1) || !quotient_value(anchor, form.top, form.bottom))
        return form;
    slong order = qinet_anchor_order(anchor, form.bottom, 0, QINET_MAX_ZERO_ORDER);
    return (fraction){qinet_pool_cancelling(&anchor->pool, form.top, form.bottom, order),
                      qinet_pool_integer(&anchor->pool, 1)};
}

static fraction fraction_of(qinet_anchor *anchor, const qinet_node *node) {
    fraction_record *record = qinet_memo_at(&anchor->fractions, node, sizeof *record);
    if (!record->known)
        *record = (fraction_record){true, reduce(anchor, combine(anchor, node))};
    return record->form;
}

const qinet_node *qinet_anchor_regular(qinet_anchor *anchor, const qinet_node *node) {
    fraction form = fraction_of(anchor, node);
    return qinet_node_equals(form.bottom, 1) ? form.top : NULL;
}
