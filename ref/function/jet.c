#include "ref/function/jet.h"

#include "ref/function/elementary.h"
#include "ref/function/pool.h"

void qinet_jets_init(qinet_jets *jets) {
    *jets = (qinet_jets){0};
    arb_poly_init(jets->x);
    mag_init(jets->reach);
}

static void clear_jet(void *jet) {
    arb_poly_clear(((qinet_jet *)jet)->series);
}

void qinet_jets_clear(qinet_jets *jets) {
    qinet_memo_clear(&jets->memo, clear_jet);
    arb_poly_clear(jets->x);
    mag_clear(jets->reach);
}

void qinet_jets_move(qinet_jets *jets, const arb_t ball, const arf_t step, slong length,
                     slong precision) {
    jets->stamp++;
    if (precision != jets->precision)
        jets->constant_stamp = jets->stamp;
    jets->length = length;
    jets->precision = precision;
    arb_poly_set_coeff_si(jets->x, 1, 1);
    arb_set(jets->x->coeffs, ball);
    if (step)
        arb_set_arf(jets->x->coeffs + 1, step);
    arb_poly_truncate(jets->x, length);
    _arb_poly_normalise(jets->x);
}

/* Each of the next three sets y, and returns how many of `length` terms are valid. */

static slong divide(arb_poly_t y, const qinet_jets *jets, const qinet_node *node,
                    const arb_poly_t a, const arb_poly_t b, slong length) {
    /* proofs/functions.md, "Cancelling a zero": both series drop their first terms. */
    slong order = jets->cancel ? fmpz_get_si(fmpq_numref(node->number)) : 0;
    if (length <= order || arb_contains_zero(qinet_coefficient(b, order)))
        return 0;
    slong skipped = FLINT_MIN(order, a->length);
    arb_poly_struct top = {.coeffs = skipped ? a->coeffs + skipped : a->coeffs,
                           .length = a->length - skipped};
    arb_poly_struct bottom = {.coeffs = b->coeffs + order, .length = b->length - order};
    qinet_series_divide(y, &top, &bottom, length - order, jets->precision);
    return length - order;
}

static slong call(arb_poly_t y, qinet_jets *jets, const qinet_node *node, const arb_poly_t u,
                  slong length) {
    const qinet_builtin *builtin = node->builtin;
    slong precision = jets->precision;
    if (builtin->series)
        return builtin->series(y, node, u, length, precision);

    arb_t value;
    arb_poly_t rate; /* the slope times u' */
    arb_init(value);
    arb_poly_init(rate);
    qinet_builtin_range(value, builtin, qinet_coefficient(u, 0), precision);
    if (!arb_is_finite(value))
        length = 0;
    if (length > 1) {
        const qinet_jet *slope = qinet_jets_get(jets, node->slope);
        length = FLINT_MIN(length - 1, slope->length) + 1;
        arb_poly_derivative(y, u, precision);
        arb_poly_mullow_classical(rate, y, slope->series, length - 1, precision);
    }
    if (length > 0)
        qinet_series_integrate(y, value, rate, builtin->relative, length, precision);
    arb_clear(value);
    arb_poly_clear(rate);
    return length;
}

static slong operate(arb_poly_t y, qinet_jets *jets, const qinet_node *node, const arb_poly_t a,
                     const arb_poly_t b, slong length) {
    slong precision = jets->precision;
    switch (node->kind) {
    case QINET_NODE_NUMBER:
    case QINET_NODE_PI:
        arb_poly_one(y);
        if (node->kind == QINET_NODE_PI)
            arb_const_pi(y->coeffs, precision);
        else
            arb_set_fmpq(y->coeffs, node->number, precision);
        _arb_poly_normalise(y);
        break;
    case QINET_NODE_X:
        arb_poly_set(y, jets->x);
        break;
    case QINET_NODE_NEGATE:
        arb_poly_neg(y, a);
        break;
    case QINET_NODE_ADD:
        arb_poly_add_series(y, a, b, length, precision);
        break;
    case QINET_NODE_SUBTRACT:
        arb_poly_sub_series(y, a, b, length, precision);
        break;
    case QINET_NODE_MULTIPLY:
        arb_poly_mullow_classical(y, a, b, length, precision);
        break;
    case QINET_NODE_DIVIDE:
        return divide(y, jets, node, a, b, length);
    case QINET_NODE_POWER:
        return qinet_power_series(y, node, a, qinet_coefficient(b, 0), length, precision);
    case QINET_NODE_CALL:
        return call(y, jets, node, a, length);
    }
    return length;
}

/* proofs/functions.md, "Tightening": from the top down, each term is also within its value at the
 * centre plus what the next term lets it change. */
