/* Lemma 8 of proofs/certificates.md accounts for the errors in this file. */
#include "ref/network/series.h"

#include <math.h>

/* What each operation adds to the error of one term. */
#define GATE_ERROR 0x1p-116
#define SHIFT_ERROR 0x1p-122
#define SCALING_UNITS 4

/* Covers the roundings of the few operations that gave a series' error. */
#define INFLATION (1 + 0x1p-40)

enum {
    FRACTION_BITS = 127 /* after the point of a multiplier, which is below 1 */
};

void qinet_series_gate(qinet_series *series, qinet_argument z) {
    qinet_fixed_size norm = qinet_fixed_abs(z.centre) + qinet_fixed_abs(z.extent);
    int bits = (int)FLINT_BIT_COUNT((ulong)(norm >> QINET_ARGUMENT_BITS));
    int to_fraction = 1 << (FRACTION_BITS - QINET_ARGUMENT_BITS - bits);
    qinet_fixed centre = z.centre * to_fraction, extent = z.extent * to_fraction;
    qinet_fixed *t = series->terms;
    for (slong k = series->length - 1; k >= 0; k--)
        t[k] = 2 * (qinet_fixed_mul(t[k], centre) + (k ? qinet_fixed_mul(t[k - 1], extent) : 0));
    series->exponent += bits;
    series->error += (double)series->length * GATE_ERROR;
}

void qinet_series_differentiate(qinet_series *series) {
    slong length = --series->length;
    int bits = (int)FLINT_BIT_COUNT(length);
    for (slong k = 0; k < length; k++)
        series->terms[k] = (series->terms[k + 1] >> bits) * (k + 1);
    series->exponent += bits;
    series->error = ldexp(series->error * (double)length, -bits);
    series->error += (double)(length * length) * SHIFT_ERROR;
}

bool qinet_sum_add_series(qinet_sum *sum, qinet_series *series, double factor,
                          slong tolerance_exponent) {
    int exponent;
    double fraction = frexp(factor, &exponent);
    slong bits = exponent + series->exponent - sum->unit; /* of the multiplier, in units */
    slong shift = QINET_SERIES_BITS + FRACTION_BITS - 128 - bits;
    double units = ldexp(series->error, (int)bits) + SCALING_UNITS * (double)series->length;
    if (shift < 0 || units * INFLATION > ldexp(1, (int)(tolerance_exponent - sum->unit)))
        return false;
    int64_t high = (int64_t)(fraction * 0x1p63); /* exact */
    qinet_fixed multiplier = (qinet_fixed)QINET_FIXED(high, 0);
    shift = FLINT_MIN(shift, 127);
    for (slong k = 0; k < series->length; k++)
        series->terms[k] = qinet_fixed_mul(series->terms[k], multiplier) >> shift;
    return qinet_sum_add_fixed(sum, series->terms, series->length);
}
