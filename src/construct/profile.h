/* The kernel K of each activation: its r-th derivative, scaled to unit mass. */
#ifndef QINET_CONSTRUCT_PROFILE_H
#define QINET_CONSTRUCT_PROFILE_H

#include "src/activation/activation.h"
#include <mpfr.h>

typedef struct {
    /* K(x) is made from e = exp(-linear x - quadratic x^2), which a grid gets by recurrence. */
    double linear, quadratic;
    /* Replaces y = e by K(x), for x >= 0. It overwrites x and `scratch`. */
    void (*value)(mpfr_t y, mpfr_t x, mpfr_t scratch);
    /* log F(xi) for xi >= 0, where F is the Fourier transform of K. */
    double (*log_transform)(double xi);
    /* The cardinal coefficients fall at least as fast as exp(-decay(lambda) j). */
    double (*decay)(double lambda);
    /* What the activation's mass lacks as a double. */
    double mass_low;
} qinet_profile;

const qinet_profile *qinet_profile_of(qinet_activation activation);

/* K(x) in double, for x >= 0. */
double qinet_profile_value(qinet_activation activation, double x);

/* About log2 of the sum of |c_j| / h, which is 1 / D(pi): the bits that cancel in a convolution. */
double qinet_profile_lost_bits(qinet_activation activation, double bandwidth);

/* The factor lambda / mass that turns the activation's r-th derivative into kappa. */
qinet_dd qinet_profile_factor(qinet_activation activation, double bandwidth);

#endif
