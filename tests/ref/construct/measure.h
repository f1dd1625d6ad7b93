/* The errors that the fp64 path really makes, beside what libqinet-ref proves of them. */
#ifndef QINET_TESTS_CONSTRUCT_MEASURE_H
#define QINET_TESTS_CONSTRUCT_MEASURE_H

#include <qinet_ref.h>

/* Asserts that the expression parses. */
qinet_function *construct_parse(const char *expression);

/* The network of exactly this scheme. */
qinet_network *construct_exactly(const qinet_derivatives *f, const qinet_scheme *scheme);

/* The largest error of an operator at four points in each cell, less the rounding of its value. The
 * scheme's nodes are doubles. */
double construct_operator_error(const qinet_function *f, const qinet_scheme *scheme, qinet_cut cut);

typedef struct {
    qinet_bound bound;
    qinet_certificate proof;
} construct_figures;

/* Builds the network and asserts the whole chain: each stored number lies in its envelope, the
 * measured error is below the certificate's upper bound, and its lower bound is below the theorem's
 * total with rounding. */
construct_figures construct_check_envelopes(const qinet_function *f, const qinet_scheme *scheme);

#endif
