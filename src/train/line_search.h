/* The line search of the quasi-Newton methods, and their rule for giving up. */
#ifndef QINET_TRAIN_LINE_SEARCH_H
#define QINET_TRAIN_LINE_SEARCH_H

#include "src/train/loss.h"

typedef struct {
    double *direction;     /* the caller's proposal */
    double *step, *change; /* after a success: s and y, by which the point and gradient moved */
    double length;         /* after a success: s = length * direction */
    double slope;          /* after a success: direction . gradient, before the step */
    double failed_at;      /* the loss at the last failure, or 0 */
    bool exhausted;        /* two failures with next to no gain between them */
} qinet_line_search;

void qinet_line_search_allocate(qinet_line_search *line, qinet_arena *arena, size_t size);

/* Moves the loss's point along the direction, to where the strong Wolfe conditions hold, which
 * makes s . y positive. After a failure the point has not moved, and the caller should forget what
 * it has learnt of the curvature. */
bool qinet_line_search_run(qinet_line_search *line, qinet_loss *loss);

#endif
