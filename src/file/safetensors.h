/* The safetensors container, for tensors of floating-point numbers with at most two axes:
 * a little-endian 64-bit length, a JSON header of that length, and the tensors' bytes. */
#ifndef QINET_FILE_SAFETENSORS_H
#define QINET_FILE_SAFETENSORS_H

#include <jansson.h>
#include <qinet/status.h>
#include <stdint.h>
#include <stdio.h>

#define QINET_MAX_TENSORS 4

/* A binary floating-point format with a sign bit, in the manner of IEEE 754. */
typedef struct {
    const char *name;
    int exponent_bits, fraction_bits;
} qinet_dtype;

typedef struct {
    const char *name;
    size_t rank, shape[2];
    size_t count; /* the product of the shape */
    const qinet_dtype *dtype;
    uint64_t begin, end; /* its bytes, counted from the end of the header */
    double *values;      /* exactly the stored numbers; NULL until they are read */
} qinet_tensor;

typedef struct {
    FILE *stream;
    json_t *header;
    json_t *metadata; /* or NULL */
    size_t count;
    qinet_tensor tensors[QINET_MAX_TENSORS]; /* in the order of their bytes */
} qinet_safetensors;

/* Readers leave it to their caller to name the file: this message is a clause to follow the name,
 * and QINET_ERROR_IO has its reason in errno. */
#define QINET_BAD_FILE(error, ...) QINET_FAIL(error, QINET_ERROR_FORMAT, __VA_ARGS__)

/* Reads and checks the header. The file must be closed even after a failure. */
qinet_status qinet_safetensors_open(qinet_safetensors *file, const char *path, qinet_error *error);
qinet_status qinet_safetensors_read_values(qinet_safetensors *file, qinet_error *error);
void qinet_safetensors_close(qinet_safetensors *file);

/* A tensor to be written, as F64. */
typedef struct {
    const char *name;
    size_t rank, shape[2];
    const double *values;
} qinet_tensor_view;

qinet_status qinet_safetensors_write(FILE *stream, json_t *metadata,
                                     const qinet_tensor_view *tensors, size_t count,
                                     qinet_error *error);

#endif
