/* The table of kernels. Names such as (K2) refer to proofs/cardinal.md. */
#ifndef QINET_CARDINAL_KERNEL_H
#define QINET_CARDINAL_KERNEL_H

#include <qinet/kernel.h>

/* Enough for a quantity that only has to be bounded. */
#define QINET_ROUGH_BITS 64

/* The function scale (1 + x + y)^power exp(-rate x), times exp((y^2 - x^2) / 2) if it is Gaussian.
 * It is log-concave in x. */
typedef struct {
    double scale;
    unsigned power;
    double rate;
    bool gaussian;
} qinet_envelope;

typedef struct {
    unsigned order;        /* K is a multiple of this derivative of the activation */
    bool totally_positive; /* K is a Polya frequency function (Z5) */
    void (*value)(arb_t value, const arb_t x, slong precision);
    void (*transform)(acb_t value, const acb_t xi, slong precision);
    qinet_envelope value_envelope;     /* of |K(x)| for x >= 0, with y = 0 */
    qinet_envelope transform_envelope; /* of |F(x + i y)| for x >= 1, y >= 0 */
    double least_lambda;               /* below it, 1 / D(pi) nears the end of a double's range */
} qinet_kernel;

/* NULL for no activation. */
const qinet_kernel *qinet_kernel_lookup(qinet_activation activation);

/* The height of the poles of D, over lambda; infinite if it has none. */
double qinet_kernel_pole(const qinet_kernel *kernel);

void qinet_envelope_value(arb_t value, const qinet_envelope *envelope, const arb_t x,
                          const mag_t y);

/* (K3): envelope(x + u, y) <= envelope(x, y) exp(-rate u) for all u >= 0. */
void qinet_envelope_decay(arb_t rate, const qinet_envelope *envelope, const arb_t x);

/* Bounds the sum over k >= 0 of envelope(x_k, y) exp(k growth), for any x_k >= x + k step. */
void qinet_envelope_tail(mag_t tail, const qinet_envelope *envelope, const arb_t x,
                         const arb_t step, const mag_t y, const mag_t growth);

/* kappa(t) = lambda K(lambda t). */
void qinet_kernel_sample(arb_t value, const qinet_kernel *kernel, const arb_t lambda, slong t,
                         slong precision);

/* Bounds the sum over |k| >= first of |kappa(k)| exp(|k| height). */
void qinet_kernel_sample_tail(mag_t tail, const qinet_kernel *kernel, const arb_t lambda,
                              slong first, const mag_t height);

/* D(theta). */
void qinet_symbol(acb_t value, const qinet_kernel *kernel, const arb_t lambda, const acb_t theta,
                  slong precision);

/* The sum of |F((theta + 2 pi m) / lambda)| over all m but 0, for |Re theta| up to about pi. */
void qinet_symbol_images(arb_t value, const qinet_kernel *kernel, const arb_t lambda,
                         const acb_t theta, slong precision);

/* The term m = 0 that it leaves out. */
void qinet_symbol_own(arb_t value, const qinet_kernel *kernel, const arb_t lambda,
                      const acb_t theta, slong precision);

/* D(i y) on axis 0 and D(pi + i y) on axis 1. Both are real. */
void qinet_symbol_on_axis(arb_t value, const qinet_kernel *kernel, const arb_t lambda, int axis,
                          const arb_t y, slong precision);

#endif
