/* Enclosures on complex boxes: proofs/functions.md, "Complex boxes". */
#include "ref/function/enclose.h"

#include "ref/function/function.h"
#include "ref/function/jet.h"

typedef struct {
    acb_srcptr z;
    slong precision;
    qinet_memo values;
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
        acb_div(y, a, b, on->precision);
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

void qinet_function_complex_series(acb_ptr series, const qinet_function *function, const acb_t z,
                                   slong length, slong precision) {
    box on = {.z = z, .precision = precision};
    bool holomorphic = function->expression != NULL;
    ulong factorial = 1;
    for (slong k = 0; k < length; factorial *= ++k) {
        const qinet_node *tree = k <= QINET_MAX_DERIVATIVE ? function->derivatives[k].tree : NULL;
        holomorphic = holomorphic && tree && acb_is_finite(value_of(&on, tree));
        if (holomorphic)
            acb_div_ui(series + k, value_of(&on, tree), factorial, precision);
        else
            acb_indeterminate(series + k);
    }
    qinet_memo_clear(&on.values, clear_record);
}
