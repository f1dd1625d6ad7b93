/* What samples tell of a target and of a network's error. Nothing here is a bound. */
#ifndef QINET_CONSTRUCT_ESTIMATE_H
#define QINET_CONSTRUCT_ESTIMATE_H

#include <qinet/construct.h>

typedef struct {
    double size;      /* max |f| */
    double amplitude; /* half of max f - min f */
    double variation;
    double error; /* max |f - net|, if there was a network */
} qinet_probe;

/* Samples f at both ends of the interval, and once in each of `cells` equal parts or more. The
 * network may be NULL. */
QINET_CHECKED qinet_status qinet_construct_probe(qinet_probe *probe, qinet_target f,
                                                 qinet_interval interval, size_t cells,
                                                 const qinet_network *network,
                                                 const qinet_control *control, qinet_error *error);

/* About what a plain forward pass loses on the saturated neurons of the halo. */
double qinet_construct_halo_noise(const qinet_scheme *scheme, const qinet_network *network);

#endif
