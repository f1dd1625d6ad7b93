#include "src/eval/kernels.h"

#include "src/simd/transpose.h"

/* Each step but Horner's rule is exact: proofs/evaluator.md, lemma 1. */
static double one(const qinet_eval_table *table, double x) {
    double u = x * table->scale, row = table->root;
    for (;;) {
        double n = (u + ROUNDER) - ROUNDER, t = u - n;
        const double *c = table->pieces[(ptrdiff_t)(row + n)].c;
        if (!isnan(c[0])) {
            double y = c[QINET_PIECE_TERMS - 1];
            UNROLLED for (int k = QINET_PIECE_TERMS - 2; k >= 0; k--) {
                y = scalar_multiply_add(y, t, c[k]);
            }
            return y;
        }
        u = t * c[QINET_LINK_SCALE];
        row = c[QINET_LINK_ROW];
    }
}

/* Points go through in blocks, one step at a time. The offsets are then in memory well before the
 * pieces are loaded, and no vector waits for another. */
enum {
    BLOCK = 128,
    BLOCK_VECTORS = BLOCK / LANES
};

_Static_assert((int)QINET_PIECE_TERMS == ROW_LENGTH, "a piece is a row");

/* Where the points of one vector have got to. */
typedef struct {
    vector t;
    vector offset; /* the bits are integers: how many bytes into the table each piece is */
} place;

/* A sum with ROUNDER holds its integer in its low bits. */
INLINE place split(vector u, vector row) {
    vector rounded = u + ROUNDER;
    vector_bits index = (vector_bits)(rounded + row) - (vector_bits)splat(ROUNDER);
    return (place){u - (rounded - ROUNDER), (vector)(index * sizeof(qinet_eval_piece))};
}

/* False, with the places unusable, unless every point is in the interval. */
INLINE bool enter_root(place *places, const qinet_eval_table *table, const double *x,
                       size_t vectors) {
    unsigned inside = ALL_LANES;
    for (size_t i = 0; i < vectors; i++) {
        vector points = load(x + i * LANES);
        inside &= lanes_at_most(splat(table->interval.lower), points) &
                  lanes_at_most(points, splat(table->interval.upper));
        places[i] = split(points * table->scale, splat(table->root));
    }
    return inside == ALL_LANES;
}

INLINE void load_pieces(vector c[QINET_PIECE_TERMS], const qinet_eval_table *table,
                        const place *at) {
    load_transposed(c, (const char *)table->pieces, &at->offset);
}

/* Writes the values, and returns whether some lane is at a link, and so has none yet. */
INLINE bool read_pieces(double *y, const qinet_eval_table *table, const place *at) {
    vector c[QINET_PIECE_TERMS];
    load_pieces(c, table, at);
    vector value = c[QINET_PIECE_TERMS - 1];
    UNROLLED for (int k = QINET_PIECE_TERMS - 2; k >= 0; k--) {
        value = multiply_add(value, at->t, c[k]);
    }
    store(y, value);
    return lanes_at_most(c[0], c[0]) != ALL_LANES;
}

/* Moves the lanes that are at a link to its row, and leaves the others. */
INLINE void follow_links(place *at, const qinet_eval_table *table) {
    vector c[QINET_PIECE_TERMS];
    load_pieces(c, table, at);
    place next = split(at->t * c[QINET_LINK_SCALE], c[QINET_LINK_ROW]);
    *at = (place){if_nan(c[0], next.t, at->t), if_nan(c[0], next.offset, at->offset)};
}

INLINE void read_block(double *y, const qinet_eval_table *table, place *places, size_t vectors) {
    /* The vectors that have met a link are listed without a branch, which would be mispredicted. */
    unsigned pending[BLOCK_VECTORS];
    size_t count = 0;
    for (size_t i = 0; i < vectors; i++) {
        pending[count] = i;
        count += read_pieces(y + i * LANES, table, &places[i]);
    }
    while (count > 0) {
        size_t listed = count;
        for (size_t j = 0; j < listed; j++)
            follow_links(&places[pending[j]], table);
        count = 0;
        for (size_t j = 0; j < listed; j++) {
            size_t i = pending[count] = pending[j];
            count += read_pieces(y + i * LANES, table, &places[i]);
        }
    }
}

static size_t many(double *y, const qinet_eval_table *shared, const double *x, size_t count) {
    /* A copy, so that the compiler knows that writing y does not change it. */
    const qinet_eval_table table = *shared;
    size_t done = 0;
    while (count - done >= LANES) {
        size_t vectors = count - done >= BLOCK ? BLOCK_VECTORS : (count - done) / LANES;
        place places[BLOCK_VECTORS];
        if (!enter_root(places, &table, x + done, vectors))
            break;
        read_block(y + done, &table, places, vectors);
        done += vectors * LANES;
    }
    for (; done < count && qinet_interval_holds(table.interval, x[done]); done++)
        y[done] = one(&table, x[done]);
    return done;
}

const qinet_eval_table_kernels QINET_KERNEL(qinet_eval_table) = {one, many};
