/* Adding a network's neurons to the Taylor model on one cell. */
#ifndef QINET_NETWORK_NEURONS_H
#define QINET_NETWORK_NEURONS_H

#include "ref/network/branch.h"
#include "ref/network/pulse.h"

/* What is expanded, and how well. */
typedef struct {
    const qinet_parameters *network;
    unsigned derivative;
    slong accuracy_exponent; /* remainders come out at about 2^this or less */
} qinet_subject;

/* Adds those of the branch's pending neurons that are saturated on its cell, or whose series
 * converges quickly there. `indices` lists the pending ones; those that remain are moved to its
 * front. The cell's radius is zero or a power of two. False if the pulse has stopped. */
QINET_CHECKED bool qinet_neurons_absorb(qinet_branch *branch, uint32_t *indices,
                                        const qinet_subject *subject, qinet_pulse *pulse);

#endif
