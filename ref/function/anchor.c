/* Finding an anchor. Newton's method only suggests it: each candidate is then proved. */
#include "ref/function/anchor.h"

#include "ref/function/algebra.h"
#include "ref/function/elementary.h"
#include "ref/function/parse.h"

enum {
    EXTRA_BITS = 256,
    MAX_NEWTON_STEPS = 24,
    SEARCH_DOUBLINGS = 1, /* the search covers twice the ball */
    MAX_MULTIPLICITY = 8  /* a zero of order m is found to 1/m of the precision */
};

void qinet_anchor_init(qinet_anchor *anchor, const qinet_pool *base, slong precision) {
    *anchor = (qinet_anchor){.precision = 2 * precision + EXTRA_BITS};
    qinet_pool_init(&anchor->pool, base);
    arb_init(anchor->location);
    qinet_jets_init(&anchor->jets);
}

void qinet_anchor_clear(qinet_anchor *anchor) {
    qinet_anchor_reset(anchor, NULL);
    qinet_jets_clear(&anchor->jets);
    arb_clear(anchor->location);
    qinet_pool_clear(&anchor->pool);
}

/* A node that vanishes where the culprit is singular. */
static const qinet_node *critical_node(qinet_pool *pool, const qinet_node *culprit) {
    if (culprit->kind == QINET_NODE_DIVIDE)
        return culprit->right;
    if (culprit->kind == QINET_NODE_CALL && culprit->builtin->integer_poles)
        return qinet_parse_formula(pool, "sin(pi*x)", culprit->left, NULL);
    if (culprit->kind == QINET_NODE_POWER || qinet_node_calls(culprit, "log") ||
        (culprit->kind == QINET_NODE_CALL && culprit->builtin->root))
        return culprit->left;
    return NULL;
}

/* Settles on a constant, if it may lie in the ball and the critical node is proved zero there. */
static bool try_point(qinet_anchor *anchor, const qinet_node *point, const qinet_node *critical,
                      const arb_t ball) {
    qinet_constant_enclose(anchor->location, point, anchor->precision);
    if (!arb_is_finite(anchor->location) || !arb_overlaps(anchor->location, ball))
        return false;
    anchor->point = point;
    qinet_anchor_reset(anchor, NULL);
    qinet_jets_move(&anchor->jets, anchor->location, NULL, 1, anchor->precision);
    return qinet_node_equals(qinet_anchor_value(anchor, critical), 0);
}

/* Tries the simplest rational multiple of the unit in the ball. */
static bool try_multiple(qinet_anchor *anchor, const qinet_node *unit, const qinet_node *critical,
                         const arb_t ball) {
    arb_t ratio;
    arf_t lower, upper;
    fmpq_t a, b;
    arb_init(ratio);
    arf_init(lower);
    arf_init(upper);
    fmpq_init(a);
    fmpq_init(b);
    qinet_constant_enclose(ratio, unit, anchor->precision);
    arb_div(ratio, ball, ratio, anchor->precision);
    arb_get_interval_arf(lower, upper, ratio, anchor->precision);
    bool found = false;
    if (arb_is_finite(ratio) && fmpz_bits(ARF_EXPREF(arb_midref(ratio))) < FLINT_BITS / 4) {
        arf_get_fmpq(a, lower);
        arf_get_fmpq(b, upper);
        fmpq_simplest_between(a, a, b);
        found = try_point(anchor, qinet_algebra_scale(&anchor->pool, a, unit), critical, ball);
    }
    arb_clear(ratio);
    arf_clear(lower);
    arf_clear(upper);
    fmpq_clear(a);
    fmpq_clear(b);
    return found;
}

/* Newton's method on u / u', whose zeros are all simple. False if it leaves the window. */
static bool converge(arb_t x, qinet_jets *jets, const qinet_node *u, const arb_t window,
                     slong precision) {
    arb_t step, divisor;
    arb_init(step);
    arb_init(divisor);
    bool converged = false;
    for (int i = 0; i < MAX_NEWTON_STEPS && !converged && arb_contains(window, x); i++) {
        qinet_jets_move(jets, x, NULL, 3, precision);
        const qinet_jet *jet = qinet_jets_get(jets, u);
        if (jet->length < 3)
            break;
        arb_srcptr value = qinet_coefficient(jet->series, 0);
        converged = arb_contains_zero(value);
        if (converged)
            break;
        arb_mul(divisor, value, qinet_coefficient(jet->series, 2), precision);
        arb_mul_si(divisor, divisor, -2, precision);
        arb_addmul(divisor, qinet_coefficient(jet->series, 1), qinet_coefficient(jet->series, 1),
                   precision);
        arb_mul(step, value, qinet_coefficient(jet->series, 1), precision);
        arb_div(step, step, divisor, precision);
        if (!arb_is_finite(step))
            break;
        arb_sub(x, x, step, precision);
        arb_get_mid_arb(x, x);
        arb_div(step, step, x, precision);
        converged = arb_is_finite(step) && arf_cmpabs_2exp_si(arb_midref(step), -precision / 2) < 0;
    }
    arb_clear(step);
    arb_clear(divisor);
    return converged;
}

