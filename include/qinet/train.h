/* Training a network of a given width on samples. docs/training.md describes the methods. */
#ifndef QINET_TRAIN_H
#define QINET_TRAIN_H

#include <qinet/control.h>
#include <qinet/network.h>
#include <qinet/target.h>
#include <stdint.h>

QINET_BEGIN_DECLS

/* The most memory that one trainer may need, in bytes. A larger job is refused before it starts. */
#define QINET_TRAIN_MAX_MEMORY ((uint64_t)1 << 32)

/* The most points at which qinet_train samples a target. */
#define QINET_TRAIN_MAX_SAMPLES ((size_t)1 << 22)

/* The number of points on which qinet_relative_l2 compares a network with its target. */
#define QINET_TEST_POINTS 4096

typedef enum {
    QINET_OPTIMIZER_GRID,           /* "grid": moves the centres as one smooth grid */
    QINET_OPTIMIZER_LM,             /* "lm": Levenberg-Marquardt with variable projection */
    QINET_OPTIMIZER_ADAM,           /* "adam" */
    QINET_OPTIMIZER_LBFGS,          /* "lbfgs" */
    QINET_OPTIMIZER_BFGS,           /* "bfgs" */
    QINET_OPTIMIZER_SSBROYDEN,      /* "ssbroyden": the self-scaled Broyden method */
    QINET_OPTIMIZER_ADAM_SSBROYDEN, /* "adam+ssbroyden": one after the other */
    QINET_OPTIMIZER_COUNT
} qinet_optimizer;

/* The name in quotes above; NULL for no optimizer. */
QINET_API const char *qinet_optimizer_name(qinet_optimizer optimizer);

/* The inverse of qinet_optimizer_name, in any letter case. */
QINET_API QINET_CHECKED qinet_status qinet_optimizer_parse(qinet_optimizer *optimizer,
                                                           const char *name, qinet_error *error);

typedef enum {
    QINET_START_AUTO, /* `initial` if there is one; else QI for grid and lm, RANDOM for the rest */
    QINET_START_QI,   /* the quasi-interpolant's uniform grid, with a least-squares readout */
    QINET_START_RANDOM, /* PyTorch's default distribution, for x and y scaled to [-1, 1] */
    QINET_START_NETWORK /* `initial` */
} qinet_start;

/* "auto", "qi", "random" or "network". */
QINET_API const char *qinet_start_name(qinet_start start);

typedef enum {
    QINET_STOP_RUNNING,    /* another step may help */
    QINET_STOP_PRECISION,  /* the error is down to the rounding of doubles */
    QINET_STOP_TOLERANCE,  /* the error is down to the tolerance in the options */
    QINET_STOP_STALLED,    /* steps no longer help */
    QINET_STOP_ITERATIONS, /* the iteration limit was reached */
    QINET_STOP_INTERRUPTED /* the progress callback asked to stop */
} qinet_stop;

/* "running", "precision", "tolerance", "stalled", "iterations" or "interrupted". */
QINET_API const char *qinet_stop_name(qinet_stop stop);

/* The same as a phrase for a person. */
QINET_API const char *qinet_stop_description(qinet_stop stop);

/* Each error is the relative L2 error on the training samples, |net - y| / |y|. */
typedef struct {
    size_t samples;    /* in the interval */
    size_t iterations; /* steps taken */
    qinet_stop stop;
    qinet_start start;   /* the one that was used; never AUTO */
    double start_error;  /* before the first step */
    double latest_error; /* after the last step */
    double error;        /* of the best network, which is the one that is returned */
    size_t active;       /* how many of its neurons have an outer weight other than 0 */
    double max_slope;    /* its largest |w| */
    double max_weight;   /* its largest |v| */
} qinet_train_report;

typedef struct {
    size_t width;                 /* default 64; `initial` overrides it */
    qinet_activation activation;  /* default tanh; `initial` overrides it */
    qinet_optimizer optimizer;    /* default grid */
    qinet_start start;            /* default auto */
    const qinet_network *initial; /* the network to start from, or NULL; it is copied */
    uint64_t seed;                /* of the random start; default 0 */
    size_t samples;               /* evenly spaced, at which a target is sampled; default 256 */
    size_t iterations;            /* the limit; default 0, for the optimizer's own */
    double tolerance;             /* stop at this error; default 0 */
    double learning_rate;         /* Adam's, at its first step; default 0.01 */
    /* If not NULL, called with control.context before the first step and after each one. */
    void (*observe)(const qinet_train_report *report, void *context);
    qinet_control control;
} qinet_train_options;

QINET_API void qinet_train_defaults(qinet_train_options *options);

/* Samples the target, trains until a stopping test holds, and returns the best network. `report`
 * may be NULL. Cancelling is no failure: the report says so. Divergence is
 * QINET_ERROR_TOLERANCE, and a job past QINET_TRAIN_MAX_MEMORY is QINET_ERROR_LIMIT. */
QINET_API QINET_CHECKED qinet_status qinet_train(qinet_network **network,
                                                 qinet_train_report *report, qinet_target target,
                                                 qinet_interval interval,
                                                 const qinet_train_options *options,
                                                 qinet_error *error);

/* The same on samples. `low` is NULL, or holds f(x[i]) - y[i]. The interval may be NULL for the
 * range of x; samples outside it are left out. */
QINET_API QINET_CHECKED qinet_status qinet_train_samples(
    qinet_network **network, qinet_train_report *report, qinet_samples samples, const double *low,
    const qinet_interval *interval, const qinet_train_options *options, qinet_error *error);

/* Training, one step at a time. One thread may use a trainer at a time. */
typedef struct qinet_trainer qinet_trainer;

/* Takes the arguments of qinet_train_samples, copies them, and makes the start. */
QINET_API QINET_CHECKED qinet_status qinet_trainer_new(qinet_trainer **trainer,
                                                       qinet_samples samples, const double *low,
                                                       const qinet_interval *interval,
                                                       const qinet_train_options *options,
                                                       qinet_error *error);

/* Takes one step, unless the report says that training has stopped. After a failure the best
 * network so far can still be had. */
QINET_API QINET_CHECKED qinet_status qinet_trainer_step(qinet_trainer *trainer, qinet_error *error);

/* A view that lives as long as the trainer, and that each step updates. */
QINET_API const qinet_train_report *qinet_trainer_report(const qinet_trainer *trainer);

/* A copy of the best network so far. */
QINET_API QINET_CHECKED qinet_status qinet_trainer_network(qinet_network **network,
                                                           const qinet_trainer *trainer,
                                                           qinet_error *error);

QINET_API void qinet_trainer_free(qinet_trainer *trainer);

/* |net - f| / |f| in the 2-norm on the midpoints of QINET_TEST_POINTS equal cells of the network's
 * interval, with the network in extended precision; |net| itself if f vanishes there. */
QINET_API QINET_CHECKED qinet_status qinet_relative_l2(double *value, const qinet_network *network,
                                                       qinet_target target, qinet_error *error);

QINET_END_DECLS

#endif
