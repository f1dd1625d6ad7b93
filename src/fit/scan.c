#include "src/fit/scan.h"

#include "src/support/array.h"
#include "src/support/order.h"
#include <float.h>

enum {
    /* Without breaks to go by, the interval is cut into at least this many pieces. */
    BLIND_PIECES = 64
};

/* What the rounding of the weights leaves of the swing, and that of the low parts of the size. */
#define ROUNDING_FLOOR 3e-17
#define LOW_PART_FLOOR 1e-24
#define UNDERFLOW_FLOOR 0x1p-1069
/* The best network of a given width is sought down to this share of the default tolerance. */
#define BEST_SHARE 0.0625
/* A looser scan, beside the size, would not tell where the function is sharp. */
#define LOOSEST_SCAN 1e-3
/* Halving a smooth piece divides its tail by 2^16. A rough one gains less than this, and the
 * error of its polynomial is many times its last coefficient. */
#define ROUGH_GAIN 128.0
#define ROUGH_MISFIT 500.0
/* Noise is a tail that is still there on a far shorter stretch, the probe. For a tail that is not
 * small beside the size, the probe is as short as doubles allow. */
#define PROBE_SHARE 0x1p-12
#define SHORTEST_PROBE 0x1p-43
#define LONGEST_PROBE 0x1p-5
#define PROBE_GAIN 8.0
#define SMALL_TAIL 1e-3
/* The largest error in the values is some times their tail, and that of a fit is larger. */
#define NOISE_PER_TAIL 2.7
#define TOLERANCE_PER_NOISE 1.8
/* The least radius of a piece; and the least beside the interval, if only a break calls for it. */
#define LEAST_RADIUS 0x1p-990
#define LEAST_RADIUS_FOR_BREAK 0x1p-60
/* The least beside |x|, if the samples are doubles and if they need not be. No centre -b/w could
 * use more depth, unless the piece is within so many radii of a double. */
#define LEAST_RELATIVE_RADIUS 0x1p-45
#define LEAST_RADIUS_OFF_DOUBLES 0x1p-64
#define NEAR_A_DOUBLE 16.0

void qinet_scan_clear(qinet_scan *scan) {
    free(scan->pieces);
}

double qinet_scan_swing(const qinet_scan *scan) {
    return scan->most / 2 - scan->least / 2;
}

static double size_of(const qinet_scan *scan) {
    return fmax(scan->most, -scan->least);
}

double qinet_scan_floor(const qinet_scan *scan) {
    double rounding = ROUNDING_FLOOR * qinet_scan_swing(scan) + LOW_PART_FLOOR * size_of(scan);
    if (size_of(scan) > 0)
        rounding += UNDERFLOW_FLOOR;
    return fmax(rounding, TOLERANCE_PER_NOISE * scan->noise);
}

double qinet_scan_tolerance(const qinet_scan *scan, const qinet_fit_options *options) {
    if (qinet_has_tolerance(options))
        return fmax(options->tolerance, options->relative_tolerance * size_of(scan));
    double usual = qinet_default_tolerance(size_of(scan), scan->variation);
    return fmax(options->width ? BEST_SHARE * usual : usual, qinet_scan_floor(scan));
}

typedef struct {
    qinet_scan *scan;
    qinet_source *source;
    qinet_batch batch;
    size_t budget;
} scanner;

static void note_values(qinet_scan *scan, qinet_piece *piece, const qinet_batch *b) {
    double least = b->y[0], most = least;
    bool begun = false;
    for (int i = 0; i < QINET_PIECE_POINTS; i++) {
        qinet_dd x = {b->x[i], b->x_low[i]};
        least = fmin(least, b->y[i]);
        most = fmax(most, b->y[i]);
        if (qinet_dd_difference(x, piece->lower) < 0 || qinet_dd_difference(x, piece->upper) > 0)
            continue;
        if (begun) {
            double rise = fabs((b->y[i] - b->y[i - 1]) + (b->y_low[i] - b->y_low[i - 1]));
            double run = qinet_dd_difference(x, (qinet_dd){b->x[i - 1], b->x_low[i - 1]});
            piece->variation += rise;
            if (run > 0)
                scan->sensitivity =
                    fmax(scan->sensitivity, fmin(fabs(b->x[i]), fabs(b->x[i - 1])) / run * rise);
        } else {
            piece->first = b->y[i];
        }
        piece->last = b->y[i];
        begun = true;
    }
    piece->swing = most / 2 - least / 2;
    scan->least = fmin(scan->least, least);
    scan->most = fmax(scan->most, most);
}

