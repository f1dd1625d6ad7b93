#include "ref/function/algebra.h"

#include "ref/function/builtins.h"
#include "ref/function/parse.h"

const qinet_node *qinet_algebra_split(fmpq_t factor, qinet_pool *pool, const qinet_node *node) {
    fmpq_one(factor);
    if (!node)
        return NULL;
    if (node->kind == QINET_NODE_NUMBER) {
        fmpq_set(factor, node->number);
        return qinet_pool_integer(pool, 1);
    }
    if (node->kind == QINET_NODE_MULTIPLY && node->left->kind == QINET_NODE_NUMBER) {
        fmpq_set(factor, node->left->number);
        return node->right;
    }
    return node;
}

const qinet_node *qinet_algebra_scale(qinet_pool *pool, const fmpq_t factor, const qinet_node *a) {
    fmpq_t product;
    fmpq_init(product);
    const qinet_node *rest = qinet_algebra_split(product, pool, a);
    fmpq_mul(product, product, factor);
    if (rest && fmpq_is_zero(product))
        rest = qinet_pool_integer(pool, 0);
    else if (fmpq_height_bits(product) > QINET_POOL_MAX_BITS) /* each square would double it */
        rest = NULL;
    else if (!fmpq_is_one(product))
        rest =
            qinet_pool_operation(pool, QINET_NODE_MULTIPLY, qinet_pool_number(pool, product), rest);
    fmpq_clear(product);
    return rest;
}

/* a * b without a factor of one, and in the same order as b * a. */
static const qinet_node *multiply_rests(qinet_pool *pool, const qinet_node *a,
                                        const qinet_node *b) {
    if (qinet_node_equals(a, 1) || qinet_node_equals(b, 1))
        return qinet_node_equals(a, 1) ? b : a;
    return a->index <= b->index ? qinet_pool_operation(pool, QINET_NODE_MULTIPLY, a, b)
                                : qinet_pool_operation(pool, QINET_NODE_MULTIPLY, b, a);
}

static const qinet_node *divide_rests(qinet_pool *pool, const qinet_node *a, const qinet_node *b) {
    if (a == b)
        return qinet_pool_integer(pool, 1);
    return qinet_node_equals(b, 1) ? a : qinet_pool_operation(pool, QINET_NODE_DIVIDE, a, b);
}

/* A sum, product or quotient: the rational factors and the rests are combined apart. */
static const qinet_node *combine(qinet_pool *pool, qinet_node_kind kind, const qinet_node *a,
                                 const qinet_node *b) {
    fmpq_t p, q;
    fmpq_init(p);
    fmpq_init(q);
    const qinet_node *u = qinet_algebra_split(p, pool, a), *v = qinet_algebra_split(q, pool, b);
    const qinet_node *result = NULL;
    if (u && v && kind == QINET_NODE_ADD) {
        fmpq_add(p, p, q);
        result = u == v ? qinet_algebra_scale(pool, p, u) : qinet_pool_operation(pool, kind, a, b);
    } else if (u && v && kind == QINET_NODE_MULTIPLY) {
        fmpq_mul(p, p, q);
        result = qinet_algebra_scale(pool, p, fmpq_is_zero(p) ? u : multiply_rests(pool, u, v));
    } else if (u && v && !fmpq_is_zero(q)) {
        fmpq_div(p, p, q);
        result = qinet_algebra_scale(pool, p, divide_rests(pool, u, v));
    }
    fmpq_clear(p);
    fmpq_clear(q);
    return result;
}

const qinet_node *qinet_algebra_add(qinet_pool *pool, const qinet_node *a, const qinet_node *b) {
    if (qinet_node_equals(a, 0) || qinet_node_equals(b, 0))
        return qinet_node_equals(a, 0) ? b : a;
    return combine(pool, QINET_NODE_ADD, a, b);
}

const qinet_node *qinet_algebra_multiply(qinet_pool *pool, const qinet_node *a,
                                         const qinet_node *b) {
    return combine(pool, QINET_NODE_MULTIPLY, a, b);
}

