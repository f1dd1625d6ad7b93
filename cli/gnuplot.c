#include "cli/gnuplot.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Within single quotes gnuplot expands nothing, so only the quote and the line's end matter. */
void cli_gnuplot_string(FILE *script, const char *text, size_t most) {
    const unsigned char *c = (const unsigned char *)text;
    fputc('\'', script);
    for (size_t shown = 0; *c && (shown < most || (*c & 0xc0) == 0x80); c++, shown++)
        fputc(*c < ' ' || *c == '\'' ? ' ' : *c, script);
    fputs(*c ? "...'" : "'", script);
}

/* Returns 0, or the number of the error. */
static int start(pid_t *child, int input, const int channel[2]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, channel[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclose(&actions, channel[0]);
    char *arguments[] = {"gnuplot", "--default-settings", NULL};
    int failure = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* The picture comes through a pipe, because gnuplot does not report a failure to write it. */
qinet_status cli_gnuplot(FILE *image, FILE *script, qinet_error *error) {
    int channel[2];
    if (fflush(script) != 0 || ferror(script) || fseek(script, 0, SEEK_SET) != 0 ||
        pipe(channel) != 0)
        return QINET_FAIL(error, QINET_ERROR_IO, "cannot pass the plot to gnuplot: %s",
                          strerror(errno));
    pid_t child;
    int failure = start(&child, fileno(script), channel);
    close(channel[1]);
    char block[BUFSIZ];
    ssize_t length;
    while ((length = read(channel[0], block, sizeof block)) > 0)
        fwrite(block, 1, (size_t)length, image);
    close(channel[0]);
    if (failure)
        return QINET_FAIL(error, QINET_ERROR_IO,
                          "cannot run gnuplot (gnuplot-nox on Debian and Ubuntu): %s",
                          strerror(failure));
    int outcome;
    if (waitpid(child, &outcome, 0) < 0 || outcome != 0 || length < 0)
        return QINET_FAIL(error, QINET_ERROR_IO, "gnuplot failed to draw the picture");
    return QINET_OK;
}
