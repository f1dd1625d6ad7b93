/* Integers of 128 bits as fixed-point numbers. An operation on them costs a tenth of one on balls,
 * and its error is a known number of units. */
#ifndef QINET_NETWORK_FIXED_H
#define QINET_NETWORK_FIXED_H

#include <qinet/arb.h>
#include <stdint.h>

__extension__ typedef __int128 qinet_fixed;
__extension__ typedef unsigned __int128 qinet_fixed_size;

enum {
    QINET_FIXED_LENGTH = 80 /* the most coefficients of a polynomial in fixed point */
};

static inline qinet_fixed_size qinet_fixed_abs(qinet_fixed a) {
    return a < 0 ? -a : a;
}

/* a b / 2^128, less an error in [0, 3): the product of the low halves is left out. */
static inline qinet_fixed qinet_fixed_mul(qinet_fixed a, qinet_fixed b) {
    int64_t a_high = (int64_t)(a >> 64), b_high = (int64_t)(b >> 64);
    return (qinet_fixed)a_high * b_high + ((qinet_fixed)a_high * (uint64_t)b >> 64) +
           ((qinet_fixed)b_high * (uint64_t)a >> 64);
}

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
