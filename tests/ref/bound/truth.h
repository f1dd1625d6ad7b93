/* The errors that the theorem bounds, measured in Arb from the definitions. */
#ifndef QINET_TESTS_BOUND_TRUTH_H
#define QINET_TESTS_BOUND_TRUTH_H

#include <qinet/bound.h>

/* Lower bounds: the largest errors at some dozens of points, the ends among them. */
typedef struct {
    double cut_samples, cut_kernels, network;
} true_errors;

true_errors measure_errors(const char *expression, const qinet_scheme *scheme);

/* qinet_bound_compute, which must succeed. */
qinet_bound bound_of(const char *expression, const qinet_scheme *scheme,
                     const qinet_bound_options *options);

#endif
