#include <qinet/control.h>

#include <omp.h>

int qinet_control_threads(const qinet_control *control) {
    return control && control->threads > 0 ? control->threads : omp_get_max_threads();
}

qinet_status qinet_control_report(const qinet_control *control, qinet_progress progress,
                                  qinet_error *error) {
    if (control && control->progress && !control->progress(&progress, control->context))
        return QINET_FAIL(error, QINET_ERROR_CANCELLED, "interrupted while %s", progress.stage);
    return QINET_OK;
}
