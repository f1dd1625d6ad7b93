/* A function to be approximated, as libqinet sees it: values at doubles. */
#ifndef QINET_TARGET_H
#define QINET_TARGET_H

#include <qinet/status.h>
#include <stddef.h>

QINET_BEGIN_DECLS

typedef struct {
    /* Sets y[i] = f(x[i]) for i < count. `low` arrives as zeros; a target that knows f to more than
     * 53 bits sets low[i] = f(x[i]) - y[i]. It is called from the calling thread only, and any
     * failure that it returns ends the call that it serves, with its status and message. */
    qinet_status (*evaluate)(double *y, double *low, const double *x, size_t count, void *context,
                             qinet_error *error);
    void *context;
} qinet_target;

/* Calls the target, and refuses a value that is not finite, naming its x. */
QINET_API QINET_CHECKED qinet_status qinet_target_sample(double *y, double *low,
                                                         qinet_target target, const double *x,
                                                         size_t count, qinet_error *error);

/* The error that is asked for by default, of a target with this max |f| and total variation.
 * Rounding the weights costs in proportion to the variation. */
QINET_API double qinet_default_tolerance(double size, double variation);

/* Pairs (x[i], y[i]) in any order. A view: it owns nothing. */
typedef struct {
    const double *x, *y;
    size_t count;
} qinet_samples;

QINET_END_DECLS

#endif
