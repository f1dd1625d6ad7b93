/* The series of tanh in fixed point: the inner loop of a certificate. */
#ifndef QINET_NETWORK_TANH_H
#define QINET_NETWORK_TANH_H

#include "ref/network/sum.h"

/* Lemma 5 holds for an extent of at most this fraction of the distance to tanh's nearest pole, and
 * of at most this multiple of the height of that pole. */
#define QINET_MAX_RATIO 0.4
#define QINET_MAX_EXTENT 3.0

/* Adds the first `length` terms of the series in s of factor g^(order)(z + extent s), where g(z) is
 * tanh z, or z tanh z if it is gated. The order is at most 5, and z and extent are exact. Returns
 * false, and adds nothing, if 128 bits cannot do that to within `tolerance`. */
bool qinet_sum_add_tanh(qinet_sum *sum, const arb_t factor, unsigned order, bool gated,
                        const arb_t z, const arb_t extent, slong length, const mag_t tolerance);

#endif
