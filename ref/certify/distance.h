/* The distance from a network to a reference: the target function, or an evaluator's table. */
#ifndef QINET_CERTIFY_DISTANCE_H
#define QINET_CERTIFY_DISTANCE_H

#include "ref/function/model.h"
#include <qinet/certify.h>

typedef struct {
    /* Models the reference on a cell. Returns false to be asked about smaller cells instead; the
     * model must hold even then, if only by an infinite remainder. The whole remainder counts
     * towards the distance, so it may carry a rounding error; `accuracy` is what would not be felt.
     *
     * Each cell is the part within the network's interval of some [m 2^e, (m + 1) 2^e], or, at
     * first, of two neighbouring ones. Called from several threads at once. */
    bool (*model)(qinet_model *model, const qinet_cell *cell, const mag_t accuracy,
                  const void *context);
    const void *context;
    size_t budget; /* how often it may ask for smaller cells, in each part of the interval */
} qinet_reference;

enum {
    QINET_MAX_WITNESSES = 64
};

/* Doubles at which the distance is proved to be at least `distance`: the largest first. */
typedef struct {
    size_t count;
    struct {
        double at, distance;
    } points[QINET_MAX_WITNESSES];
} qinet_witnesses;

/* One search for max |net - reference| on the network's interval. */
typedef struct {
    qinet_reference reference;
    int gap_bits;      /* cells are not searched for a gain of less than 2^-gap_bits, relatively, */
    double negligible; /* nor once they are proved to be within this */
    double notable;    /* each local peak above this is a witness; INFINITY for none */

    /* In: 0, or the distance at some double. Out: lower <= the distance at `at`, and the greatest
     * distance lies between `reached` and `upper`. */
    double lower, at;
    double reached, upper;
    qinet_witnesses witnesses;
} qinet_distance;

/* Runs the searches side by side, on one expansion of the network's derivative of this order. The
 * expansion errs by about 2^accuracy_exponent, and the results allow for that. */
QINET_CHECKED qinet_status qinet_distance_measure(qinet_distance *distances, size_t count,
                                                  const qinet_network *network, unsigned derivative,
                                                  slong accuracy_exponent,
                                                  const qinet_control *control, qinet_error *error);

#endif