static qinet_status add_piece(scanner *s, qinet_dd lower, qinet_dd upper, double parent_tail,
                              qinet_error *error) {
    qinet_scan *scan = s->scan;
    qinet_piece *pieces =
        qinet_array_reserve(scan->pieces, &scan->capacity, scan->count + 1, sizeof *pieces);
    if (!pieces)
        return QINET_OUT_OF_MEMORY(error);
    scan->pieces = pieces;
    qinet_piece *piece = &scan->pieces[scan->count++];
    *piece = (qinet_piece){.lower = lower, .upper = upper};
    QINET_TRY(qinet_piece_measure(piece, &s->batch, s->source, error));
    /* A tail that the rounding of plain doubles explains shows nothing. */
    double rounding = qinet_source_is_exact(s->source)
                          ? 0
                          : DBL_EPSILON / 2 * fabs(s->batch.y[QINET_PIECE_POINTS / 2]);
    piece->rough = ROUGH_GAIN * piece->tail > parent_tail && piece->tail > rounding;
    note_values(scan, piece, &s->batch);
    return QINET_OK;
}

static double own_misfit(const qinet_scan *scan, const qinet_piece *piece) {
    return piece->rough && piece->tail > scan->noise ? fmin(ROUGH_MISFIT * piece->tail, DBL_MAX)
                                                     : piece->tail;
}

static bool can_halve(const scanner *s, const qinet_piece *piece) {
    double half = qinet_piece_half(piece),
           size = fmax(fabs(piece->lower.high), fabs(piece->upper.high));
    if (half <= LEAST_RADIUS)
        return false;
    if (!qinet_source_is_exact(s->source))
        return half > LEAST_RELATIVE_RADIUS * size;
    return half > LEAST_RADIUS_OFF_DOUBLES * size || NEAR_A_DOUBLE * half > fabs(piece->lower.low);
}

/* Two probes, since one might fall on a jump. Their irrational places and lengths keep the points
 * off round numbers, whose values are exact. */
static qinet_status probe_for_noise(scanner *s, const qinet_piece *piece, qinet_error *error) {
    double half = qinet_piece_half(piece), tail = piece->tail;
    double wanted = tail < SMALL_TAIL * size_of(s->scan) ? PROBE_SHARE * half : 0;
    for (int i = 1; i <= 2; i++) {
        qinet_piece probe = {.lower = qinet_dd_shifted(piece->lower, i * M_SQRT1_2 * half)};
        double length = M_E * fmax(wanted, SHORTEST_PROBE * fabs(probe.lower.high));
        if (length > LONGEST_PROBE * half)
            return QINET_OK;
        probe.upper = qinet_dd_shifted(probe.lower, length);
        QINET_TRY(qinet_piece_measure(&probe, &s->batch, s->source, error));
        if (PROBE_GAIN * probe.tail <= piece->tail)
            return QINET_OK;
        tail = fmax(tail, fmin(probe.tail, PROBE_GAIN * piece->tail));
    }
    s->scan->noise = NOISE_PER_TAIL * tail;
    return QINET_OK;
}

/* Rounding x * x in sqrt(1 - x * x) makes a sawtooth, which a probe finds smooth. It shows as two
 * rough halves, with tails that moving x by an ulp would explain; a singular point roughens only
 * one. */
static void note_rounded_argument(const scanner *s, const qinet_piece halves[2]) {
    double tail = fmin(halves[0].tail, halves[1].tail);
    double slope = fmin(halves[0].swing, halves[1].swing) / halves[0].radius;
    if (!qinet_source_is_exact(s->source) && halves[0].rough && halves[1].rough &&
        tail < DBL_EPSILON * fabs(halves[1].lower.high) * slope &&
        tail < SMALL_TAIL * qinet_scan_swing(s->scan))
        s->scan->noise = fmax(s->scan->noise, NOISE_PER_TAIL * tail);
}

/* Whether something could hide from the samples of the piece. */
static bool may_hide(const scanner *s, const qinet_piece *piece) {
    const qinet_fit_guide *guide = &s->source->guide;
    double share = qinet_piece_half(piece) / s->scan->pieces[0].radius;
    if (guide->break_count == 0)
        return share * BLIND_PIECES > 1.5;
    size_t first = qinet_count_below(guide->breaks, guide->break_count, piece->lower.high);
    bool twice = first + 1 < guide->break_count && guide->breaks[first + 1] <= piece->upper.high &&
                 guide->breaks[first + 1] == guide->breaks[first];
    bool several = first + 2 < guide->break_count && guide->breaks[first + 2] <= piece->upper.high;
    return (twice || several) && share > LEAST_RADIUS_FOR_BREAK &&
           qinet_piece_half(piece) > LEAST_RELATIVE_RADIUS * fabs(piece->lower.high);
}

