#include "ref/network/sum.h"

#include "ref/support/ball.h"
#include <string.h>

enum {
    UNIT_BITS = 18,       /* the unit lies this far below the accuracy of one term */
    NEGLIGIBLE_BITS = 10, /* and a negligible coefficient this far below that of the sum */
    LOAD_BITS = 125,      /* two coefficients can be added without overflow */
    GUARD_BITS = 16,
    RESULT_BITS = 192 /* of a value or a bound */
};

void qinet_sum_init(qinet_sum *sum, slong accuracy_exponent, size_t terms) {
    sum->unit = accuracy_exponent - (slong)FLINT_BIT_COUNT(terms) - UNIT_BITS;
    sum->negligible = accuracy_exponent - NEGLIGIBLE_BITS;
    mag_init(sum->remainder);
    arb_poly_init(sum->large);
    sum->length = 0;
    sum->load = 0;
}

void qinet_sum_clear(qinet_sum *sum) {
    mag_clear(sum->remainder);
    arb_poly_clear(sum->large);
}

void qinet_sum_set(qinet_sum *sum, const qinet_sum *other) {
    sum->unit = other->unit;
    sum->negligible = other->negligible;
    mag_set(sum->remainder, other->remainder);
    arb_poly_set(sum->large, other->large);
    sum->length = other->length;
    sum->load = other->load;
    memcpy(sum->fixed, other->fixed, (size_t)other->length * sizeof *sum->fixed);
}

static void add_units(qinet_sum *sum, ulong units) {
    mag_t size;
    mag_init(size);
    mag_set_ui_2exp_si(size, units, sum->unit);
    mag_add(sum->remainder, sum->remainder, size);
    mag_clear(size);
}

static qinet_fixed_size fixed_norm(const qinet_fixed *coefficients, slong length) {
    qinet_fixed_size norm = 0;
    for (slong k = 0; k < length; k++)
        norm += qinet_fixed_abs(coefficients[k]);
    return norm;
}

bool qinet_sum_add_fixed(qinet_sum *sum, const qinet_fixed *coefficients, slong length) {
    qinet_fixed_size load = sum->load + fixed_norm(coefficients, length);
    if (load >> LOAD_BITS)
        return false;
    sum->load = load;
    while (sum->length < length)
        sum->fixed[sum->length++] = 0;
    for (slong k = 0; k < length; k++)
        sum->fixed[k] += coefficients[k];
    return true;
}

/* How many bits the largest midpoint has above the unit. */
static slong bits_above_unit(const qinet_sum *sum, arb_srcptr balls, slong length) {
    slong top = sum->unit;
    for (slong k = 0; k < length; k++) {
        slong exponent = arf_abs_bound_lt_2exp_si(arb_midref(balls + k));
        top = FLINT_MAX(top, exponent);
    }
    return top - sum->unit;
}

static slong large_precision(const qinet_sum *sum) {
    return bits_above_unit(sum, sum->large->coeffs, sum->large->length) + GUARD_BITS;
}

/* Adds balls to the fixed part, if they fit. What is cut off, less than a unit each, is counted
 * only where there is any, so that exact sums stay exact. */
static bool add_rounded(qinet_sum *sum, arb_srcptr balls, slong length) {
    if (length < 1)
        return true;
    if (length > QINET_FIXED_LENGTH ||
        bits_above_unit(sum, balls, length) + (slong)FLINT_BIT_COUNT(length) > LOAD_BITS)
        return false;
    qinet_fixed rounded[QINET_FIXED_LENGTH];
    for (slong k = 0; k < length; k++)
        rounded[k] = qinet_fixed_from_arf(arb_midref(balls + k), sum->unit);
    if (!qinet_sum_add_fixed(sum, rounded, length))
        return false;
    ulong inexact = 0;
    for (slong k = 0; k < length; k++) {
        inexact += !arf_is_int_2exp_si(arb_midref(balls + k), sum->unit);
        mag_add(sum->remainder, sum->remainder, arb_radref(balls + k));
    }
    add_units(sum, inexact);
    return true;
}

