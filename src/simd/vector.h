/* Vectors of doubles, as wide as the instruction set that the including kernel is compiled for.
 * Arithmetic and comparisons are written with C's operators; this file adds what they lack. */
#ifndef QINET_SIMD_VECTOR_H
#define QINET_SIMD_VECTOR_H

#include "src/simd/dispatch.h"
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined QINET_KERNEL_AVX512
#include <immintrin.h>
#define LANES 8
#elif defined QINET_KERNEL_AVX2
#include <immintrin.h>
#define LANES 4
#else
#define LANES 2
#endif

/* Vectors stay in registers only if every call is inlined and every short loop unrolled. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")

typedef double vector __attribute__((vector_size(LANES * sizeof(double))));
typedef uint64_t vector_bits __attribute__((vector_size(sizeof(vector))));

/* Adding this to a number below 2^51 rounds it to an integer, and leaves that in the low bits. */
#define ROUNDER 0x1.8p52
#define ALL_LANES ((1U << LANES) - 1)
#define SIGN_BIT ((uint64_t)1 << 63)

INLINE vector splat(double a) {
    return a - (vector){0};
}

/* a b + c, rounded once on every machine, in software if need be. */
INLINE vector fused(vector a, vector b, vector c) {
#if LANES == 8
    return _mm512_fmadd_pd(a, b, c);
#elif LANES == 4
    return _mm256_fmadd_pd(a, b, c);
#else
    return (vector){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
#endif
}

/* a b + c, rounded once or twice, whichever is faster. */
INLINE vector multiply_add(vector a, vector b, vector c) {
#if LANES > 2 || defined FP_FAST_FMA
    return fused(a, b, c);
#else
    return a * b + c;
#endif
}

/* The same choice for one number. */
INLINE double scalar_multiply_add(double a, double b, double c) {
#if LANES > 2 || defined FP_FAST_FMA
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

/* Bit i is set if a <= b in lane i, which is never so for NaN. */
INLINE unsigned lanes_at_most(vector a, vector b) {
#if LANES == 8
    return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ);
#elif LANES == 4
    return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LE_OQ));
#else
    return (a[0] <= b[0]) | (a[1] <= b[1]) << 1;
#endif
}

/* The lesser of the two, or `a` if that is NaN. */
INLINE vector at_most(vector a, double limit) {
#if LANES == 8
    return _mm512_min_pd(splat(limit), a);
#elif LANES == 4
    return _mm256_min_pd(splat(limit), a);
#else
    return (vector){limit < a[0] ? limit : a[0], limit < a[1] ? limit : a[1]};
#endif
}

INLINE vector blend(vector_bits mask, vector yes, vector no) {
    return (vector)((mask & (vector_bits)yes) | (~mask & (vector_bits)no));
}

/* In each lane, `yes` if a < b, and otherwise `no`. */
INLINE vector if_less(vector a, vector b, vector yes, vector no) {
#if LANES == 8
    return _mm512_mask_blend_pd(_mm512_cmp_pd_mask(a, b, _CMP_LT_OQ), no, yes);
#else
    return blend((vector_bits)(a < b), yes, no);
#endif
}

INLINE vector if_nan(vector a, vector yes, vector no) {
#if LANES == 8
    return _mm512_mask_blend_pd(_mm512_cmp_pd_mask(a, a, _CMP_UNORD_Q), no, yes);
#else
    return blend((vector_bits)(a <= splat(INFINITY)), no, yes);
#endif
}

INLINE vector if_negative(vector a, vector yes, vector no) {
    return if_less(a, splat(0), yes, no);
}

INLINE vector magnitude(vector a) {
    return (vector)((vector_bits)a & ~SIGN_BIT);
}

/* a, negated where the sign bit of `sign` is set. */
INLINE vector times_sign(vector a, vector sign) {
    return (vector)((vector_bits)a ^ ((vector_bits)sign & SIGN_BIT));
}

/* table[index mod 16]. */
INLINE vector look_up_16(const double table[16], vector_bits index) {
#if LANES == 8
    return _mm512_permutex2var_pd(_mm512_loadu_pd(table), (__m512i)index,
                                  _mm512_loadu_pd(table + 8));
#else
    vector entry = {0};
    UNROLLED for (int i = 0; i < LANES; i++) {
        entry[i] = table[index[i] % 16];
    }
    return entry;
#endif
}

INLINE vector load(const double *source) {
    vector a;
    memcpy(&a, source, sizeof a);
    return a;
}

INLINE void store(double *destination, vector a) {
    memcpy(destination, &a, sizeof a);
}

/* Reads no more than `count` numbers, and fills any other lanes with zeros. */
INLINE vector load_some(const double *source, size_t count) {
    if (count >= LANES)
        return load(source);
#if LANES == 8
    return _mm512_maskz_loadu_pd((1U << count) - 1, source);
#elif LANES == 4
    return _mm256_maskload_pd(source, (__m256i)((vector_bits){0, 1, 2, 3} < count));
#else
    return (vector){count ? *source : 0, 0};
#endif
}

/* Writes no more than `count` numbers. */
INLINE void store_some(double *destination, vector a, size_t count) {
    if (count >= LANES) {
        store(destination, a);
        return;
    }
#if LANES == 8
    _mm512_mask_storeu_pd(destination, (1U << count) - 1, a);
#elif LANES == 4
    _mm256_maskstore_pd(destination, (__m256i)((vector_bits){0, 1, 2, 3} < count), a);
#else
    if (count)
        *destination = a[0];
#endif
}

#endif
