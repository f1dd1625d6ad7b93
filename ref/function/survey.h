/* A first look at a function on an interval: whether it can be approximated, how large it is, and
 * where it is sharp. */
#ifndef QINET_FUNCTION_SURVEY_H
#define QINET_FUNCTION_SURVEY_H

#include <qinet/control.h>
#include <qinet/function.h>

typedef struct {
    double lower, upper; /* proved: lower <= max |f| <= upper; lower is within about 1% */
    double variation;    /* an estimate of the total variation */

    /* No value could be told from zero: lower is 0, and upper is tiny beside the terms of f, or
     * beside any double. */
    bool negligible;

    /* The ascending ends of piece_count pieces, from one end of the interval to the other. On each
     * piece f is proved to be within about 1e-6 max |f| of a polynomial of degree 16, so no feature
     * hides inside one. The pieces shrink geometrically towards a singular point. */
    double *breaks;
    size_t piece_count;
} qinet_survey;

/* Surveys the function, or a derivative of it, and proves it continuous on [lower, upper].
 *
 * QINET_ERROR_DOMAIN names a pole, a jump, an undefined stretch or a value past the largest double.
 * QINET_ERROR_UNDECIDED says where the work budget ran out. A failure leaves nothing to clear. */
QINET_CHECKED qinet_status qinet_function_survey(qinet_survey *survey,
                                                 const qinet_function *function,
                                                 unsigned derivative, double lower, double upper,
                                                 const qinet_control *control, qinet_error *error);

void qinet_survey_clear(qinet_survey *survey);

#endif
