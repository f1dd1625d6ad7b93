/* Taylor models on a cell: proofs/functions.md, "Models". */
#include "ref/function/enclose.h"

#include "ref/function/elementary.h"
#include "ref/function/function.h"
#include "ref/function/singular.h"

enum {
    FREE_CELL_BITS = 16,     /* a cell narrower than this, beside its centre, gets more precision */
    NEIGHBOUR_DOUBLINGS = 3, /* a cancelling quotient within 8 radii spoils a plain model */
    ROUNDING_MARGIN = 4,     /* rounding errors stay 2^4 below the accuracy asked for */
    TRUNCATION_MARGIN = 20,  /* and need not be 2^20 below the last term */
    GUARD_BITS = 32,
    CHEAP_BITS = 256,   /* past this, time grows about as the square of the precision */
    SEARCH_BITS = 5000, /* enough for the square of any double beside 1 */
    UNKNOWN_BITS = -1   /* for missing_bits, where the centre has no value at all */
};

typedef struct {
    const qinet_function *function;
    unsigned derivative;
    const qinet_cell *cell;
    slong max_degree;
    mag_srcptr accuracy;
    slong precision;
    slong relative_bits; /* wanted of the coefficients, where the accuracy is zero */
    qinet_jets centre, whole;
    slong missing_bits; /* how far the latest model's precision fell short */
} request;

/* The jet of the derivative, in the cell's variable s. Returns its length. */
static slong differentiate(arb_poly_t series, const qinet_jet *jet, const request *r) {
    arb_poly_set(series, jet->series);
    for (unsigned k = 0; k < r->derivative; k++) {
        arb_poly_derivative(series, series, r->precision);
        for (slong j = 0; j < series->length; j++)
            arb_div_arf(series->coeffs + j, series->coeffs + j, r->cell->radius, r->precision);
    }
    return jet->length - r->derivative;
}

/* How many bits too large the radii of the coefficients are. `tail` is an error that more precision
 * would not remove. */
static slong count_missing_bits(const arb_poly_t polynomial, const mag_t tail, const request *r) {
    mag_t rounding, goal, term;
    mag_init(rounding);
    mag_init(goal);
    mag_init(term);
    for (slong k = 0; k < polynomial->length; k++) {
        mag_add(rounding, rounding, arb_radref(polynomial->coeffs + k));
        arb_get_mag_lower(term, polynomial->coeffs + k);
        mag_max(goal, goal, term);
    }
    mag_mul_2exp_si(goal, goal, -r->relative_bits);
    if (!mag_is_zero(r->accuracy))
        mag_mul_2exp_si(goal, r->accuracy, -ROUNDING_MARGIN);
    mag_mul_2exp_si(term, tail, -TRUNCATION_MARGIN);
    mag_max(goal, goal, term);
    slong bits = 0;
    if (!mag_is_zero(goal) && mag_cmp(rounding, goal) > 0) {
        mag_div(term, rounding, goal);
        bits = 1 + (slong)FLINT_MIN(mag_get_d_log2_approx(term), QINET_MAX_PRECISION);
    }
    mag_clear(rounding);
    mag_clear(goal);
    mag_clear(term);
    return bits;
}

/* Cuts the series at the centre, of `length` terms, at the lowest degree that meets the accuracy,
 * or else at the best. The remainder of degree d is the lesser of |whole_d - centre_d| and that of
 * degree d + 1 plus |centre_(d+1)|. */
static void truncate_series(qinet_model *model, const arb_poly_t whole, slong length,
                            const request *r) {
    arb_t difference;
    mag_t remainder, own;
    arb_init(difference);
    mag_init(remainder);
    mag_init(own);
    mag_inf(remainder);
    mag_inf(model->remainder);
    slong degree = 0;
    for (slong d = length - 1; d >= 0; d--) {
        arb_srcptr term = qinet_coefficient(model->polynomial, d);
        arb_sub(difference, qinet_coefficient(whole, d), term, MAG_BITS);
        arb_get_mag(own, difference);
        mag_min(remainder, remainder, own);
        if (d <= r->max_degree &&
            (mag_cmp(remainder, model->remainder) <= 0 || mag_cmp(remainder, r->accuracy) <= 0)) {
            mag_set(model->remainder, remainder);
            degree = d;
        }
        arb_get_mag(own, term);
        mag_add(remainder, remainder, own);
    }
    arb_poly_truncate(model->polynomial, degree + 1);
    arb_clear(difference);
    mag_clear(remainder);
    mag_clear(own);
}

