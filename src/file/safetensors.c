#include "src/file/safetensors.h"

#include <math.h>
#include <qinet/network.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD = 8,             /* the bytes of the header's length, and of an F64 */
    MAX_HEADER = 1 << 24, /* four tensors and an expression need far less */
    BLOCK = 4096          /* the bytes read at a time */
};

static const qinet_dtype dtypes[] = {
    {"F64", 11, 52}, {"F32", 8, 23}, {"F16", 5, 10}, {"BF16", 8, 7}};

static size_t dtype_size(const qinet_dtype *dtype) {
    return (size_t)(1 + dtype->exponent_bits + dtype->fraction_bits) / 8;
}

static uint64_t get_little_endian(const unsigned char *bytes, size_t size) {
    uint64_t word = 0;
    while (size--)
        word = word << 8 | bytes[size];
    return word;
}

static void put_little_endian(unsigned char *bytes, uint64_t word) {
    for (int i = 0; i < WORD; i++)
        bytes[i] = (unsigned char)(word >> 8 * i);
}

/* Exact, since a double holds every number of every dtype. */
static double decode(uint64_t bits, const qinet_dtype *dtype) {
    uint64_t unit = (uint64_t)1 << dtype->fraction_bits, fraction = bits & (unit - 1);
    int top = (1 << dtype->exponent_bits) - 1, exponent = (int)(bits >> dtype->fraction_bits) & top;
    int least = 1 - top / 2 - dtype->fraction_bits;
    double magnitude = exponent == top ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexp((double)fraction, least)
                                       : ldexp((double)(unit + fraction), least + exponent - 1);
    return bits >> (dtype->exponent_bits + dtype->fraction_bits) ? -magnitude : magnitude;
}

static qinet_status read_bytes(void *bytes, size_t size, FILE *stream, qinet_error *error) {
    if (fread(bytes, 1, size, stream) == size)
        return QINET_OK;
    return ferror(stream) ? QINET_ERROR_IO : QINET_BAD_FILE(error, "is cut off: it ends too early");
}

static qinet_status read_header(qinet_safetensors *file, qinet_error *error) {
    unsigned char start[WORD];
    QINET_TRY(read_bytes(start, WORD, file->stream, error));
    if (memcmp(start, "PK\3\4", 4) == 0)
        return QINET_BAD_FILE(error,
                              "is a zip archive, such as torch.save writes, and not safetensors: "
                              "use safetensors.torch.save_file(model.state_dict(), path)");
    uint64_t length = get_little_endian(start, WORD);
    if (length == 0 || length > MAX_HEADER)
        return QINET_BAD_FILE(error, "is not a network in the safetensors format");
    char *text = malloc(length);
    if (!text)
        return QINET_OUT_OF_MEMORY(error);
    qinet_status status = read_bytes(text, length, file->stream, error);
    if (status == QINET_OK) {
        json_error_t fault;
        file->header = json_loadb(text, length, JSON_REJECT_DUPLICATES, &fault);
        if (!json_is_object(file->header))
            status = QINET_BAD_FILE(error, "has a damaged safetensors header: %s",
                                    file->header ? "it is not an object" : fault.text);
    }
    free(text);
    return status;
}

static qinet_status parse_shape(qinet_tensor *tensor, const json_t *shape, qinet_error *error) {
    tensor->rank = json_array_size(shape);
    if (!json_is_array(shape) || tensor->rank > 2)
        return QINET_BAD_FILE(error, "gives '%.80s' a shape that is not a vector's or a matrix's",
                              tensor->name);
    tensor->count = 1;
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        json_int_t extent = json_integer_value(json_array_get(shape, axis));
        if (extent < 1 || (uint64_t)extent > QINET_MAX_WIDTH / tensor->count)
            return QINET_BAD_FILE(error, "gives '%.80s' a size that is not from 1 to %zu",
                                  tensor->name, QINET_MAX_WIDTH);
        tensor->shape[axis] = (size_t)extent;
        tensor->count *= tensor->shape[axis];
    }
    return QINET_OK;
}

static qinet_status parse_tensor(qinet_tensor *tensor, json_t *entry, qinet_error *error) {
    const char *dtype;
    json_t *shape;
    json_int_t begin, end;
    if (json_unpack(entry, "{s:s, s:o, s:[II!]}", "dtype", &dtype, "shape", &shape, "data_offsets",
                    &begin, &end) != 0)
        return QINET_BAD_FILE(error, "has a damaged entry for '%.80s'", tensor->name);
    for (size_t i = 0; i < sizeof dtypes / sizeof *dtypes; i++)
        if (strcmp(dtype, dtypes[i].name) == 0)
            tensor->dtype = &dtypes[i];
    if (!tensor->dtype)
        return QINET_BAD_FILE(error, "holds '%.80s' as %.20s, not as F64, F32, F16 or BF16",
                              tensor->name, dtype);
    QINET_TRY(parse_shape(tensor, shape, error));
    tensor->begin = (uint64_t)begin;
    tensor->end = (uint64_t)end;
    if (tensor->end - tensor->begin != tensor->count * dtype_size(tensor->dtype))
        return QINET_BAD_FILE(error, "gives '%.80s' offsets that do not match its shape",
                              tensor->name);
    return QINET_OK;
}

