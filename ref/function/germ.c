/* Each rule here is a row of the table in proofs/functions.md, "Germs". A rule replaces the germ of
 * an argument u by that of g(u). The function g is given as `outer`, the tree of g(x). */
#include "ref/function/germ.h"

#include "ref/function/algebra.h"
#include "ref/function/elementary.h"
#include "ref/function/germ_arithmetic.h"
#include "ref/function/parse.h"

enum {
    LOG_POWER = 1024,  /* log t counts as t^(-1/LOG_POWER) */
    DECAY_POWER = 32,  /* exp(-y) counts as y^-DECAY_POWER */
    EXPONENT_BITS = 32 /* an irrational power counts as a rational this close below it */
};

static const qinet_node *zero(const qinet_stretch *stretch) {
    return qinet_pool_integer(&stretch->anchor->pool, 0);
}

/* Replaces the ball by a term of the series of g on it, if g is analytic there. */
static bool enclose_outer(arb_t ball, const qinet_node *outer, slong term, slong precision) {
    slong length = FLINT_MAX(term + 1, 2);
    qinet_jets jets;
    qinet_jets_init(&jets);
    qinet_jets_move(&jets, ball, NULL, length, precision);
    const qinet_jet *jet = qinet_jets_get(&jets, outer);
    bool analytic = jet->length == length;
    if (analytic)
        arb_set(ball, qinet_coefficient(jet->series, term));
    qinet_jets_clear(&jets);
    return analytic;
}

/* value sign / order! */
static const qinet_node *over_factorial(qinet_pool *pool, const qinet_node *value, int sign,
                                        slong order) {
    fmpq_t scale;
    fmpq_init(scale);
    fmpq_set_si(scale, sign, 1);
    fmpz_fac_ui(fmpq_denref(scale), order);
    value = qinet_algebra_scale(pool, scale, value);
    fmpq_clear(scale);
    return value;
}

/* g(c + r) = g(c) + r^m g^(m)(somewhere between) / m!, if the derivatives below m vanish at c. */
static void analytic_rule(qinet_germ *u, qinet_stretch *stretch, const qinet_node *outer) {
    qinet_anchor *anchor = stretch->anchor;
    qinet_pool *pool = &anchor->pool;
    slong m = 0;
    const qinet_node *derivative;
    do {
        derivative = qinet_algebra_derivative(pool, outer, ++m);
        derivative = qinet_anchor_substitute(anchor, derivative, u->constant);
    } while (qinet_node_equals(derivative, 0) && m < QINET_MAX_ZERO_ORDER);

    arb_t between, start;
    arb_init(between);
    arb_init(start);
    qinet_germ_range(between, stretch, u);
    qinet_jets_value(start, &anchor->jets, u->constant);
    arb_union(between, between, start, anchor->precision);
    bool analytic = enclose_outer(between, outer, m, anchor->precision);
    u->constant = analytic ? qinet_anchor_substitute(anchor, outer, u->constant) : NULL;
    fmpq_mul_si(u->power, u->power, m);
    arb_pow_ui(u->factor, u->factor, m, anchor->precision);
    arb_mul(u->factor, u->factor, between, anchor->precision);
    u->lead =
        qinet_algebra_multiply(pool, over_factorial(pool, derivative, 1, m),
                               qinet_algebra_power(pool, u->lead, qinet_pool_integer(pool, m)));
    arb_clear(between);
    arb_clear(start);
}

/* Replaces U by g(U), for a germ without a constant. */
static void apply_to_factor(qinet_germ *u, qinet_stretch *stretch, const qinet_node *outer) {
    if (enclose_outer(u->factor, outer, 0, stretch->anchor->precision)) {
        u->lead = qinet_anchor_substitute(stretch->anchor, outer, u->lead);
        return;
    }
    u->constant = NULL;
    stretch->hopeless |= arb_is_negative(u->factor); /* under a logarithm or a root */
}