static void add_large(qinet_sum *sum, arb_srcptr balls, slong length) {
    slong held = sum->large->length;
    if (length > held) {
        arb_poly_fit_length(sum->large, length);
        _arb_poly_set_length(sum->large, length);
        _arb_vec_zero(sum->large->coeffs + held, length - held);
    }
    slong old = large_precision(sum), new = bits_above_unit(sum, balls, length) + GUARD_BITS;
    _arb_vec_add(sum->large->coeffs, sum->large->coeffs, balls, length, FLINT_MAX(old, new));
}

void qinet_sum_add_balls(qinet_sum *sum, arb_srcptr coefficients, slong length) {
    if (!add_rounded(sum, coefficients, length))
        add_large(sum, coefficients, length);
}

static void fixed_to_balls(arb_ptr balls, const qinet_sum *sum) {
    for (slong k = 0; k < sum->length; k++) {
        qinet_fixed_to_arf(arb_midref(balls + k), sum->fixed[k], sum->unit);
        mag_zero(arb_radref(balls + k));
    }
}

static void move_fixed_to_large(qinet_sum *sum) {
    if (sum->length == 0)
        return;
    arb_ptr balls = _arb_vec_init(sum->length);
    fixed_to_balls(balls, sum);
    add_large(sum, balls, sum->length);
    _arb_vec_clear(balls, sum->length);
    sum->length = 0;
    sum->load = 0;
}

/* Moves the radii, and the last coefficients that are below 2^negligible, into the remainder. */
static void trim_balls(arb_poly_t polynomial, mag_t remainder, slong negligible) {
    arb_ptr coefficients = polynomial->coeffs;
    slong length = polynomial->length;
    for (slong k = 0; k < length; k++) {
        mag_add(remainder, remainder, arb_radref(coefficients + k));
        mag_zero(arb_radref(coefficients + k));
    }
    mag_t size;
    mag_init(size);
    for (; length > 0; length--) {
        arb_get_mag(size, coefficients + length - 1);
        if (mag_cmp_2exp_si(size, negligible) >= 0)
            break;
        mag_add(remainder, remainder, size);
    }
    mag_clear(size);
    _arb_poly_set_length(polynomial, length);
}

static void trim_fixed(qinet_sum *sum) {
    qinet_fixed_size negligible = (qinet_fixed_size)1 << (sum->negligible - sum->unit);
    ulong dropped = 0;
    while (sum->length > 1 && qinet_fixed_abs(sum->fixed[sum->length - 1]) < negligible)
        dropped += (ulong)qinet_fixed_abs(sum->fixed[--sum->length]);
    add_units(sum, dropped);
    sum->load = fixed_norm(sum->fixed, sum->length);
}

void qinet_sum_settle(qinet_sum *sum) {
    if (sum->large->length > 0) {
        move_fixed_to_large(sum);
        trim_balls(sum->large, sum->remainder, sum->negligible);
        if (add_rounded(sum, sum->large->coeffs, sum->large->length))
            arb_poly_zero(sum->large);
    }
    trim_fixed(sum);
}

void qinet_sum_add_model(qinet_sum *sum, const qinet_model *model) {
    qinet_sum_add_balls(sum, model->polynomial->coeffs, model->polynomial->length);
    mag_add(sum->remainder, sum->remainder, model->remainder);
    qinet_sum_settle(sum);
}

/* large(s) becomes large(offset + scale s). */
static void substitute(qinet_sum *sum, const arb_t offset, const arb_t scale) {
    slong precision = large_precision(sum), length = sum->large->length;
    arb_ptr coefficients = sum->large->coeffs;
    _arb_poly_taylor_shift(coefficients, offset, length, precision);
    qinet_ball_stretch(coefficients, length, scale, precision);
}

/* Horner's rule at (s + side) / 2, in place. A step does not enlarge the sum of the magnitudes of
 * the errors so far, and each halving adds at most half a unit to it (Lemma 4). */
