/* exp(-a) for a >= 0, as 2^(n/16) exp(r) with n an integer and |r| <= log(2)/32. */
#ifndef QINET_ACTIVATION_EXPONENTIAL_H
#define QINET_ACTIVATION_EXPONENTIAL_H

#include "src/simd/vector_dd.h"

/* Larger arguments are lowered to this one, whose n makes the exponent field, and so the result,
 * zero. It is just under 1023 log 2. */
#define EXP_UNDERFLOW 709.0

/* 2^(j/16) = sixteenths_high[j] + sixteenths_low[j]. */
static const double sixteenths_high[16] = {0x1p+0,
                                           0x1.0b5586cf9890fp+0,
                                           0x1.172b83c7d517bp+0,
                                           0x1.2387a6e756238p+0,
                                           0x1.306fe0a31b715p+0,
                                           0x1.3dea64c123422p+0,
                                           0x1.4bfdad5362a27p+0,
                                           0x1.5ab07dd485429p+0,
                                           0x1.6a09e667f3bcdp+0,
                                           0x1.7a11473eb0187p+0,
                                           0x1.8ace5422aa0dbp+0,
                                           0x1.9c49182a3f09p+0,
                                           0x1.ae89f995ad3adp+0,
                                           0x1.c199bdd85529cp+0,
                                           0x1.d5818dcfba487p+0,
                                           0x1.ea4afa2a490dap+0};
static const double sixteenths_low[16] = {0,
                                          0x1.8a62e4adc610bp-54,
                                          -0x1.19041b9d78a76p-55,
                                          0x1.9b07eb6c70573p-54,
                                          0x1.6f46ad23182e4p-55,
                                          0x1.ada0911f09ebcp-55,
                                          0x1.d4397afec42e2p-56,
                                          0x1.6324c054647adp-54,
                                          -0x1.bdd3413b26456p-54,
                                          -0x1.41577ee04992fp-55,
                                          0x1.6e9f156864b27p-54,
                                          0x1.c7c46b071f2bep-56,
                                          0x1.7a1cd345dcc81p-54,
                                          0x1.11065895048ddp-55,
                                          0x1.2ed02d75b3707p-55,
                                          -0x1.e9c23179c2893p-54};

/* log(2)/16 as a sum. The first two terms have 38 bits, so that their products by n are exact:
 * proofs/exponential.g. */
#define EXP_STEP_HIGH 0x1.62e42fefap-5
#define EXP_STEP_MIDDLE 0x1.cf79abc9ep-44
#define EXP_STEP_LOW 0x1.d9cc01f97b57ap-83
#define EXP_STEPS_PER_UNIT 0x1.71547652b82fep+4

static const qinet_dd inverse_factorials[] = {{0x1p+0, 0},
                                              {0x1p+0, 0},
                                              {0x1p-1, 0},
                                              {0x1.5555555555555p-3, 0x1.5555555555555p-57},
                                              {0x1.5555555555555p-5, 0x1.5555555555555p-59},
                                              {0x1.1111111111111p-7, 0x1.1111111111111p-63},
                                              {0x1.6c16c16c16c17p-10, -0x1.f49f49f49f49fp-65},
                                              {0x1.a01a01a01a01ap-13, 0x1.a01a01a01a01ap-73},
                                              {0x1.a01a01a01a01ap-16, 0x1.a01a01a01a01ap-76},
                                              {0x1.71de3a556c734p-19, -0x1.c154f8ddc6cp-73},
                                              {0x1.27e4fb7789f5cp-22, 0x1.cbbc05b4fa99ap-76},
                                              {0x1.ae64567f544e4p-26, -0x1.c062e06d1f209p-80},
                                              {0x1.1eed8eff8d898p-29, -0x1.2aec959e14c06p-83},
                                              {0x1.6124613a86d09p-33, 0x1.f28e0cc748ebep-87}};

/* The degrees of the Taylor polynomials of exp(r), and the first of the terms in double-double
 * that is small enough to be summed in double. */
enum {
    EXP_DEGREE = 7,
    EXP_DD_DEGREE = 13,
    EXP_DD_SMALL_TERM = 7
};

/* 2^floor(n/16), from the bits of n + ROUNDER. */
INLINE vector exp_binade(vector_bits n) {
    return (vector)(((n >> 4) + 1023) << 52);
}

/* exp(-a) = high + low, where |low| < high / 40. The sum is good to a twentieth of an ulp. */
INLINE vector_dd exp_minus_parts(vector a) {
    a = at_most(a, EXP_UNDERFLOW);
    vector rounded = multiply_add(a, splat(-EXP_STEPS_PER_UNIT), splat(ROUNDER));
    vector n = rounded - ROUNDER;
    vector r = multiply_add(n, splat(-EXP_STEP_HIGH), -a);
    r = multiply_add(n, splat(-(EXP_STEP_MIDDLE + EXP_STEP_LOW)), r);

    vector series = splat(inverse_factorials[EXP_DEGREE].high);
    UNROLLED for (int k = EXP_DEGREE - 1; k >= 2; k--) {
        series = multiply_add(series, r, splat(inverse_factorials[k].high));
    }
    vector excess = multiply_add(series, r * r, r);

    vector_bits bits = (vector_bits)rounded;
    vector high = look_up_16(sixteenths_high, bits), binade = exp_binade(bits);
    vector low = multiply_add(high, excess, look_up_16(sixteenths_low, bits));
    return (vector_dd){high * binade, low * binade};
}

INLINE vector exp_minus(vector a) {
    vector_dd parts = exp_minus_parts(a);
    return parts.high + parts.low;
}

INLINE vector_dd dd_exp_minus(vector_dd a) {
    a = dd_if_less(splat(EXP_UNDERFLOW), a.high, dd_constant(EXP_UNDERFLOW), a);
    vector rounded = fused(a.high, splat(-EXP_STEPS_PER_UNIT), splat(ROUNDER));
    vector n = rounded - ROUNDER;
    vector_dd rest = dd_sum(n * -EXP_STEP_MIDDLE, -a.low);
    vector_dd r = dd_sum(fused(n, splat(-EXP_STEP_HIGH), -a.high), rest.high);
    r.low += fused(n, splat(-EXP_STEP_LOW), rest.low);

    vector small = splat(inverse_factorials[EXP_DD_DEGREE].high);
    UNROLLED for (int k = EXP_DD_DEGREE - 1; k >= EXP_DD_SMALL_TERM; k--) {
        small = fused(small, r.high, splat(inverse_factorials[k].high));
    }
    /* Horner's rule. Each sum is within a factor of two of its coefficient, so their difference is
     * exact, and one more fused operation recovers the rounding error. */
    vector_dd series = {small, splat(0)};
    UNROLLED for (int k = EXP_DD_SMALL_TERM - 1; k >= 0; k--) {
        vector_dd coefficient = dd_splat(inverse_factorials[k]);
        vector sum = fused(series.high, r.high, coefficient.high);
        vector lost = fused(series.high, r.high, coefficient.high - sum);
        series = (vector_dd){sum, fused(series.low, r.high, lost + coefficient.low)};
    }
    series.low = fused(series.high, r.low, series.low);

    vector_bits bits = (vector_bits)rounded;
    vector binade = exp_binade(bits);
    vector_dd power = {look_up_16(sixteenths_high, bits) * binade,
                       look_up_16(sixteenths_low, bits) * binade};
    return dd_mul(series, power);
}

#endif
