/* Recognising a network among the tensors and metadata of a safetensors file. */
#include <qinet/file.h>

#include "src/file/safetensors.h"
#include "src/file/system_error.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const qinet_tensor *weight, *bias; /* a layer may lack its bias */
} layer;

typedef struct {
    qinet_safetensors file;
    layer hidden, output;
    qinet_file_facts facts;
    qinet_parameters parameters; /* what the metadata gives of them */
} contents;

/* Whether two tensors are named alike up to their last dot, as "fc1.weight" and "fc1.bias" are. */
static bool same_module(const qinet_tensor *a, const qinet_tensor *b) {
    const char *dot = strrchr(a->name, '.');
    return dot && strncmp(a->name, b->name, (size_t)(dot + 1 - a->name)) == 0 &&
           !strchr(b->name + (dot + 1 - a->name), '.');
}

/* Whether the names put layer a before layer b: by their numbers, as "0" and "2" or "fc1" and "fc2"
 * do, or by calling only b the output. */
static bool named_earlier(const char *a, const char *b) {
    size_t start = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        if (!isdigit((unsigned char)a[i]))
            start = i + 1;
    if (isdigit((unsigned char)a[start]) && isdigit((unsigned char)b[start]))
        return strtoul(a + start, NULL, 10) < strtoul(b + start, NULL, 10);
    return strstr(b, "out") && !strstr(a, "out");
}

/* PyTorch stores the hidden weights as [W,1] and the output's as [1,W]; Keras and Flax store their
 * transposes. So it is the bias of W entries that marks the hidden layer, through its name. With
 * one neuron the shapes say nothing, and the names must. */
static bool comes_first(const qinet_tensor *a, const qinet_tensor *b, const qinet_tensor *bias) {
    if (a->count == 1)
        return named_earlier(a->name, b->name);
    if (bias && same_module(bias, a) != same_module(bias, b))
        return same_module(bias, a);
    return a->shape[1] == 1 && !strstr(a->name, "kernel");
}

static qinet_status find_layers(contents *c, qinet_error *error) {
    const qinet_tensor *matrices[QINET_MAX_TENSORS], *vectors[QINET_MAX_TENSORS];
    size_t matrix_count = 0, vector_count = 0;
    for (const qinet_tensor *t = c->file.tensors; t < c->file.tensors + c->file.count; t++)
        *(t->rank == 2 ? &matrices[matrix_count++] : &vectors[vector_count++]) = t;
    if (matrix_count != 2)
        return QINET_BAD_FILE(error,
                              "holds %zu weight matrices, where a network with one hidden "
                              "layer has two",
                              matrix_count);

    const qinet_tensor *a = matrices[0], *b = matrices[1];
    size_t width = a->count;
    if ((a->shape[0] != 1 && a->shape[1] != 1) || a->shape[0] != b->shape[1] ||
        a->shape[1] != b->shape[0])
        return QINET_BAD_FILE(error,
                              "has weights of shapes [%zu,%zu] and [%zu,%zu], where one "
                              "input and one output need [W,1] and [1,W]",
                              a->shape[0], a->shape[1], b->shape[0], b->shape[1]);

    const qinet_tensor *wide_bias = NULL;
    for (size_t i = 0; i < vector_count; i++)
        wide_bias = vectors[i]->count == width ? vectors[i] : wide_bias;
    bool a_first = comes_first(a, b, wide_bias);
    if (a_first == comes_first(b, a, wide_bias))
        return QINET_BAD_FILE(error, "does not show which layer comes first: name them 0 and 2");
    c->hidden.weight = a_first ? a : b;
    c->output.weight = a_first ? b : a;

    for (size_t i = 0; i < vector_count; i++) {
        const qinet_tensor *bias = vectors[i];
        bool hidden = bias->count == width && (width > 1 || same_module(bias, c->hidden.weight));
        bool output = bias->count == 1 && (width > 1 || same_module(bias, c->output.weight));
        layer *owner = hidden ? &c->hidden : &c->output;
        if (owner->bias || hidden == output)
            return QINET_BAD_FILE(error, "holds '%.80s', which is the bias of neither layer",
                                  bias->name);
        owner->bias = bias;
    }
    return QINET_OK;
}

static qinet_status parse_interval(qinet_interval *interval, const char *text, qinet_error *error) {
    json_t *pair = json_loads(text, JSON_DECODE_INT_AS_REAL, NULL);
    int failed = json_unpack(pair, "[FF!]", &interval->lower, &interval->upper);
    json_decref(pair);
    return failed ? QINET_BAD_FILE(error, "has the interval '%.80s', not [lower, upper]", text)
                  : QINET_OK;
}