static void halve_fixed(qinet_sum *sum, int side) {
    slong length = sum->length;
    qinet_fixed *p = sum->fixed;
    /* The lower half is the mirror image of the upper half of the mirror image. */
    for (slong k = 1; side < 0 && k < length; k += 2)
        p[k] = -p[k];
    for (slong i = length - 2; i >= 0; i--) {
        qinet_fixed below = p[i + 1];
        p[i] += below >> 1;
        for (slong k = i + 1; k < length - 1; k++) {
            qinet_fixed above = p[k + 1];
            p[k] = (below + above) >> 1;
            below = above;
        }
        p[length - 1] = below >> 1;
    }
    for (slong k = 1; side < 0 && k < length; k += 2)
        p[k] = -p[k];
    add_units(sum, (ulong)(length * (length - 1)));
}

void qinet_sum_halve(qinet_sum *sum, int side) {
    if (sum->large->length > 0) {
        arb_t offset, scale;
        arb_init(offset);
        arb_init(scale);
        arb_set_d(offset, 0.5 * side);
        arb_set_d(scale, 0.5);
        substitute(sum, offset, scale);
        arb_clear(offset);
        arb_clear(scale);
    } else {
        halve_fixed(sum, side);
    }
    qinet_sum_settle(sum);
}

void qinet_sum_restrict(qinet_sum *sum, const qinet_cell *cell, const qinet_cell *part) {
    if (qinet_sum_is_constant(sum) || arf_equal(cell->radius, part->radius))
        return;
    slong exponent = arf_abs_bound_lt_2exp_si(cell->radius) - 1;
    arb_t offset, scale;
    arb_init(offset);
    arb_init(scale);
    arf_sub(arb_midref(offset), part->centre, cell->centre, ARF_PREC_EXACT, ARF_RND_DOWN);
    arb_mul_2exp_si(offset, offset, -exponent);
    arf_mul_2exp_si(arb_midref(scale), part->radius, -exponent);
    move_fixed_to_large(sum);
    substitute(sum, offset, scale);
    qinet_sum_settle(sum);
    arb_clear(offset);
    arb_clear(scale);
}

void qinet_sum_get_model(qinet_model *model, const qinet_sum *sum, slong negligible) {
    arb_poly_set(model->polynomial, sum->large);
    if (sum->length > 0) {
        arb_poly_fit_length(model->polynomial, sum->length);
        fixed_to_balls(model->polynomial->coeffs, sum);
        _arb_poly_set_length(model->polynomial, sum->length);
    }
    mag_set(model->remainder, sum->remainder);
    trim_balls(model->polynomial, model->remainder, negligible);
}

bool qinet_sum_is_constant(const qinet_sum *sum) {
    return sum->length <= 1 && sum->large->length <= 1;
}

int qinet_sum_uphill(const qinet_sum *sum) {
    bool same_sign = true;
    if (sum->length > 1)
        same_sign = (sum->fixed[0] < 0) == (sum->fixed[1] < 0);
    else if (sum->large->length > 1)
        same_sign = arb_is_negative(sum->large->coeffs) == arb_is_negative(sum->large->coeffs + 1);
    return same_sign ? 1 : -1;
}

void qinet_sum_value(arb_t value, const qinet_sum *sum, const arb_t s) {
    arb_poly_evaluate_horner(value, sum->large, s, RESULT_BITS);
    arf_t coefficient;
    arf_init(coefficient);
    for (slong k = arb_is_zero(s) ? FLINT_MIN(sum->length, 1) : sum->length; k-- > 0;) {
        qinet_fixed_to_arf(coefficient, sum->fixed[k], sum->unit);
        arb_mul(value, value, s, RESULT_BITS);
        arb_add_arf(value, value, coefficient, RESULT_BITS);
    }
    arf_clear(coefficient);
    arb_add_error_mag(value, sum->remainder);
}

void qinet_sum_bound(arf_t bound, const qinet_sum *sum) {
    qinet_fixed_to_arf(bound, (qinet_fixed)sum->load, sum->unit);
    arf_t term;
    arf_init(term);
    for (slong k = 0; k < sum->large->length; k++) {
        arf_abs(term, arb_midref(sum->large->coeffs + k));
        arf_add(bound, bound, term, RESULT_BITS, ARF_RND_CEIL);
    }
    arf_set_mag(term, sum->remainder);
    arf_add(bound, bound, term, RESULT_BITS, ARF_RND_CEIL);
    arf_clear(term);
}
