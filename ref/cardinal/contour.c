/* Covering the segment from i sigma to pi + i sigma by boxes, to count zeros and to bound |D|. */
#include "ref/cardinal/normalizer.h"

#include <math.h>

enum {
    MAX_BOXES = 1 << 18,
    BOXES_PER_REPORT = 256,
    SPARE_BITS = 16,     /* of the precision, below the narrowest box */
    MAX_SEARCH_BITS = 10 /* the boxes needed for a minimum double with every two bits */
};

typedef struct walk walk;

struct walk {
    const qinet_normalizer *normalizer;
    arb_srcptr sigma;
    slong precision, boxes;
    /* Takes the next box from the left, with D's enclosure on it, or has it halved. */
    bool (*accept)(walk *w, const acb_t box, const acb_t value);
    void *state;
};

/* Covers pi * piece + i sigma, where the piece is an exact ball within [0, 1]. */
static qinet_status cover(walk *w, const arb_t piece, slong depth, qinet_error *error) {
    const qinet_normalizer *n = w->normalizer;
    if (++w->boxes > MAX_BOXES || depth > w->precision - SPARE_BITS)
        return QINET_FAIL(error, QINET_ERROR_UNDECIDED,
                          "the normalizer could not be kept away from zero at height %.6g",
                          arf_get_d(arb_midref(w->sigma), ARF_RND_NEAR));
    if (w->boxes % BOXES_PER_REPORT == 0) {
        double done = arf_get_d(arb_midref(piece), ARF_RND_NEAR);
        QINET_TRY(qinet_control_report(
            n->control, (qinet_progress){"bounding the normalizer", done, 0, NAN}, error));
    }
    acb_t box, value;
    acb_init(box);
    acb_init(value);
    arb_const_pi(acb_realref(box), w->precision);
    arb_mul(acb_realref(box), acb_realref(box), piece, w->precision);
    arb_set(acb_imagref(box), w->sigma);
    qinet_symbol(value, n->kernel, n->lambda, box, w->precision);
    bool accepted = acb_is_finite(value) && w->accept(w, box, value);
    acb_clear(box);
    acb_clear(value);

    qinet_status status = QINET_OK;
    arb_t half;
    arb_init(half);
    for (int side = -1; side <= 1 && !accepted && status == QINET_OK; side += 2) {
        arf_set_si_2exp_si(arb_midref(half), side, -depth - 1);
        arf_add(arb_midref(half), arb_midref(half), arb_midref(piece), ARF_PREC_EXACT,
                ARF_RND_DOWN);
        mag_set_ui_2exp_si(arb_radref(half), 1, -depth - 1);
        status = cover(w, half, depth + 1, error);
    }
    arb_clear(half);
    return status;
}

static qinet_status cover_all(walk *w, qinet_error *error) {
    arb_t whole;
    arb_init(whole);
    arb_set_d(whole, 0.5);
    mag_set_ui_2exp_si(arb_radref(whole), 1, -1);
    qinet_status status = cover(w, whole, 1, error);
    arb_clear(whole);
    return status;
}

typedef struct {
    acb_t previous; /* the middle of the last enclosure, or zero */
    arb_t angle;    /* through which the middles have turned */
} winding;

/* (Z2): each enclosure is seen from zero within pi/6 of its middle. */
static bool accept_turn(walk *w, const acb_t box, const acb_t value) {
    (void)box;
    winding *turning = w->state;
    acb_t middle;
    arb_t step;
    mag_t radius, size;
    acb_init(middle);
    arb_init(step);
    mag_init(radius);
    mag_init(size);
    acb_get_mid(middle, value);
    acb_get_mag_lower(size, middle);
    mag_hypot(radius, arb_radref(acb_realref(value)), arb_radref(acb_imagref(value)));
    mag_mul_2exp_si(radius, radius, 1);
    bool narrow = mag_cmp(radius, size) < 0;
    if (narrow && !acb_is_zero(turning->previous)) {
        acb_div(turning->previous, middle, turning->previous, w->precision);
        acb_arg(step, turning->previous, w->precision);
        arb_add(turning->angle, turning->angle, step, w->precision);
    }
    if (narrow)
        acb_swap(turning->previous, middle);
    acb_clear(middle);
    arb_clear(step);
    mag_clear(radius);
    mag_clear(size);
    return narrow;
}

