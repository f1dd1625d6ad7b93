#include <qinet/status.h>

#include "config.h"
#include <stdarg.h>
#include <stdio.h>

void qinet_error_set(qinet_error *error, const char *format, ...) {
    if (!error)
        return;
    qinet_error written;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(written.message, sizeof written.message, format, arguments);
    va_end(arguments);
    *error = written;
}

const char *qinet_version(void) {
    return PACKAGE_VERSION;
}
