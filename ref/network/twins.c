#include "ref/network/twins.h"

#include "ref/network/activation.h"
#include <stdlib.h>
#include <string.h>

/* The neuron is sign weights[index] act(w x + b). */
typedef struct {
    double w, b;
    int index, sign;
} key;

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_functions(const key *a, const key *b) {
    return a->w != b->w ? compare(a->w, b->w) : compare(a->b, b->b);
}

static int compare_keys(const void *first, const void *second) {
    const key *a = first, *b = second;
    int order = compare_functions(a, b);
    return order ? order : compare(a->index, b->index);
}

static void merge(double *weights, const key *twins, size_t count) {
    arf_t sum, term;
    arf_init(sum);
    arf_init(term);
    for (size_t i = 0; i < count; i++) {
        arf_set_d(term, twins[i].sign * weights[twins[i].index]);
        arf_add(sum, sum, term, ARF_PREC_EXACT, ARF_RND_DOWN);
    }
    double total = arf_get_d(sum, ARF_RND_DOWN);
    if (arf_cmp_d(sum, total) == 0)
        for (size_t i = 0; i < count; i++)
            weights[twins[i].index] = i == 0 ? twins[i].sign * total : 0;
    arf_clear(sum);
    arf_clear(term);
}

double *qinet_twins_merge(const qinet_parameters *network) {
    size_t width = network->width;
    double *weights = malloc(width * sizeof *weights);
    key *keys = malloc(width * sizeof *keys);
    if (!weights || !keys) {
        free(weights);
        free(keys);
        return NULL;
    }
    memcpy(weights, network->weights, width * sizeof *weights);
    int parity = qinet_activation_facts_of(network->activation)->parity;
    for (size_t j = 0; j < width; j++) {
        double w = network->slopes[j], b = network->biases[j];
        keys[j] = parity && w < 0 ? (key){-w, -b, (int)j, parity} : (key){w, b, (int)j, 1};
    }
    qsort(keys, width, sizeof *keys, compare_keys);
    for (size_t first = 0, end = 1; first < width; first = end++) {
        while (end < width && compare_functions(&keys[first], &keys[end]) == 0)
            end++;
        if (end - first > 1)
            merge(weights, keys + first, end - first);
    }
    free(keys);
    return weights;
}
