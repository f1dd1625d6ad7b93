/* Enclosures on complex boxes: proofs/functions.md, "Complex boxes". */
#include "ref/function/enclose.h"

#include "ref/function/algebra.h"
#include "ref/function/function.h"
#include "ref/function/singular.h"

typedef struct {
    acb_srcptr z;
    slong precision;
    qinet_memo values;
    qinet_anchor *anchor; /* in the box, if quotients are to cancel their zeros; or NULL */
} box;

typedef struct {
    bool known;
    acb_t value;
} record;

static void clear_record(void *entry) {
    acb_clear(((record *)entry)->value);
}

static bool avoids(qinet_cut cut, const acb_t z) {
    arb_srcptr real = acb_realref(z), imaginary = acb_imagref(z);
    if (cut == QINET_CUT_NONE || arb_is_positive(real))
        return true;
    if (cut == QINET_CUT_NEGATIVE)
        return !arb_contains_zero(imaginary);
    if (cut == QINET_CUT_LEFT)
        return false;
    if (arb_is_negative(real))
        return true;
    mag_t height;
    mag_init(height);
    arb_get_mag(height, imaginary);
    bool between = cut == QINET_CUT_IMAGINARY && mag_cmp_2exp_si(height, 0) < 0;
    mag_clear(height);
    return between;
}

static void apply(acb_t y, const qinet_node *node, const acb_t a, const acb_t b, slong precision) {
    if (node->kind == QINET_NODE_POWER && qinet_node_is_integer(node->right))
        acb_pow_fmpz(y, a, fmpq_numref(node->right->number), precision);
    else if (!avoids(node->builtin ? node->builtin->cut : QINET_CUT_NEGATIVE, a))
        acb_indeterminate(y);
    else if (!node->builtin)
        acb_pow(y, a, b, precision);
    else if (node->builtin->has_order)
        node->builtin->complex_ordered(y, b, a, precision);
    else
        node->builtin->complex_value(y, a, precision);
}

static acb_srcptr value_of(box *on, const qinet_node *node);

/* proofs/functions.md, "Cancelling a zero": the quotient of the derivatives of that order. */
static void divide(acb_t y, box *on, const qinet_node *node) {
    slong order = fmpz_get_si(fmpq_numref(node->number));
    const qinet_node *top = node->left, *bottom = node->right;
    if (order > 0) {
        top = qinet_algebra_derivative(&on->anchor->pool, top, order);
        bottom = qinet_algebra_derivative(&on->anchor->pool, bottom, order);
    }
    if (top && bottom)
        acb_div(y, value_of(on, top), value_of(on, bottom), on->precision);
    else
        acb_indeterminate(y);
}

static void compute(acb_t y, box *on, const qinet_node *node) {
    if (node->constant) {
        qinet_constant_enclose(acb_realref(y), node, on->precision);
        return;
    }
    acb_srcptr a = node->left ? value_of(on, node->left) : on->z;
    acb_srcptr b = node->right ? value_of(on, node->right) : a;
    if (!acb_is_finite(a) || !acb_is_finite(b))
        acb_indeterminate(y);
    else if (node->kind == QINET_NODE_X)
        acb_set(y, a);
    else if (node->kind == QINET_NODE_NEGATE)
        acb_neg(y, a);
    else if (node->kind == QINET_NODE_ADD)
        acb_add(y, a, b, on->precision);
    else if (node->kind == QINET_NODE_SUBTRACT)
        acb_sub(y, a, b, on->precision);
    else if (node->kind == QINET_NODE_MULTIPLY)
        acb_mul(y, a, b, on->precision);
    else if (node->kind == QINET_NODE_DIVIDE)
        divide(y, on, node);
    else
        apply(y, node, a, b, on->precision);
}

static acb_srcptr value_of(box *on, const qinet_node *node) {
    record *entry = qinet_memo_at(&on->values, node, sizeof *entry);
    if (!entry->known) {
        entry->known = true;
        acb_init(entry->value);
        compute(entry->value, on, node);
    }
    return entry->value;
}

/* Returns how many terms are finite. */
static slong enclose_terms(acb_ptr series, const qinet_function *function, box on, slong length) {
    slong known = 0;
    for (; known < length; known++) {
        const qinet_node *tree = function->derivatives[known].tree;
        if (tree && on.anchor)
            tree = qinet_anchor_regular(on.anchor, tree);
        if (!tree || !acb_is_finite(value_of(&on, tree)))
            break;
        acb_set(series + known, value_of(&on, tree));
        for (slong k = 2; k <= known; k++)
            acb_div_ui(series + known, series + known, k, on.precision);
    }
    qinet_memo_clear(&on.values, clear_record);
    return known;
}

/* Tries again on a box that also holds a removable singularity on the real axis. */
static slong enclose_cancelled(acb_ptr series, const qinet_function *function, const acb_t z,
                               slong length, slong precision) {
    const qinet_node *culprit = qinet_singular_culprit(function, 0, acb_realref(z), precision);
    if (!culprit || !arb_contains_zero(acb_imagref(z)))
        return 0;
    qinet_anchor anchor;
    acb_t hull;
    qinet_anchor_init(&anchor, &function->pool, precision);
    acb_init(hull);
    slong known = 0;
    if (qinet_anchor_find(&anchor, culprit, acb_realref(z))) {
        acb_set(hull, z);
        arb_union(acb_realref(hull), acb_realref(hull), anchor.location, precision);
        box on = {.z = hull, .precision = precision, .anchor = &anchor};
        known = enclose_terms(series, function, on, length);
    }
    acb_clear(hull);
    qinet_anchor_clear(&anchor);
    return known;
}

void qinet_function_complex_series(acb_ptr series, const qinet_function *function, const acb_t z,
                                   slong length, slong precision) {
    slong wanted = function->expression ? FLINT_MIN(length, QINET_MAX_DERIVATIVE + 1) : 0;
    slong known = enclose_terms(series, function, (box){.z = z, .precision = precision}, wanted);
    if (known == 0 && wanted > 0)
        known = enclose_cancelled(series, function, z, wanted, precision);
    _acb_vec_indeterminate(series + known, length - known);
}
