/* Where a target is analytic around the interval, and how large it is there.
 *
 * A point is u + i y, in cells from the interval's middle. The target is real on the real axis, so
 * only y >= 0 is examined; and the two signs of u are listed together. */
#ifndef QINET_BOUND_DOMAIN_H
#define QINET_BOUND_DOMAIN_H

#include "ref/bound/estimate.h"

/* On one side of the middle, `size` bounds a function for near <= |u| <= far. */
typedef struct {
    double near, far, size;
} qinet_piece;

/* Pieces that cover both sides of a horizontal line, out to |u| = reach. */
typedef struct {
    double height, reach;
    qinet_piece *pieces;
    size_t count;
} qinet_profile;

typedef struct {
    const qinet_constants *constants;
    const qinet_function *function;
    qinet_profile
        samples[3]; /* of f, f^(r) and f^(r+2) on the real axis, as far as it is sampled */
    /* Of f, from height 0 upward. It is analytic on the rectangle that each line closes. */
    qinet_profile lines[QINET_MAX_CLAIMS];
    size_t line_count;
} qinet_domain;

/* Refuses a target that is not analytic where it is sampled. To be cleared whatever the status. */
qinet_status qinet_domain_init(qinet_domain *domain, const qinet_constants *constants,
                               const qinet_function *function, qinet_error *error);
void qinet_domain_clear(qinet_domain *domain);

/* Bounds |f| on the vertical sides of the rectangle |u| <= reach, |y| <= height. */
double qinet_domain_sides(const qinet_domain *domain, double reach, double height);

#endif
