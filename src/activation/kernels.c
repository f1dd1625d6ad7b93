/* Each loop is written once, and instantiated for each activation by inlining its formulas. */
#include "src/activation/kernels.h"

#include "src/activation/formulas.h"

/* An activation is one long chain of dependent operations. Several side by side keep
 * the processor busy, if it has the registers. */
enum {
    INTERLEAVED = LANES == 8 ? 4 : LANES / 2,
    GROUP = INTERLEAVED * LANES
};

typedef jet jet_formula(vector z);
typedef vector_dd tail_formula(vector_dd z, unsigned derivative);

INLINE vector add_neurons(vector sums, const qinet_parameters *network, size_t first, size_t count,
                          vector x, jet_formula *formula) {
    vector z = multiply_add(load_some(network->slopes + first, count), x,
                            load_some(network->biases + first, count));
    return multiply_add(load_some(network->weights + first, count), formula(z).value, sums);
}

/* A forward pass keeps as many partial sums on every instruction set, so that its accuracy does not
 * depend on the vector width. */
enum {
    PARTIAL_SUMS = 8,
    SUM_VECTORS = PARTIAL_SUMS / LANES,
    STRIDE = (int)GROUP > PARTIAL_SUMS ? GROUP : PARTIAL_SUMS
};

/* The lanes are neurons, so that a single point is as cheap as any of a batch. */
INLINE void forward(double *y, const qinet_parameters *network, const double *x, size_t count,
                    jet_formula *formula) {
    size_t width = network->width;
    for (size_t i = 0; i < count; i++) {
        vector point = splat(x[i]), sums[SUM_VECTORS] = {0};
        size_t j = 0;
        for (; width - j >= STRIDE; j += STRIDE) {
            UNROLLED for (int k = 0; k < STRIDE / LANES; k++) {
                vector *sum = &sums[k % SUM_VECTORS];
                *sum = add_neurons(*sum, network, j + k * LANES, LANES, point, formula);
            }
        }
        for (; j < width; j += LANES) {
            vector *sum = &sums[j / LANES % SUM_VECTORS];
            *sum = add_neurons(*sum, network, j, width - j, point, formula);
        }
        double sum = network->constant;
        UNROLLED for (int k = 0; k < PARTIAL_SUMS; k++) {
            sum += sums[k / LANES][k % LANES];
        }
        y[i] = sum;
    }
}

INLINE void values(double *value, double *first, double *second, const double *z, size_t count,
                   jet_formula *formula) {
    if (value && !first && !second) {
        for (size_t i = 0; i < count; i += LANES)
            store_some(value + i, formula(load_some(z + i, count - i)).value, count - i);
        return;
    }
    for (size_t i = 0; i < count; i += LANES) {
        jet at = formula(load_some(z + i, count - i));
        if (value)
            store_some(value + i, at.value, count - i);
        if (first)
            store_some(first + i, at.first, count - i);
        if (second)
            store_some(second + i, at.second, count - i);
    }
}

/* The bump is even, so derivative k of the tail has the parity of k + order. */
INLINE vector_dd tail_anywhere(vector_dd z, unsigned derivative, const qinet_activation_row *row,
                               tail_formula *formula) {
    vector_dd left = {-at_most(magnitude(z.high), QINET_TAIL_UNDERFLOW),
                      if_less(magnitude(z.high), splat(QINET_TAIL_UNDERFLOW),
                              times_sign(-z.low, z.high), splat(0))};
    vector_dd tail = formula(left, derivative);
    return (derivative + row->order) % 2 ? dd_if_less(z.high, splat(0), tail, dd_scale(tail, -1))
                                         : tail;
}

INLINE vector_dd value_anywhere(vector_dd z, unsigned derivative, const qinet_activation_row *row,
                                tail_formula *formula) {
    vector_dd tail = tail_anywhere(z, derivative, row, formula);
    if (derivative >= row->order)
        return tail;
    /* What is left is a step, or a ramp; its tail is never larger than its asymptote, unless that
     * is zero. */
    vector_dd left = dd_constant(derivative ? row->left.slope : row->left.constant);
    vector_dd right = derivative + 2 == row->order
                          ? dd_scale(z, row->right.slope)
                          : dd_constant(derivative ? row->right.slope : row->right.constant);
    return dd_add_smaller(dd_if_less(z.high, splat(0), left, right), tail);
}

