/* Passing between balls and decimal text. */
#ifndef QINET_CARDINAL_DECIMAL_H
#define QINET_CARDINAL_DECIMAL_H

#include <qinet/kernel.h>

/* Encloses the number, more tightly than any later step can use. `name` is for the message. */
qinet_status qinet_exact_read(arb_t ball, qinet_exact number, const char *name, qinet_error *error);

/* Describes a ball, with a middle of at most `digits` digits. */
void qinet_enclosure_init(qinet_enclosure *enclosure, const arb_t ball, slong digits);

/* Also takes an enclosure that is all zeros. */
void qinet_enclosure_clear(qinet_enclosure *enclosure);

#endif
