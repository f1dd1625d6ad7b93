/* Samples, checked and put in order. */
#ifndef QINET_DATA_SORTED_H
#define QINET_DATA_SORTED_H

#include "src/support/order.h"
#include <qinet/control.h>
#include <qinet/network.h>
#include <qinet/target.h>

typedef struct {
    size_t count;      /* at least 1 */
    qinet_pair *pairs; /* (x, y), by ascending x and then y */
} qinet_sorted;

/* Copies the samples in the interval, or all if it is NULL. Refuses any that is not finite. */
QINET_CHECKED qinet_status qinet_sorted_init(qinet_sorted *sorted, qinet_samples samples,
                                             const qinet_interval *interval,
                                             const qinet_control *control, qinet_error *error);

void qinet_sorted_clear(qinet_sorted *sorted);

#endif
