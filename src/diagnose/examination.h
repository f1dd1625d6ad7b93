/* The stages of a diagnosis, in their order, and what they hand on to each other. */
#ifndef QINET_DIAGNOSE_EXAMINATION_H
#define QINET_DIAGNOSE_EXAMINATION_H

#include <qinet/diagnose.h>

/* Ascending points, with the target's values there, or else the network's. */
typedef struct {
    size_t count;
    double *x, *y, *residuals; /* net - y; one allocation, which starts at x */
} qinet_trace;

typedef struct {
    qinet_diagnosis *result;
    qinet_diagnose_options options;
    bool has_target;
    const qinet_network *whole;
    qinet_parameters network; /* the active neurons only */
    size_t *neurons;          /* their places in the whole network */
    double *centres;          /* the result->inside that are in the interval, ascending */
    bool regular;             /* the neurons make a grid, uniform or graded */
    qinet_trace trace;        /* the result owns its arrays */
    double scale;             /* max |y| */
    double variation; /* what the terms must add up to for the network to vary, over `scale` */
    /* The root sum of squares of the changes in the network when each parameter changes by its own
     * size, at the worst point, over `scale`. */
    double sensitivity;
} qinet_examination;

qinet_status qinet_examine_geometry(qinet_examination *exam, qinet_error *error);
qinet_status qinet_examine_error(qinet_examination *exam, qinet_error *error);
qinet_status qinet_examine_cancellation(qinet_examination *exam, qinet_error *error);
qinet_status qinet_examine_design(qinet_examination *exam, qinet_error *error);
qinet_status qinet_examine_hessian(qinet_examination *exam, qinet_error *error);
qinet_status qinet_examine_limit(qinet_examination *exam, qinet_error *error);

/* Copies at most `count` >= 2 points, evenly by rank and with both ends. Free thinned->x. */
qinet_status qinet_trace_thin(qinet_trace *thinned, const qinet_trace *trace, size_t count,
                              qinet_error *error);

/* The points for a matrix with this many columns: all, if they are few. */
qinet_status qinet_trace_for_matrix(qinet_trace *thinned, const qinet_trace *trace, size_t columns,
                                    qinet_error *error);

/* z[i] = w x[i] + b for one neuron. */
void qinet_trace_arguments(double *z, const qinet_trace *trace, const qinet_parameters *network,
                           size_t neuron);

/* Overwrites the column-major matrix, and allocates the spectrum. */
qinet_status qinet_singular_values(qinet_spectrum *spectrum, double *matrix, size_t rows,
                                   size_t columns, qinet_error *error);

/* Reports the stage, and so gives the caller a chance to cancel. */
qinet_status qinet_examination_report(const qinet_examination *exam, const char *stage,
                                      double fraction, qinet_error *error);

#endif