static double aim_of(const scanner *s) {
    double tolerance = qinet_scan_tolerance(s->scan, s->source->options);
    double aim = fmin(tolerance * exp2(-s->source->guide.caution), LOOSEST_SCAN * size_of(s->scan));
    return fmax(aim, qinet_scan_floor(s->scan));
}

static bool is_resolved(const scanner *s, const qinet_piece *piece) {
    return own_misfit(s->scan, piece) <= aim_of(s);
}

/* Whether the tail, if it is noise, is more of it than is known, and enough to matter. */
static bool may_be_noise(const scanner *s, const qinet_piece *piece) {
    double noise = NOISE_PER_TAIL * piece->tail;
    return !qinet_source_is_exact(s->source) && piece->rough && noise > s->scan->noise &&
           (!is_resolved(s, piece) || TOLERANCE_PER_NOISE * noise > aim_of(s));
}

static qinet_status visit(scanner *s, size_t index, qinet_error *error) {
    qinet_scan *scan = s->scan;
    qinet_piece piece = scan->pieces[index];
    if (!may_hide(s, &piece)) {
        if (may_be_noise(s, &piece))
            QINET_TRY(probe_for_noise(s, &piece, error));
        if (is_resolved(s, &piece))
            return QINET_OK;
    }
    scan->exhausted |= scan->count >= s->budget;
    if (scan->exhausted || !can_halve(s, &piece))
        return QINET_OK;
    qinet_dd middle = qinet_dd_shifted(piece.lower, qinet_piece_half(&piece));
    scan->pieces[index].halves = scan->count;
    QINET_TRY(add_piece(s, piece.lower, middle, piece.tail, error));
    QINET_TRY(add_piece(s, middle, piece.upper, piece.tail, error));
    note_rounded_argument(s, &scan->pieces[scan->count - 2]);
    return QINET_OK;
}

/* Passes the variation and the misfit up from the halves. */
static void sum_up(qinet_scan *scan) {
    for (qinet_piece *piece = scan->pieces + scan->count; piece-- > scan->pieces;) {
        piece->misfit = own_misfit(scan, piece);
        if (!piece->halves)
            continue;
        const qinet_piece *left = &scan->pieces[piece->halves], *right = left + 1;
        piece->misfit = fmax(piece->misfit, fmax(left->misfit, right->misfit));
        piece->first = left->first;
        piece->last = right->last;
        piece->variation = left->variation + fabs(right->first - left->last) + right->variation;
    }
    scan->variation = fmin(scan->pieces[0].variation, DBL_MAX);
}

/* Finds what is unresolved so far, and whether it already calls for more cells than the budget. */
static void take_stock(const scanner *s) {
    qinet_scan *scan = s->scan;
    sum_up(scan);
    double aim = aim_of(s), cells = 0;
    scan->unresolved = (qinet_piece){0};
    for (const qinet_piece *piece = scan->pieces; piece < scan->pieces + scan->count; piece++) {
        if (piece->halves)
            continue;
        if (piece->misfit > aim && piece->misfit > scan->unresolved.misfit)
            scan->unresolved = *piece;
        if (piece->tail > 0)
            cells += 2 * qinet_piece_half(piece) / qinet_piece_spacing(piece, piece->tail, aim);
    }
    scan->exhausted |= cells > (double)s->budget;
}

/* Breadth first, so that the size and variation, and with them the tolerance, are known early. */
static qinet_status visit_all(scanner *s, qinet_error *error) {
    qinet_interval whole = s->source->interval;
    QINET_TRY(add_piece(s, (qinet_dd){whole.lower, 0}, (qinet_dd){whole.upper, 0}, 0, error));
    for (size_t index = 0, next_sum = 0; index < s->scan->count; index++) {
        if (index == next_sum) {
            take_stock(s);
            next_sum = index + index / 4 + 1;
        }
        QINET_TRY(visit(s, index, error));
    }
    take_stock(s);
    return QINET_OK;
}

qinet_status qinet_scan_function(qinet_scan *scan, qinet_source *source, size_t budget,
                                 qinet_error *error) {
    *scan = (qinet_scan){.least = INFINITY, .most = -INFINITY};
    scanner s = {.scan = scan, .source = source, .budget = budget};
    QINET_TRY(qinet_batch_init(&s.batch, QINET_PIECE_POINTS, error));
    qinet_status status = visit_all(&s, error);
    qinet_batch_clear(&s.batch);
    /* Whoever supplies breaks has looked at the function, and knows better. */
    if (status == QINET_OK && !scan->exhausted && source->guide.break_count == 0 &&
        scan->unresolved.tail > SMALL_TAIL * qinet_scan_swing(scan))
        return QINET_FAIL(error, QINET_ERROR_DOMAIN,
                          "the target seems to jump or to have a pole near x = %.12g",
                          scan->unresolved.lower.high);
    return status;
}
