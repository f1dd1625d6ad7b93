/* Lemma 5 of proofs/certificates.md bounds every number and every error in this file. */
#include "ref/network/tanh.h"

#include <math.h>

/* The number of bits after the point. */
enum {
    SERIES_BITS = 122,
    SQUARE_BITS = 2 * SERIES_BITS - 128,
    EXTENT_BITS = 124,
    FACTOR_BITS = 126,
    STEP_ERROR_BITS = 112, /* a step of the recurrence errs by less than 2^-this */
    SCALING_UNITS = 6,     /* and a coefficient times the factor by less than these */
    BALL_BITS = 128
};

/* t[k] is about tanh^(k)(z) extent^k / k!, by (k + 1) t[k + 1] = extent (1 - t^2)[k]. */
static void recur(qinet_fixed *t, qinet_fixed extent, slong length) {
    for (slong k = 0; k + 1 < length; k++) {
        qinet_fixed square = 0;
        for (slong i = 0; 2 * i < k; i++)
            square += qinet_fixed_mul(t[i], t[k - i]);
        square *= 2;
        if (k % 2 == 0)
            square += qinet_fixed_mul(t[k / 2], t[k / 2]);
        qinet_fixed slope = (k == 0 ? (qinet_fixed)1 << SQUARE_BITS : 0) - square;
        qinet_fixed product = qinet_fixed_mul(slope * (1 << (EXTENT_BITS - SQUARE_BITS)), extent);
        t[k + 1] = product * (1 << (SERIES_BITS + 128 - 2 * EXTENT_BITS)) / (k + 1);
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

bool qinet_sum_add_tanh(qinet_sum *sum, const arb_t factor, unsigned order, const arb_t z,
                        const arb_t extent, slong length, const mag_t tolerance) {
    if (length + order > QINET_FIXED_LENGTH || arb_is_zero(extent))
        return false;
    qinet_fixed t[QINET_FIXED_LENGTH];
    mag_t error;
    arb_t chained; /* the factor, with the chain rule undone */
    mag_init(error);
    arb_init(chained);
    arb_set(chained, factor);
    for (unsigned i = 0; i < order; i++)
        arb_div(chained, chained, extent, BALL_BITS);

    expand(t, error, z, extent, length + order);
    differentiate(t, error, length + order, order);
    bool added = scale(t, error, length, chained, sum->unit) && mag_cmp(error, tolerance) <= 0 &&
                 qinet_sum_add_fixed(sum, t, length);
    if (added)
        mag_add(sum->remainder, sum->remainder, error);
    mag_clear(error);
    arb_clear(chained);
    return added;
}
