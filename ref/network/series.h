/* The series of the activations in fixed point: the inner loop of a certificate.
 * proofs/certificates.md, section 3, bounds every number and every error. */
#ifndef QINET_NETWORK_SERIES_H
#define QINET_NETWORK_SERIES_H

#include "ref/network/sum.h"

enum {
    QINET_SERIES_BITS = 122, /* after the point of a coefficient */
    QINET_MAX_CENTRE = 100
};

/* z = centre + extent s, with |centre| < QINET_MAX_CENTRE. Each has QINET_ARGUMENT_BITS after the
 * point, and may be off by one in the last of them. */
typedef struct {
    qinet_fixed centre, extent;
} qinet_argument;

/* The first terms of a series in s, over 2^exponent. Their magnitudes add up to less than 7, and
 * their errors to at most `error`. */
typedef struct {
    slong length, exponent;
    double error;
    qinet_fixed terms[QINET_FIXED_LENGTH];
} qinet_series;

/* Each sets from 1 to QINET_FIXED_LENGTH terms of its activation at z. False if the centre is too
 * far from zero. The extent is within the limits in activation.h. */
bool qinet_series_tanh(qinet_series *series, qinet_argument z, slong length);
bool qinet_series_sigmoid(qinet_series *series, qinet_argument z, slong length);
bool qinet_series_silu(qinet_series *series, qinet_argument z, slong length);
bool qinet_series_sech2(qinet_series *series, qinet_argument z, slong length);
bool qinet_series_gaussian(qinet_series *series, qinet_argument z, slong length);
bool qinet_series_gelu(qinet_series *series, qinet_argument z, slong length);

/* Multiplies the series of a gate by z. */
void qinet_series_gate(qinet_series *series, qinet_argument z);

/* Differentiates with respect to s. There is one term less then. */
void qinet_series_differentiate(qinet_series *series);

/* Adds factor times the series, which is used up, to within 2^tolerance_exponent. That is for the
 * caller to add to the remainder. Returns false, and adds nothing, if 128 bits cannot do it. */
bool qinet_sum_add_series(qinet_sum *sum, qinet_series *series, double factor,
                          slong tolerance_exponent);

#endif
