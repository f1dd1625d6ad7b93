#include "ref/network/pulse.h"

#include <math.h>
#include <omp.h>

#define SECONDS_BETWEEN_REPORTS 0.05

void qinet_pulse_init(qinet_pulse *pulse, const qinet_control *control, size_t width,
                      qinet_error *error) {
    *pulse = (qinet_pulse){.control = control,
                           .caller = pthread_self(),
                           .width = width,
                           .next_report = -INFINITY,
                           .error = error};
}

bool qinet_pulse_beat(qinet_pulse *pulse) {
    if (pulse->status != QINET_OK)
        return false;
    if (!pulse->control || !pulse->control->progress ||
        !pthread_equal(pthread_self(), pulse->caller) || omp_get_wtime() < pulse->next_report)
        return true;
    pulse->next_report = omp_get_wtime() + SECONDS_BETWEEN_REPORTS;
    double done = pulse->part_count ? (double)pulse->parts_done / (double)pulse->part_count : NAN;
    qinet_progress progress = {"certifying", done, pulse->width, NAN};
    qinet_status status = qinet_control_report(pulse->control, progress, pulse->error);
    if (status != QINET_OK)
        pulse->status = status;
    return status == QINET_OK;
}

bool qinet_pulse_out_of_memory(qinet_pulse *pulse) {
    pulse->status = QINET_ERROR_MEMORY;
    return false;
}

qinet_status qinet_pulse_status(qinet_pulse *pulse) {
    return pulse->status == QINET_ERROR_MEMORY ? QINET_OUT_OF_MEMORY(pulse->error) : pulse->status;
}