static int by_offset(const void *left, const void *right) {
    const qinet_tensor *a = left, *b = right;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

qinet_status qinet_safetensors_open(qinet_safetensors *file, const char *path, qinet_error *error) {
    *file = (qinet_safetensors){.stream = fopen(path, "rb")};
    if (!file->stream)
        return QINET_ERROR_IO;
    QINET_TRY(read_header(file, error));
    file->metadata = json_object_get(file->header, "__metadata__");
    size_t count = json_object_size(file->header) - (file->metadata != NULL);
    if (count > QINET_MAX_TENSORS)
        return QINET_BAD_FILE(
            error, "holds %zu tensors, where a network with one hidden layer has four", count);

    const char *name;
    json_t *entry;
    json_object_foreach(file->header, name, entry) {
        if (strcmp(name, "__metadata__") == 0)
            continue;
        qinet_tensor *tensor = &file->tensors[file->count++];
        tensor->name = name;
        QINET_TRY(parse_tensor(tensor, entry, error));
    }
    qsort(file->tensors, file->count, sizeof *file->tensors, by_offset);
    for (size_t i = 0; i < file->count; i++)
        if (file->tensors[i].begin != (i ? file->tensors[i - 1].end : 0))
            return QINET_BAD_FILE(error, "has a gap or an overlap before '%.80s'",
                                  file->tensors[i].name);
    return QINET_OK;
}

static qinet_status read_tensor(qinet_tensor *tensor, FILE *stream, qinet_error *error) {
    tensor->values = malloc(tensor->count * sizeof *tensor->values);
    if (!tensor->values)
        return QINET_OUT_OF_MEMORY(error);
    unsigned char block[BLOCK];
    size_t size = dtype_size(tensor->dtype);
    for (size_t done = 0; done < tensor->count;) {
        size_t left = (tensor->count - done) * size, length = left < BLOCK ? left : BLOCK;
        QINET_TRY(read_bytes(block, length, stream, error));
        for (size_t at = 0; at < length; at += size)
            tensor->values[done++] = decode(get_little_endian(block + at, size), tensor->dtype);
    }
    return QINET_OK;
}

qinet_status qinet_safetensors_read_values(qinet_safetensors *file, qinet_error *error) {
    for (size_t i = 0; i < file->count; i++)
        QINET_TRY(read_tensor(&file->tensors[i], file->stream, error));
    if (fgetc(file->stream) != EOF)
        return QINET_BAD_FILE(error, "is damaged: it has bytes after its last tensor");
    return QINET_OK;
}

void qinet_safetensors_close(qinet_safetensors *file) {
    for (size_t i = 0; i < file->count; i++)
        free(file->tensors[i].values);
    json_decref(file->header);
    if (file->stream)
        fclose(file->stream);
}

static size_t view_count(const qinet_tensor_view *tensor) {
    return tensor->shape[0] * (tensor->rank == 2 ? tensor->shape[1] : 1);
}

static char *header_text(json_t *metadata, const qinet_tensor_view *tensors, size_t count) {
    json_t *header = json_pack("{s:O}", "__metadata__", metadata);
    json_int_t begin = 0;
    bool complete = header != NULL;
    for (const qinet_tensor_view *tensor = tensors; complete && tensor < tensors + count;
         tensor++) {
        json_int_t end = begin + (json_int_t)(WORD * view_count(tensor));
        json_t *shape = json_pack(tensor->rank == 2 ? "[II]" : "[I]", (json_int_t)tensor->shape[0],
                                  (json_int_t)tensor->shape[1]);
        json_t *entry = json_pack("{s:s, s:o, s:[II]}", "dtype", "F64", "shape", shape,
                                  "data_offsets", begin, end);
        complete = json_object_set_new(header, tensor->name, entry) == 0;
        begin = end;
    }
    char *text = complete ? json_dumps(header, JSON_COMPACT) : NULL;
    json_decref(header);
    return text;
}

static void write_word(FILE *stream, uint64_t word) {
    unsigned char bytes[WORD];
    put_little_endian(bytes, word);
    fwrite(bytes, 1, WORD, stream);
}

qinet_status qinet_safetensors_write(FILE *stream, json_t *metadata,
                                     const qinet_tensor_view *tensors, size_t count,
                                     qinet_error *error) {
    char *text = header_text(metadata, tensors, count);
    if (!text)
        return QINET_OUT_OF_MEMORY(error);
    /* Spaces align the tensors, for readers that map the file into memory. */
    size_t length = (strlen(text) + WORD - 1) / WORD * WORD;
    if (length <= MAX_HEADER) {
        write_word(stream, length);
        fprintf(stream, "%-*s", (int)length, text);
    }
    free(text);
    if (length > MAX_HEADER)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "the target's text is too long to be stored");

    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < view_count(&tensors[i]); j++) {
            uint64_t bits;
            memcpy(&bits, &tensors[i].values[j], sizeof bits);
            write_word(stream, bits);
        }
    return QINET_OK;
}
