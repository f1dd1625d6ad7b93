/* Progress, cancellation and failure, shared by the threads of one call. */
#ifndef QINET_NETWORK_PULSE_H
#define QINET_NETWORK_PULSE_H

#include <pthread.h>
#include <qinet/control.h>
#include <stdatomic.h>

typedef struct {
    const qinet_control *control;
    pthread_t caller;
    size_t width;
    double next_report; /* a time */
    size_t part_count;  /* 0 while the work cannot be counted */
    atomic_size_t parts_done;
    _Atomic qinet_status status;
    qinet_error *error;
} qinet_pulse;

void qinet_pulse_init(qinet_pulse *pulse, const qinet_control *control, size_t width,
                      qinet_error *error);

/* Whether to go on. In the calling thread, it reports progress now and then. */
bool qinet_pulse_beat(qinet_pulse *pulse);

/* Stops every thread. Returns false. */
bool qinet_pulse_out_of_memory(qinet_pulse *pulse);

/* QINET_OK, or why the work stopped. */
QINET_CHECKED qinet_status qinet_pulse_status(qinet_pulse *pulse);

#endif
