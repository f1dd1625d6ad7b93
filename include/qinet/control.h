/* Threads, progress and cancellation: the part that the options of all long calls share. */
#ifndef QINET_CONTROL_H
#define QINET_CONTROL_H

#include <qinet/status.h>
#include <stdbool.h>
#include <stddef.h>

QINET_BEGIN_DECLS

typedef struct {
    const char *stage; /* "fitting", "certifying", ... */
    double fraction;   /* how much of the stage is done, or NaN */
    size_t width;      /* of the network in hand, or 0 */
    double error;      /* its latest error estimate, or NaN */
} qinet_progress;

/* All zeros is the default. */
typedef struct {
    int threads; /* 0: OpenMP's default. Results do not depend on it. */
    /* Called from the calling thread only, several times a second. Returns false to cancel. */
    bool (*progress)(const qinet_progress *progress, void *context);
    void *context;
} qinet_control;

/* The number of threads that a call with this control may use. */
QINET_API int qinet_control_threads(const qinet_control *control);

/* Calls the progress callback, if there is one. QINET_ERROR_CANCELLED if it asks to stop. */
QINET_API QINET_CHECKED qinet_status qinet_control_report(const qinet_control *control,
                                                          qinet_progress progress,
                                                          qinet_error *error);

QINET_END_DECLS

#endif
