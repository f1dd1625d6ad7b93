/* The geometry of a valid scheme, in extended precision. */
#ifndef QINET_CONSTRUCT_SCHEME_H
#define QINET_CONSTRUCT_SCHEME_H

#include "src/support/double_double.h"
#include <qinet/construct.h>

/* A convolution in double-double that cancels more bits than this leaves too few. */
#define QINET_MAX_LOST_BITS 72

/* N + 2 R + 1. */
size_t qinet_scheme_kernel_count(const qinet_scheme *scheme);

/* h. */
qinet_dd qinet_scheme_spacing(const qinet_scheme *scheme);

/* x_m, for a whole number m. */
qinet_dd qinet_scheme_node(const qinet_scheme *scheme, double m);

/* The node of sample number i, counted from 0. */
qinet_dd qinet_scheme_sample_node(const qinet_scheme *scheme, size_t i);

/* The place t = (x - A) / h of a point on the grid. */
qinet_dd qinet_scheme_place(const qinet_scheme *scheme, double x);

/* Checks the activation and the bandwidth alone. */
QINET_CHECKED qinet_status qinet_scheme_check_kernel(qinet_activation activation, double bandwidth,
                                                     qinet_error *error);

/* Names the first of the values that is not finite. */
QINET_CHECKED qinet_status qinet_check_finite(const char *name, const double *values, size_t count,
                                              qinet_error *error);

/* Checks that there are `count` numbers, all finite, and copies them. */
QINET_CHECKED qinet_status qinet_extended_read(qinet_dd *copy, qinet_extended numbers, size_t count,
                                               const char *name, qinet_error *error);

/* Divides numbers by the power of two that brings the largest near 1, and returns its exponent:
 * a convolution of them then neither overflows nor loses its low parts to underflow. */
int qinet_extended_normalize(qinet_dd *numbers, size_t count);

#endif
