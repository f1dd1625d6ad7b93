/* Lemma 5 of proofs/certificates.md bounds every number and every error in this file. */
#include "ref/network/tanh.h"

#include <math.h>

/* The number of bits after the point. */
enum {
    SERIES_BITS = 122,
    LOW_BITS = 62, /* of a coefficient's lower half */
    SQUARE_BITS = 2 * (SERIES_BITS - LOW_BITS),
    EXTENT_BITS = 124,
    STEP_BITS = EXTENT_BITS - 1, /* of extent / (k + 1) */
    FACTOR_BITS = 126
};

enum {
    STEP_ERROR_BITS = 115, /* a step of the recurrence errs by less than 2^-this */
    GATE_BITS = 7,         /* z + extent s is divided by 2^this before it multiplies the series, */
    GATE_UNITS = 32,       /* which errs by less than these in each coefficient */
    SCALING_UNITS = 6,     /* and multiplying by the factor by less than these */
    BALL_BITS = 128
};

#define RECIPROCAL(k) ((qinet_fixed)(~(qinet_fixed_size)0 >> 1) / (k))
#define FOUR(k) RECIPROCAL(k), RECIPROCAL((k) + 1), RECIPROCAL((k) + 2), RECIPROCAL((k) + 3)
#define SIXTEEN(k) FOUR(k), FOUR((k) + 4), FOUR((k) + 8), FOUR((k) + 12)

/* 1 / (k + 1), with 127 bits after the point. A division would take as long as the rest of a step.
 */
static const qinet_fixed reciprocals[] = {SIXTEEN(1), SIXTEEN(17), SIXTEEN(33), SIXTEEN(49),
                                          SIXTEEN(65)};
_Static_assert(sizeof reciprocals / sizeof *reciprocals == QINET_FIXED_LENGTH, "one for each term");

/* high 2^LOW_BITS + low. The halves leave room to add up their products without a carry. */
typedef struct {
    int64_t high, low;
} halves;

/* The coefficient of s^k in t^2, without the products of two lower halves. */
static qinet_fixed square(const halves *t, slong k) {
    qinet_fixed high = 0, cross = 0;
    for (slong i = 0; 2 * i < k; i++) {
        high += (qinet_fixed)t[i].high * t[k - i].high;
        cross += (qinet_fixed)t[i].high * t[k - i].low + (qinet_fixed)t[i].low * t[k - i].high;
    }
    high *= 2;
    if (k % 2 == 0) {
        high += (qinet_fixed)t[k / 2].high * t[k / 2].high;
        cross += (qinet_fixed)t[k / 2].high * t[k / 2].low;
    }
    return high + (cross >> (LOW_BITS - 1));
}

/* t[k] is about tanh^(k)(z) extent^k / k!, by (k + 1) t[k + 1] = extent (1 - t^2)[k]. */
static void recur(qinet_fixed *t, qinet_fixed extent, slong length) {
    halves split[QINET_FIXED_LENGTH];
    for (slong k = 0; k + 1 < length; k++) {
        split[k] = (halves){(int64_t)(t[k] >> LOW_BITS), (int64_t)(t[k] & ((1LL << LOW_BITS) - 1))};
        qinet_fixed slope = (k == 0 ? (qinet_fixed)1 << SQUARE_BITS : 0) - square(split, k);
        qinet_fixed step = qinet_fixed_mul(extent, reciprocals[k]);
        t[k + 1] = qinet_fixed_mul(slope * (1 << (EXTENT_BITS - SQUARE_BITS)), step) *
                   (1 << (SERIES_BITS + 128 - EXTENT_BITS - STEP_BITS));
    }
}

/* At least the sum of the magnitudes of the coefficients. */
static double norm(const qinet_fixed *t, slong length) {
    enum {
        DROPPED_BITS = 96
    };
    uint64_t total = 0;
    for (slong k = 0; k < length; k++)
        total += (uint64_t)(qinet_fixed_abs(t[k]) >> DROPPED_BITS) + 1;
    return (double)total / (1 << (SERIES_BITS - DROPPED_BITS));
}