/* t^(power p) is t^lower times something that is positive, bounded and tends to 0. */
static void lower_power(qinet_germ *u, qinet_stretch *stretch, const qinet_node *p) {
    slong precision = stretch->anchor->precision;
    arb_t exact, lower;
    arb_init(exact);
    arb_init(lower);
    qinet_constant_enclose(exact, p, precision);
    arb_set_fmpq(lower, u->power, precision);
    arb_mul(exact, exact, lower, precision);
    arb_set(lower, exact);
    arb_add_error_2exp_si(lower, -EXPONENT_BITS);
    arb_get_lbound_arf(arb_midref(lower), lower, 2 * EXPONENT_BITS);
    arf_get_fmpq(u->power, arb_midref(lower));
    arb_sub_arf(exact, exact, arb_midref(lower), precision);
    arb_pow(exact, stretch->reach, exact, precision);
    arb_zero(lower);
    arb_union(exact, exact, lower, precision);
    arb_mul(u->factor, u->factor, exact, precision);
    u->lead = zero(stretch);
    arb_clear(exact);
    arb_clear(lower);
}

/* g(t^power U) = t^(power p) g(U), for a power, a reciprocal, a root or the absolute value. */
static void homogeneous_rule(qinet_germ *u, qinet_stretch *stretch, const qinet_node *outer) {
    if (outer->kind == QINET_NODE_CALL && arb_is_zero(u->factor)) /* abs and cbrt keep 0 */
        return;
    apply_to_factor(u, stretch, outer);
    if (!u->constant)
        return;
    if (outer->kind == QINET_NODE_DIVIDE)
        fmpq_neg(u->power, u->power);
    else if (outer->kind == QINET_NODE_CALL)
        fmpq_mul(u->power, u->power, &(fmpq){1, outer->builtin->root});
    else if (outer->right->kind == QINET_NODE_NUMBER)
        fmpq_mul(u->power, u->power, outer->right->number);
    else
        lower_power(u, stretch, outer->right);
}

/* log(t^power U) = power log t + log U, and t^e |log t| <= (1 + t^(2e)) / e tends to 0. */
static void logarithm_rule(qinet_germ *u, qinet_stretch *stretch, const qinet_node *outer) {
    apply_to_factor(u, stretch, outer);
    if (!u->constant)
        return;
    slong precision = stretch->anchor->precision;
    arb_t bound, power;
    arb_init(bound);
    arb_init(power);
    arb_one(bound);
    qinet_stretch_weigh(bound, stretch, &(fmpq){1, LOG_POWER / 2});
    arb_add_ui(bound, bound, 1, precision);
    arb_mul_ui(bound, bound, LOG_POWER, precision);
    arb_set_fmpq(power, u->power, precision);
    arb_mul(bound, bound, power, precision);
    qinet_stretch_weigh(u->factor, stretch, &(fmpq){1, LOG_POWER});
    arb_add_error(u->factor, bound);
    fmpq_set_si(u->power, -1, LOG_POWER);
    u->lead = zero(stretch);
    arb_clear(bound);
    arb_clear(power);
}

/* exp(-y) <= (m / y)^m for y > 0, and y^m exp(-y) tends to 0. */
static void decay_rule(qinet_germ *u, qinet_stretch *stretch) {
    mag_t bound;
    mag_init(bound);
    arb_get_mag_lower(bound, u->factor);
    mag_inv(bound, bound);
    mag_mul_ui(bound, bound, DECAY_POWER);
    arb_zero(u->factor);
    mag_pow_ui(arb_radref(u->factor), bound, DECAY_POWER);
    fmpq_mul_si(u->power, u->power, -DECAY_POWER);
    u->lead = zero(stretch);
    mag_clear(bound);
}

/* An odd increasing g moves towards its limit from its value at the far end of the stretch. */
static void saturation_rule(qinet_germ *u, qinet_stretch *stretch, const qinet_builtin *g) {
    qinet_anchor *anchor = stretch->anchor;
    int sign = arb_sgn_nonzero(u->factor);
    const qinet_node *limit =
        qinet_anchor_value(anchor, qinet_parse_formula(&anchor->pool, g->limit, NULL, NULL));
    arb_t end, scale;
    arb_init(end);
    arb_init(scale);
    arb_pow_fmpq(scale, stretch->reach, u->power, anchor->precision);
    arb_mul(scale, scale, u->factor, anchor->precision);
    qinet_builtin_range(u->factor, g, scale, anchor->precision);
    u->lead = sign < 0 ? qinet_algebra_negate(&anchor->pool, limit) : limit;
    qinet_jets_value(end, &anchor->jets, u->lead);
    arb_union(u->factor, u->factor, end, anchor->precision);
    if (!sign) { /* u may swing to either side */
        arb_zero(u->factor);
        arb_add_error(u->factor, end);
        u->lead = NULL;
    }
    fmpq_zero(u->power);
    arb_clear(end);
    arb_clear(scale);
}

