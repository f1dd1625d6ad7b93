#include <qinet/file.h>

#include "src/file/safetensors.h"
#include <qinet/output.h>
#include <stdlib.h>

/* Jansson writes 17 digits, which name a double exactly, and ignores the locale. */
static char *interval_text(qinet_interval interval) {
    json_t *pair = json_pack("[ff]", interval.lower, interval.upper);
    char *text = json_dumps(pair, 0);
    json_decref(pair);
    return text;
}

qinet_status qinet_network_write(FILE *stream, const qinet_network *network, qinet_error *error) {
    const qinet_parameters *p = qinet_network_parameters(network);
    char version[16];
    snprintf(version, sizeof version, "%d", QINET_FORMAT_VERSION);
    char *interval = interval_text(p->interval);
    json_t *metadata = json_pack("{s:s, s:s, s:s}", "format_version", version, "activation",
                                 qinet_activation_name(p->activation), "interval", interval);
    free(interval);
    if (!metadata)
        return QINET_OUT_OF_MEMORY(error);

    /* The names of nn.Sequential(nn.Linear(1, W), activation, nn.Linear(W, 1)). */
    const qinet_tensor_view tensors[] = {{"0.weight", 2, {p->width, 1}, p->slopes},
                                         {"0.bias", 1, {p->width}, p->biases},
                                         {"2.weight", 2, {1, p->width}, p->weights},
                                         {"2.bias", 1, {1}, &p->constant}};
    qinet_status status =
        p->target && json_object_set_new(metadata, "target", json_string(p->target)) != 0
            ? QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the target's text is not UTF-8")
            : qinet_safetensors_write(stream, metadata, tensors, QINET_MAX_TENSORS, error);
    json_decref(metadata);
    return status;
}

qinet_status qinet_network_save(const char *path, const qinet_network *network,
                                qinet_error *error) {
    qinet_output *output;
    QINET_TRY(qinet_output_open(&output, path, error));
    qinet_status status = qinet_network_write(qinet_output_stream(output), network, error);
    if (status == QINET_OK)
        status = qinet_output_commit(output, error);
    qinet_output_free(output);
    return status;
}
