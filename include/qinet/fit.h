/* Fitting a network to a function that is known by its values. See docs/fitting.md. */
#ifndef QINET_FIT_H
#define QINET_FIT_H

#include <qinet/control.h>
#include <qinet/network.h>
#include <qinet/target.h>

QINET_BEGIN_DECLS

/* The widest network that a fit tries unless it is given a width. */
#define QINET_FIT_DEFAULT_MAX_WIDTH ((size_t)100000)

/* The most memory that one least-squares problem may take, in bytes. */
#define QINET_FIT_MAX_MEMORY (1ULL << 31)

typedef enum {
    QINET_GRID_AUTO,    /* "auto": whichever of the next two gives the narrower network */
    QINET_GRID_UNIFORM, /* "uniform": evenly spaced centres, and one slope */
    QINET_GRID_GRADED   /* "graded": centres that crowd where the function is sharp */
} qinet_grid_kind;

/* The name in quotes above; NULL for no kind. */
QINET_API const char *qinet_grid_name(qinet_grid_kind grid);

/* With neither tolerance, qinet_default_tolerance holds; with both, the larger one. A width without
 * a tolerance asks for the best network of at most that many neurons, whatever its error. */
typedef struct {
    qinet_activation activation; /* default tanh */
    qinet_grid_kind grid;        /* default auto */
    double tolerance;            /* on max |f - net|; default 0, for none */
    double relative_tolerance;   /* the same as a multiple of max |f|; default 0, for none */
    size_t width;                /* the most neurons; default 0, for none */
    qinet_control control;
} qinet_fit_options;

QINET_API void qinet_fit_defaults(qinet_fit_options *options);

/* Refuses options that are out of range, as each fit does first. */
QINET_API QINET_CHECKED qinet_status qinet_fit_check(const qinet_fit_options *options,
                                                     qinet_error *error);

typedef struct {
    qinet_grid_kind grid;   /* the kind that was used; never AUTO */
    double tolerance;       /* the one that held; infinite for a width alone */
    double estimated_error; /* the largest |f - net| that was seen at a sample; not a bound */
    double worst_at;        /* where that was */
    double noise;           /* an estimate of the noise in the values, or 0 if none showed */
    size_t evaluations;     /* of the function */
} qinet_fit_report;

/* Finds a narrow network whose estimated error is within the tolerance. The target is sampled
 * inside the interval only. If its values are noisy, as those computed in plain doubles are, the
 * default tolerance rises to their noise. A feature that falls between all samples goes unseen:
 * only qinet_fit_function, in libqinet-ref, proves its result.
 *
 * `report` may be NULL. After QINET_ERROR_TOLERANCE, *network is the best one that was found, for
 * the caller to free, and the report describes it. */
QINET_API QINET_CHECKED qinet_status qinet_fit(qinet_network **network, qinet_fit_report *report,
                                               qinet_target target, qinet_interval interval,
                                               const qinet_fit_options *options,
                                               qinet_error *error);

/* What is known of a target beyond its values at doubles. All zeros knows nothing. */
typedef struct {
    /* Ascending points that cut the interval into pieces in which no feature hides. The fit looks
     * at every piece, and at all scales round a point that is listed twice. */
    const double *breaks;
    size_t break_count;
    /* NULL, or sets y[i] + low[i] = f(x[i] + x_low[i]), given the target's context. An end-point
     * singularity such as that of sqrt(1 - x) shows only between the doubles. A target that has
     * this is taken to be free of noise. */
    qinet_status (*evaluate_between)(double *y, double *low, const double *x, const double *x_low,
                                     size_t count, void *context, qinet_error *error);
    /* Makes the fit aim at 2^-caution times the error that it would otherwise accept. */
    double caution;
} qinet_fit_guide;

/* qinet_fit, with a guide. */
QINET_API QINET_CHECKED qinet_status qinet_fit_guided(qinet_network **network,
                                                      qinet_fit_report *report, qinet_target target,
                                                      const qinet_fit_guide *guide,
                                                      qinet_interval interval,
                                                      const qinet_fit_options *options,
                                                      qinet_error *error);

QINET_END_DECLS

#endif
