/* Drawing through the gnuplot program. No shell is involved. */
#ifndef QINET_CLI_GNUPLOT_H
#define QINET_CLI_GNUPLOT_H

#include <qinet/status.h>
#include <stdio.h>

/* Writes a string literal that shows at most `most` bytes of the text, and can do nothing else. */
void cli_gnuplot_string(FILE *script, const char *text, size_t most);

/* Runs the script from its start, and copies what gnuplot draws to `image`. */
qinet_status cli_gnuplot(FILE *image, FILE *script, qinet_error *error);

#endif
