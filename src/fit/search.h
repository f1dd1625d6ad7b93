/* The search among layouts and widths. */
#ifndef QINET_FIT_SEARCH_H
#define QINET_FIT_SEARCH_H

#include "src/fit/trial.h"

typedef struct {
    qinet_source *source;
    const qinet_scan *scan;
    size_t most_width;
    double error_limit, forward_limit; /* on what a trial measures */
    /* The narrowest trial within both limits; failing that, the one that comes nearest. */
    qinet_trial best;
    bool cramped; /* a layout might have served, but for the greatest width or the memory */
} qinet_search;

/* How many times its limit the worse of a trial's two figures is. */
double qinet_search_excess(const qinet_search *search, const qinet_trial *trial);

/* Looks for the narrowest network within the limits. It may find none at all. */
QINET_CHECKED qinet_status qinet_search_narrowest(qinet_search *search, qinet_error *error);

/* Looks for the least error at a width that is too narrow for the limits, and finds a network. */
QINET_CHECKED qinet_status qinet_search_closest(qinet_search *search, size_t width,
                                                qinet_error *error);

#endif
