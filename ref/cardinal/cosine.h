/* The discrete Fourier transform of a real, even sequence (C3). */
#ifndef QINET_CARDINAL_COSINE_H
#define QINET_CARDINAL_COSINE_H

#include <qinet/arb.h>

typedef struct {
    int levels; /* the period n is 2^levels */
    slong precision;
    acb_ptr roots; /* exp(-2 pi i j / n) for j < n / 2 */
    acb_ptr work;
} qinet_cosine_plan;

/* For at least 2 levels. */
void qinet_cosine_init(qinet_cosine_plan *plan, int levels, slong precision);
void qinet_cosine_clear(qinet_cosine_plan *plan);

/* Sets out[k] to the sum of x_j cos(2 pi j k / n) over a period. Both arrays hold the terms 0 to
 * n / 2, and x is used up. */
void qinet_cosine_transform(arb_ptr out, arb_ptr x, const qinet_cosine_plan *plan);

#endif
