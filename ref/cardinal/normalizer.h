/* A normalizer whose zero-free strip is known, and what follows from that. */
#ifndef QINET_CARDINAL_NORMALIZER_H
#define QINET_CARDINAL_NORMALIZER_H

#include "ref/cardinal/kernel.h"

typedef struct {
    const qinet_kernel *kernel;
    arb_t lambda, sigma_star;
    const qinet_control *control;
} qinet_normalizer;

/* Checks the activation and lambda, and encloses sigma* to a relative accuracy of `bits`.
 * The normalizer is to be cleared whatever the status. */
qinet_status qinet_normalizer_init(qinet_normalizer *normalizer, qinet_activation activation,
                                   const arb_t lambda, slong bits, const qinet_control *control,
                                   qinet_error *error);
void qinet_normalizer_clear(qinet_normalizer *normalizer);

/* An exact height of about fraction * sigma*, for a fraction in (0, 1). */
void qinet_normalizer_height(arb_t sigma, const qinet_normalizer *normalizer, double fraction);

/* Encloses d_0(sigma) to about `bits`. Refuses a sigma that is not below sigma*. */
qinet_status qinet_normalizer_margin(arb_t margin, const qinet_normalizer *normalizer,
                                     const arb_t sigma, slong bits, qinet_error *error);

/* Bounds the sum of |b_j| over |j| >= first > 0, from the margin of the strip of height sigma. */
void qinet_coefficient_tail(mag_t tail, const arb_t sigma, const arb_t margin, size_t first);

/* b_j = c_j / h. */
typedef struct {
    size_t stencil;
    arb_ptr values; /* b_0 .. b_stencil */
    arb_t sum;      /* of |b_j| over all j */
    arb_t tail;     /* of |b_j| over |j| > stencil */
} qinet_coefficients;

void qinet_coefficients_init(qinet_coefficients *coefficients, size_t stencil);
void qinet_coefficients_clear(qinet_coefficients *coefficients);

/* Encloses each of them to a relative accuracy of `bits`, if lambda is known well enough. */
qinet_status qinet_coefficients_compute(qinet_coefficients *coefficients,
                                        const qinet_normalizer *normalizer, slong bits,
                                        qinet_error *error);

/* Along the line Im theta = sigma, which lies below the poles (contour.c). */

/* The number of pairs of zeros, theta and -theta, in one period of the strip below the line. */
qinet_status qinet_contour_zeros(slong *count, const qinet_normalizer *normalizer,
                                 const arb_t sigma, qinet_error *error);

/* Encloses the least |D| on the line, to about `bits`. */
qinet_status qinet_contour_minimum(arb_t minimum, const qinet_normalizer *normalizer,
                                   const arb_t sigma, slong bits, slong precision,
                                   qinet_error *error);

/* (T3): bounds the integral of |F(theta / lambda) / D(theta)| along the whole line, over 2 pi. */
qinet_status qinet_contour_multiplier(mag_t mean, const qinet_normalizer *normalizer,
                                      const arb_t sigma, qinet_error *error);

#endif
