/* Sorting and searching doubles, none of which is NaN. */
#ifndef QINET_SUPPORT_ORDER_H
#define QINET_SUPPORT_ORDER_H

#include <stddef.h>

typedef struct {
    double key, value;
} qinet_pair;

void qinet_sort(double *values, size_t count);

/* By key, and equal keys by value, so that the result does not depend on the first order. */
void qinet_sort_pairs(qinet_pair *pairs, size_t count);

/* Sorts the values, of which there is at least one. */
double qinet_median(double *values, size_t count);

/* How many of the ascending values are below the limit. */
size_t qinet_count_below(const double *values, size_t count, double limit);

#endif