/* A call whose argument may be unbounded. */
static void unbounded_rule(qinet_germ *u, qinet_stretch *stretch, const qinet_node *call) {
    bool exponential = qinet_node_calls(call, "exp");
    if (exponential && arb_is_negative(u->factor)) {
        decay_rule(u, stretch);
    } else if (call->builtin->limit) {
        saturation_rule(u, stretch, call->builtin);
    } else if (call->builtin->bound) {
        arb_zero(u->factor);
        mag_set_ui(arb_radref(u->factor), call->builtin->bound);
        fmpq_zero(u->power);
        u->lead = NULL;
    } else {
        stretch->hopeless |= exponential && arb_is_positive(u->factor);
        u->constant = NULL;
    }
}

/* A power of a germ whose U is 0. Any positive power keeps 0, although it is not analytic there. */
static void constant_power_rule(qinet_germ *u, qinet_anchor *anchor, const qinet_node *outer) {
    const qinet_jet *exponent = qinet_jets_get(&anchor->jets, outer->right);
    if (qinet_node_equals(u->constant, 0) &&
        arb_is_positive(qinet_coefficient(exponent->series, 0)))
        return;
    u->constant = qinet_anchor_value(anchor, qinet_pool_reapply(&anchor->pool, outer, u->constant));
}

static void apply(qinet_germ *u, qinet_stretch *stretch, const qinet_node *outer) {
    bool unbounded = fmpq_sgn(u->power) < 0;
    bool extreme = unbounded || qinet_node_equals(u->constant, 0);
    if (!outer)
        u->constant = NULL;
    else if (arb_is_zero(u->factor) && outer->kind == QINET_NODE_POWER)
        constant_power_rule(u, stretch->anchor, outer);
    else if (extreme && (outer->kind != QINET_NODE_CALL || outer->builtin->root))
        homogeneous_rule(u, stretch, outer);
    else if (extreme && qinet_node_calls(outer, "log"))
        logarithm_rule(u, stretch, outer);
    else if (unbounded)
        unbounded_rule(u, stretch, outer);
    else
        analytic_rule(u, stretch, outer);
    if (u->constant)
        qinet_germ_settle(u, stretch);
}

/* Taylor's theorem, for a node that is analytic at the anchor. */
static void taylor_rule(qinet_germ *germ, qinet_stretch *stretch, const qinet_node *regular) {
    qinet_anchor *anchor = stretch->anchor;
    const qinet_jet *jet = qinet_jets_get(&stretch->jets, regular);
    if (jet->length < 2)
        return;
    slong order =
        qinet_anchor_order(anchor, regular, 1, FLINT_MIN(jet->length - 1, QINET_MAX_ZERO_ORDER));
    int sign = order % 2 ? stretch->side : 1;
    const qinet_node *derivative = qinet_algebra_derivative(&anchor->pool, regular, order);
    germ->constant = qinet_anchor_value(anchor, regular);
    germ->lead = over_factorial(&anchor->pool, qinet_anchor_value(anchor, derivative), sign, order);
    fmpq_set_si(germ->power, order, 1);
    arb_mul_si(germ->factor, qinet_coefficient(jet->series, order), sign, anchor->precision);
}

static const qinet_germ *germ_of(qinet_stretch *stretch, const qinet_node *node);

/* Whether the node is a ramp that is zero on the stretch. */
static bool is_flat(qinet_stretch *stretch, const qinet_node *node) {
    int flat_side;
    const qinet_node *u = qinet_node_ramp(&flat_side, node);
    const qinet_germ *germ = u ? germ_of(stretch, u) : NULL;
    return germ && qinet_node_equals(germ->constant, 0) &&
           arb_sgn_nonzero(germ->factor) == flat_side;
}

