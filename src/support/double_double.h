/* Unevaluated sums of two doubles, good to about 104 bits: the extended precision of inner loops,
 * where MPFR would be too slow. */
#ifndef QINET_SUPPORT_DOUBLE_DOUBLE_H
#define QINET_SUPPORT_DOUBLE_DOUBLE_H

#include <math.h>

typedef struct {
    double high, low;
} qinet_dd;

/* a + b, exactly. */
static inline qinet_dd qinet_dd_sum(double a, double b) {
    double sum = a + b, b_rounded = sum - a;
    return (qinet_dd){sum, (a - (sum - b_rounded)) + (b - b_rounded)};
}

/* a + b, exactly if |a| >= |b|. */
static inline qinet_dd qinet_dd_ordered_sum(double a, double b) {
    double sum = a + b;
    return (qinet_dd){sum, b - (sum - a)};
}

/* a b, exactly unless it underflows. */
static inline qinet_dd qinet_dd_product(double a, double b) {
    double product = a * b;
    return (qinet_dd){product, fma(a, b, -product)};
}

static inline qinet_dd qinet_dd_neg(qinet_dd a) {
    return (qinet_dd){-a.high, -a.low};
}

/* The error is small beside |a| + |b|, not beside |a + b|. */
static inline qinet_dd qinet_dd_add(qinet_dd a, qinet_dd b) {
    qinet_dd sum = qinet_dd_sum(a.high, b.high);
    return qinet_dd_sum(sum.high, sum.low + (a.low + b.low));
}

static inline qinet_dd qinet_dd_mul(qinet_dd a, qinet_dd b) {
    qinet_dd product = qinet_dd_product(a.high, b.high);
    return qinet_dd_ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline qinet_dd qinet_dd_div(qinet_dd a, qinet_dd b) {
    double quotient = a.high / b.high;
    qinet_dd rest = qinet_dd_add(a, qinet_dd_mul(b, (qinet_dd){-quotient, 0}));
    return qinet_dd_ordered_sum(quotient, rest.high / b.high);
}

#endif
