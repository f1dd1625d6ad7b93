/* The network file: safetensors, as docs/file-format.md describes. */
#ifndef QINET_FILE_H
#define QINET_FILE_H

#include <qinet/network.h>
#include <stdbool.h>
#include <stdio.h>

QINET_BEGIN_DECLS

#define QINET_FORMAT_VERSION 1

/* What a file from elsewhere does not say. NULL takes the file's word, and fails without it. */
typedef struct {
    const qinet_interval *interval;     /* replaces the file's */
    const qinet_activation *activation; /* must agree with the file's */
} qinet_load_options;

QINET_API QINET_CHECKED qinet_status qinet_network_load(qinet_network **network, const char *path,
                                                        const qinet_load_options *options,
                                                        qinet_error *error);

typedef struct {
    int format_version;    /* 0 for a file from elsewhere */
    const char *precision; /* the narrowest type of its tensors: "F64", "F32", "F16" or "BF16" */
    bool has_interval, has_activation;
} qinet_file_facts;

/* What the file's header says, and so which load options the file needs. */
QINET_API QINET_CHECKED qinet_status qinet_file_describe(qinet_file_facts *facts, const char *path,
                                                         qinet_error *error);

/* Replaces the file whole, or leaves it untouched. */
QINET_API QINET_CHECKED qinet_status qinet_network_save(const char *path,
                                                        const qinet_network *network,
                                                        qinet_error *error);

/* The same bytes, to a stream whose errors the caller checks. */
QINET_API QINET_CHECKED qinet_status qinet_network_write(FILE *stream, const qinet_network *network,
                                                         qinet_error *error);

QINET_END_DECLS

#endif
