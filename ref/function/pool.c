#include "ref/function/pool.h"

#include "ref/function/builtins.h"
#include "ref/function/parse.h"
#include <string.h>

enum {
    MAX_ROOT = 64,
    HASH_FACTOR = 31,
    HASH_PRIME = 1000003
};

void qinet_pool_init(qinet_pool *pool, const qinet_pool *base) {
    *pool = (qinet_pool){.base = base, .count = base ? base->count : 0};
}

void qinet_pool_clear(qinet_pool *pool) {
    for (size_t i = 0; i < QINET_POOL_BUCKETS; i++) {
        for (qinet_node *node = pool->buckets[i], *next; node; node = next) {
            next = node->next;
            fmpq_clear(node->number);
            flint_free(node);
        }
    }
    qinet_memo_clear(&pool->derivatives, NULL);
}

bool qinet_node_is_integer(const qinet_node *node) {
    return node && node->kind == QINET_NODE_NUMBER && fmpz_is_one(fmpq_denref(node->number));
}

bool qinet_node_equals(const qinet_node *node, slong integer) {
    return qinet_node_is_integer(node) && fmpz_equal_si(fmpq_numref(node->number), integer);
}

bool qinet_node_calls(const qinet_node *node, const char *name) {
    return node->kind == QINET_NODE_CALL && strcmp(node->builtin->name, name) == 0;
}

const qinet_node *qinet_node_ramp(int *flat_side, const qinet_node *node) {
    if (node->kind != QINET_NODE_ADD && node->kind != QINET_NODE_SUBTRACT)
        return NULL;
    *flat_side = node->kind == QINET_NODE_ADD ? -1 : 1;
    if (qinet_node_calls(node->right, "abs") && node->right->left == node->left)
        return node->left;
    return qinet_node_calls(node->left, "abs") && node->left->left == node->right ? node->right
                                                                                  : NULL;
}

static size_t bucket_of(const qinet_node *node) {
    size_t hash = fmpz_fdiv_ui(fmpq_numref(node->number), HASH_PRIME);
    hash = hash * HASH_FACTOR + fmpz_fdiv_ui(fmpq_denref(node->number), HASH_PRIME);
    hash = hash * HASH_FACTOR + (node->left ? node->left->index : 0);
    hash = hash * HASH_FACTOR + (node->right ? node->right->index : 0);
    return (hash * HASH_FACTOR + node->kind) % QINET_POOL_BUCKETS;
}

static bool is_nonnegative(const qinet_node *node) {
    switch (node->kind) {
    case QINET_NODE_NUMBER:
        return fmpq_sgn(node->number) >= 0;
    case QINET_NODE_PI:
        return true;
    case QINET_NODE_MULTIPLY:
        return node->left == node->right || (node->left->nonnegative && node->right->nonnegative);
    case QINET_NODE_ADD:
    case QINET_NODE_DIVIDE:
        return node->left->nonnegative && node->right->nonnegative;
    case QINET_NODE_POWER:
        return node->left->nonnegative || !qinet_node_is_integer(node->right) ||
               fmpz_is_even(fmpq_numref(node->right->number));
    case QINET_NODE_CALL:
        return node->builtin->shape == QINET_SHAPE_EVEN || qinet_node_calls(node, "exp");
    default:
        return false;
    }
}

static const qinet_node *find(const qinet_pool *pool, size_t bucket, const qinet_node *sketch) {
    for (const qinet_node *node = pool->buckets[bucket]; node; node = node->next)
        if (node->kind == sketch->kind && node->left == sketch->left &&
            node->right == sketch->right && node->builtin == sketch->builtin &&
            fmpq_equal(node->number, sketch->number))
            return node;
    return pool->base ? find(pool->base, bucket, sketch) : NULL;
}

/* The node that equals the sketch. The sketch's number is only borrowed. */
static const qinet_node *intern(qinet_pool *pool, qinet_node sketch) {
    if (fmpz_is_zero(fmpq_denref(sketch.number)))
        fmpz_one(fmpq_denref(sketch.number));
    size_t bucket = bucket_of(&sketch);
    const qinet_node *known = find(pool, bucket, &sketch);
    if (known)
        return known;

    const qinet_node *left = sketch.left, *right = sketch.right;
    sketch.depth = 1 + FLINT_MAX(left ? left->depth : 0, right ? right->depth : 0);
    if (sketch.depth > QINET_POOL_MAX_DEPTH ||
        pool->count - (pool->base ? pool->base->count : 0) >= QINET_POOL_MAX_NODES)
        return NULL;
    qinet_node *node = flint_malloc(sizeof *node);
    *node = sketch;
    fmpq_init(node->number);
    fmpq_set(node->number, sketch.number);
    node->constant =
        node->kind != QINET_NODE_X && (!left || left->constant) && (!right || right->constant);
    node->nonnegative = is_nonnegative(node);
    node->index = pool->count++;
    pool->cost += 1 + (node->builtin ? node->builtin->cost : 0);
    node->origin = pool->origin;
    node->next = pool->buckets[bucket];
    pool->buckets[bucket] = node;
    return node;
}

