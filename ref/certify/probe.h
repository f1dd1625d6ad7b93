/* The error at a few points, which says how accurate a pass must be. */
#ifndef QINET_CERTIFY_PROBE_H
#define QINET_CERTIFY_PROBE_H

#include "ref/certify/distance.h"

/* Sets `size` to a lower bound on the greatest error, and `worst` to the best witness found. */
QINET_CHECKED qinet_status qinet_probe_error(mag_t size, qinet_witness *worst,
                                             const qinet_pass *pass, const qinet_control *control,
                                             qinet_error *error);

#endif
