/* The lemmas are those of proofs/evaluator.md. Every operation on a mag_t rounds up. */
#include "ref/evaluator/piece.h"

#include "ref/support/ball.h"
#include <float.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    PRECISION = 128,
    /* Terms this far below the model are bounded, and not expanded. */
    NEGLIGIBLE_BITS = 62,
    /* Of the integers in which a difference is converted to a Chebyshev series. */
    INTEGER_BITS = 50
};

/* Sets `size` to the sum of the magnitudes of the coefficients. */
static void sum_magnitudes(mag_t size, const arb_poly_t polynomial) {
    mag_t term;
    mag_init(term);
    mag_zero(size);
    for (slong j = 0; j < polynomial->length; j++) {
        arb_get_mag(term, polynomial->coeffs + j);
        mag_add(size, size, term);
    }
    mag_clear(term);
}

static void prepare_derivative(qinet_comparison *c) {
    slong k = c->ready++;
    arb_poly_struct *next = &c->derivatives[k];
    arb_poly_init(next);
    mag_init(&c->sizes[k]);
    if (k == 0) {
        arb_poly_set(next, c->model->polynomial);
    } else {
        arb_poly_derivative(next, next - 1, PRECISION);
        for (slong j = 0; j < next->length; j++)
            arb_div_ui(next->coeffs + j, next->coeffs + j, k, PRECISION);
    }
    sum_magnitudes(&c->sizes[k], next);
}

void qinet_comparison_init(qinet_comparison *c, const qinet_cell *cell, const qinet_model *model) {
    c->cell = cell;
    c->model = model;
    c->ready = 0;
    prepare_derivative(c);
    mag_init(c->negligible);
    mag_mul_2exp_si(c->negligible, &c->sizes[0], -NEGLIGIBLE_BITS);
    c->powers = _arb_vec_init(model->polynomial->length + 1);
    c->difference = _arb_vec_init(QINET_COMPARED_TERMS);
    c->piece = _arb_vec_init(QINET_PIECE_TERMS);
}

void qinet_comparison_clear(qinet_comparison *c) {
    for (slong k = 0; k < c->ready; k++) {
        arb_poly_clear(&c->derivatives[k]);
        mag_clear(&c->sizes[k]);
    }
    mag_clear(c->negligible);
    _arb_vec_clear(c->powers, c->model->polynomial->length + 1);
    _arb_vec_clear(c->difference, QINET_COMPARED_TERMS);
    _arb_vec_clear(c->piece, QINET_PIECE_TERMS);
}

/* How many Taylor terms of the model matter on a part of its cell that is `ratio` times as long,
 * and a bound for the rest (lemma 4). */
static slong count_terms(mag_t rest, qinet_comparison *c, const arb_t ratio) {
    mag_t step, power;
    mag_init(step);
    mag_init(power);
    arb_get_mag(step, ratio);
    mag_one(power);
    slong k = 0;
    do {
        if (++k == c->ready)
            prepare_derivative(c);
        mag_mul(power, power, step);
        mag_mul(rest, power, &c->sizes[k]);
    } while (k < QINET_COMPARED_TERMS && mag_cmp(rest, c->negligible) > 0);
    mag_clear(power);
    mag_clear(step);
    return k;
}

/* Sets c->difference to the model in the variable of a part of its cell, and returns the length. */
static slong restrict_model(mag_t rest, qinet_comparison *c, const qinet_cell *part) {
    arb_t middle, ratio;
    arb_init(middle);
    arb_init(ratio);
    arb_set_arf(middle, part->centre);
    arb_sub_arf(middle, middle, c->cell->centre, PRECISION);
    arb_div_arf(middle, middle, c->cell->radius, PRECISION);
    arb_set_arf(ratio, part->radius);
    arb_div_arf(ratio, ratio, c->cell->radius, PRECISION);

    slong length = count_terms(rest, c, ratio);
    _arb_vec_set_powers(c->powers, middle, c->model->polynomial->length, PRECISION);
    for (slong k = 0; k < length; k++)
        arb_dot(c->difference + k, NULL, 0, c->derivatives[k].coeffs, 1, c->powers, 1,
                c->derivatives[k].length, PRECISION);
    qinet_ball_stretch(c->difference, length, ratio, PRECISION);
    arb_clear(ratio);
    arb_clear(middle);
    return length;
}

