#include "src/support/order.h"

#include <stdlib.h>

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_values(const void *a, const void *b) {
    return compare(*(const double *)a, *(const double *)b);
}

static int compare_pairs(const void *first, const void *second) {
    const qinet_pair *a = first, *b = second;
    return a->key != b->key ? compare(a->key, b->key) : compare(a->value, b->value);
}

void qinet_sort(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
}

void qinet_sort_pairs(qinet_pair *pairs, size_t count) {
    qsort(pairs, count, sizeof *pairs, compare_pairs);
}

double qinet_median(double *values, size_t count) {
    qinet_sort(values, count);
    return values[(count - 1) / 2] / 2 + values[count / 2] / 2;
}

size_t qinet_count_below(const double *values, size_t count, double limit) {
    size_t below = 0;
    while (below < count) {
        size_t middle = below + (count - below) / 2;
        if (values[middle] < limit)
            below = middle + 1;
        else
            count = middle;
    }
    return below;
}
