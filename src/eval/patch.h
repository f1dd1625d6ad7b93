/* One polynomial of a sketch: interpolating it, and cutting pieces from it. */
#ifndef QINET_EVAL_PATCH_H
#define QINET_EVAL_PATCH_H

#include "src/support/double_double.h"
#include <qinet/evaluator.h>

enum {
    QINET_PATCH_DEGREE = 32,
    QINET_PATCH_NODES = QINET_PATCH_DEGREE + 1
};

/* The network is 2^exponent sum_k terms[k] s^k at x = centre + radius s, for |s| <= 1. That reaches
 * beyond the span by a margin, and so holds all the points of any piece that meets the span. */
typedef struct {
    qinet_interval span;
    double centre, radius;
    double spacing; /* a power of two: the length of the longest pieces that are accurate */
    int exponent;
    int length; /* 0 if the span has so few doubles that each is to have a piece to itself */
    qinet_dd terms[QINET_PATCH_NODES];
} qinet_patch;

/* cosines[k] = cos(pi k / QINET_PATCH_DEGREE), over one period. */
typedef struct {
    qinet_dd cosines[2 * QINET_PATCH_DEGREE];
} qinet_chebyshev;

void qinet_chebyshev_init(qinet_chebyshev *chebyshev);

/* A patch with no polynomial yet, whose margins stop at the ends of the whole interval. */
qinet_patch qinet_patch_over(qinet_interval span, qinet_interval whole);

/* Its Chebyshev nodes, in ascending order. */
qinet_dd qinet_patch_node(const qinet_patch *patch, const qinet_chebyshev *chebyshev, int node);

/* Interpolates the values at the nodes. False if the series has not converged to the tolerance. */
bool qinet_patch_interpolate(qinet_patch *patch, const qinet_chebyshev *chebyshev,
                             const qinet_dd *values, double tolerance);

/* |polynomial at x - value|. */
double qinet_patch_misfit(const qinet_patch *patch, double x, qinet_dd value);

/* Sets the spacing at which a piece errs by at most `tolerance`, and departs from its constant term
 * by at most `swing`. */
void qinet_patch_choose_spacing(qinet_patch *patch, double tolerance, double swing);

/* The piece for x = centre + length t, |t| <= 1/2. */
qinet_eval_piece qinet_patch_cut(const qinet_patch *patch, double centre, double length);

#endif
