/* Networks for tests. */
#ifndef QINET_TESTS_NETWORKS_H
#define QINET_TESTS_NETWORKS_H

#include "src/support/random.h"
#include <qinet/network.h>

/* Asserts that the parameters are valid. */
qinet_network *network_make(qinet_parameters parameters);

/* Unsorted neurons with centres in and around the interval, and weights in [-1, 1]. Slopes have
 * both signs; a few are zero, and the others are from 0.1 to `sharpness` over half the interval. */
qinet_network *network_random(qinet_random *random, qinet_activation activation,
                              qinet_interval interval, size_t width, double sharpness);

#endif
