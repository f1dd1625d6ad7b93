/* Neurons that are the same function, up to its sign. */
#ifndef QINET_NETWORK_TWINS_H
#define QINET_NETWORK_TWINS_H

#include <qinet/network.h>

/* Returns weights that give exactly the same network, for the caller to free, or NULL if there is
 * no memory. Twins whose weights add up to a double are merged, so that what cancels between them
 * costs no precision and leaves no remainder. */
double *qinet_twins_merge(const qinet_parameters *network);

#endif