/* Sets c->piece to the piece in the variable of the part. */
static void restrict_piece(qinet_comparison *c, const qinet_eval_piece *piece, const arf_t centre,
                           slong exponent, const qinet_cell *part) {
    arb_t t;
    arb_init(t);
    for (slong k = 0; k < QINET_PIECE_TERMS; k++)
        arb_set_d(c->piece + k, piece->c[k]);
    arb_set_arf(t, part->centre);
    arb_sub_arf(t, t, centre, PRECISION);
    arb_mul_2exp_si(t, t, -exponent);
    if (!arb_is_zero(t))
        _arb_poly_taylor_shift(c->piece, t, QINET_PIECE_TERMS, PRECISION);
    arb_set_arf(t, part->radius);
    arb_mul_2exp_si(t, t, -exponent);
    qinet_ball_stretch(c->piece, QINET_PIECE_TERMS, t, PRECISION);
    arb_clear(t);
}

/* Adds a bound on [-1, 1] for a polynomial: the sum of the magnitudes of its Chebyshev
 * coefficients, which are found in integers (lemma 5). Its coefficients are overwritten. */
static void add_range(mag_t bound, arb_ptr terms, slong length) {
    slong unit = -ARF_PREC_EXACT;
    for (slong k = 0; k < length; k++) {
        mag_add(bound, bound, arb_radref(terms + k));
        unit = FLINT_MAX(unit, arf_abs_bound_lt_2exp_si(arb_midref(terms + k)));
    }
    if (unit == -ARF_PREC_EXACT)
        return;
    unit -= INTEGER_BITS;

    int64_t series[QINET_COMPARED_TERMS + 2] = {0};
    for (slong k = length - 1; k >= 0; k--) {
        /* Horner's rule, by s T_0 = T_1 and s T_j = (T_(j-1) + T_(j+1)) / 2. */
        int64_t below = 2 * series[0];
        arf_mul_2exp_si(arb_midref(terms + k), arb_midref(terms + k), -unit);
        series[0] = series[1] / 2 + arf_get_si(arb_midref(terms + k), ARF_RND_DOWN);
        for (slong j = 1; j < length - k; j++) {
            int64_t old = series[j];
            series[j] = (below + series[j + 1]) / 2;
            below = old;
        }
    }
    uint64_t total = length * (length + 1);
    for (slong j = 0; j < length; j++)
        total += llabs(series[j]);
    mag_t sum;
    mag_init(sum);
    mag_set_ui_2exp_si(sum, total, unit);
    mag_add(bound, bound, sum);
    mag_clear(sum);
}

void qinet_comparison_distance(mag_t distance, qinet_comparison *c, const qinet_eval_piece *piece,
                               const arf_t centre, slong exponent, qinet_interval span) {
    qinet_cell part;
    qinet_cell_init(&part);
    qinet_cell_set_interval(&part, span.lower, span.upper);
    slong length = restrict_model(distance, c, &part);
    for (; length < QINET_PIECE_TERMS; length++)
        arb_zero(c->difference + length);
    restrict_piece(c, piece, centre, exponent, &part);
    _arb_vec_sub(c->difference, c->difference, c->piece, QINET_PIECE_TERMS, PRECISION);
    if (_arb_vec_is_finite(c->difference, length))
        add_range(distance, c->difference, length);
    else
        mag_inf(distance);
    mag_add(distance, distance, c->model->remainder);
    qinet_cell_clear(&part);
}

/* Rounds a real number of magnitude at most `size` to a double: adds the greatest change to both
 * `size` and `error` (lemma 2). */
static void round_once(mag_t size, mag_t error) {
    if (mag_is_inf(size) || MAG_EXP(size) > DBL_MAX_EXP) {
        mag_inf(error);
        return;
    }
    /* size < 2^MAG_EXP(size), and it has 30 bits, so that it is at most DBL_MAX. */
    slong half_ulp = FLINT_MAX(MAG_EXP(size), DBL_MIN_EXP) - DBL_MANT_DIG - 1;
    mag_add_ui_2exp_si(size, size, 1, half_ulp);
    mag_add_ui_2exp_si(error, error, 1, half_ulp);
}

/* Lemma 3. */
void qinet_horner_error(mag_t error, const qinet_eval_piece *piece) {
    mag_t size, coefficient;
    mag_init(size);
    mag_init(coefficient);
    mag_zero(error);
    for (int k = QINET_PIECE_TERMS - 1; k >= 0; k--) {
        mag_set_d(coefficient, piece->c[k]);
        if (mag_is_zero(size)) {
            /* 0 t + c is exact. */
            mag_set(size, coefficient);
            continue;
        }
        mag_mul_2exp_si(size, size, -1);
        mag_mul_2exp_si(error, error, -1);
        round_once(size, error);
        mag_add(size, size, coefficient);
        round_once(size, error);
    }
    mag_clear(coefficient);
    mag_clear(size);
}
