/* Random networks, and their values by plain MPFR: a reference that shares nothing with qinet. */
#ifndef QINET_TESTS_NETWORKS_H
#define QINET_TESTS_NETWORKS_H

#include "src/support/random.h"
#include <mpfr.h>
#include <qinet/network.h>

/* The activation or a derivative of it, from closed forms, at about the precision of `value`. The
 * error is small beside max(1, |z|), not beside the value. */
void reference_activation(mpfr_t value, qinet_activation activation, unsigned derivative,
                          const mpfr_t z);

/* The network or a derivative of it. Every operation has the precision of `value`. */
void reference_network(mpfr_t value, const qinet_network *network, unsigned derivative, double x);

/* Asserts that the parameters are valid. */
qinet_network *network_make(qinet_parameters parameters);

/* Unsorted neurons with centres in and around the interval, and weights in [-1, 1]. Slopes have
 * both signs; a few are zero, and the others are from 0.1 to `sharpness` over half the interval. */
qinet_network *network_random(qinet_random *random, qinet_activation activation,
                              qinet_interval interval, size_t width, double sharpness);

#endif
