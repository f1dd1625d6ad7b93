#include "ref/function/singular.h"

#include "ref/function/function.h"
#include "ref/function/germ.h"

const qinet_jet *qinet_singular_jet(qinet_jets *jets, const qinet_node *regular, const arb_t ball,
                                    const arf_t step, slong length, slong precision) {
    jets->cancel = true;
    const qinet_jet *jet;
    slong spare = 2;
    do {
        if (jets->centre) {
            arb_t centre;
            arb_init(centre);
            arb_poly_get_coeff_arb(centre, jets->centre->x, 0);
            qinet_jets_move(jets->centre, centre, step, length + spare, precision);
            arb_clear(centre);
        }
        qinet_jets_move(jets, ball, step, length + spare, precision);
        jet = qinet_jets_get(jets, regular);
        spare *= 4;
    } while (jet->length < length && spare <= 2 * QINET_MAX_ZERO_ORDER);
    return jet;
}

/* proofs/functions.md, "Joining the sides": each derivative up to the last needs a limit. */
static qinet_approach approach(const qinet_node **limits, arb_t range,
                               const qinet_function *function, unsigned derivative,
                               qinet_anchor *anchor, int side, const mag_t reach) {
    qinet_approach result = {0};
    for (unsigned k = 0; k <= derivative && (k == 0 || result.limit); k++) {
        result = qinet_germ_approach(range, anchor, function->derivatives[k].tree, side, reach);
        limits[k] = result.limit;
        result.hopeless &= k == 0; /* where f has a limit, this side belongs to its domain */
    }
    return result;
}

/* Follows each side whose reach is not zero. A hopeless side is skipped if `lenient`. Returns the
 * limit that the sides share, or NULL. */
static const qinet_node *join(arb_t range, const qinet_function *function, unsigned derivative,
                              qinet_anchor *anchor, const mag_struct reach[2], bool lenient) {
    const qinet_node *limits[2][QINET_MAX_DERIVATIVE + 1] = {{0}};
    arb_t part;
    arb_init(part);
    int sides = 0;
    bool continuous = true;
    for (int i = 0; i < 2 && continuous; i++) {
        if (mag_is_zero(reach + i))
            continue;
        qinet_approach result = approach(limits[sides], sides ? part : range, function, derivative,
                                         anchor, 2 * i - 1, reach + i);
        continuous = result.limit || (lenient && result.hopeless);
        sides += result.limit != NULL;
    }
    if (sides == 2) {
        arb_union(range, range, part, anchor->precision);
        for (unsigned k = 0; k <= derivative; k++)
            continuous &= limits[0][k] == limits[1][k];
    }
    arb_clear(part);
    return continuous && sides ? limits[0][derivative] : NULL;
}

void qinet_singular_range(arb_t range, const qinet_function *function, unsigned derivative,
                          qinet_anchor *anchor, const qinet_cell *cell) {
    mag_struct reach[2];
    for (int i = 0; i < 2; i++) {
        arb_zero(range);
        qinet_cell_point(arb_midref(range), cell, 2 * i - 1);
        arb_sub(range, range, anchor->location, anchor->precision);
        arb_mul_si(range, range, 2 * i - 1, anchor->precision);
        mag_init(reach + i);
        if (!arb_is_nonpositive(range))
            arb_get_mag(reach + i, range); /* rounds up */
    }
    if (!join(range, function, derivative, anchor, reach, false))
        arb_indeterminate(range);
    mag_clear(reach);
    mag_clear(reach + 1);
}

void qinet_singular_limit(arb_t limit, const qinet_function *function, unsigned derivative,
                          qinet_anchor *anchor, slong precision) {
    /* Any reach gives the same limit. A short one keeps other features out of the way. */
    mag_struct reach[2];
    for (int i = 0; i < 2; i++) {
        mag_init(reach + i);
        arb_get_mag(reach + i, anchor->location);
        if (mag_is_zero(reach + i))
            mag_one(reach + i);
        mag_mul_2exp_si(reach + i, reach + i, -anchor->precision / 4);
    }
    qinet_constant_enclose(limit, join(limit, function, derivative, anchor, reach, true),
                           precision);
    mag_clear(reach);
    mag_clear(reach + 1);
}

const qinet_node *qinet_singular_culprit(const qinet_function *function, unsigned derivative,
                                         const arb_t ball, slong precision) {
    qinet_jets jets;
    qinet_jets_init(&jets);
    qinet_jets_move(&jets, ball, NULL, derivative + 1, precision);
    const qinet_node *culprit = qinet_jets_get(&jets, function->derivatives[0].tree)->culprit;
    qinet_jets_clear(&jets);
    return culprit;
}
