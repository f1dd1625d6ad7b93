/* tanh and the activations that are made from it, by Lemma 6 of proofs/certificates.md. */
#include "ref/network/series.h"

#include <math.h>
#include <stdlib.h>

#define STEP_ERROR 0x1p-115
#define SQUARE_GROWTH 6 /* 1 - t^2 errs by at most this many times as much as t */
#define MAX_CENTRE 63

/* The number of bits after the point. */
enum {
    LOW_BITS = 62, /* of a coefficient's lower half */
    SQUARE_BITS = 2 * (QINET_SERIES_BITS - LOW_BITS),
    WIDE_BITS = 124, /* of the extent and of 1 - t^2, which are below 8 */
    STEP_BITS = WIDE_BITS - 1
};

#define ONE ((qinet_fixed)1 << QINET_SERIES_BITS)

/* tanh |z| = 2 / (1 + exp(-2 |z|)) - 1 */
static qinet_fixed value(qinet_fixed z) {
    int halvings;
    qinet_fixed power = qinet_fixed_exp(&halvings, (qinet_fixed)(2 * qinet_fixed_abs(z)));
    qinet_fixed_size divisor =
        ((qinet_fixed_size)1 << QINET_EXP_BITS) + (power >> FLINT_MIN(halvings, 127));
    const mp_limb_t two[4] = {[3] = (mp_limb_t)2 << (QINET_SERIES_BITS + QINET_EXP_BITS - 3 * 64)};
    mp_limb_t limbs[2] = {(mp_limb_t)divisor, (mp_limb_t)(divisor >> 64)}, quotient[3], rest[2];
    mpn_tdiv_qr(quotient, rest, 0, two, 4, limbs, 2);
    qinet_fixed size = (qinet_fixed)QINET_FIXED(quotient[1], quotient[0]) - ONE;
    return z < 0 ? -size : size;
}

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

/* Sets the series of t = tanh z, or that of its slope 1 - t^2, by
 * (k + 1) t[k + 1] = extent (1 - t^2)[k]. */
static bool expand(qinet_series *series, qinet_argument z, slong length, bool of_slope) {
    if (fabs(qinet_fixed_estimate(z.centre)) > MAX_CENTRE)
        return false;
    halves split[QINET_FIXED_LENGTH];
    qinet_fixed t = value(z.centre), extent = z.extent * (1 << (WIDE_BITS - QINET_ARGUMENT_BITS));
    uint64_t high_norm = 0; /* at least that of t, with SQUARE_BITS / 2 after the point */
    for (slong k = 0; k < length; k++) {
        split[k] = (halves){(int64_t)(t >> LOW_BITS), (int64_t)(t & ((1LL << LOW_BITS) - 1))};
        high_norm += (uint64_t)llabs(split[k].high) + 1;
        qinet_fixed slope = (k == 0 ? (qinet_fixed)1 << SQUARE_BITS : 0) - square(split, k);
        series->terms[k] = of_slope ? slope * (1 << (QINET_SERIES_BITS - SQUARE_BITS)) : t;
        qinet_fixed step = qinet_fixed_divide(extent, k + 1);
        t = qinet_fixed_mul(slope * (1 << (WIDE_BITS - SQUARE_BITS)), step) *
            (1 << (QINET_SERIES_BITS + 128 - WIDE_BITS - STEP_BITS));
    }
    double norm = (double)high_norm / (1LL << SQUARE_BITS / 2);
    int growth = qinet_bits_of_exp(2 * norm * fabs(qinet_fixed_estimate(z.extent)));
    series->length = length;
    series->exponent = 0;
    series->error = (of_slope ? SQUARE_GROWTH : 1) * STEP_ERROR * (double)(length << growth);
    return true;
}

bool qinet_series_tanh(qinet_series *series, qinet_argument z, slong length) {
    return expand(series, z, length, false);
}

bool qinet_series_sech2(qinet_series *series, qinet_argument z, slong length) {
    return expand(series, z, length, true);
}

/* (1 + tanh(z / 2)) / 2 */
bool qinet_series_sigmoid(qinet_series *series, qinet_argument z, slong length) {
    if (!qinet_series_tanh(series, (qinet_argument){z.centre / 2, z.extent / 2}, length))
        return false;
    series->terms[0] += ONE;
    series->exponent--;
    return true;
}

bool qinet_series_silu(qinet_series *series, qinet_argument z, slong length) {
    if (!qinet_series_sigmoid(series, z, length))
        return false;
    qinet_series_gate(series, z);
    return true;
}
