/* A stream as UTF-8. Bytes pass as they are, unless a byte-order mark shows them to be UTF-16, as
 * Excel's "Unicode text" and PowerShell's redirections are. */
#ifndef QINET_DATA_TEXT_H
#define QINET_DATA_TEXT_H

#include <qinet/status.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    QINET_LONGEST_CHARACTER = 4 /* in bytes */
};

typedef struct {
    FILE *stream;
    bool wide, big_endian; /* UTF-16 */
    bool ended;
} qinet_text;

void qinet_text_open(qinet_text *text, FILE *stream);

/* Fills the room, but for less than one character, unless the stream ends. Refuses zero bytes,
 * which no text has. */
qinet_status qinet_text_read(size_t *size, char *bytes, size_t room, qinet_text *text,
                             qinet_error *error);

#endif
