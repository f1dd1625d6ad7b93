/* Taylor models of a network on cells that cover its interval.
 *
 * The cells are the leaves of a binary tree. A neuron is expanded on the largest cells where its
 * series converges quickly, or replaced by its asymptote, and what a cell has gathered is handed
 * down to its halves. A neuron is so expanded on about twenty cells, however sharp the others. */
#ifndef QINET_NETWORK_EXPANSION_H
#define QINET_NETWORK_EXPANSION_H

#include "ref/network/neurons.h"

/* The top of the tree, which leaves parts that can be walked independently. */
typedef struct {
    qinet_subject subject;
    qinet_stack parts;  /* from left to right */
    uint32_t **pending; /* the neurons that each part lacks */
    size_t capacity;    /* of `pending` */
} qinet_expansion;

/* False if the pulse has stopped. The expansion is to be cleared in either case. */
QINET_CHECKED bool qinet_expansion_init(qinet_expansion *expansion, qinet_subject subject,
                                        qinet_pulse *pulse);
void qinet_expansion_clear(qinet_expansion *expansion);

/* Receives a leaf. Its cell is [m 2^e, (m + 1) 2^e] or two of those, and may overhang an end of the
 * interval. Returns false to stop. */
typedef bool (*qinet_leaf_visitor)(const qinet_branch *leaf, void *context);

/* Visits the leaves of a part, from left to right. False if the pulse or the visitor stops it. */
bool qinet_expansion_walk(const qinet_expansion *expansion, size_t part, qinet_leaf_visitor visit,
                          void *context, qinet_pulse *pulse);

/* Encloses the subject at one point. False if the pulse has stopped. */
QINET_CHECKED bool qinet_subject_value(arb_t value, const qinet_subject *subject, const arf_t x,
                                       qinet_pulse *pulse);

#endif
