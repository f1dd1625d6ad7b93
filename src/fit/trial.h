/* One try: the network of a given width on a given layout, and how good it is. */
#ifndef QINET_FIT_TRIAL_H
#define QINET_FIT_TRIAL_H

#include "src/fit/layout.h"

typedef struct {
    qinet_network *network; /* owned */
    size_t width;
    qinet_grid_kind kind;
    double error, at; /* the largest at a sample, in exact arithmetic, and its place */
    double forward;   /* about the largest of a plain forward pass; 0 if `error` is too large */
    double work;      /* about how many multiplications it took */
} qinet_trial;

/* What a trial's two figures should be within. */
typedef struct {
    double error, forward;
} qinet_limits;

/* `strain` is NULL, or a zero for each knot of the map. It is raised to the largest error near the
 * knot, or to the error that would be as bad as the largest weight there. QINET_ERROR_LIMIT if the
 * problem is too large. */
QINET_CHECKED qinet_status qinet_trial_run(qinet_trial *trial, double *strain, qinet_layout *layout,
                                           qinet_source *source, size_t width, qinet_limits limits,
                                           qinet_error *error);

#endif
