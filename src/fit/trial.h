/* One try: the network of a given width on a given layout, and how good it is. */
#ifndef QINET_FIT_TRIAL_H
#define QINET_FIT_TRIAL_H

#include "src/fit/layout.h"

typedef struct {
    qinet_network *network; /* owned */
    size_t width;
    qinet_grid_kind kind;
    double error, at; /* the largest at a sample, in exact arithmetic, and its place */
    double forward;   /* the same for a plain forward pass; 0 if it was not measured */
} qinet_trial;

/* The forward pass is measured only if the error is at most `worthwhile`. `knot_errors` is NULL, or
 * a zero for each knot of the map, which is raised to the largest error near it. */
QINET_CHECKED qinet_status qinet_trial_run(qinet_trial *trial, double *knot_errors,
                                           qinet_layout *layout, qinet_source *source, size_t width,
                                           double worthwhile, qinet_error *error);

#endif