/* Sets t to the series of tanh(z + extent s), and bounds the sum of the errors of its terms. */
static void expand(qinet_fixed *t, mag_t error, const arb_t z, const arb_t extent, slong length) {
    arb_t value;
    arb_init(value);
    arb_tanh(value, z, BALL_BITS);
    t[0] = qinet_fixed_from_arf(arb_midref(value), -SERIES_BITS);
    recur(t, qinet_fixed_from_arf(arb_midref(extent), -EXTENT_BITS), length);

    /* Gronwall's factor exp(|extent| (|t| + |tanh|)), as a power of two that is rounded up. */
    double growth = 1.45 * fabs(arf_get_d(arb_midref(extent), ARF_RND_UP)) * 2 * norm(t, length);
    mag_set_ui_2exp_si(error, (ulong)length, (slong)ceil(growth) - STEP_ERROR_BITS);
    if (mag_cmp_2exp_si(arb_radref(value), -SERIES_BITS) > 0)
        mag_inf(error);
    arb_clear(value);
}

/* Multiplies the series by (z + extent s) / 2^GATE_BITS, whose norm is below 1. */
static void gate(qinet_fixed *t, mag_t error, const arb_t z, const arb_t extent, slong length) {
    qinet_fixed constant = qinet_fixed_from_arf(arb_midref(z), GATE_BITS - FACTOR_BITS);
    qinet_fixed linear = qinet_fixed_from_arf(arb_midref(extent), GATE_BITS - FACTOR_BITS);
    for (slong k = length - 1; k >= 0; k--) {
        qinet_fixed product = qinet_fixed_mul(t[k], constant);
        if (k > 0)
            product += qinet_fixed_mul(t[k - 1], linear);
        t[k] = product * (1 << (128 - FACTOR_BITS));
    }
    mag_t rounding;
    mag_init(rounding);
    mag_set_ui_2exp_si(rounding, GATE_UNITS * (ulong)length, -SERIES_BITS);
    mag_add(error, error, rounding);
    mag_clear(rounding);
}

/* Differentiates with respect to s, which is exact, and carries the error bound along. */
static void differentiate(qinet_fixed *t, mag_t error, slong length, unsigned order) {
    for (unsigned i = 0; i < order; i++) {
        length--;
        for (slong k = 0; k < length; k++)
            t[k] = t[k + 1] * (k + 1);
        mag_mul_ui(error, error, (ulong)length);
    }
}

/* Multiplies the series by the factor, and leaves it in units. False if the unit is too small. */
static bool scale(qinet_fixed *t, mag_t error, slong length, const arb_t factor, slong unit) {
    slong exponent = arf_abs_bound_lt_2exp_si(arb_midref(factor));
    slong shift = SERIES_BITS + FACTOR_BITS - 128 + unit - exponent;
    if (shift < 0)
        return false;
    mag_t term;
    mag_init(term);
    arb_get_mag(term, factor);
    mag_mul(error, error, term);
    if (!arb_is_exact(factor)) {
        mag_set_d(term, norm(t, length));
        mag_addmul(error, term, arb_radref(factor));
    }
    mag_set_ui_2exp_si(term, SCALING_UNITS * (ulong)length, unit);
    mag_add(error, error, term);
    mag_clear(term);

    qinet_fixed mantissa = qinet_fixed_from_arf(arb_midref(factor), exponent - FACTOR_BITS);
    shift = FLINT_MIN(shift, 127);
    for (slong k = 0; k < length; k++)
        t[k] = qinet_fixed_mul(t[k], mantissa) >> shift;
    return true;
}

bool qinet_sum_add_tanh(qinet_sum *sum, const arb_t factor, unsigned order, bool gated,
                        const arb_t z, const arb_t extent, slong length, const mag_t tolerance) {
    if (length + order > QINET_FIXED_LENGTH || arb_is_zero(extent))
        return false;
    if (gated && arf_cmpabs_2exp_si(arb_midref(z), GATE_BITS - 1) >= 0)
        return false;
    qinet_fixed t[QINET_FIXED_LENGTH];
    mag_t error;
    arb_t chained; /* the factor, with the chain rule undone */
    mag_init(error);
    arb_init(chained);
    arb_mul_2exp_si(chained, factor, gated ? GATE_BITS : 0);
    for (unsigned i = 0; i < order; i++)
        arb_div(chained, chained, extent, BALL_BITS);

    expand(t, error, z, extent, length + order);
    if (gated)
        gate(t, error, z, extent, length + order);
    differentiate(t, error, length + order, order);
    bool added = scale(t, error, length, chained, sum->unit) && mag_cmp(error, tolerance) <= 0 &&
                 qinet_sum_add_fixed(sum, t, length);
    if (added)
        mag_add(sum->remainder, sum->remainder, error);
    mag_clear(error);
    arb_clear(chained);
    return added;
}