/* Gives the ball a radius of 2^-bits of its midpoint. */
static void set_tolerance(arb_t ball, slong bits) {
    arf_get_mag(arb_radref(ball), arb_midref(ball));
    mag_mul_2exp_si(arb_radref(ball), arb_radref(ball), -bits);
}

/* Whether the node is analytic on the ball, and has opposite signs at its ends. */
static bool changes_sign(qinet_jets ends[3], const qinet_node *node) {
    const qinet_jet *lower = qinet_jets_get(ends, node), *upper = qinet_jets_get(ends + 2, node);
    return qinet_jets_get(ends + 1, node)->length == 2 && lower->length && upper->length &&
           arb_sgn_nonzero(qinet_coefficient(lower->series, 0)) *
                   arb_sgn_nonzero(qinet_coefficient(upper->series, 0)) <
               0;
}

/* Takes for the anchor a zero in the ball of one of the nodes that `seen` has evaluated. By the
 * intermediate value theorem there is one, although it may have no closed form. */
static bool try_sign_change(qinet_anchor *anchor, const qinet_jets *seen,
                            const qinet_node *critical, const arb_t ball) {
    qinet_jets ends[3]; /* the lower end, the ball, the upper end */
    arb_t end;
    arb_init(end);
    for (int i = 0; i < 3; i++) {
        arf_set_mag(arb_midref(end), arb_radref(ball));
        arf_mul_si(arb_midref(end), arb_midref(end), i - 1, ARF_PREC_EXACT, ARF_RND_DOWN);
        arf_add(arb_midref(end), arb_midref(end), arb_midref(ball), ARF_PREC_EXACT, ARF_RND_DOWN);
        qinet_jets_init(ends + i);
        qinet_jets_move(ends + i, i == 1 ? ball : end, NULL, 2, anchor->precision);
    }
    anchor->point = qinet_pool_symbol(&anchor->pool, QINET_NODE_X);
    arb_set(anchor->location, ball);
    qinet_jets_move(&anchor->jets, ball, NULL, 1, anchor->precision);
    bool found = false;
    for (size_t i = 0; i < seen->memo.capacity && !found; i++) {
        const qinet_jet *jet = seen->memo.records[i];
        if (jet && changes_sign(ends, jet->node)) {
            qinet_anchor_reset(anchor, jet->node);
            found = qinet_node_equals(qinet_anchor_value(anchor, critical), 0);
        }
    }
    for (int i = 0; i < 3; i++)
        qinet_jets_clear(ends + i);
    arb_clear(end);
    return found;
}

/* Tries closed forms near the guess: a rational, a multiple of pi, a constant of the node. */
static bool identify(qinet_anchor *anchor, const qinet_jets *seen, const qinet_node *critical,
                     arb_t guess) {
    qinet_pool *pool = &anchor->pool;
    set_tolerance(guess, anchor->precision / MAX_MULTIPLICITY);
    if (try_multiple(anchor, qinet_pool_integer(pool, 1), critical, guess) ||
        try_multiple(anchor, qinet_pool_symbol(pool, QINET_NODE_PI), critical, guess))
        return true;
    for (size_t i = 0; i < seen->memo.capacity; i++) {
        const qinet_jet *jet = seen->memo.records[i];
        if (!jet || !jet->node->constant)
            continue;
        const qinet_node *constant = qinet_anchor_value(anchor, jet->node);
        if (try_point(anchor, constant, critical, guess) ||
            try_point(anchor, qinet_algebra_negate(pool, constant), critical, guess))
            return true;
    }
    set_tolerance(guess, anchor->precision - EXTRA_BITS / 2);
    return try_sign_change(anchor, seen, critical, guess);
}

static bool try_exactly(qinet_anchor *anchor, const arb_t point, const qinet_node *critical) {
    fmpq_t number;
    fmpq_init(number);
    arf_get_fmpq(number, arb_midref(point));
    bool found = try_point(anchor, qinet_pool_number(&anchor->pool, number), critical, point);
    fmpq_clear(number);
    return found;
}

bool qinet_anchor_find(qinet_anchor *anchor, const qinet_node *culprit, const arb_t ball) {
    const qinet_node *critical = critical_node(&anchor->pool, culprit);
    if (!critical || critical->constant || !arb_is_finite(ball))
        return false;
    if (arb_is_exact(ball))
        return try_exactly(anchor, ball, critical);
    if (try_point(anchor, qinet_pool_integer(&anchor->pool, 0), critical, ball))
        return true;

    arb_t window, guess;
    qinet_jets jets;
    arb_init(window);
    arb_init(guess);
    qinet_jets_init(&jets);
    arb_set(window, ball);
    mag_mul_2exp_si(arb_radref(window), arb_radref(window), SEARCH_DOUBLINGS);
    arb_get_mid_arb(guess, ball);
    qinet_jets_move(&anchor->jets, guess, NULL, 1, anchor->precision); /* for constants */
    bool found = converge(guess, &jets, critical, window, anchor->precision) &&
                 identify(anchor, &jets, critical, guess);
    arb_clear(window);
    arb_clear(guess);
    qinet_jets_clear(&jets);
    return found;
}
