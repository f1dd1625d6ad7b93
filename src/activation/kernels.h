/* The loops over an activation that are compiled for each instruction set. */
#ifndef QINET_ACTIVATION_KERNELS_H
#define QINET_ACTIVATION_KERNELS_H

#include "src/activation/activation.h"
#include "src/simd/dispatch.h"

/* Every tail is zero in double where |z| is larger. */
#define QINET_TAIL_UNDERFLOW 1024.0

/* One term of a network's derivative: factor * (that derivative of act)(slope x + bias). */
typedef struct {
    double slope, bias;
    qinet_dd factor;
    unsigned derivative;
} qinet_term;

static inline qinet_term qinet_term_of(const qinet_parameters *network, size_t neuron,
                                       unsigned derivative) {
    qinet_term term = {network->slopes[neuron],
                       network->biases[neuron],
                       {network->weights[neuron], 0},
                       derivative};
    for (unsigned k = 0; k < derivative; k++)
        term.factor = qinet_dd_mul(term.factor, (qinet_dd){term.slope, 0});
    return term;
}

typedef struct {
    /* qinet_network_forward. */
    void (*forward)(double *y, const qinet_parameters *network, const double *x, size_t count);
    /* qinet_activation_values. */
    void (*values)(double *value, double *first, double *second, const double *z, size_t count);
    /* qinet_activation_values_dd, or with `tails` qinet_activation_tails_dd. */
    void (*values_dd)(qinet_dd *value, unsigned derivative, bool tails, const qinet_dd *z,
                      size_t count);
    /* Adds the term at x[i] + x_low[i] to high[i] + low[i]. x_low may be NULL. */
    void (*add_term)(double *high, double *low, const qinet_term *term, const double *x,
                     const double *x_low, size_t count);
} qinet_activation_kernels;

extern const qinet_activation_kernels qinet_activations_portable[], qinet_activations_avx2[],
    qinet_activations_avx512[];

/* The set is at most qinet_instruction_set_best(). */
const qinet_activation_kernels *qinet_activation_kernels_for(qinet_activation activation,
                                                             qinet_instruction_set set);

#endif
