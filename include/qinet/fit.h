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

/* With neither tolerance, the default is 1e-15 max(max |f|, V / 8), V being the total variation.
 * With both, the larger one holds. A width without a tolerance asks for the best network of at most
 * that many neurons, which is the narrowest at the default tolerance if that one is no wider. */
typedef struct {
    qinet_activation activation; /* default tanh */
    qinet_grid_kind grid;        /* default auto */
    double tolerance;            /* on max |f - net|; default 0, for none */
    double relative_tolerance;   /* the same as a multiple of max |f|; default 0, for none */
    size_t width;                /* the most neurons; default 0, for none */
    qinet_control control;
} qinet_fit_options;

QINET_API void qinet_fit_defaults(qinet_fit_options *options);

typedef struct {
    qinet_grid_kind grid;   /* the kind that was used; never AUTO */
    double tolerance;       /* the one that was aimed at */
    double estimated_error; /* the largest |f - net| that was seen at a sample; not a bound */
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

QINET_END_DECLS

#endif
