#include <qinet/output.h>

#include "src/file/system_error.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NAME_ATTEMPTS = 1000
};

struct qinet_output {
    FILE *stream;
    char destination[PATH_MAX];
    char temporary[PATH_MAX + 64]; /* empty if there is nothing to rename */
};

/* Unlike mkstemp, this leaves the permissions of a new file to the umask. */
static int create_temporary(qinet_output *output) {
    const char *slash = strrchr(output->destination, '/');
    int folder_length = slash ? (int)(slash + 1 - output->destination) : 0;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(output->temporary, sizeof output->temporary, "%.*s.qinet-%ld-%d.tmp",
                 folder_length, output->destination, (long)getpid(), attempt);
        int descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0)
            return descriptor;
        if (errno != EEXIST)
            break;
    }
    output->temporary[0] = '\0';
    return -1;
}

/* Returns a descriptor, or -1 with errno set. */
static int open_descriptor(qinet_output *output, const char *path) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !*path))
        return -1;
    snprintf(output->destination, sizeof output->destination, "%s", path);
    if (!exists)
        return create_temporary(output);
    if (!S_ISREG(old.st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    /* A rename would get round a file's write protection. */
    if (access(path, W_OK) != 0 || !realpath(path, output->destination))
        return -1;
    int descriptor = create_temporary(output);
    if (descriptor >= 0)
        fchmod(descriptor, old.st_mode & 0777); /* fails only where there are no permissions */
    return descriptor;
}

qinet_status qinet_output_open(qinet_output **output, const char *path, qinet_error *error) {
    qinet_output *made = calloc(1, sizeof *made);
    if (!made)
        return QINET_OUT_OF_MEMORY(error);
    int descriptor = open_descriptor(made, path);
    made->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!made->stream) {
        qinet_status status = qinet_system_error(error, "write", path);
        if (descriptor >= 0)
            close(descriptor);
        qinet_output_free(made);
        return status;
    }
    *output = made;
    return QINET_OK;
}

FILE *qinet_output_stream(qinet_output *output) {
    return output->stream;
}

qinet_status qinet_output_flush(qinet_output *output, qinet_error *error) {
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (output->temporary[0] && fsync(fileno(output->stream)) != 0))
        return qinet_system_error(error, "write", output->destination);
    return QINET_OK;
}

qinet_status qinet_output_commit(qinet_output *output, qinet_error *error) {
    QINET_TRY(qinet_output_flush(output, error));
    if (output->temporary[0] && rename(output->temporary, output->destination) != 0)
        return qinet_system_error(error, "replace", output->destination);
    output->temporary[0] = '\0';
    return QINET_OK;
}

void qinet_output_free(qinet_output *output) {
    if (!output)
        return;
    if (output->stream)
        fclose(output->stream);
    if (output->temporary[0])
        unlink(output->temporary);
    free(output);
}