const qinet_node *qinet_pool_number(qinet_pool *pool, const fmpq_t number) {
    return intern(pool, (qinet_node){.kind = QINET_NODE_NUMBER, .number = {*number}});
}

const qinet_node *qinet_pool_integer(qinet_pool *pool, slong integer) {
    fmpq_t number;
    fmpq_init(number);
    fmpq_set_si(number, integer, 1);
    const qinet_node *node = qinet_pool_number(pool, number);
    fmpq_clear(number);
    return node;
}

const qinet_node *qinet_pool_symbol(qinet_pool *pool, qinet_node_kind kind) {
    return intern(pool, (qinet_node){.kind = kind});
}

/* Whether a^b is a rational number of moderate length. */
static bool fold_power(fmpq_t result, const fmpq_t a, const fmpq_t b) {
    if (fmpz_cmp_ui(fmpq_denref(b), MAX_ROOT) > 0 || fmpz_bits(fmpq_numref(b)) > FLINT_BITS / 2)
        return false;
    slong power = fmpz_get_si(fmpq_numref(b)), root = fmpz_get_si(fmpq_denref(b));
    if (FLINT_ABS(power) * (slong)fmpq_height_bits(a) > QINET_POOL_MAX_BITS ||
        (root > 1 && fmpq_sgn(a) < 0) || (power < 0 && fmpq_is_zero(a)))
        return false;
    fmpq_t base;
    fmpq_init(base);
    fmpz_root(fmpq_numref(base), fmpq_numref(a), root);
    fmpz_root(fmpq_denref(base), fmpq_denref(a), root);
    fmpq_canonicalise(base);
    fmpq_pow_si(result, base, root);
    bool rational = fmpq_equal(result, a);
    fmpq_pow_si(result, base, power);
    fmpq_clear(base);
    return rational;
}

static bool fold(fmpq_t result, qinet_node_kind kind, const fmpq_t a, const fmpq_t b) {
    if (kind == QINET_NODE_POWER)
        return fold_power(result, a, b);
    if (kind == QINET_NODE_NEGATE)
        fmpq_neg(result, a);
    else if (kind == QINET_NODE_ADD)
        fmpq_add(result, a, b);
    else if (kind == QINET_NODE_SUBTRACT)
        fmpq_sub(result, a, b);
    else if (kind == QINET_NODE_MULTIPLY)
        fmpq_mul(result, a, b);
    else if (!fmpq_is_zero(b))
        fmpq_div(result, a, b);
    else
        return false;
    return fmpq_height_bits(result) <= QINET_POOL_MAX_BITS;
}

const qinet_node *qinet_pool_operation(qinet_pool *pool, qinet_node_kind kind,
                                       const qinet_node *left, const qinet_node *right) {
    if (kind == QINET_NODE_NEGATE)
        right = left;
    if (!left || !right)
        return NULL;
    if (left->kind == QINET_NODE_NUMBER && right->kind == QINET_NODE_NUMBER) {
        fmpq_t result;
        fmpq_init(result);
        bool folded = fold(result, kind, left->number, right->number);
        const qinet_node *node = folded ? qinet_pool_number(pool, result) : NULL;
        fmpq_clear(result);
        if (folded)
            return node;
    }
    if (kind == QINET_NODE_POWER && !right->constant)
        return qinet_node_calls(left, "exp") && qinet_node_equals(left->left, 1)
                   ? qinet_parse_formula(pool, "exp(n)", left, right)
                   : qinet_parse_formula(pool, "exp(n*log(x))", left, right);
    if (kind == QINET_NODE_POWER && qinet_node_is_integer(right) && !right->nonnegative)
        return qinet_parse_formula(pool, "1/x^-n", left, right);
    return intern(pool, (qinet_node){.kind = kind,
                                     .left = left,
                                     .right = kind == QINET_NODE_NEGATE ? NULL : right});
}

const qinet_node *qinet_pool_call(qinet_pool *pool, const qinet_builtin *builtin,
                                  const qinet_node *argument, const qinet_node *order) {
    if (!argument || (builtin->has_order && !order))
        return NULL;
    if (builtin->formula)
        return qinet_parse_formula(pool, qinet_builtin_formula(builtin, argument, order), argument,
                                   order);
    qinet_node sketch = {
        .kind = QINET_NODE_CALL, .left = argument, .right = order, .builtin = builtin};
    if (!builtin->series) {
        sketch.slope = qinet_parse_formula(pool, builtin->slope, argument, order);
        if (!sketch.slope)
            return NULL;
    }
    return intern(pool, sketch);
}

const qinet_node *qinet_pool_cancelling(qinet_pool *pool, const qinet_node *top,
                                        const qinet_node *bottom, slong order) {
    if (!top || !bottom)
        return NULL;
    return intern(
        pool, (qinet_node){
                  .kind = QINET_NODE_DIVIDE, .left = top, .right = bottom, .number = {{order, 1}}});
}

const qinet_node *qinet_pool_reapply(qinet_pool *pool, const qinet_node *node,
                                     const qinet_node *argument) {
    return node->kind == QINET_NODE_CALL
               ? qinet_pool_call(pool, node->builtin, argument, node->right)
               : qinet_pool_operation(pool, node->kind, argument, node->right);
}
