/* The greatest magnitude of Taylor models, by branch and bound. */
#ifndef QINET_CERTIFY_PEAK_H
#define QINET_CERTIFY_PEAK_H

#include "ref/certify/distance.h"
#include "ref/network/branch.h"

/* A search that goes on from cell to cell. */
typedef struct {
    const qinet_pass *pass;
    qinet_distance *distance; /* what has been found */
    qinet_stack stack;
    /* The greatest upper ends of the enclosures of values so far: at doubles, and anywhere. The
     * upper bound cannot come out below them, so a cell that is hardly above them is done. */
    arf_t at_doubles, anywhere;
} qinet_peak;

void qinet_peak_init(qinet_peak *peak, const qinet_pass *pass, qinet_distance *distance);
void qinet_peak_clear(qinet_peak *peak);

/* Searches the branch on peak->stack, and takes it off. False if there is no memory. */
QINET_CHECKED bool qinet_peak_search(qinet_peak *peak);

/* Takes what was found elsewhere into account. */
void qinet_distance_merge(qinet_distance *distance, const qinet_distance *other);

#endif
