/* The table of optimizers, and the names of things. */
#include "src/train/method.h"

#include <strings.h>

static const qinet_optimizer_row rows[QINET_OPTIMIZER_COUNT] = {
    [QINET_OPTIMIZER_GRID] = {"grid", &qinet_method_grid, QINET_START_QI, 2000, 0},
    [QINET_OPTIMIZER_LM] = {"lm", &qinet_method_lm, QINET_START_QI, 2000, 100},
    [QINET_OPTIMIZER_ADAM] = {"adam", &qinet_method_adam, QINET_START_RANDOM, 50000, 0},
    [QINET_OPTIMIZER_LBFGS] = {"lbfgs", &qinet_method_lbfgs, QINET_START_RANDOM, 50000, 5000},
    [QINET_OPTIMIZER_BFGS] = {"bfgs", &qinet_method_bfgs, QINET_START_RANDOM, 50000, 5000},
    [QINET_OPTIMIZER_SSBROYDEN] = {"ssbroyden", &qinet_method_ssbroyden, QINET_START_RANDOM, 50000,
                                   5000},
    [QINET_OPTIMIZER_ADAM_SSBROYDEN] = {"adam+ssbroyden", &qinet_method_adam_ssbroyden,
                                        QINET_START_RANDOM, 50000, 5000},
};

static const struct {
    const char *name, *description;
} stops[] = {
    [QINET_STOP_RUNNING] = {"running", "still running"},
    [QINET_STOP_PRECISION] = {"precision", "the error is down to machine precision"},
    [QINET_STOP_TOLERANCE] = {"tolerance", "the error is down to the tolerance"},
    [QINET_STOP_STALLED] = {"stalled", "further steps do not lower the error"},
    [QINET_STOP_ITERATIONS] = {"iterations", "the iteration limit was reached"},
    [QINET_STOP_INTERRUPTED] = {"interrupted", "the best network so far is kept"},
};

const qinet_optimizer_row *qinet_optimizer_lookup(qinet_optimizer optimizer) {
    return &rows[optimizer];
}

const char *qinet_optimizer_name(qinet_optimizer optimizer) {
    return (unsigned)optimizer < QINET_OPTIMIZER_COUNT ? rows[optimizer].name : NULL;
}

qinet_status qinet_optimizer_parse(qinet_optimizer *optimizer, const char *name,
                                   qinet_error *error) {
    for (qinet_optimizer o = 0; o < QINET_OPTIMIZER_COUNT; o++)
        if (strcasecmp(name, rows[o].name) == 0) {
            *optimizer = o;
            return QINET_OK;
        }
    qinet_error_set(error, "unknown optimizer '%.40s': choose from %s", name, rows[0].name);
    for (qinet_optimizer o = 1; error && o < QINET_OPTIMIZER_COUNT; o++)
        qinet_error_set(error, "%s, %s", error->message, rows[o].name);
    return QINET_ERROR_ARGUMENT;
}

const char *qinet_start_name(qinet_start start) {
    static const char *const names[] = {"auto", "qi", "random", "network"};
    return (unsigned)start <= QINET_START_NETWORK ? names[start] : NULL;
}

const char *qinet_stop_name(qinet_stop stop) {
    return (unsigned)stop <= QINET_STOP_INTERRUPTED ? stops[stop].name : NULL;
}

const char *qinet_stop_description(qinet_stop stop) {
    return (unsigned)stop <= QINET_STOP_INTERRUPTED ? stops[stop].description : NULL;
}
