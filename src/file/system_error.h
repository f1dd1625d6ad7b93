#ifndef QINET_FILE_SYSTEM_ERROR_H
#define QINET_FILE_SYSTEM_ERROR_H

#include <errno.h>
#include <qinet/status.h>
#include <string.h>

/* "cannot read 'path': " and the reason in errno. */
static inline qinet_status qinet_system_error(qinet_error *error, const char *verb,
                                              const char *path) {
    char reason[128] = "unknown error";
    strerror_r(errno, reason, sizeof reason);
    return QINET_FAIL(error, QINET_ERROR_IO, "cannot %s '%.300s': %s", verb, path, reason);
}

#endif