static void combine(qinet_germ *germ, qinet_stretch *stretch, const qinet_node *node) {
    qinet_pool *pool = &stretch->anchor->pool;
    const qinet_node *x = qinet_pool_symbol(pool, QINET_NODE_X);
    qinet_germ_set(germ, germ_of(stretch, node->left));
    if (!germ->constant)
        return;
    if (node->kind == QINET_NODE_NEGATE) {
        qinet_germ_negate(germ, stretch);
        return;
    }
    if (node->kind == QINET_NODE_POWER || node->kind == QINET_NODE_CALL) {
        apply(germ, stretch, qinet_pool_reapply(pool, node, x));
        return;
    }
    qinet_germ other;
    qinet_germ_init(&other);
    qinet_germ_set(&other, germ_of(stretch, node->right));
    if (other.constant && node->kind == QINET_NODE_SUBTRACT)
        qinet_germ_negate(&other, stretch);
    if (other.constant && node->kind == QINET_NODE_DIVIDE)
        apply(&other, stretch, qinet_parse_formula(pool, "1/x", x, NULL));
    if (!other.constant)
        germ->constant = NULL;
    else if (node->kind == QINET_NODE_ADD || node->kind == QINET_NODE_SUBTRACT)
        qinet_germ_add(germ, stretch, &other);
    else
        qinet_germ_multiply(germ, stretch, &other);
    if (germ->constant)
        qinet_germ_settle(germ, stretch);
    qinet_germ_clear(&other);
}

/* u^v is held as exp(v log u). If v has the value p at the anchor, u^p exp((v - p) log u) shows
 * its leading power. NULL for any other node. */
static const qinet_node *split_power(qinet_anchor *anchor, const qinet_node *node) {
    if (!qinet_node_calls(node, "exp") || node->left->kind != QINET_NODE_MULTIPLY ||
        !qinet_node_calls(node->left->right, "log"))
        return NULL;
    qinet_pool *pool = &anchor->pool;
    const qinet_node *u = node->left->right->left, *v = node->left->left;
    const qinet_node *p = qinet_anchor_value(anchor, v);
    if (!p || p->kind != QINET_NODE_NUMBER || qinet_node_equals(p, 0))
        return NULL;
    const qinet_node *rest = qinet_pool_operation(pool, QINET_NODE_SUBTRACT, v, p);
    return qinet_pool_operation(pool, QINET_NODE_MULTIPLY,
                                qinet_pool_operation(pool, QINET_NODE_POWER, u, p),
                                qinet_parse_formula(pool, "exp(n*log(x))", u, rest));
}

typedef struct {
    bool known;
    qinet_germ germ;
} record;

static void clear_record(void *entry) {
    qinet_germ_clear(&((record *)entry)->germ);
}

static const qinet_germ *germ_of(qinet_stretch *stretch, const qinet_node *node) {
    record *entry = qinet_memo_at(&stretch->germs, node, sizeof *entry);
    if (!entry->known) {
        entry->known = true;
        qinet_germ_init(&entry->germ);
        /* A power's own rule follows a zero to any order; Taylor's theorem stops at the limit. */
        const qinet_node *regular =
            node->kind == QINET_NODE_POWER ? NULL : qinet_anchor_regular(stretch->anchor, node);
        const qinet_node *product = regular ? NULL : split_power(stretch->anchor, node);
        if (regular)
            taylor_rule(&entry->germ, stretch, regular);
        else if (product)
            qinet_germ_set(&entry->germ, germ_of(stretch, product));
        else if (is_flat(stretch, node))
            qinet_germ_set(&entry->germ, germ_of(stretch, zero(stretch)));
        else if (node->left)
            combine(&entry->germ, stretch, node);
    }
    return &entry->germ;
}

qinet_approach qinet_germ_approach(arb_t range, qinet_anchor *anchor, const qinet_node *node,
                                   int side, const mag_t reach) {
    qinet_approach approach = {0};
    if (!node)
        return approach;
    qinet_stretch stretch = {.anchor = anchor, .side = side};
    arb_init(stretch.reach);
    arf_set_mag(arb_midref(stretch.reach), reach);
    qinet_jets_init(&stretch.jets);
    stretch.jets.cancel = true;
    arb_set(range, anchor->location);
    arb_add_error_mag(range, reach);
    qinet_jets_move(&stretch.jets, range, NULL, QINET_MAX_ZERO_ORDER + 1, anchor->precision);

    const qinet_germ *germ = germ_of(&stretch, node);
    int growth = -fmpq_sgn(germ->power);
    if (germ->constant && (growth < 0 || (growth == 0 && qinet_node_equals(germ->lead, 0)))) {
        qinet_germ_range(range, &stretch, germ);
        approach.limit = arb_is_finite(range) ? germ->constant : NULL;
    } else {
        approach.hopeless =
            stretch.hopeless || (germ->constant && growth > 0 && !arb_contains_zero(germ->factor));
    }
    qinet_memo_clear(&stretch.germs, clear_record);
    qinet_jets_clear(&stretch.jets);
    arb_clear(stretch.reach);
    return approach;
}
