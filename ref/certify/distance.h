/* One pass over the interval: the distances from a network to a function and to a table. */
#ifndef QINET_CERTIFY_DISTANCE_H
#define QINET_CERTIFY_DISTANCE_H

#include "ref/network/neurons.h"
#include <qinet/evaluator.h>
#include <qinet/function.h>

enum {
    QINET_MAX_WITNESSES = 64
};

/* A double at which the distance is proved to be at least `distance`. */
typedef struct {
    double at, distance;
} qinet_witness;

typedef struct {
    size_t count;
    qinet_witness points[QINET_MAX_WITNESSES]; /* the largest first */
} qinet_witnesses;

/* What a pass is asked. */
typedef struct {
    qinet_subject subject;
    const qinet_function *function;
    slong max_degree, precision;   /* of the function's models */
    const qinet_eval_table *table; /* or NULL */
    slong table_exponent;          /* terms below 2^this are bounded, not compared with the table */

    int gap_bits;      /* cells are not searched for a gain of less than 2^-gap_bits, relatively, */
    double negligible; /* nor once their error is proved to be at most this */
    double notable;    /* a cell whose error exceeds this gives a witness; INFINITY for none */
} qinet_pass;

/* What it finds. Each figure is rounded outward. */
typedef struct {
    qinet_witness worst;
    double reached, upper; /* reached <= max |f - net| <= upper, over real x and not just doubles */
    qinet_witnesses witnesses;
    bool exhausted; /* the work budget ran out, so that `upper` may be far too large */
    double table;   /* at least |table - net| at every double */
} qinet_distance;

/* `known` is the worst witness so far, which saves searching the cells that stay below it. */
QINET_CHECKED qinet_status qinet_distance_measure(qinet_distance *distance, const qinet_pass *pass,
                                                  qinet_witness known, const qinet_control *control,
                                                  qinet_error *error);

#endif
