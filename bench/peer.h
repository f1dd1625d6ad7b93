/* Peers that are written in Python. */
#ifndef QINET_BENCH_PEER_H
#define QINET_BENCH_PEER_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Runs a script of this folder, given with its arguments, and takes a number from each line that it
 * prints. The figures are NaN if the peer is not installed. */
static inline void bench_peer(double *figures, size_t count, const char *script) {
    char command[512], line[64];
    snprintf(command, sizeof command,
             "\"${PYTHON:-python3}\" \"${SRCDIR:-.}/bench/\"%s 2>/dev/null", script);
    FILE *peer = popen(command, "r"); // NOLINT(cert-env33-c): the command is our own
    for (size_t k = 0; k < count; k++)
        figures[k] = peer && fgets(line, sizeof line, peer) ? strtod(line, NULL) : NAN;
    if (peer)
        pclose(peer);
}

#endif