static void tighten(qinet_jet *jet, qinet_jets *jets) {
    const qinet_jet *centre = qinet_jets_get(jets->centre, jet->node);
    arb_t candidate;
    mag_t change;
    arb_init(candidate);
    mag_init(change);
    slong count = FLINT_MIN(FLINT_MIN(jet->length - 1, centre->length), jet->series->length);
    for (slong k = count - 1; k >= 0; k--) {
        arb_ptr term = jet->series->coeffs + k;
        arb_get_mag(change, qinet_coefficient(jet->series, k + 1));
        mag_mul_ui(change, change, k + 1);
        mag_mul(change, change, jets->reach);
        mag_add(change, change, arb_radref(qinet_coefficient(centre->series, k)));
        if (mag_cmp(change, arb_radref(term)) >= 0)
            continue;
        arf_set(arb_midref(candidate), arb_midref(qinet_coefficient(centre->series, k)));
        mag_set(arb_radref(candidate), change);
        if (k == 0) /* the range decides the domain of the next operation, so keep both bounds */
            arb_intersection(term, term, candidate, jets->precision);
        else
            arb_swap(term, candidate);
    }
    _arb_poly_normalise(jet->series);
    arb_clear(candidate);
    mag_clear(change);
}

/* proofs/functions.md, "Ramps". */
static bool vanishes(qinet_jets *jets, const qinet_node *node, const qinet_jet *left,
                     const qinet_jet *right) {
    int flat_side;
    const qinet_node *u = qinet_node_ramp(&flat_side, node);
    if (u)
        return arb_sgn_nonzero(qinet_coefficient(qinet_jets_get(jets, u)->series, 0)) == flat_side;
    switch (node->kind) {
    case QINET_NODE_NEGATE:
        return left->vanishes;
    case QINET_NODE_MULTIPLY:
        return left->vanishes || right->vanishes;
    case QINET_NODE_DIVIDE:
        return left->vanishes && !arb_contains_zero(qinet_coefficient(right->series, 0));
    case QINET_NODE_POWER:
        return left->vanishes && arb_is_positive(qinet_coefficient(right->series, 0));
    case QINET_NODE_CALL:
        return left->vanishes && node->builtin->root;
    default:
        return false;
    }
}

static void compute(qinet_jet *jet, qinet_jets *jets) {
    const qinet_node *node = jet->node;
    const qinet_jet *left = node->left ? qinet_jets_get(jets, node->left) : jet;
    const qinet_jet *right = node->right ? qinet_jets_get(jets, node->right) : left;
    slong offered = node->constant ? 1 : jets->length;
    jet->culprit = NULL;
    if (node->left) {
        offered = FLINT_MIN(offered, FLINT_MIN(left->length, right->length));
        jet->culprit = left->culprit ? left->culprit : right->culprit;
    }
    slong length = offered;
    jet->vanishes = offered && vanishes(jets, node, left, right);
    if (jet->vanishes)
        arb_poly_zero(jet->series);
    else if (offered)
        length = operate(jet->series, jets, node, left->series, right->series, offered);
    for (slong k = 0; k < FLINT_MIN(length, jet->series->length); k++)
        if (!arb_is_finite(jet->series->coeffs + k))
            length = k;
    arb_poly_truncate(jet->series, length);
    if (length < offered && !jet->culprit)
        jet->culprit = node;
    jet->length = node->constant && length ? WORD_MAX : length;
    if (jets->centre && !node->constant && node->left && length > 1)
        tighten(jet, jets);
}

const qinet_jet *qinet_jets_get(qinet_jets *jets, const qinet_node *node) {
    qinet_jet *jet = qinet_memo_at(&jets->memo, node, sizeof *jet);
    if (!jet->node) {
        jet->node = node;
        arb_poly_init(jet->series);
    }
    if (jet->stamp < (node->constant ? jets->constant_stamp : jets->stamp)) {
        compute(jet, jets);
        jet->stamp = jets->stamp;
    }
    return jet;
}

void qinet_jets_value(arb_t value, qinet_jets *jets, const qinet_node *node) {
    const qinet_jet *jet = node ? qinet_jets_get(jets, node) : NULL;
    if (jet && jet->length > 0)
        arb_set(value, qinet_coefficient(jet->series, 0));
    else
        arb_indeterminate(value);
}

void qinet_constant_enclose(arb_t value, const qinet_node *node, slong precision) {
    qinet_jets jets;
    qinet_jets_init(&jets);
    arb_indeterminate(value);
    qinet_jets_move(&jets, value, NULL, 1, precision);
    qinet_jets_value(value, &jets, node);
    qinet_jets_clear(&jets);
}
