/* Covering the segment from i sigma to pi + i sigma by boxes, to count zeros and to bound |D|. */
#include "ref/cardinal/normalizer.h"

#include "ref/support/ball.h"
#include <math.h>

enum {
    MAX_BOXES = 1 << 18,
    PATIENT_BOXES = 1 << 15, /* after which a minimum settles for SEARCH_BITS */
    BOXES_PER_REPORT = 256,
    SPARE_BITS = 16, /* of the precision, below the narrowest box */
    BASIN_HALVINGS = 16,
    SEARCH_BITS = 8 /* of a minimum from boxes alone, whose number doubles with every two bits */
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
                          qinet_ball_nearest(w->sigma));
    if (w->boxes % BOXES_PER_REPORT == 0) {
        double done = qinet_ball_nearest(piece);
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

/* The search for the least |D|, which tends to lie at an end of the segment. */
typedef struct {
    int axis;      /* the lower end */
    arb_t end;     /* |D| there */
    double basin;  /* within this distance of that end |D| is no less; 0 if that is not known */
    arb_t minimum; /* over that end and the boxes so far */
    slong bits;
} search;

/* D on the square of this radius, `offset` along the line from the lower end. */
static void near_end(acb_t value, const walk *w, double offset, double radius) {
    const search *s = w->state;
    acb_set_d(value, offset);
    arb_const_pi(acb_imagref(value), w->precision);
    arb_addmul_si(acb_realref(value), acb_imagref(value), s->axis, w->precision);
    arb_set(acb_imagref(value), w->sigma);
    mag_t error;
    mag_init(error);
    mag_set_d(error, radius);
    acb_add_error_mag(value, error);
    qinet_symbol(value, w->normalizer->kernel, w->normalizer->lambda, value, w->precision);
    mag_clear(error);
}

/* (Z4): |D|^2 rises from the end as far as disc / 2^k, if it has risen there by three times its
 * variation on the disc, over 16^k. */
static double find_basin(const walk *w) {
    const search *s = w->state;
    double disc = fmin(qinet_ball_lower(w->normalizer->sigma_star), 1) / 4;
    double basin = 0;
    acb_t value, other;
    arb_t square, variation, rise;
    acb_init(value);
    acb_init(other);
    arb_init(square);
    arb_init(variation);
    arb_init(rise);
    arb_sqr(square, s->end, w->precision);
    near_end(value, w, 0, disc);
    acb_set(other, value);
    acb_mul(value, value, other, w->precision); /* of any two of its points, and not a square */
    acb_sub_arb(value, value, square, w->precision);
    acb_abs(variation, value, w->precision);
    arb_mul_ui(variation, variation, 3, w->precision);
    for (int k = 1; k <= BASIN_HALVINGS && basin == 0; k++) {
        near_end(value, w, ldexp(disc, -k), 0);
        acb_abs(rise, value, w->precision);
        arb_sqr(rise, rise, w->precision);
        arb_sub(rise, rise, square, w->precision);
        arb_mul_2exp_si(rise, rise, 4 * k);
        if (arb_gt(rise, variation))
            basin = ldexp(disc, -k);
    }
    acb_clear(value);
    acb_clear(other);
    arb_clear(square);
    arb_clear(variation);
    arb_clear(rise);
    return basin;
}

static bool accept_above(walk *w, const acb_t box, const acb_t value) {
    search *s = w->state;
    arb_t size;
    arb_init(size);
    arb_const_pi(size, w->precision);
    arb_mul_si(size, size, s->axis, w->precision);
    arb_sub(size, size, acb_realref(box), w->precision);
    arb_abs(size, size);
    bool settled = qinet_ball_upper(size) < s->basin;
    acb_abs(size, value, w->precision);
    settled = settled || arb_ge(size, s->end);
    /* Failing that, the box widens the result. With a basin, that is the last resort. */
    bool narrow = s->basin == 0 || w->boxes > PATIENT_BOXES || arb_lt(size, s->end) ||
                  mag_get_d(arb_radref(acb_realref(box))) < ldexp(s->basin, -BASIN_HALVINGS);
    if (!settled && narrow) {
        arb_min(size, size, s->minimum, w->precision);
        settled = arb_rel_accuracy_bits(size) >= s->bits;
        if (settled)
            arb_swap(s->minimum, size);
    }
    arb_clear(size);
    return settled;
}

qinet_status qinet_contour_minimum(arb_t minimum, const qinet_normalizer *normalizer,
                                   const arb_t sigma, slong bits, slong precision,
                                   qinet_error *error) {
    search s = {.bits = FLINT_MIN(bits, SEARCH_BITS)};
    walk w = {normalizer, sigma, precision, 0, accept_above, &s};
    arb_init(s.end);
    arb_init(s.minimum);
    qinet_symbol_on_axis(s.end, normalizer->kernel, normalizer->lambda, 0, sigma, precision);
    qinet_symbol_on_axis(minimum, normalizer->kernel, normalizer->lambda, 1, sigma, precision);
    arb_abs(s.end, s.end);
    arb_abs(minimum, minimum);
    s.axis = arb_lt(minimum, s.end);
    if (s.axis)
        arb_swap(s.end, minimum);
    arb_set(s.minimum, s.end);
    if (bits > SEARCH_BITS)
        s.basin = find_basin(&w);
    qinet_status status = cover_all(&w, error);
    arb_swap(minimum, s.minimum);
    arb_clear(s.end);
    arb_clear(s.minimum);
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
    qinet_symbol_images(ratio, n->kernel, n->lambda, box, w->precision);
    qinet_symbol_own(size, n->kernel, n->lambda, box, w->precision);
    arb_add(ratio, ratio, size, w->precision);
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
