/* The training set, and the three systems of units in which training sees a network.
 *
 *   user's     those of the samples as given.
 *   scaled     x and y divided by powers of two, so that nothing overflows. The change is exact:
 *              a network here has the very digits that will be stored.
 *   standard   x and y mapped onto [-1, 1]. The optimizers take their steps here, which makes them
 *              indifferent to the interval and to the size of the target.
 *
 * A vector of parameters is laid out as in jacobian.h. */
#ifndef QINET_TRAIN_SET_H
#define QINET_TRAIN_SET_H

#include "src/support/double_double.h"
#include "src/train/arena.h"
#include <qinet/train.h>

/* scaled = middle + radius * standard. */
typedef struct {
    double middle, radius;
} qinet_axis;

typedef struct {
    qinet_activation activation;
    qinet_interval interval; /* the user's */
    size_t count;
    double *x, *y, *low;             /* scaled, by ascending x */
    double *standard_x, *standard_y; /* y less the middle of its range, over its radius */
    qinet_axis x_axis, y_axis;
    int x_exponent, y_exponent; /* user's = 2^exponent * scaled */
    double norm;                /* of y, or 1 if y is zero */
    qinet_dd *values;           /* scratch */
} qinet_training_set;

void qinet_set_allocate(qinet_training_set *set, qinet_arena *arena, qinet_activation activation,
                        size_t count);

/* Checks and copies the samples, as qinet_train_samples takes them. The count may fall. */
QINET_CHECKED qinet_status qinet_set_fill(qinet_training_set *set, qinet_samples samples,
                                          const double *low, const qinet_interval *interval,
                                          qinet_error *error);

/* Takes `count` <= set->count different samples, at or soon after the ascending standard `places`.
 * The units stay those of the set. The places may be subset->standard_x. */
void qinet_set_thin(qinet_training_set *subset, const qinet_training_set *set, const double *places,
                    size_t count);

/* A vector of parameters, seen as a network on the span of the samples. */
qinet_parameters qinet_set_scaled_view(const qinet_training_set *set, const double *scaled,
                                       size_t width);
qinet_parameters qinet_set_standard_view(const qinet_training_set *set, const double *standard,
                                         size_t width);

/* Changes of units. The output may be the input. */
void qinet_set_to_standard(double *standard, const qinet_training_set *set, const double *scaled,
                           size_t width);
void qinet_set_from_standard(double *scaled, const qinet_training_set *set, const double *standard,
                             size_t width);
void qinet_set_from_user(double *scaled, const qinet_training_set *set,
                         const qinet_parameters *network);
void qinet_set_to_user(double *user, const qinet_training_set *set, const double *scaled,
                       size_t width);

/* The relative L2 error of a scaled network, evaluated in double-double. Unless it is NULL,
 * residual[i] = y[i] - net(x[i]). */
QINET_CHECKED qinet_status qinet_set_measure(double *relative, double *residual,
                                             const qinet_training_set *set, const double *scaled,
                                             size_t width, qinet_error *error);

#endif
