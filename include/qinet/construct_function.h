/* Constructing the network for a function, and proving its error. See docs/construction.md. */
#ifndef QINET_CONSTRUCT_FUNCTION_H
#define QINET_CONSTRUCT_FUNCTION_H

#include <qinet/certify.h>
#include <qinet/construct.h>

QINET_BEGIN_DECLS

/* The function and its derivatives, for qinet_construct. They live as long as the function. */
QINET_API qinet_derivatives qinet_function_derivatives(const qinet_function *function);

/* Builds the network as qinet_construct does, and certifies it, with more cells until the tolerance
 * is proved if they were left out. If a parameter is given and no tolerance, the default tolerance
 * is only aimed at, and the certificate holds whatever was proved.
 *
 * A NULL certificate skips the proof. `construction` may be NULL too.
 *
 * QINET_ERROR_DOMAIN names a place, on the interval or within reach of the samples, where the
 * function is undefined or has a pole or a jump. After QINET_ERROR_TOLERANCE or
 * QINET_ERROR_UNDECIDED, *network is NULL or else the outputs describe the best network found,
 * which the caller frees. */
QINET_API QINET_CHECKED qinet_status qinet_construct_function(
    qinet_network **network, qinet_certificate *certificate, qinet_construction *construction,
    const qinet_function *function, qinet_interval interval, const qinet_construct_options *options,
    qinet_error *error);

QINET_END_DECLS

#endif
