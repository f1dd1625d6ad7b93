#include "ref/function/piece.h"

#include <math.h>
#include <stdlib.h>

enum {
    SAMPLE_GAPS = 32,
    FIRST_CAPACITY = 32,
    MAX_EXPONENT = 4096 /* past this, ldexp saturates anyway */
};

static void clear_piece(qinet_piece *piece) {
    qinet_cell_clear(&piece->cell);
    mag_clear(piece->remainder);
    mag_clear(piece->bound);
    mag_clear(piece->peak);
}

void qinet_heap_clear(qinet_heap *heap) {
    for (size_t i = 0; i < heap->count; i++)
        clear_piece(heap->pieces + i);
    free(heap->pieces);
}

/* Samples the polynomial in doubles, in units of the power of two just above the bound. */
static void estimate(qinet_piece *piece, const arb_poly_t polynomial) {
    double c[QINET_PIECE_DEGREE + 1];
    arf_t scaled;
    fmpz_t shift;
    arf_init(scaled);
    fmpz_init(shift);
    fmpz_neg(shift, MAG_EXPREF(piece->bound));
    for (slong k = 0; k < polynomial->length; k++) {
        arf_mul_2exp_fmpz(scaled, arb_midref(polynomial->coeffs + k), shift);
        c[k] = arf_get_d(scaled, ARF_RND_DOWN);
    }
    int unit = (int)fmax(-MAX_EXPONENT, fmin(MAX_EXPONENT, -fmpz_get_d(shift)));
    arf_clear(scaled);
    fmpz_clear(shift);

    double peak = 0, variation = 0, previous = 0;
    for (int i = 0; i <= SAMPLE_GAPS; i++) {
        double s = 2.0 * i / SAMPLE_GAPS - 1, value = 0;
        for (slong k = polynomial->length - 1; k >= 0; k--)
            value = value * s + c[k];
        if (fabs(value) > peak) {
            peak = fabs(value);
            piece->peak_at = s;
        }
        if (i == 0)
            piece->first = ldexp(value, unit);
        else
            variation += fabs(value - previous);
        previous = value;
    }
    mag_set_d(piece->peak, peak);
    mag_mul_2exp_fmpz(piece->peak, piece->peak, MAG_EXPREF(piece->bound));
    piece->last = ldexp(previous, unit);
    piece->variation = ldexp(variation, unit);
}

static void init_piece(qinet_piece *piece, const qinet_cell *cell, const qinet_model *model) {
    *piece = (qinet_piece){0};
    qinet_cell_init(&piece->cell);
    qinet_cell_set(&piece->cell, cell);
    mag_init_set(piece->remainder, model->remainder);
    mag_init_set(piece->bound, model->remainder);
    mag_init(piece->peak);
    mag_t term;
    mag_init(term);
    for (slong k = 0; k < model->polynomial->length; k++) {
        arb_get_mag(term, model->polynomial->coeffs + k);
        mag_add(piece->bound, piece->bound, term); /* rounds up */
    }
    mag_clear(term);
    if (!mag_is_special(piece->bound))
        estimate(piece, model->polynomial);
}

/* Going deep first among pieces without a model reaches a pole in a few steps. */
static bool is_worse(const qinet_piece *a, const qinet_piece *b) {
    int order = mag_cmp(a->remainder, b->remainder);
    return order ? order > 0 : arf_cmp(a->cell.radius, b->cell.radius) < 0;
}

qinet_status qinet_heap_push(qinet_heap *heap, const qinet_cell *cell, const qinet_model *model,
                             qinet_error *error) {
    if (heap->count == heap->capacity) {
        size_t capacity = heap->capacity ? 2 * heap->capacity : FIRST_CAPACITY;
        qinet_piece *pieces = realloc(heap->pieces, capacity * sizeof *pieces);
        if (!pieces)
            return QINET_OUT_OF_MEMORY(error);
        heap->pieces = pieces;
        heap->capacity = capacity;
    }
    qinet_piece piece;
    init_piece(&piece, cell, model);
    size_t i = heap->count++;
    for (; i > 0 && is_worse(&piece, heap->pieces + (i - 1) / 2); i = (i - 1) / 2)
        heap->pieces[i] = heap->pieces[(i - 1) / 2];
    heap->pieces[i] = piece;
    return QINET_OK;
}

void qinet_heap_pop(qinet_heap *heap) {
    qinet_piece *pieces = heap->pieces;
    clear_piece(pieces);
    size_t count = --heap->count, i = 0;
    for (size_t child = 1; child < count; i = child, child = 2 * i + 1) {
        child += child + 1 < count && is_worse(pieces + child + 1, pieces + child);
        if (!is_worse(pieces + child, pieces + count))
            break;
        pieces[i] = pieces[child];
    }
    pieces[i] = pieces[count];
}

static int compare_places(const void *a, const void *b) {
    return arf_cmp(((const qinet_piece *)a)->cell.centre, ((const qinet_piece *)b)->cell.centre);
}

void qinet_heap_sort(qinet_heap *heap) {
    qsort(heap->pieces, heap->count, sizeof *heap->pieces, compare_places);
}