qinet_status qinet_contour_zeros(slong *count, const qinet_normalizer *normalizer,
                                 const arb_t sigma, qinet_error *error) {
    winding turning;
    arb_t pi;
    acb_init(turning.previous);
    arb_init(turning.angle);
    arb_init(pi);
    walk w = {normalizer, sigma, QINET_ROUGH_BITS, 0, accept_turn, &turning};
    qinet_status status = cover_all(&w, error);
    /* The true angle is a multiple of pi, within pi/3 of this one, whose radius is below 2^-30. */
    arb_const_pi(pi, w.precision);
    arb_div(turning.angle, turning.angle, pi, w.precision);
    *count = -arf_get_si(arb_midref(turning.angle), ARF_RND_NEAR);
    acb_clear(turning.previous);
    arb_clear(turning.angle);
    arb_clear(pi);
    return status;
}

typedef struct {
    mag_t lower; /* of |D| on the boxes so far */
    mag_t upper; /* of |D| at some point */
    slong bits;
} search;

static bool accept_above(walk *w, const acb_t box, const acb_t value) {
    (void)box;
    search *s = w->state;
    mag_t size, slack;
    mag_init(size);
    mag_init(slack);
    acb_get_mag(size, value);
    mag_min(s->upper, s->upper, size);
    acb_get_mag_lower(size, value);
    mag_mul_2exp_si(slack, size, -s->bits);
    mag_add(slack, slack, size);
    bool high = mag_cmp(slack, s->upper) >= 0;
    if (high)
        mag_min(s->lower, s->lower, size);
    mag_clear(size);
    mag_clear(slack);
    return high;
}

qinet_status qinet_contour_minimum(arb_t minimum, const qinet_normalizer *normalizer,
                                   const arb_t sigma, slong bits, slong precision,
                                   qinet_error *error) {
    search s = {.bits = FLINT_MIN(bits, MAX_SEARCH_BITS)};
    mag_init(s.lower);
    mag_init(s.upper);
    mag_inf(s.upper);
    /* The minimum tends to lie at an end, and knowing it early spares boxes. */
    for (int axis = 0; axis < 2; axis++) {
        qinet_symbol_on_axis(minimum, normalizer->kernel, normalizer->lambda, axis, sigma,
                             precision);
        arb_get_mag(s.lower, minimum);
        mag_min(s.upper, s.upper, s.lower);
    }
    mag_inf(s.lower);
    qinet_status status =
        cover_all(&(walk){normalizer, sigma, precision, 0, accept_above, &s}, error);
    if (status == QINET_OK)
        arb_set_interval_mag(minimum, s.lower, s.upper, precision);
    mag_clear(s.lower);
    mag_clear(s.upper);
    return status;
}

/* Adds the box's share of the integral, once the integrand is known to a few bits there. */
static bool accept_share(walk *w, const acb_t box, const acb_t value) {
    const qinet_normalizer *n = w->normalizer;
    arb_t ratio, size;
    mag_t share;
    arb_init(ratio);
    arb_init(size);
    mag_init(share);
    qinet_symbol_majorant(ratio, n->kernel, n->lambda, box, w->precision);
    acb_abs(size, value, w->precision);
    arb_div(ratio, ratio, size, w->precision);
    bool narrow = arb_rel_accuracy_bits(ratio) >= 1;
    if (narrow) {
        arb_get_mag(share, ratio);
        mag_addmul(w->state, share, arb_radref(acb_realref(box)));
    }
    arb_clear(ratio);
    arb_clear(size);
    mag_clear(share);
    return narrow;
}

qinet_status qinet_contour_multiplier(mag_t mean, const qinet_normalizer *normalizer,
                                      const arb_t sigma, qinet_error *error) {
    mag_t pi;
    mag_init(pi);
    mag_zero(mean);
    qinet_status status =
        cover_all(&(walk){normalizer, sigma, QINET_ROUGH_BITS, 0, accept_share, mean}, error);
    /* Each box is twice its radius wide. */
    mag_mul_2exp_si(mean, mean, 1);
    mag_const_pi_lower(pi);
    mag_div(mean, mean, pi);
    mag_clear(pi);
    return status;
}