const qinet_node *qinet_algebra_divide(qinet_pool *pool, const qinet_node *a, const qinet_node *b) {
    return combine(pool, QINET_NODE_DIVIDE, a, b);
}

const qinet_node *qinet_algebra_negate(qinet_pool *pool, const qinet_node *a) {
    return qinet_algebra_multiply(pool, qinet_pool_integer(pool, -1), a);
}

const qinet_node *qinet_algebra_subtract(qinet_pool *pool, const qinet_node *a,
                                         const qinet_node *b) {
    return qinet_algebra_add(pool, a, qinet_algebra_negate(pool, b));
}

const qinet_node *qinet_algebra_power(qinet_pool *pool, const qinet_node *a, const qinet_node *p) {
    if (!a || !p)
        return NULL;
    if (qinet_node_equals(p, 0))
        return qinet_pool_integer(pool, 1);
    if (qinet_node_equals(p, 1) || qinet_node_equals(a, 1))
        return a;
    if (qinet_node_equals(p, 2))
        return a->constant ? qinet_algebra_multiply(pool, a, a)
                           : qinet_pool_operation(pool, QINET_NODE_POWER, a, p);
    return qinet_pool_operation(pool, QINET_NODE_POWER, a, p);
}

/* g'(u), where the node is a call or a power g(u). */
static const qinet_node *outer_slope(qinet_pool *pool, const qinet_node *node) {
    if (node->kind == QINET_NODE_POWER) {
        const qinet_node *p = node->right, *one = qinet_pool_integer(pool, 1);
        const qinet_node *lowered = qinet_algebra_subtract(pool, p, one);
        return qinet_algebra_multiply(pool, p, qinet_algebra_power(pool, node->left, lowered));
    }
    const qinet_node *slope =
        qinet_parse_formula(pool, node->builtin->slope, node->left, node->right);
    return node->builtin->relative ? qinet_algebra_multiply(pool, node, slope) : slope;
}

static const qinet_node *differentiate(qinet_pool *pool, const qinet_node *node) {
    if (node->kind == QINET_NODE_X)
        return qinet_pool_integer(pool, 1);
    const qinet_node *u = node->left, *du = qinet_algebra_derivative(pool, u, 1);
    if (node->kind == QINET_NODE_NEGATE)
        return qinet_algebra_negate(pool, du);
    if (node->kind == QINET_NODE_POWER || node->kind == QINET_NODE_CALL)
        return qinet_algebra_multiply(pool, outer_slope(pool, node), du);

    const qinet_node *v = node->right, *dv = qinet_algebra_derivative(pool, v, 1);
    if (node->kind == QINET_NODE_ADD)
        return qinet_algebra_add(pool, du, dv);
    if (node->kind == QINET_NODE_SUBTRACT)
        return qinet_algebra_subtract(pool, du, dv);
    if (node->kind == QINET_NODE_DIVIDE && v->constant)
        return qinet_algebra_divide(pool, du, v);
    const qinet_node *first = qinet_algebra_multiply(pool, du, v);
    const qinet_node *second = qinet_algebra_multiply(pool, u, dv);
    if (node->kind == QINET_NODE_MULTIPLY)
        return qinet_algebra_add(pool, first, second);
    return qinet_algebra_divide(pool, qinet_algebra_subtract(pool, first, second),
                                qinet_algebra_power(pool, v, qinet_pool_integer(pool, 2)));
}

typedef struct {
    bool known;
    const qinet_node *derivative;
} record;

const qinet_node *qinet_algebra_derivative(qinet_pool *pool, const qinet_node *node, slong order) {
    for (; node && order > 0; order--) {
        record *entry = qinet_memo_at(&pool->derivatives, node, sizeof *entry);
        if (!entry->known)
            *entry = (record){true, node->constant ? qinet_pool_integer(pool, 0)
                                                   : differentiate(pool, node)};
        node = entry->derivative;
    }
    return node;
}
