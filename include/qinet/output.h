/* Writing a file so that it is replaced whole or not at all. */
#ifndef QINET_OUTPUT_H
#define QINET_OUTPUT_H

#include <qinet/status.h>
#include <stdio.h>

QINET_BEGIN_DECLS

/* A temporary file beside its destination. A link is followed and a file's permissions are kept.
 * A device or a pipe cannot be replaced, and is written directly. */
typedef struct qinet_output qinet_output;

QINET_API QINET_CHECKED qinet_status qinet_output_open(qinet_output **output, const char *path,
                                                       qinet_error *error);

/* Errors of this stream need no checking: the next two functions report them. */
QINET_API FILE *qinet_output_stream(qinet_output *output);

/* Brings what was written to the disk. The destination is still untouched. */
QINET_API QINET_CHECKED qinet_status qinet_output_flush(qinet_output *output, qinet_error *error);

/* Flushes, and replaces the destination. */
QINET_API QINET_CHECKED qinet_status qinet_output_commit(qinet_output *output, qinet_error *error);

/* Discards whatever was not committed. */
QINET_API void qinet_output_free(qinet_output *output);

QINET_END_DECLS

#endif
