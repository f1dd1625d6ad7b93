/* Recognising a finite sum of sines in an expression, and bounding its spectrum (T9). */
#include "ref/bound/estimate.h"

#include "ref/function/tree.h"
#include "ref/support/ball.h"
#include <stdlib.h>

enum {
    PRECISION = 192,
    MAX_MODES = 256
};

/* The mass of the spectrum at |omega| in each ball is at most the number beside it. */
typedef struct {
    size_t count;
    arb_struct frequencies[MAX_MODES];
    double masses[MAX_MODES];
} spectrum;

typedef struct {
    bool out_of_memory;
} reader;

static spectrum *spectrum_new(reader *r) {
    spectrum *s = malloc(sizeof *s);
    if (s)
        s->count = 0;
    else
        r->out_of_memory = true;
    return s;
}

static void spectrum_free(spectrum *s) {
    for (size_t i = 0; s && i < s->count; i++)
        arb_clear(s->frequencies + i);
    free(s);
}

/* False if there is no room, or a number is not finite. The frequency may have either sign. */
static bool add_mode(spectrum *s, arb_t frequency, double mass) {
    if (!arb_is_finite(frequency) || !isfinite(mass))
        return false;
    arb_abs(frequency, frequency);
    for (size_t i = 0; i < s->count; i++)
        if (arb_overlaps(s->frequencies + i, frequency)) {
            arb_union(s->frequencies + i, s->frequencies + i, frequency, PRECISION);
            s->masses[i] = SUM(s->masses[i], mass);
            return true;
        }
    if (s->count == MAX_MODES)
        return false;
    arb_init(s->frequencies + s->count);
    arb_set(s->frequencies + s->count, frequency);
    s->masses[s->count++] = mass;
    return true;
}

/* Whether the node is slope * x plus a real constant. */
static bool read_slope(arb_t slope, const qinet_node *node) {
    if (node->constant) {
        qinet_constant_enclose(slope, node, PRECISION);
        bool defined = arb_is_finite(slope);
        arb_zero(slope);
        return defined;
    }
    const qinet_node *left = node->left, *right = node->right;
    if (node->kind == QINET_NODE_MULTIPLY && left->constant) {
        left = node->right;
        right = node->left;
    }
    bool affine = false;
    arb_t other;
    arb_init(other);
    switch (node->kind) {
    case QINET_NODE_X:
        arb_one(slope);
        affine = true;
        break;
    case QINET_NODE_NEGATE:
        affine = read_slope(slope, left);
        arb_neg(slope, slope);
        break;
    case QINET_NODE_ADD:
    case QINET_NODE_SUBTRACT:
        affine = read_slope(slope, left) && read_slope(other, right);
        (node->kind == QINET_NODE_ADD ? arb_add : arb_sub)(slope, slope, other, PRECISION);
        break;
    case QINET_NODE_MULTIPLY:
    case QINET_NODE_DIVIDE:
        affine = right->constant && read_slope(slope, left);
        if (affine)
            qinet_constant_enclose(other, right, PRECISION);
        (node->kind == QINET_NODE_MULTIPLY ? arb_mul : arb_div)(slope, slope, other, PRECISION);
        break;
    default:
        break;
    }
    arb_clear(other);
    return affine;
}

/* A bound on the size of a constant node, or of its reciprocal. */
static double constant_size(const qinet_node *node, bool reciprocal) {
    arb_t value;
    arb_init(value);
    qinet_constant_enclose(value, node, PRECISION);
    if (reciprocal)
        arb_inv(value, value, PRECISION);
    arb_abs(value, value);
    double size = qinet_ball_upper(value);
    arb_clear(value);
    return size;
}

/* Adds scale times the spectrum of a product: each pair of modes gives a sum and a difference. */
static bool add_product(spectrum *sum, const spectrum *a, const spectrum *b, double scale) {
    bool fits = true;
    arb_t frequency;
    arb_init(frequency);
    for (size_t i = 0; i < a->count && fits; i++)
        for (size_t j = 0; j < b->count && fits; j++) {
            double mass = PRODUCT(a->masses[i], b->masses[j], scale, 0.5);
            arb_add(frequency, a->frequencies + i, b->frequencies + j, PRECISION);
            fits = add_mode(sum, frequency, mass);
            arb_sub(frequency, a->frequencies + i, b->frequencies + j, PRECISION);
            fits = fits && add_mode(sum, frequency, mass);
        }
    arb_clear(frequency);
    return fits;
}

