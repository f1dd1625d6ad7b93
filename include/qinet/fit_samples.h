/* Fitting a network to (x, y) pairs. See docs/data.md. */
#ifndef QINET_FIT_SAMPLES_H
#define QINET_FIT_SAMPLES_H

#include <qinet/fit.h>

QINET_BEGIN_DECLS

/* Why the network is not more accurate. */
typedef enum {
    QINET_SAMPLES_TOLERANCE, /* "tolerance": it is within the tolerance */
    QINET_SAMPLES_NOISE,     /* "noise": it is as close to the samples as their noise allows */
    QINET_SAMPLES_WIDTH,     /* "width": it has as many neurons as were allowed */
    QINET_SAMPLES_DATA,      /* "data": more neurons predict held-out samples no better */
    QINET_SAMPLES_BUDGET     /* "budget": the search ran out of work */
} qinet_samples_stop;

/* The name in quotes above; NULL for no such value. */
QINET_API const char *qinet_samples_stop_name(qinet_samples_stop stop);

/* Nothing here is a bound, and nothing is known of the error inside a gap between samples. */
typedef struct {
    qinet_grid_kind grid; /* the kind that was used; never AUTO */
    qinet_samples_stop stop;
    size_t count;                          /* of the samples in the interval */
    double tolerance;                      /* the one that was aimed at */
    double estimated_rms, estimated_error; /* of y - net(x) at new samples; NaN with only two x */
    double residual_rms, residual_max;     /* of y - net(x) at the samples given */
    double noise;                          /* the standard deviation of y; 0 if none showed */
    qinet_interval largest_gap;            /* the longest stretch of the interval with no sample */
} qinet_samples_report;

/* Fits samples in any order, with repeats, gaps or noise. Held-out samples choose the grid, the
 * width and the smoothing, and give the estimates. The interval may be NULL for the range of x;
 * otherwise samples outside it are passed over. At least two values of x must differ.
 *
 * The options mean what they do for qinet_fit. A tolerance that is given must hold for
 * estimated_error; the default one gives way to what the samples support.
 *
 * `report` may be NULL. After QINET_ERROR_TOLERANCE, *network is the best one that was found, for
 * the caller to free, and the report describes it. */
QINET_API QINET_CHECKED qinet_status qinet_fit_samples(
    qinet_network **network, qinet_samples_report *report, qinet_samples samples,
    const qinet_interval *interval, const qinet_fit_options *options, qinet_error *error);

QINET_END_DECLS

#endif
