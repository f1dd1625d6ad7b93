/* Double-double arithmetic on vectors. Each operation is one that IEEE 754 defines, so the results
 * have the same bits on every instruction set.
 *
 * Only dd_normalize makes the low part less than an ulp of the high part. The others leave it a
 * few ulps of their operands, which costs no accuracy and keeps it off the critical path. */
#ifndef QINET_SIMD_VECTOR_DD_H
#define QINET_SIMD_VECTOR_DD_H

#include "src/simd/vector.h"
#include "src/support/double_double.h"

typedef struct {
    vector high, low;
} vector_dd;

INLINE vector_dd dd_splat(qinet_dd a) {
    return (vector_dd){splat(a.high), splat(a.low)};
}

INLINE vector_dd dd_constant(double a) {
    return (vector_dd){splat(a), splat(0)};
}

/* a + b, exactly. */
INLINE vector_dd dd_sum(vector a, vector b) {
    vector sum = a + b, b_rounded = sum - a;
    return (vector_dd){sum, (a - (sum - b_rounded)) + (b - b_rounded)};
}

INLINE vector_dd dd_normalize(vector_dd a) {
    return dd_sum(a.high, a.low);
}

/* a b, exactly unless it underflows. */
INLINE vector_dd dd_product(vector a, vector b) {
    vector product = a * b;
    return (vector_dd){product, fused(a, b, -product)};
}

INLINE vector_dd dd_add(vector_dd a, vector_dd b) {
    vector_dd sum = dd_sum(a.high, b.high);
    return (vector_dd){sum.high, sum.low + (a.low + b.low)};
}

/* The same, faster, if a.high is zero or has an exponent no less than that of b.high. */
INLINE vector_dd dd_add_smaller(vector_dd a, vector_dd b) {
    vector sum = a.high + b.high;
    return (vector_dd){sum, ((b.high - (sum - a.high)) + a.low) + b.low};
}

/* The sum is normalized, since it may cancel. */
INLINE vector_dd dd_plus(vector_dd a, double b) {
    vector_dd sum = dd_sum(a.high, splat(b));
    return dd_sum(sum.high, sum.low + a.low);
}

INLINE vector_dd dd_times(vector_dd a, vector b) {
    vector_dd product = dd_product(a.high, b);
    return (vector_dd){product.high, fused(a.low, b, product.low)};
}

/* a b for b = 0 or a power of two of either sign. */
INLINE vector_dd dd_scale(vector_dd a, double b) {
    return (vector_dd){a.high * b, a.low * b};
}

INLINE vector_dd dd_mul(vector_dd a, vector_dd b) {
    vector_dd product = dd_times(a, b.high);
    return (vector_dd){product.high, fused(a.high, b.low, product.low)};
}

INLINE vector_dd dd_div(vector_dd a, vector_dd b) {
    vector inverse = 1 / b.high, quotient = a.high * inverse;
    vector remainder = fused(-quotient, b.high, a.high) + fused(-quotient, b.low, a.low);
    return (vector_dd){quotient, remainder * inverse};
}

INLINE vector_dd dd_if_less(vector a, vector b, vector_dd yes, vector_dd no) {
    return (vector_dd){if_less(a, b, yes.high, no.high), if_less(a, b, yes.low, no.low)};
}

#endif
