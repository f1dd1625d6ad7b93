/* Follows the doubles of a cell through the table as the kernels do, in exact arithmetic, and
 * checks on the way all that lemma 1 of proofs/evaluator.md asks of it. A double halfway between
 * two pieces is taken to both. */
#include "ref/evaluator/bound.h"

#include "ref/evaluator/piece.h"
#include <math.h>

enum {
    /* Each n, row and link's scale is at most 2^INDEX_BITS in magnitude. */
    INDEX_BITS = 50,
    /* If x * scale can underflow, the links may magnify it by at most 2^MAX_MAGNIFICATION. */
    MAX_MAGNIFICATION = 1020,
    UNDERFLOW_EXPONENT = -1075,
    /* Finer pieces can only come of links that go round in a circle. */
    LEAST_EXPONENT = -1200
};

typedef struct {
    const qinet_eval_table *table;
    slong root_exponent;
    qinet_comparison comparison;
    mag_t worst;
} walk;

/* Piece n of a row is pieces[middle + n], and covers centre + 2^exponent (n + [-1/2, 1/2]). */
typedef struct {
    double middle;
    arf_srcptr centre;
    slong exponent;
} row;

static bool is_power_of_two(double scale) {
    int exponent;
    return frexp(scale, &exponent) == 0.5;
}

static bool is_index(double n) {
    return fabs(n) <= ldexp(1, INDEX_BITS) && n == floor(n);
}

/* The doubles of the span that are in the cell. There are none if lower > upper. */
static qinet_interval doubles_within(qinet_interval span, const arf_t centre, const arf_t radius) {
    arf_t end;
    arf_init(end);
    arf_sub(end, centre, radius, ARF_PREC_EXACT, ARF_RND_DOWN);
    span.lower = fmax(span.lower, arf_get_d(end, ARF_RND_CEIL));
    arf_add(end, centre, radius, ARF_PREC_EXACT, ARF_RND_DOWN);
    span.upper = fmin(span.upper, arf_get_d(end, ARF_RND_FLOOR));
    arf_clear(end);
    return span;
}

/* The first piece of the row that holds x, for side = -1, or the last, for side = 1. */
static double piece_holding(row r, double x, int side) {
    arf_t u, half;
    arf_init(u);
    arf_init(half);
    arf_set_d(u, x);
    arf_sub(u, u, r.centre, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_mul_2exp_si(u, u, -r.exponent);
    arf_set_si_2exp_si(half, side, -1);
    arf_add(u, u, half, ARF_PREC_EXACT, ARF_RND_DOWN);
    (side < 0 ? arf_ceil : arf_floor)(u, u);
    /* Exact, or else too large to be an index. */
    double n = arf_get_d(u, ARF_RND_UP);
    arf_clear(half);
    arf_clear(u);
    return n;
}

/* Adds the effect of an underflow in x * scale, which moves t a little (lemma 1). */
static void add_slip(mag_t error, const walk *w, const qinet_eval_piece *piece, slong exponent) {
    mag_t term;
    mag_init(term);
    for (int k = 1; k < QINET_PIECE_TERMS; k++) {
        mag_set_d(term, piece->c[k]);
        mag_mul_2exp_si(term, term, UNDERFLOW_EXPONENT + w->root_exponent - exponent);
        mag_add(error, error, term);
    }
    mag_clear(term);
}

static bool visit_polynomial(walk *w, const qinet_eval_piece *piece, const arf_t centre,
                             slong exponent, qinet_interval span) {
    for (int k = 0; k < QINET_PIECE_TERMS; k++)
        if (!isfinite(piece->c[k]))
            return false;
    mag_t error, rounding;
    mag_init(error);
    mag_init(rounding);
    qinet_comparison_distance(error, &w->comparison, piece, centre, exponent, span);
    qinet_horner_error(rounding, piece);
    mag_add(error, error, rounding);
    if (w->root_exponent > 0 && arf_is_zero(centre))
        add_slip(error, w, piece, exponent);
    mag_max(w->worst, w->worst, error);
    mag_clear(rounding);
    mag_clear(error);
    return true;
}

static bool visit_row(walk *w, row r, qinet_interval span);

static bool visit_piece(walk *w, const qinet_eval_piece *piece, const arf_t centre, slong exponent,
                        qinet_interval span) {
    if (!isnan(piece->c[0]))
        return visit_polynomial(w, piece, centre, exponent, span);
    double scale = piece->c[QINET_LINK_SCALE];
    return is_power_of_two(scale) && scale >= 2 && is_index(scale) &&
           visit_row(w, (row){piece->c[QINET_LINK_ROW], centre, exponent - ilogb(scale)}, span);
}

/* Takes the doubles of the span to their pieces. False if the table is malformed. */
static bool visit_row(walk *w, row r, qinet_interval span) {
    if (r.exponent < LEAST_EXPONENT ||
        (w->root_exponent > 0 && w->root_exponent - r.exponent > MAX_MAGNIFICATION))
        return false;
    double first = piece_holding(r, span.lower, -1), last = piece_holding(r, span.upper, 1);
    if (!is_index(r.middle) || !is_index(first) || !is_index(last) || r.middle + first < 0 ||
        r.middle + last >= (double)w->table->count)
        return false;

    arf_t centre, radius;
    arf_init(centre);
    arf_init(radius);
    arf_set_si_2exp_si(radius, 1, r.exponent - 1);
    bool sound = true;
    for (slong n = (slong)first; sound && n <= (slong)last; n++) {
        arf_set_si_2exp_si(centre, n, r.exponent);
        arf_add(centre, centre, r.centre, ARF_PREC_EXACT, ARF_RND_DOWN);
        qinet_interval part = doubles_within(span, centre, radius);
        if (part.lower <= part.upper)
            sound =
                visit_piece(w, &w->table->pieces[(slong)r.middle + n], centre, r.exponent, part);
    }
    arf_clear(radius);
    arf_clear(centre);
    return sound;
}

void qinet_eval_table_bound(mag_t bound, const qinet_eval_table *table, const qinet_cell *cell,
                            const qinet_model *model) {
    qinet_interval span = doubles_within(table->interval, cell->centre, cell->radius);
    if (span.lower > span.upper) {
        mag_zero(bound);
        return;
    }
    mag_inf(bound);
    if (!is_power_of_two(table->scale) || !qinet_model_is_finite(model))
        return;

    walk w = {.table = table, .root_exponent = -ilogb(table->scale)};
    arf_t zero;
    arf_init(zero);
    mag_init(w.worst);
    qinet_comparison_init(&w.comparison, cell, model);
    if (visit_row(&w, (row){table->root, zero, w.root_exponent}, span))
        mag_set(bound, w.worst);
    qinet_comparison_clear(&w.comparison);
    mag_clear(w.worst);
    arf_clear(zero);
}