/* Without format_version the file is another program's, and so is the meaning of its metadata. */
static qinet_status read_metadata(contents *c, qinet_error *error) {
    const char *version = NULL, *activation = NULL, *interval = NULL;
    if (!json_object_get(c->file.metadata, "format_version"))
        return QINET_OK;
    if (json_unpack(c->file.metadata, "{s:s, s?s, s?s, s?s}", "format_version", &version,
                    "activation", &activation, "interval", &interval, "target",
                    &c->parameters.target) != 0)
        return QINET_BAD_FILE(error, "has metadata that is not text");
    char *end;
    if (strtol(version, &end, 10) != QINET_FORMAT_VERSION || *end)
        return QINET_BAD_FILE(error,
                              "has format version %.20s, and this qinet reads version %d: "
                              "use a newer qinet",
                              version, QINET_FORMAT_VERSION);
    c->facts.format_version = QINET_FORMAT_VERSION;
    c->facts.has_activation = activation != NULL;
    c->facts.has_interval = interval != NULL;
    if (activation && qinet_activation_parse(&c->parameters.activation, activation, error))
        return QINET_BAD_FILE(error, "has an %s", error->message);
    return interval ? parse_interval(&c->parameters.interval, interval, error) : QINET_OK;
}

static qinet_status read_header(contents *c, const char *path, qinet_error *error) {
    QINET_TRY(qinet_safetensors_open(&c->file, path, error));
    QINET_TRY(read_metadata(c, error));
    QINET_TRY(find_layers(c, error));
    const qinet_dtype *narrowest = c->hidden.weight->dtype;
    for (size_t i = 0; i < c->file.count; i++)
        if (c->file.tensors[i].dtype->fraction_bits < narrowest->fraction_bits)
            narrowest = c->file.tensors[i].dtype;
    c->facts.precision = narrowest->name;
    return QINET_OK;
}

static qinet_status apply_options(contents *c, const qinet_load_options *options,
                                  qinet_error *error) {
    bool lacks_interval = !options->interval && !c->facts.has_interval;
    bool lacks_activation = !options->activation && !c->facts.has_activation;
    if (lacks_interval || lacks_activation)
        return QINET_BAD_FILE(error, "does not say everything: give %s%s%s",
                              lacks_interval ? "its interval (--on A,B)" : "",
                              lacks_interval && lacks_activation ? " and " : "",
                              lacks_activation ? "its activation (--activation NAME)" : "");
    if (options->activation) {
        if (c->facts.has_activation && *options->activation != c->parameters.activation)
            return QINET_BAD_FILE(error, "says that its activation is %s, not the one given",
                                  qinet_activation_name(c->parameters.activation));
        c->parameters.activation = *options->activation;
    }
    if (options->interval)
        c->parameters.interval = *options->interval;
    return QINET_OK;
}

static qinet_status read_network(qinet_network **network, contents *c, const char *path,
                                 const qinet_load_options *options, qinet_error *error) {
    QINET_TRY(read_header(c, path, error));
    QINET_TRY(qinet_safetensors_read_values(&c->file, error));
    QINET_TRY(apply_options(c, options, error));

    qinet_parameters *p = &c->parameters;
    p->width = c->hidden.weight->count;
    double *zeros = calloc(p->width, sizeof *zeros);
    if (!zeros)
        return QINET_OUT_OF_MEMORY(error);
    p->slopes = c->hidden.weight->values;
    p->biases = c->hidden.bias ? c->hidden.bias->values : zeros;
    p->weights = c->output.weight->values;
    p->constant = c->output.bias ? c->output.bias->values[0] : 0;
    qinet_status status = qinet_network_new(network, p, error);
    free(zeros);
    if (status == QINET_ERROR_ARGUMENT)
        return QINET_BAD_FILE(error, "cannot be used: %s", error->message);
    return status;
}

/* Closes the file, and puts its name into the message of a failure. */
static qinet_status finish(contents *c, const char *path, qinet_status status,
                           const qinet_error *cause, qinet_error *error) {
    if (status == QINET_ERROR_IO)
        qinet_system_error(error, "read", path);
    else if (status == QINET_ERROR_FORMAT)
        qinet_error_set(error, "'%.200s' %s", path, cause->message);
    else if (status != QINET_OK)
        qinet_error_set(error, "%s", cause->message);
    qinet_safetensors_close(&c->file);
    return status;
}

qinet_status qinet_network_load(qinet_network **network, const char *path,
                                const qinet_load_options *options, qinet_error *error) {
    static const qinet_load_options none = {0};
    contents c = {0};
    qinet_error cause;
    qinet_status status = read_network(network, &c, path, options ? options : &none, &cause);
    return finish(&c, path, status, &cause, error);
}

qinet_status qinet_file_describe(qinet_file_facts *facts, const char *path, qinet_error *error) {
    contents c = {0};
    qinet_error cause;
    qinet_status status = read_header(&c, path, &cause);
    if (status == QINET_OK)
        *facts = c.facts;
    return finish(&c, path, status, &cause, error);
}
