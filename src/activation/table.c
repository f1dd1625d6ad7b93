#include "src/activation/activation.h"

#include "src/activation/kernels.h"
#include <stdio.h>
#include <strings.h>

static const qinet_activation_row rows[QINET_ACTIVATION_COUNT] = {
#define ACTIVATION(enumerator, name, ...) [enumerator] = {#name, __VA_ARGS__},
#include "src/activation/rows.def"
#undef ACTIVATION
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

const qinet_activation_kernels *qinet_activation_kernels_for(qinet_activation activation,
                                                             qinet_instruction_set set) {
    static const qinet_activation_kernels *const kernels[] = QINET_EACH_SET(qinet_activations);
    return &kernels[set][activation];
}

void qinet_activation_values(double *value, double *first, double *second,
                             qinet_activation activation, const double *z, size_t count) {
    qinet_activation_kernels_for(activation, qinet_instruction_set_best())
        ->values(value, first, second, z, count);
}

void qinet_activation_values_dd(qinet_dd *value, qinet_activation activation, unsigned derivative,
                                const qinet_dd *z, size_t count) {
    qinet_activation_kernels_for(activation, qinet_instruction_set_best())
        ->values_dd(value, derivative, false, z, count);
}

void qinet_activation_tails_dd(qinet_dd *tail, qinet_activation activation, unsigned derivative,
                               const qinet_dd *z, size_t count) {
    qinet_activation_kernels_for(activation, qinet_instruction_set_best())
        ->values_dd(tail, derivative, true, z, count);
}
