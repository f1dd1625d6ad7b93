/* The network net(x) = c + sum_j v_j act(w_j x + b_j) on a closed interval. */
#ifndef QINET_NETWORK_H
#define QINET_NETWORK_H

#include <qinet/activation.h>
#include <stddef.h>

QINET_BEGIN_DECLS

#define QINET_MAX_WIDTH ((size_t)1 << 24)

/* Both ends belong to it. */
typedef struct {
    double lower, upper;
} qinet_interval;

/* Refuses an interval that is empty, a single point, or of infinite length. */
QINET_API QINET_CHECKED qinet_status qinet_interval_check(qinet_interval interval,
                                                          qinet_error *error);

typedef struct {
    qinet_activation activation;
    qinet_interval interval;
    size_t width;          /* from 1 to QINET_MAX_WIDTH */
    const double *slopes;  /* w */
    const double *biases;  /* b */
    const double *weights; /* v */
    double constant;       /* c */
    const char *target;    /* the expression that it approximates, or NULL */
} qinet_parameters;

/* Immutable, and all its numbers are finite. */
typedef struct qinet_network qinet_network;

/* Checks and copies the parameters. */
QINET_API QINET_CHECKED qinet_status qinet_network_new(qinet_network **network,
                                                       const qinet_parameters *parameters,
                                                       qinet_error *error);

/* Replaces *network by one that records `target` as the expression that it approximates. */
QINET_API QINET_CHECKED qinet_status qinet_network_label(qinet_network **network,
                                                         const char *target, qinet_error *error);

QINET_API void qinet_network_free(qinet_network *network);

/* A view that lives as long as the network. */
QINET_API const qinet_parameters *qinet_network_parameters(const qinet_network *network);

QINET_END_DECLS

#endif
