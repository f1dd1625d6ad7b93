#include "src/activation/activation.h"

#include <stdio.h>
#include <strings.h>

static const qinet_activation_row rows[QINET_ACTIVATION_COUNT] = {
    [QINET_TANH] = {"tanh", 1, 2, 0.22},
    [QINET_SIGMOID] = {"sigmoid", 1, 1, 0.44},
    [QINET_GELU] = {"gelu", 2, 1, 0.6},
    [QINET_SILU] = {"silu", 2, 1, 0.42},
    [QINET_GAUSSIAN] = {"gaussian", 0, 2.5066282746310007, 0.55},
    [QINET_SECH2] = {"sech2", 0, 2, 0.22},
};

const qinet_activation_row *qinet_activation_lookup(qinet_activation activation) {
    return &rows[activation];
}

const char *qinet_activation_name(qinet_activation activation) {
    return (unsigned)activation < QINET_ACTIVATION_COUNT ? rows[activation].name : NULL;
}

qinet_status qinet_activation_parse(qinet_activation *activation, const char *name,
                                    qinet_error *error) {
    char known[128];
    size_t length = 0;
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        if (strcasecmp(name, rows[a].name) == 0) {
            *activation = a;
            return QINET_OK;
        }
        length +=
            snprintf(known + length, sizeof known - length, "%s%s", a ? ", " : "", rows[a].name);
    }
    return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "unknown activation '%.40s': choose from %s",
                      name, known);
}
