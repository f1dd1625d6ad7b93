/* One choice of grid and smoothing, and how well it predicts points that it has not seen. */
#ifndef QINET_SAMPLES_CANDIDATE_H
#define QINET_SAMPLES_CANDIDATE_H

#include "src/fit/map.h"
#include "src/samples/segment.h"
#include <qinet/fit.h>

/* An error within this factor of the noise is put down to it. */
#define QINET_NOISE_MARGIN 2

/* What all candidates share. Values are in the units of the series. */
typedef struct {
    const qinet_series *series;
    const qinet_partition *partition;
    qinet_weighted points;
    qinet_interval interval;
    const qinet_fit_options *options;
    size_t max_width;
    double tolerance; /* on the largest error at a point */
    bool thorough;    /* every fold is run, however many the points */
    double work;      /* spent so far, in multiplications */
} qinet_sample_problem;

typedef struct {
    qinet_grid_kind grid;
    double cells; /* between centres in the interval, before the width is rounded and capped */
    /* The error to allow for at a point of weight 1, over the amplitude of the values. It sets the
     * ridge, the pull of the guides, the bandwidth and the halo. */
    double level;

    /* The outcome. The root mean squares are of weighted errors. */
    size_t width;
    double fitted_rms, held_out_rms;
    double max_error;   /* at any point, fitted or held out */
    double overshoot;   /* beyond the range of the values, as in a gap */
    double weight_norm; /* the 2-norm of the terms at their largest, which sets their rounding */
} qinet_candidate;

/* The error of approximation to design a grid for, over the amplitude of the values. */
double qinet_sample_aim(const qinet_sample_problem *problem, double level);

/* The map of either kind that suits that aim. It is to be cleared after a failure too. */
QINET_CHECKED qinet_status qinet_sample_map(qinet_map *map, const qinet_sample_problem *problem,
                                            qinet_grid_kind grid, double aim, qinet_error *error);

/* Finds the outcome. Raises the level if the points cannot be fitted nearly so closely. */
QINET_CHECKED qinet_status qinet_candidate_run(qinet_candidate *candidate,
                                               qinet_sample_problem *problem, qinet_error *error);

/* The network for all the points, with values multiplied by 2^exponent. */
QINET_CHECKED qinet_status qinet_candidate_network(qinet_network **network,
                                                   const qinet_candidate *candidate,
                                                   qinet_sample_problem *problem, int exponent,
                                                   qinet_error *error);

/* Finds the best candidate, and says whether the budget of work cut the search short. */
QINET_CHECKED qinet_status qinet_candidate_search(qinet_candidate *best, bool *cut_short,
                                                  qinet_sample_problem *problem,
                                                  qinet_error *error);

#endif