static void set_range(qinet_model *model, const arb_t range) {
    arb_poly_one(model->polynomial);
    arb_get_mid_arb(model->polynomial->coeffs, range);
    mag_set(model->remainder, arb_radref(range));
    if (!arb_is_finite(range)) {
        arb_zero(model->polynomial->coeffs);
        mag_inf(model->remainder);
    }
    _arb_poly_normalise(model->polynomial);
}

/* The model that the jets of a tree give, at the centre and on a ball that holds the cell. */
static void from_jets(qinet_model *model, request *r, const qinet_node *tree) {
    arb_poly_t whole;
    mag_t tail;
    arb_poly_init(whole);
    mag_init(tail);
    slong length = differentiate(whole, qinet_jets_get(&r->whole, tree), r);
    slong known = differentiate(model->polynomial, qinet_jets_get(&r->centre, tree), r);
    r->missing_bits = known > 0 ? 0 : UNKNOWN_BITS;
    length = FLINT_MIN(FLINT_MIN(length, known), r->max_degree + 2);
    if (length > 0) {
        arb_poly_truncate(model->polynomial, length);
        mag_set(tail, arb_radref(qinet_coefficient(whole, length - 1)));
        r->missing_bits = count_missing_bits(model->polynomial, tail, r);
        truncate_series(model, whole, length, r);
        if (mag_cmp(model->remainder, r->accuracy) <= 0)
            r->missing_bits = count_missing_bits(model->polynomial, r->accuracy, r);
    } else {
        arb_poly_zero(model->polynomial);
        mag_inf(model->remainder);
    }
    arb_poly_clear(whole);
    mag_clear(tail);
}

static void keep_better(qinet_model *model, qinet_model *other) {
    if (mag_cmp(other->remainder, model->remainder) <= 0) {
        arb_poly_swap(model->polynomial, other->polynomial);
        mag_swap(model->remainder, other->remainder);
    }
}

/* The model of a tree with cancelling quotients. The ball grows to hold the anchor. */
static void cancelled_model(qinet_model *model, request *r, const qinet_anchor *anchor,
                            const qinet_node *regular) {
    const qinet_cell *cell = r->cell;
    slong length = r->derivative + r->max_degree + 2;
    arb_t ball, offset;
    arb_init(ball);
    arb_init(offset);
    arb_set_arf(ball, cell->centre);
    r->centre.cancel = arb_overlaps(ball, anchor->location);
    if (r->centre.cancel)
        arb_set(ball, anchor->location); /* which holds both */
    qinet_jets_move(&r->centre, ball, cell->radius, length, r->precision);

    qinet_cell_ball(ball, cell);
    if (!arb_contains(ball, anchor->location))
        arb_union(ball, ball, anchor->location, anchor->precision);
    arb_sub_arf(offset, ball, cell->centre, r->precision);
    arb_div_arf(offset, offset, cell->radius, r->precision);
    arb_get_mag(r->whole.reach, offset);
    qinet_singular_jet(&r->whole, regular, ball, cell->radius, length, r->precision);
    from_jets(model, r, regular);
    arb_clear(ball);
    arb_clear(offset);
}

static bool may_cancel(const qinet_node *culprit) {
    return culprit && (culprit->kind == QINET_NODE_DIVIDE || qinet_node_calls(culprit, "gamma"));
}

/* Improves a poor model, if a singular point in or near the cell is to blame. */
static void improve(qinet_model *model, request *r, const qinet_node *culprit, arb_t ball) {
    if (!culprit) {
        mag_mul_2exp_si(arb_radref(ball), arb_radref(ball), NEIGHBOUR_DOUBLINGS);
        culprit = qinet_singular_culprit(r->function, 0, ball, r->precision);
    }
    bool finite = mag_is_finite(model->remainder);
    if (!culprit || (finite && !may_cancel(culprit)))
        return;
    qinet_anchor anchor;
    qinet_model other;
    qinet_anchor_init(&anchor, &r->function->pool, r->precision);
    qinet_model_init(&other);
    if (qinet_anchor_find(&anchor, culprit, ball)) {
        const qinet_node *regular = qinet_anchor_regular(&anchor, r->function->derivatives[0].tree);
        if (regular) {
            cancelled_model(&other, r, &anchor, regular);
            keep_better(model, &other);
        } else if (!finite) {
            qinet_singular_range(ball, r->function, r->derivative, &anchor, r->cell);
            set_range(model, ball);
            r->missing_bits = 0;
        }
    }
    qinet_model_clear(&other);
    qinet_anchor_clear(&anchor);
}

