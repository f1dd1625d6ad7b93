#include "ref/function/germ_arithmetic.h"

#include "ref/function/algebra.h"

enum {
    WEIGHT_BITS = 64
};

void qinet_germ_init(qinet_germ *germ) {
    germ->constant = germ->lead = NULL;
    fmpq_init(germ->power);
    arb_init(germ->factor);
}

void qinet_germ_clear(qinet_germ *germ) {
    fmpq_clear(germ->power);
    arb_clear(germ->factor);
}

void qinet_germ_set(qinet_germ *germ, const qinet_germ *other) {
    germ->constant = other->constant;
    germ->lead = other->lead;
    fmpq_set(germ->power, other->power);
    arb_set(germ->factor, other->factor);
}

void qinet_stretch_weigh(arb_t ball, const qinet_stretch *stretch, const fmpq_t power) {
    if (fmpq_is_zero(power))
        return;
    arb_t weight, zero;
    arb_init(weight);
    arb_init(zero);
    arb_pow_fmpq(weight, stretch->reach, power, WEIGHT_BITS);
    arb_mul(ball, ball, weight, WEIGHT_BITS);
    arb_union(ball, ball, zero, WEIGHT_BITS);
    arb_clear(weight);
    arb_clear(zero);
}

void qinet_germ_range(arb_t range, const qinet_stretch *stretch, const qinet_germ *germ) {
    arb_t constant;
    arb_init(constant);
    qinet_jets_value(constant, &stretch->anchor->jets, germ->constant);
    arb_set(range, germ->factor);
    qinet_stretch_weigh(range, stretch, germ->power);
    arb_add(range, range, constant, stretch->anchor->precision);
    arb_clear(constant);
}

/* Adds t^power V(t), with V in `factor` and tending to `lead`. The lower power leads. */
static void add_term(qinet_germ *germ, const qinet_stretch *stretch, const fmpq_t power,
                     const arb_t factor, const qinet_node *lead) {
    if (arb_is_zero(factor))
        return;
    fmpq_t gap;
    arb_t term;
    fmpq_init(gap);
    arb_init(term);
    arb_set(term, factor);
    fmpq_sub(gap, power, germ->power);
    if (fmpq_sgn(gap) < 0 || arb_is_zero(germ->factor)) {
        arb_swap(term, germ->factor);
        fmpq_set(germ->power, power);
        fmpq_abs(gap, gap);
        germ->lead = lead;
    } else if (fmpq_is_zero(gap)) {
        germ->lead = qinet_algebra_add(&stretch->anchor->pool, germ->lead, lead);
    }
    qinet_stretch_weigh(term, stretch, gap);
    arb_add(germ->factor, germ->factor, term, stretch->anchor->precision);
    fmpq_clear(gap);
    arb_clear(term);
}

/* Adds the other germ's varying term times an exact value. */
static void add_multiple(qinet_germ *germ, const qinet_stretch *stretch, const qinet_germ *other,
                         const qinet_node *multiplier) {
    qinet_anchor *anchor = stretch->anchor;
    arb_t factor;
    arb_init(factor);
    qinet_jets_value(factor, &anchor->jets, multiplier);
    arb_mul(factor, factor, other->factor, anchor->precision);
    add_term(germ, stretch, other->power, factor,
             qinet_algebra_multiply(&anchor->pool, multiplier, other->lead));
    arb_clear(factor);
}

/* Moves an exact value from the constant into the other term. */
static void transfer(qinet_germ *germ, const qinet_stretch *stretch, const qinet_node *amount) {
    arb_t ball;
    arb_init(ball);
    qinet_jets_value(ball, &stretch->anchor->jets, amount);
    add_term(germ, stretch, &(fmpq){0, 1}, ball, amount);
    germ->constant = qinet_algebra_subtract(&stretch->anchor->pool, germ->constant, amount);
    arb_clear(ball);
}

void qinet_germ_settle(qinet_germ *germ, const qinet_stretch *stretch) {
    qinet_pool *pool = &stretch->anchor->pool;
    /* If U is exactly zero, the first step leaves the power 0, so the second must follow it. */
    if (fmpq_sgn(germ->power) < 0)
        transfer(germ, stretch, germ->constant);
    if (fmpq_is_zero(germ->power) && germ->lead) {
        transfer(germ, stretch, qinet_algebra_negate(pool, germ->lead));
        germ->lead = qinet_pool_integer(pool, 0);
    }
    if (!arb_is_finite(germ->factor))
        germ->constant = NULL;
}

void qinet_germ_negate(qinet_germ *germ, const qinet_stretch *stretch) {
    germ->constant = qinet_algebra_negate(&stretch->anchor->pool, germ->constant);
    germ->lead = qinet_algebra_negate(&stretch->anchor->pool, germ->lead);
    arb_neg(germ->factor, germ->factor);
}

void qinet_germ_add(qinet_germ *germ, const qinet_stretch *stretch, const qinet_germ *other) {
    germ->constant = qinet_algebra_add(&stretch->anchor->pool, germ->constant, other->constant);
    add_term(germ, stretch, other->power, other->factor, other->lead);
}

/* (a + r)(b + s) = ab + rs + br + as */
void qinet_germ_multiply(qinet_germ *germ, const qinet_stretch *stretch, const qinet_germ *other) {
    qinet_pool *pool = &stretch->anchor->pool;
    qinet_germ first;
    qinet_germ_init(&first);
    qinet_germ_set(&first, germ);
    germ->constant = qinet_algebra_multiply(pool, first.constant, other->constant);
    germ->lead = qinet_algebra_multiply(pool, first.lead, other->lead);
    fmpq_add(germ->power, first.power, other->power);
    arb_mul(germ->factor, first.factor, other->factor, stretch->anchor->precision);
    add_multiple(germ, stretch, &first, other->constant);
    add_multiple(germ, stretch, other, first.constant);
    qinet_germ_clear(&first);
}
