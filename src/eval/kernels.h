/* Reading the table, for each instruction set. proofs/evaluator.md follows these step by step. */
#ifndef QINET_EVAL_KERNELS_H
#define QINET_EVAL_KERNELS_H

#include "src/simd/dispatch.h"
#include <qinet/evaluator.h>

typedef struct {
    /* The value at a point of the interval. */
    double (*one)(const qinet_eval_table *table, double x);
    /* Stops at the first point that is not in the interval, and returns how many came before. */
    size_t (*many)(double *y, const qinet_eval_table *table, const double *x, size_t count);
} qinet_eval_table_kernels;

extern const qinet_eval_table_kernels qinet_eval_table_portable, qinet_eval_table_avx2,
    qinet_eval_table_avx512;

/* False for NaN. */
static inline bool qinet_interval_holds(qinet_interval interval, double x) {
    return x >= interval.lower && x <= interval.upper;
}

#endif
