/* The activations in ball arithmetic: their Taylor series, and the facts that bound what a
 * truncated series or an asymptote leaves out. proofs/certificates.md, section 1, derives them. */
#ifndef QINET_NETWORK_ACTIVATION_H
#define QINET_NETWORK_ACTIVATION_H

#include "ref/network/series.h"
#include <qinet/activation.h>

#define QINET_MAX_RATIO 0.4

typedef struct {
    void (*series)(arb_ptr series, const arb_t z, slong length, slong precision);
    /* Lemmas 6 and 7 hold for an extent of at most `max_extent`, and of at most QINET_MAX_RATIO R.
     */
    bool (*fixed_series)(qinet_series *series, qinet_argument z, slong length);
    double max_extent;
    int parity; /* act(-z) = parity act(z); 0 if it is neither even nor odd */

    /* Lemma 1: |act^(k)(z) / k!| <= (size + growth R) / R^k for k >= 2, at a real z. R is `radius`,
     * or, if that is the height of the nearest pole, the distance to the pole. */
    double radius, size, growth;
    unsigned base_order; /* the lemma is about the antiderivative of this order */
    bool has_poles;

    /* Lemma 2: act tends to `left` at -infinity, and to `right` + z at +infinity if it is a ramp,
     * or else to `right`. It is within 2^-bits of them, and so are its first four derivatives, once
     * |z|, or z^2 if it has no poles, is at least rate (bits + delay). */
    bool is_ramp;
    int left, right;
    double rate, delay;
} qinet_activation_facts;

const qinet_activation_facts *qinet_activation_facts_of(qinet_activation activation);

/* series[k] encloses act^(k)(z) / k! on the ball z, for k < length. */
void qinet_activation_series(arb_ptr series, qinet_activation activation, const arb_t z,
                             slong length, slong precision);

/* The R of Lemma 1 at a z with |z| >= distance, rounded down. */
double qinet_activation_radius(const qinet_activation_facts *facts, double distance);

/* The |z| from which Lemma 2 holds, rounded up. */
double qinet_activation_reach(const qinet_activation_facts *facts, slong bits);

/* How many terms of the series of act^(derivative)(z + extent s) leave out at most 2^-bits on
 * |s| <= 1 (Lemma 3), or nothing if the extent is 0. `radius` is R, and 0 <= extent <= R / 2. */
slong qinet_activation_terms(const qinet_activation_facts *facts, unsigned derivative,
                             double radius, double extent, slong bits);

#endif