INLINE void values_dd(qinet_dd *value, unsigned derivative, bool tails, const qinet_dd *z,
                      size_t count, const qinet_activation_row *row, tail_formula *formula) {
    /* Without its asymptotes, a step or a ramp has the values of its tail. */
    qinet_activation_row shape = *row;
    if (tails)
        shape.left = shape.right = (qinet_asymptote){0, 0};
    for (size_t i = 0; i < count; i += LANES) {
        vector_dd at = dd_constant(0);
        UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
            const qinet_dd *source = z + (i + lane < count ? i + lane : i);
            at.high[lane] = source->high;
            at.low[lane] = source->low;
        }
        at = dd_normalize(value_anywhere(dd_normalize(at), derivative, &shape, formula));
        for (size_t lane = 0; lane < LANES && i + lane < count; lane++)
            value[i + lane] = (qinet_dd){at.high[lane], at.low[lane]};
    }
}

/* Adds the term at so many whole vectors of points, or at the first `count` points of one. */
INLINE void add_term_once(double *high, double *low, qinet_term term, const double *x,
                          const double *x_low, int vectors, size_t count,
                          const qinet_activation_row *row, tail_formula *formula) {
    vector_dd z[INTERLEAVED], sums[INTERLEAVED];
    UNROLLED for (int i = 0; i < vectors; i++) {
        z[i] = dd_plus(dd_product(splat(term.slope), load_some(x + i * LANES, count)), term.bias);
    }
    if (x_low)
        UNROLLED for (int i = 0; i < vectors; i++) {
            z[i] = dd_normalize(
                dd_add(z[i], dd_product(splat(term.slope), load_some(x_low + i * LANES, count))));
        }
    UNROLLED for (int i = 0; i < vectors; i++) {
        vector_dd value = value_anywhere(z[i], term.derivative, row, formula);
        sums[i] = dd_add(
            (vector_dd){load_some(high + i * LANES, count), load_some(low + i * LANES, count)},
            dd_mul(value, dd_splat(term.factor)));
    }
    UNROLLED for (int i = 0; i < vectors; i++) {
        store_some(high + i * LANES, sums[i].high, count);
        store_some(low + i * LANES, sums[i].low, count);
    }
}

INLINE void add_term(double *high, double *low, qinet_term term, const double *x,
                     const double *x_low, size_t count, const qinet_activation_row *row,
                     tail_formula *formula) {
    size_t i = 0;
    /* A derivative branches within its formula, which would part the chains. */
    if (INTERLEAVED > 1 && term.derivative == 0)
        for (; count - i >= GROUP; i += GROUP)
            add_term_once(high + i, low + i, term, x + i, x_low ? x_low + i : NULL, INTERLEAVED,
                          GROUP, row, formula);
    for (; i < count; i += LANES)
        add_term_once(high + i, low + i, term, x + i, x_low ? x_low + i : NULL, 1, count - i, row,
                      formula);
}

#define ACTIVATION(enumerator, name, ...)                                                          \
    static const qinet_activation_row name##_row = {#name, __VA_ARGS__};                           \
    static void name##_forward(double *y, const qinet_parameters *network, const double *x,        \
                               size_t count) {                                                     \
        forward(y, network, x, count, name##_jet);                                                 \
    }                                                                                              \
    static void name##_values(double *value, double *first, double *second, const double *z,       \
                              size_t count) {                                                      \
        values(value, first, second, z, count, name##_jet);                                        \
    }                                                                                              \
    static void name##_values_dd(qinet_dd *value, unsigned derivative, bool tails,                 \
                                 const qinet_dd *z, size_t count) {                                \
        values_dd(value, derivative, tails, z, count, &name##_row, name##_tail);                   \
    }                                                                                              \
    static void name##_add_term(double *high, double *low, const qinet_term *term,                 \
                                const double *x, const double *x_low, size_t count) {              \
        add_term(high, low, *term, x, x_low, count, &name##_row, name##_tail);                     \
    }
#include "src/activation/rows.def"
#undef ACTIVATION

const qinet_activation_kernels QINET_KERNEL(qinet_activations)[QINET_ACTIVATION_COUNT] = {
#define ACTIVATION(enumerator, name, ...)                                                          \
    [enumerator] = {name##_forward, name##_values, name##_values_dd, name##_add_term},
#include "src/activation/rows.def"
#undef ACTIVATION
};
