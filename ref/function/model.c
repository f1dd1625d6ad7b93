#include "ref/function/model.h"

void qinet_cell_init(qinet_cell *cell) {
    arf_init(cell->centre);
    arf_init(cell->radius);
}

void qinet_cell_clear(qinet_cell *cell) {
    arf_clear(cell->centre);
    arf_clear(cell->radius);
}

void qinet_cell_set(qinet_cell *cell, const qinet_cell *other) {
    arf_set(cell->centre, other->centre);
    arf_set(cell->radius, other->radius);
}

void qinet_cell_set_ends(qinet_cell *cell, const arf_t lower, const arf_t upper) {
    arf_add(cell->centre, upper, lower, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_sub(cell->radius, upper, lower, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_mul_2exp_si(cell->centre, cell->centre, -1);
    arf_mul_2exp_si(cell->radius, cell->radius, -1);
}

void qinet_cell_set_interval(qinet_cell *cell, double lower, double upper) {
    arf_t a, b;
    arf_init(a);
    arf_init(b);
    arf_set_d(a, lower);
    arf_set_d(b, upper);
    qinet_cell_set_ends(cell, a, b);
    arf_clear(a);
    arf_clear(b);
}

void qinet_cell_point(arf_t x, const qinet_cell *cell, double s) {
    arf_set_d(x, s);
    arf_mul(x, x, cell->radius, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_add(x, x, cell->centre, ARF_PREC_EXACT, ARF_RND_DOWN);
}

void qinet_cell_half(qinet_cell *half, const qinet_cell *cell, int side) {
    arf_mul_2exp_si(half->radius, cell->radius, -1);
    if (side < 0)
        arf_sub(half->centre, cell->centre, half->radius, ARF_PREC_EXACT, ARF_RND_DOWN);
    else
        arf_add(half->centre, cell->centre, half->radius, ARF_PREC_EXACT, ARF_RND_DOWN);
}

void qinet_cell_ball(arb_t ball, const qinet_cell *cell) {
    arf_set(arb_midref(ball), cell->centre);
    arf_get_mag(arb_radref(ball), cell->radius); /* rounds up */
}

void qinet_model_init(qinet_model *model) {
    arb_poly_init(model->polynomial);
    mag_init(model->remainder);
}

void qinet_model_clear(qinet_model *model) {
    arb_poly_clear(model->polynomial);
    mag_clear(model->remainder);
}

bool qinet_model_is_finite(const qinet_model *model) {
    for (slong k = 0; k < model->polynomial->length; k++)
        if (!arb_is_finite(model->polynomial->coeffs + k))
            return false;
    return mag_is_finite(model->remainder);
}
