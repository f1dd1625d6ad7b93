/* The constants of the theorem, which depend on the scheme and not on the target. Lengths and
 * derivatives are in cells throughout ref/bound. Names such as (T2) refer to proofs/theorem.md. */
#ifndef QINET_BOUND_CONSTANTS_H
#define QINET_BOUND_CONSTANTS_H

#include "ref/bound/upward.h"
#include "ref/cardinal/normalizer.h"
#include <qinet/bound.h>

enum {
    QINET_MOMENTS = 3
};

/* The moments hold for arguments of K that are each displaced by up to this. */
#define QINET_MAX_DISPLACEMENT 0x1p-10

/* What the halo and the stencil cost, for samples that are at most exp(growth n) at n cells from
 * the interval (T9). For bounded samples they are the constants of (T2) and (T4). */
typedef struct {
    double sample_halo;  /* G: of |L(t - k)| over the samples left out */
    double kernel_halo;  /* H: of |kappa(t - m)| over the kernels left out */
    double network_halo; /* H_r: H, integrated r times from the anchor */
    double stencil_sum;  /* T */
    double stencil;      /* S T */
    double outermost;    /* the size of the sample at the last kernel */
} qinet_cuts;

/* Upper bounds, unless they say otherwise, for every lambda in the normalizer's ball. */
typedef struct {
    const qinet_scheme *scheme;
    qinet_normalizer normalizer;
    unsigned order;              /* r */
    double lambda_below, lambda; /* a lower and an upper bound */
    arb_t spacing;               /* h */
    double arm;                  /* from the anchor to the farther end */

    qinet_bound_constants named;
    double moments[QINET_MOMENTS]; /* of (1 + lambda |t - m|)^p |kappa(t - m)|, summed over m */
    double spread;                 /* sum_j |b_j kappa(t - j)| <= spread exp(-sigma |t|) */
    qinet_cuts cuts;               /* for bounded samples */
    double cut_samples_norm, cut_kernels_norm;
} qinet_constants;

/* For a valid scheme, which must outlive them. Unless it is NULL, they also hold for `decimal`, a
 * lambda beside the scheme's. To be cleared whatever the status. */
qinet_status qinet_constants_init(qinet_constants *constants, const qinet_scheme *scheme,
                                  const arb_t decimal, const qinet_control *control,
                                  qinet_error *error);
void qinet_constants_clear(qinet_constants *constants);

/* I_r (T6): bounds the r-fold integral of exp(i theta t) from the anchor, for |theta| >= least. */
double qinet_constants_integral(const qinet_constants *constants, double least);

/* For a growth below sigma. */
qinet_cuts qinet_constants_cuts(const qinet_constants *constants, double growth);

/* Frequencies with lower <= |Re theta| <= upper, and what the operator does to them. */
typedef struct {
    double lower, upper;
    double
        leak; /* the sum of |M| over the images of theta, which is 1 - M(theta) if that is real */
    double gain; /* 1 / |D(theta)| */
} qinet_band;

/* For |Im theta| <= growth <= sigma. */
qinet_band qinet_constants_band(const qinet_constants *constants, double lower, double upper,
                                double growth);

/* The number of coefficients past which they are too small to matter to a double. */
size_t qinet_useful_stencil(const qinet_normalizer *normalizer, size_t stencil);

/* h; the point x that lies `place` cells from the interval's middle; and the activation's mass. */
void qinet_exact_spacing(arb_t spacing, const qinet_scheme *scheme, slong precision);
void qinet_exact_point(arb_t x, const qinet_scheme *scheme, const arb_t place, slong precision);
void qinet_exact_mass(arb_t mass, qinet_activation activation, slong precision);

#endif
