/* From a target to the numbers that a network is made from. */
#ifndef QINET_CONSTRUCT_SAMPLE_H
#define QINET_CONSTRUCT_SAMPLE_H

#include "src/construct/weights.h"

/* Fills data->samples, which has room for them, and data->at_anchor. */
QINET_CHECKED qinet_status qinet_construct_sample(qinet_construct_data *data,
                                                  const qinet_scheme *scheme,
                                                  const qinet_derivatives *f,
                                                  const qinet_control *control, qinet_error *error);

/* Sets y[i] = target(x[i]), in batches between which the caller may cancel. */
QINET_CHECKED qinet_status qinet_construct_values(qinet_dd *y, qinet_target target, const double *x,
                                                  size_t count, const qinet_control *control,
                                                  qinet_error *error);

#endif
