/* A look at the function at all the scales that matter: the interval is halved until a polynomial
 * of low degree resolves each piece. Grids for any looser tolerance can be read off the result. */
#ifndef QINET_FIT_SCAN_H
#define QINET_FIT_SCAN_H

#include "src/fit/piece.h"

typedef struct {
    qinet_piece *pieces; /* the whole interval comes first */
    size_t count, capacity;
    double least, most;     /* of the values */
    double variation;       /* the total variation, slightly underestimated */
    double sensitivity;     /* max |x f'(x)|, likewise */
    double noise;           /* about the largest error in a value, or 0 */
    qinet_piece unresolved; /* the worst one that should have been halved, or all zeros */
    bool exhausted;         /* the function needs more cells or pieces than the budget */
} qinet_scan;

/* Resolves the function to its tolerance, unless that takes more than `budget` pieces or cells. The
 * scan is to be cleared after a failure too. */
QINET_CHECKED qinet_status qinet_scan_function(qinet_scan *scan, qinet_source *source,
                                               size_t budget, qinet_error *error);

void qinet_scan_clear(qinet_scan *scan);

/* Half the range of the values. */
double qinet_scan_swing(const qinet_scan *scan);

static inline bool qinet_has_tolerance(const qinet_fit_options *options) {
    return options->tolerance > 0 || options->relative_tolerance > 0;
}

/* The tolerance that the options ask for; or else the default, or less if they give a width. */
double qinet_scan_tolerance(const qinet_scan *scan, const qinet_fit_options *options);

/* The least error that a network can be hoped to reach, for rounding and noise. */
double qinet_scan_floor(const qinet_scan *scan);

#endif
