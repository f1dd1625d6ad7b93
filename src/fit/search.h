/* The search among layouts and widths. */
#ifndef QINET_FIT_SEARCH_H
#define QINET_FIT_SEARCH_H

#include "src/fit/trial.h"

typedef struct {
    qinet_source *source;
    const qinet_scan *scan;
    size_t most_width;
    qinet_limits limits;
    /* The narrowest trial within both limits; failing that, the one that comes nearest. */
    qinet_trial best;
    double work, last_work; /* of all trials, and of the latest */
    /* A miss by at most this factor is put down to noise in the values, and ends the search. */
    double noise_allowance;
    bool cramped; /* a layout might have served, but for the greatest width */
} qinet_search;

/* Up to this width, trials are cheap whatever the grid. */
#define QINET_CHEAP_WIDTH 400
/* Up to this width, it may pay to leave the ends of a graded map bare. */
#define QINET_FEW_NEURONS 64

/* The greatest width to allow a search for a network of at most `width`: it starts wider than it
 * ends. */
static inline size_t qinet_search_room(size_t width) {
    return 2 * width + 256;
}

/* The same search with nothing tried yet. */
qinet_search qinet_search_afresh(const qinet_search *search);

/* How many times its limit the worse of a trial's two figures is. */
double qinet_search_excess(const qinet_search *search, const qinet_trial *trial);

bool qinet_search_succeeded(const qinet_search *search);

/* Whether the options allow this kind of grid. */
bool qinet_search_allows(const qinet_search *search, qinet_grid_kind kind);

/* The least error that is worth aiming at. */
double qinet_search_aim(const qinet_search *search);

/* One of three values, by whether trials are cheap, costly or very costly. Effort is counted in
 * operations, never in time, so that results are reproducible. */
size_t qinet_search_by_cost(const qinet_search *search, size_t cheap, size_t costly,
                            size_t very_costly);

/* Whether the best network misses the limit by so little that noise may be the cause. */
bool qinet_search_met_noise(const qinet_search *search);

/* Whether the work budget has run out. */
bool qinet_search_is_spent(const qinet_search *search);

/* Takes the trial's network, if it has one, and keeps it if it is the best so far. */
void qinet_search_offer(qinet_search *search, qinet_trial trial);

/* After a trial the knots of a graded layout may move, so as to even out the error. */
typedef enum {
    QINET_KEEP_KNOTS,
    QINET_BALANCE_TO_LIMIT, /* a little below the limit */
    QINET_BALANCE_AT_LEVEL  /* a little below the largest that it was */
} qinet_balancing;

/* Tries a width, and offers the network. *outcome gets the figures, which are infinite if the
 * problem is past a limit. */

QINET_CHECKED qinet_status qinet_search_try(qinet_trial *outcome, qinet_search *search,
                                            qinet_layout *layout, size_t width,
                                            qinet_balancing balancing, qinet_error *error);

/* Looks for the narrowest network within the limits. It may find no network at all. */
QINET_CHECKED qinet_status qinet_search_narrowest(qinet_search *search, qinet_error *error);

/* Looks for the least error at a width that is too narrow for the limits. It too may find none. */
QINET_CHECKED qinet_status qinet_search_closest(qinet_search *search, size_t width,
                                                qinet_error *error);

/* Narrows a network that is within the limits by bisection, with the layouts of
 * qinet_search_closest. They do better than those of the narrowest search at a few digits. */
QINET_CHECKED qinet_status qinet_search_shrink(qinet_search *search, qinet_error *error);

#endif
