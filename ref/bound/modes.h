/* A function as a sum of exponentials exp(i omega x), where omega may be complex (T10). */
#ifndef QINET_BOUND_MODES_H
#define QINET_BOUND_MODES_H

#include <qinet/arb.h>
#include <qinet/function.h>
#include <qinet/network.h>
#include <stdbool.h>

enum {
    QINET_MAX_MODES = 256
};

/* Terms y^degree exp(i omega x), where y runs within [-1, 1] as x crosses the interval, with
 * |Re omega| in `frequency` and |Im omega| <= growth. The largest sizes of their exponentials on
 * the interval add up to at most `mass`. */
typedef struct {
    arb_t frequency;
    double growth, mass;
    unsigned degree;
} qinet_mode;

typedef struct {
    double arm; /* y = (x - middle) / arm */
    size_t count;
    qinet_mode modes[QINET_MAX_MODES];
} qinet_modes;

/* Sets *modes to NULL if the expression is not made of exponentials, sines and powers of x. */
qinet_status qinet_modes_read(qinet_modes **modes, const qinet_function *function,
                              qinet_interval interval, qinet_error *error);

void qinet_modes_free(qinet_modes *modes);

#endif
