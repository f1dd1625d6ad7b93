/* Values and series at a point. */
#include "ref/function/enclose.h"

#include "ref/function/elementary.h"
#include "ref/function/function.h"
#include "ref/function/singular.h"

/* At an exact point the anchor's balls only decide signs, so its precision need not follow the
 * caller's. A point without a value is tried at every precision, where germs would take seconds. */
enum {
    SIGN_BITS = 512
};

/* Fills in the series from the term `known` on, as far as the jet goes. Returns where it got to. */
static slong copy_terms(arb_ptr series, const qinet_jet *jet, slong known, slong length) {
    for (; known < FLINT_MIN(length, jet->length); known++)
        arb_set(series + known, qinet_coefficient(jet->series, known));
    return known;
}

static slong singular_terms(arb_ptr series, const qinet_function *function, qinet_anchor *anchor,
                            const arb_t x, slong known, slong length, slong precision) {
    const qinet_node *regular = qinet_anchor_regular(anchor, function->derivatives[0].tree);
    arb_t ball;
    arb_init(ball);
    if (regular) {
        qinet_jets jets;
        qinet_jets_init(&jets);
        arb_union(ball, x, anchor->location, anchor->precision);
        if (arb_contains(x, anchor->location))
            arb_set(ball, x);
        known =
            copy_terms(series, qinet_singular_jet(&jets, regular, ball, NULL, length, precision),
                       known, length);
        qinet_jets_clear(&jets);
    } else {
        qinet_cell cell;
        qinet_cell_init(&cell);
        arf_set(cell.centre, arb_midref(x));
        arf_set_mag(cell.radius, arb_radref(x));
        for (; known < FLINT_MIN(length, QINET_MAX_DERIVATIVE + 1); known++) {
            if (arb_is_exact(x))
                qinet_singular_limit(series + known, function, known, anchor, precision);
            else
                qinet_singular_range(series + known, function, known, anchor, &cell);
            arb_fac_ui(ball, known, precision);
            arb_div(series + known, series + known, ball, precision);
        }
        qinet_cell_clear(&cell);
    }
    arb_clear(ball);
    return known;
}

void qinet_function_series(arb_ptr series, const qinet_function *function, const arb_t x,
                           slong length, slong precision) {
    qinet_jets jets;
    qinet_jets_init(&jets);
    qinet_jets_move(&jets, x, NULL, length, precision);
    const qinet_jet *jet = qinet_jets_get(&jets, function->derivatives[0].tree);
    slong known = copy_terms(series, jet, 0, length);
    if (known < length) {
        qinet_anchor anchor;
        slong bits = arb_is_exact(x) ? FLINT_MIN(precision, SIGN_BITS) : precision;
        qinet_anchor_init(&anchor, &function->pool, bits + arb_bits(x));
        /* With two terms the culprit is the innermost singular node, even if it has a value. */
        const qinet_node *culprit = qinet_singular_culprit(function, length, x, precision);
        if (culprit && qinet_anchor_find(&anchor, culprit, x))
            known = singular_terms(series, function, &anchor, x, known, length, precision);
        qinet_anchor_clear(&anchor);
    }
    _arb_vec_indeterminate(series + known, length - known);
    qinet_jets_clear(&jets);
}

void qinet_function_value(arb_t value, const qinet_function *function, unsigned derivative,
                          const arb_t x, slong precision) {
    arb_ptr series = _arb_vec_init(derivative + 1);
    qinet_function_series(series, function, x, derivative + 1, precision);
    arb_fac_ui(value, derivative, precision);
    arb_mul(value, value, series + derivative, precision);
    _arb_vec_clear(series, derivative + 1);
}
