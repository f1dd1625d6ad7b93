/* The Gaussian and GELU, by Lemma 7 of proofs/certificates.md. */
#include "ref/network/series.h"

#include <math.h>

/* What a step of the recurrence, and one of the integration, add to the error. */
#define STEP_ERROR 0x1p-110
#define INTEGRAL_ERROR 0x1p-116
#define MAX_CENTRE 15

/* The number of bits after the point. */
enum {
    CENTRE_BITS = 123,
    EXTENT_BITS = 125,
    SLOPE_BITS = QINET_ARGUMENT_BITS + QINET_SERIES_BITS - 128,
    STEP_BITS = EXTENT_BITS - 1
};
_Static_assert(CENTRE_BITS + EXTENT_BITS - 128 == QINET_ARGUMENT_BITS, "products are arguments");

enum {
    VALUE_TERMS = 42 /* of the series that leads from z to the nearest whole number */
};

/* 1 / sqrt(2 pi), with 128 bits after the point, rounded down. */
#define DENSITY ((qinet_fixed)QINET_FIXED(0x662114cf50d94234, 0x3f2cf1402eae38bf))

/* Phi(-n) as a coefficient, rounded down. From n = 13 on that is zero. */
static const qinet_fixed_size tails[MAX_CENTRE + 1] = {
    QINET_FIXED(0x0200000000000000, 0x0000000000000000),
    QINET_FIXED(0x00a27685dbe59059, 0x6d0374584348b8a6),
    QINET_FIXED(0x00174bcf82c9d85f, 0x99ce898359c67cb2),
    QINET_FIXED(0x000161de1f985b5d, 0x6c4559092cf73e4a),
    QINET_FIXED(0x0000084d6bcaa57f, 0xfbc5f2f64e3c9ae2),
    QINET_FIXED(0x000000133ca2f213, 0x3830ff211e319023),
    QINET_FIXED(0x0000000010f30ef0, 0x092d483e1f5527c6),
    QINET_FIXED(0x000000000005a0f0, 0xd9d669110d6e8631),
    QINET_FIXED(0x00000000000000b3, 0x4e96486aae72057b),
    QINET_FIXED(0x0000000000000000, 0x0853d7dd8f733e38),
    QINET_FIXED(0x0000000000000000, 0x000024d8ebd09f62),
    QINET_FIXED(0x0000000000000000, 0x000000003c8d1cae),
    QINET_FIXED(0x0000000000000000, 0x00000000000024e5)};

static qinet_fixed widen(qinet_fixed argument, int bits) {
    return argument * (1 << (bits - QINET_ARGUMENT_BITS));
}

/* By (k + 1) g[k + 1] = -alpha g[k] - beta g[k - 1]. */
bool qinet_series_gaussian(qinet_series *series, qinet_argument z, slong length) {
    if (fabs(qinet_fixed_estimate(z.centre)) > MAX_CENTRE)
        return false;
    qinet_fixed centre = widen(z.centre, CENTRE_BITS), extent = widen(z.extent, EXTENT_BITS);
    qinet_fixed alpha = qinet_fixed_mul(centre, extent);
    qinet_fixed beta = qinet_fixed_mul(widen(z.extent, CENTRE_BITS), extent);
    int growth =
        qinet_bits_of_exp(fabs(qinet_fixed_estimate(alpha)) + qinet_fixed_estimate(beta) / 2);

    /* The first term leaves room for the others to grow. */
    int halvings;
    qinet_fixed *g = series->terms, half_square = 2 * qinet_fixed_mul(centre, centre);
    g[0] = qinet_fixed_exp(&halvings, half_square) >> (QINET_EXP_BITS - QINET_SERIES_BITS + growth);
    for (slong k = 0; k + 1 < length; k++) {
        qinet_fixed slope =
            qinet_fixed_mul(alpha, g[k]) + (k ? qinet_fixed_mul(beta, g[k - 1]) : 0);
        g[k + 1] = qinet_fixed_divide(-slope, k + 1) * (2 << (QINET_SERIES_BITS - SLOPE_BITS));
    }
    series->length = length;
    series->exponent = growth - halvings;
    series->error = STEP_ERROR * (double)(length << growth);
    return true;
}

/* The series of Phi(z) - Phi(centre), with an exponent of at least 0. */
static bool rise(qinet_series *series, qinet_argument z, slong length) {
    if (!qinet_series_gaussian(series, z, length))
        return false;
    int shift = (int)FLINT_MIN(FLINT_MAX(-series->exponent, 0), 127);
    qinet_fixed *t = series->terms, factor = qinet_fixed_mul(widen(z.extent, EXTENT_BITS), DENSITY);
    for (slong k = length - 1; k > 0; k--)
        t[k] =
            qinet_fixed_mul(t[k - 1], qinet_fixed_divide(factor, k)) * (1 << (128 - STEP_BITS)) >>
            shift;
    t[0] = 0;
    series->exponent = FLINT_MAX(series->exponent, 0);
    series->error = ldexp(series->error, -shift) + (double)length * INTEGRAL_ERROR;
    return true;
}

/* Phi(-a) = Phi(-n) + Phi(n) - Phi(a), for a = |centre| and the nearest whole n. */
static bool add_value(qinet_series *series, qinet_fixed centre) {
    qinet_fixed a = (qinet_fixed)qinet_fixed_abs(centre);
    qinet_fixed unit = (qinet_fixed)1 << QINET_ARGUMENT_BITS;
    int n = (int)((a + unit / 2) >> QINET_ARGUMENT_BITS);
    qinet_series step;
    if (!rise(&step, (qinet_argument){a, n * unit - a}, VALUE_TERMS))
        return false;
    qinet_fixed tail = 0;
    for (slong k = 0; k < VALUE_TERMS; k++)
        tail += step.terms[k];
    tail = tail * (1 << step.exponent) + (qinet_fixed)tails[n];
    qinet_fixed value = centre < 0 ? tail : ((qinet_fixed)1 << QINET_SERIES_BITS) - tail;
    series->terms[0] = value >> series->exponent;
    series->error += ldexp(step.error, (int)(step.exponent - series->exponent)) + INTEGRAL_ERROR;
    return true;
}

bool qinet_series_gelu(qinet_series *series, qinet_argument z, slong length) {
    if (!rise(series, z, length) || !add_value(series, z.centre))
        return false;
    qinet_series_gate(series, z);
    return true;
}
