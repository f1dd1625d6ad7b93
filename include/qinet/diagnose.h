/* What limits a network, whoever made it. Every figure is sampled; none is a bound.
 * docs/diagnosis.md defines them. */
#ifndef QINET_DIAGNOSE_H
#define QINET_DIAGNOSE_H

#include <qinet/control.h>
#include <qinet/network.h>
#include <qinet/target.h>

QINET_BEGIN_DECLS

typedef struct {
    /* What the network should match: a target, or samples, or by default neither. Samples outside
     * the network's interval are passed over. */
    qinet_target target;
    qinet_samples samples;
    /* The parts whose cost is cubic in the width are left out for more active neurons than this. */
    size_t max_design_width;  /* default 1024; 0 also leaves out the trial of an even grid */
    size_t max_hessian_width; /* default 512 */
    qinet_control control;
} qinet_diagnose_options;

/* The most that either of those limits can be. */
#define QINET_DIAGNOSE_MAX_WIDTH ((size_t)4096)

QINET_API void qinet_diagnose_defaults(qinet_diagnose_options *options);

typedef enum {
    QINET_LIMIT_NONE,             /* "none": the error is that of rounding to doubles */
    QINET_LIMIT_UNKNOWN,          /* "unknown": no fault shows without a target */
    QINET_LIMIT_NOISE,            /* "noise" in the samples */
    QINET_LIMIT_SINGLE_PRECISION, /* "single_precision": parameters were rounded to floats */
    QINET_LIMIT_CANCELLATION,     /* "cancellation" among large outer weights */
    QINET_LIMIT_HALO,             /* "halo": too few centres beyond an end */
    QINET_LIMIT_ALIASING,         /* "aliasing": lambda is too large */
    QINET_LIMIT_WIDTH,            /* "width": too few neurons */
    QINET_LIMIT_STALLED,          /* "stalled": other outer weights would do far better */
    QINET_LIMIT_PLACEMENT         /* "placement": other centres and slopes would */
} qinet_limit;

/* The name in quotes above; NULL for no such value. */
QINET_API const char *qinet_limit_name(qinet_limit limit);

/* Of absolute values. */
typedef struct {
    double mean, median, max;
} qinet_spread;

/* Numbers in descending order. The count is 0 if they were left out. */
typedef struct {
    size_t count;
    double *values;
} qinet_spectrum;

typedef struct {
    /* Neurons whose outer weight is not zero, or all of them if none is. Only these are counted. */
    size_t active;
    /* Centres in the interval; centres below and above it; and neurons that are flat across it. */
    size_t inside, halo_below, halo_above, saturated;
    double lambda;         /* the median of slope * local spacing of the centres inside */
    double nominal_lambda; /* the mean slope * the interval's length / active */
    double good_lambda;    /* what suits the activation at full precision */
    qinet_spread slopes, weights;
    double cancellation;   /* max (|c| + sum |v act|) / max |net| */
    double rounding_error; /* the most that a forward pass in doubles lost, over max |net| */
    bool single_precision; /* every parameter is a float, and not all are round numbers */

    /* Ascending points, the target there (or else the network), and net - y. */
    size_t points;
    double *x, *y, *residuals;
    /* NaN without a target. The first is absolute. */
    double max_error, max_error_at, relative_l2;

    /* The design matrix holds each neuron's values at `design_points` points, less their mean. */
    size_t design_points, rank;
    qinet_spectrum singular_values;
    /* frontier.values[k] is the relative L2 error of the best constant and outer weights for the
     * neurons frontier_neurons[0..k), as orthogonal matching pursuit picks them. Without a target
     * they are fitted to the network itself. */
    qinet_spectrum frontier;
    size_t *frontier_neurons;

    /* Eigenvalues for the mean squared error, in 3 * active + 1 parameters. Without a target there
     * is no residual, and the two are the same. */
    qinet_spectrum hessian, gauss_newton;

    qinet_limit limit;
    bool width_suffices; /* an even grid of this width was tried, and does far better */
    char summary[512];   /* the limit and its evidence, as a sentence */
} qinet_diagnosis;

QINET_API QINET_CHECKED qinet_status qinet_diagnose(qinet_diagnosis **diagnosis,
                                                    const qinet_network *network,
                                                    const qinet_diagnose_options *options,
                                                    qinet_error *error);

/* Frees its arrays too. */
QINET_API void qinet_diagnosis_free(qinet_diagnosis *diagnosis);

/* The fewest neurons on the frontier whose error is within the tolerance, or SIZE_MAX. */
QINET_API size_t qinet_diagnosis_neurons_needed(const qinet_diagnosis *diagnosis,
                                                double relative_l2);

QINET_END_DECLS

#endif