static void attempt(qinet_model *model, request *r) {
    const qinet_node *root = r->function->derivatives[0].tree;
    const qinet_cell *cell = r->cell;
    arb_t ball, centre;
    qinet_model other;
    arb_init(ball);
    arb_init(centre);
    qinet_model_init(&other);
    qinet_jets_init(&r->centre);
    qinet_jets_init(&r->whole);
    qinet_cell_ball(ball, cell);
    arb_set_arf(centre, cell->centre);
    r->missing_bits = 0;

    /* The range alone is cheap, and is enough where the function is flat. */
    qinet_jets_move(&r->whole, ball, cell->radius, r->derivative + 1, r->precision);
    if (differentiate(other.polynomial, qinet_jets_get(&r->whole, root), r) > 0)
        set_range(model, qinet_coefficient(other.polynomial, 0));
    else
        mag_inf(model->remainder);

    if (mag_cmp(model->remainder, r->accuracy) > 0) {
        slong length = r->derivative + r->max_degree + 2;
        qinet_jets_move(&r->centre, centre, cell->radius, length, r->precision);
        qinet_jets_move(&r->whole, ball, cell->radius, length, r->precision);
        r->whole.centre = &r->centre;
        arf_get_mag_lower(r->whole.reach, cell->radius);
        mag_div(r->whole.reach, arb_radref(ball), r->whole.reach);
        from_jets(&other, r, root);
        keep_better(model, &other);
        if (mag_cmp(model->remainder, r->accuracy) > 0)
            improve(model, r, qinet_jets_get(&r->whole, root)->culprit, ball);
    }
    qinet_jets_clear(&r->centre);
    qinet_jets_clear(&r->whole);
    qinet_model_clear(&other);
    arb_clear(ball);
    arb_clear(centre);
}

/* The precision that tells the points of the cell apart, and their squares. */
static slong cell_bits(const qinet_cell *cell) {
    if (arf_is_zero(cell->centre))
        return 0;
    slong bits = arf_abs_bound_lt_2exp_si(cell->centre) - arf_abs_bound_lt_2exp_si(cell->radius);
    return FLINT_MIN(2 * FLINT_MAX(bits - FREE_CELL_BITS, 0), QINET_MAX_PRECISION);
}

/* The centre has no value. Returns the bits that give it one, if rounding has only lost a divisor
 * or the like, and otherwise 0. */
static slong search_missing_bits(const request *r) {
    arb_t centre;
    arb_init(centre);
    arb_set_arf(centre, r->cell->centre);
    slong bits = 2 * r->precision;
    while (bits <= SEARCH_BITS && qinet_singular_culprit(r->function, r->derivative, centre, bits))
        bits *= 2;
    arb_clear(centre);
    return bits <= SEARCH_BITS ? bits - r->precision : 0;
}

size_t qinet_function_model(qinet_model *model, const qinet_function *function, unsigned derivative,
                            const qinet_cell *cell, slong max_degree, const mag_t accuracy,
                            slong precision) {
    if (arf_is_zero(cell->radius)) {
        arb_t value;
        arb_init(value);
        arb_set_arf(value, cell->centre);
        qinet_function_value(value, function, derivative, value, precision);
        set_range(model, value);
        arb_clear(value);
        return 1;
    }
    request r = {.function = function,
                 .derivative = derivative,
                 .cell = cell,
                 .max_degree = max_degree,
                 .accuracy = accuracy,
                 .precision = precision + cell_bits(cell),
                 .relative_bits = precision - GUARD_BITS};
    for (size_t work = 0;;) {
        attempt(model, &r);
        work += 1 + r.precision * r.precision / (CHEAP_BITS * CHEAP_BITS);
        if (r.missing_bits == UNKNOWN_BITS)
            r.missing_bits = search_missing_bits(&r);
        if (r.missing_bits == 0 || r.precision >= QINET_MAX_PRECISION)
            return work;
        slong step = FLINT_MAX(r.missing_bits + GUARD_BITS, r.precision / 2);
        r.precision = FLINT_MIN(r.precision + step, QINET_MAX_PRECISION);
    }
}