static bool add_node(spectrum *sum, reader *r, const qinet_node *node, double scale);

/* Adds scale * first * factor^count, for a count of at least 1. A `first` of NULL stands for 1. */
static bool add_factors(spectrum *sum, reader *r, const qinet_node *first, const qinet_node *factor,
                        ulong count, double scale) {
    spectrum *product = spectrum_new(r), *base = spectrum_new(r);
    arb_t zero;
    arb_init(zero);
    bool read = product && base && add_node(base, r, factor, 1) &&
                (first ? add_node(product, r, first, 1) : add_mode(product, zero, 1));
    for (; read && count > 1; count--) {
        spectrum *next = spectrum_new(r);
        read = next && add_product(next, product, base, 1);
        spectrum_free(product);
        product = next;
    }
    read = read && add_product(sum, product, base, scale);
    arb_clear(zero);
    spectrum_free(product);
    spectrum_free(base);
    return read;
}

/* The node's value if it is a whole number from 1 to MAX_MODES, or else 0. */
static ulong small_exponent(const qinet_node *node) {
    bool small = node->kind == QINET_NODE_NUMBER && fmpz_is_one(fmpq_denref(node->number)) &&
                 fmpq_sgn(node->number) > 0 &&
                 fmpz_cmp_ui(fmpq_numref(node->number), MAX_MODES) <= 0;
    return small ? fmpz_get_ui(fmpq_numref(node->number)) : 0;
}

/* Adds scale times the node's spectrum. False, with the sum spoilt, if it is no sum of sines. */
static bool add_node(spectrum *sum, reader *r, const qinet_node *node, double scale) {
    const qinet_node *left = node->left, *right = node->right;
    if (node->constant || qinet_node_calls(node, "sin") || qinet_node_calls(node, "cos")) {
        arb_t frequency;
        arb_init(frequency);
        bool read = node->constant
                        ? add_mode(sum, frequency, PRODUCT(scale, constant_size(node, false)))
                        : read_slope(frequency, left) && add_mode(sum, frequency, scale);
        arb_clear(frequency);
        return read;
    }
    switch (node->kind) {
    case QINET_NODE_NEGATE:
        return add_node(sum, r, left, scale);
    case QINET_NODE_ADD:
    case QINET_NODE_SUBTRACT:
        return add_node(sum, r, left, scale) && add_node(sum, r, right, scale);
    case QINET_NODE_MULTIPLY:
        return add_factors(sum, r, left, right, 1, scale);
    case QINET_NODE_DIVIDE: {
        double factor = right->constant ? constant_size(right, true) : INFINITY;
        return isfinite(factor) && add_node(sum, r, left, PRODUCT(scale, factor));
    }
    case QINET_NODE_POWER:
        return small_exponent(right) &&
               add_factors(sum, r, NULL, left, small_exponent(right), scale);
    default:
        return false;
    }
}

qinet_status qinet_estimate_sines(qinet_estimate *estimate, bool *recognised,
                                  const qinet_constants *constants, const qinet_function *function,
                                  qinet_error *error) {
    reader r = {false};
    spectrum *s = spectrum_new(&r);
    *recognised = s && add_node(s, &r, qinet_function_tree(function), 1);
    for (size_t i = 0; *recognised && i < s->count; i++) {
        arb_ptr theta = s->frequencies + i;
        arb_mul(theta, theta, constants->spacing, PRECISION);
        qinet_band band = qinet_constants_band(constants, fmax(0, qinet_ball_lower(theta)),
                                               qinet_ball_upper(theta));
        double mass_r = PRODUCT(s->masses[i], power(band.upper, constants->order));
        qinet_estimate_add(estimate, constants, &band, s->masses[i], mass_r);
        estimate->sample += mass_r;
        estimate->curve += mass_r * band.upper * band.upper;
    }
    spectrum_free(s);
    return r.out_of_memory ? QINET_OUT_OF_MEMORY(error) : QINET_OK;
}
