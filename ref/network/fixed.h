/* Integers of 128 bits as fixed-point numbers. An operation on them costs a tenth of one on balls,
 * and its error is a known number of units. */
#ifndef QINET_NETWORK_FIXED_H
#define QINET_NETWORK_FIXED_H

#include <qinet/arb.h>
#include <stdint.h>

__extension__ typedef __int128 qinet_fixed;
__extension__ typedef unsigned __int128 qinet_fixed_size;

enum {
    QINET_FIXED_LENGTH = 80,   /* the most coefficients of a polynomial in fixed point */
    QINET_ARGUMENT_BITS = 120, /* after the point of an argument, which is below 128 */
    QINET_EXP_BITS = 126       /* after the point of an exponential */
};

#define QINET_FIXED(high, low) ((qinet_fixed_size)(high) << 64 | (low))

static inline qinet_fixed_size qinet_fixed_abs(qinet_fixed a) {
    return a < 0 ? -a : a;
}

/* a b / 2^128, less an error in [0, 3): the product of the low halves is left out. */
static inline qinet_fixed qinet_fixed_mul(qinet_fixed a, qinet_fixed b) {
    int64_t a_high = (int64_t)(a >> 64), b_high = (int64_t)(b >> 64);
    return (qinet_fixed)a_high * b_high + ((qinet_fixed)a_high * (uint64_t)b >> 64) +
           ((qinet_fixed)b_high * (uint64_t)a >> 64);
}

/* 1 / (k + 1), with 127 bits after the point. A division takes many times as long as a product. */
extern const qinet_fixed qinet_fixed_reciprocals[QINET_FIXED_LENGTH];

/* a / (2 k), for k from 1 to QINET_FIXED_LENGTH, to within 3 + |a| / 2^128. */
static inline qinet_fixed qinet_fixed_divide(qinet_fixed a, slong k) {
    return qinet_fixed_mul(a, qinet_fixed_reciprocals[k - 1]);
}

/* An argument, to within 2^-45. */
static inline double qinet_fixed_estimate(qinet_fixed argument) {
    return (double)(int64_t)(argument >> 64) / (1LL << (QINET_ARGUMENT_BITS - 64));
}

/* An n with exp(y + 2^-20) <= 2^n, for y from -2^-20 to 40. 1.45 is above 1 / ln 2. */
static inline int qinet_bits_of_exp(double y) {
    return (int)(1.45 * y + 0.001) + 1;
}

/* 2^halvings exp(-y), which is from 0.7 to 1.43, to within 2^-119. The argument y is above -0.1. */
qinet_fixed qinet_fixed_exp(int *halvings, qinet_fixed y);

/* x / 2^unit, rounded towards zero. It must be below 2^127 in magnitude. */
static inline qinet_fixed qinet_fixed_from_arf(const arf_t x, slong unit) {
    if (arf_cmpabs_2exp_si(x, unit) < 0)
        return 0;
    mp_srcptr limbs;
    mp_size_t count;
    ARF_GET_MPN_READONLY(limbs, count, x);
    qinet_fixed_size top = (qinet_fixed_size)limbs[count - 1] << 64;
    if (count > 1)
        top |= limbs[count - 2];
    qinet_fixed size = (qinet_fixed)(top >> (128 - (ARF_EXP(x) - unit)));
    return ARF_SGNBIT(x) ? -size : size;
}

/* Exactly a 2^unit. */
static inline void qinet_fixed_to_arf(arf_t x, qinet_fixed a, slong unit) {
    qinet_fixed_size size = qinet_fixed_abs(a);
    mp_limb_t limbs[2] = {(mp_limb_t)size, (mp_limb_t)(size >> 64)};
    if (size == 0)
        arf_zero(x);
    else
        arf_set_mpn(x, limbs, limbs[1] ? 2 : 1, a < 0);
    arf_mul_2exp_si(x, x, unit);
}

#endif
