#include "src/fit/scan.h"

#include "src/support/array.h"
#include <float.h>

enum {
    DEGREE = 16,
    NODES = DEGREE + 1,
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
/* Where a polynomial of that degree is good to 1e-15 on a radius r, a spacing of this many r
 * is about as good, for waves and for poles alike. */
#define SPACING_PER_RADIUS 0.4
/* How far a piece's tail is trusted to tell of a longer stretch, in its own radii. */
#define MOST_EXTRAPOLATION 4.0
#define OVERLAP 0.3 /* how far past its ends a piece is sampled, in its own radii */
/* Halving a smooth piece divides its tail by 2^DEGREE. A rough one gains less than this, and the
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
/* The largest error in the values is some times their tail, and a fit to them errs by more still.
 */
#define NOISE_PER_TAIL 2.7
#define TOLERANCE_PER_NOISE 1.8
/* The least radius of a piece: beside the last part of its position that can be sampled, beside the
 * interval if only a break calls for it, and at all. */
#define LEAST_RELATIVE_RADIUS 0x1p-45
#define LEAST_RADIUS_FOR_BREAK 0x1p-60
#define LEAST_RADIUS 0x1p-990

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

double qinet_piece_spacing(const qinet_piece *piece, double misfit, double aim) {
    double stretching = fmin(pow(aim / misfit, 1.0 / DEGREE), MOST_EXTRAPOLATION);
    return SPACING_PER_RADIUS * piece->radius * stretching;
}

typedef struct {
    qinet_scan *scan;
    qinet_source *source;
    qinet_batch batch;
    size_t budget;
    double nodes[NODES]; /* Chebyshev's, on [0, 2] */
} scanner;

static double half_length(const qinet_piece *piece) {
    return qinet_distance(piece->upper, piece->lower) / 2;
}

/* The last two Chebyshev coefficients, from divided differences: the points are not quite
 * Chebyshev's once they are rounded. */
static double tail_of(const qinet_batch *b, double radius) {
    double size = 0;
    for (int i = 0; i < NODES; i++)
        size = fmax(size, fabs(b->y[i]));
    int x_exponent, y_exponent;
    double mantissa = frexp(radius, &x_exponent);
    (void)frexp(size, &y_exponent);

    qinet_dd s[NODES], table[NODES];
    for (int i = 0; i < NODES; i++) {
        qinet_dd offset =
            qinet_dd_add((qinet_dd){b->x[i], b->x_low[i]}, (qinet_dd){-b->x[0], -b->x_low[0]});
        s[i] = (qinet_dd){scalbn(offset.high, -x_exponent), scalbn(offset.low, -x_exponent)};
        table[i] = (qinet_dd){scalbn(b->y[i], -y_exponent), scalbn(b->y_low[i], -y_exponent)};
    }
    for (int order = 1; order < DEGREE; order++)
        for (int i = 0; i + order < NODES; i++)
            table[i] = qinet_dd_div(qinet_dd_add(table[i + 1], qinet_dd_neg(table[i])),
                                    qinet_dd_add(s[i + order], qinet_dd_neg(s[i])));
    double odd = fabs(qinet_dd_add(table[0], table[1]).high);
    double even = fabs(qinet_distance(table[1], table[0])) / 2;
    double tail = scalbn(fmax(odd, even) * pow(mantissa / 2, DEGREE - 1), y_exponent);
    return isnan(tail) ? 0 : tail; /* NaN: the whole interval holds too few doubles */
}

static void note_values(qinet_scan *scan, qinet_piece *piece, const qinet_batch *b) {
    double least = b->y[0], most = least;
    bool begun = false;
    for (int i = 0; i < NODES; i++) {
        qinet_dd x = {b->x[i], b->x_low[i]};
        least = fmin(least, b->y[i]);
        most = fmax(most, b->y[i]);
        if (qinet_distance(x, piece->lower) < 0 || qinet_distance(x, piece->upper) > 0)
            continue;
        if (begun) {
            double rise = fabs((b->y[i] - b->y[i - 1]) + (b->y_low[i] - b->y_low[i - 1]));
            double run = qinet_distance(x, (qinet_dd){b->x[i - 1], b->x_low[i - 1]});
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

/* Samples the piece whose ends are given, and sets its radius and tail. */
static qinet_status measure(scanner *s, qinet_piece *piece, qinet_error *error) {
    qinet_interval whole = s->source->interval;
    double half = half_length(piece);
    double before = fmin(OVERLAP * half, qinet_distance(piece->lower, (qinet_dd){whole.lower, 0}));
    double after = fmin(OVERLAP * half, qinet_distance((qinet_dd){whole.upper, 0}, piece->upper));
    piece->radius = half + (before + after) / 2;
    for (int i = 0; i < NODES; i++) {
        /* From the nearer end, so that an end of the interval is met exactly. */
        qinet_dd x =
            2 * i < NODES
                ? qinet_shifted(piece->lower, piece->radius * s->nodes[i] - before)
                : qinet_shifted(piece->upper, after - piece->radius * s->nodes[DEGREE - i]);
        qinet_batch_place(&s->batch, i, x, piece->radius * s->nodes[1], s->source);
    }
    QINET_TRY(qinet_batch_sample(&s->batch, s->source, error));
    piece->tail = tail_of(&s->batch, piece->radius);
    return QINET_OK;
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
    QINET_TRY(measure(s, piece, error));
    /* A tail that the rounding of plain doubles explains shows nothing. */
    double rounding =
        s->source->guide.evaluate_between ? 0 : DBL_EPSILON / 2 * fabs(s->batch.y[DEGREE / 2]);
    piece->rough = ROUGH_GAIN * piece->tail > parent_tail && piece->tail > rounding;
    note_values(scan, piece, &s->batch);
    return QINET_OK;
}

static double own_misfit(const qinet_scan *scan, const qinet_piece *piece) {
    return piece->rough && piece->tail > scan->noise ? ROUGH_MISFIT * piece->tail : piece->tail;
}

static bool can_halve(const scanner *s, const qinet_piece *piece) {
    qinet_dd end = fabs(piece->lower.high) > fabs(piece->upper.high) ? piece->lower : piece->upper;
    double grain = s->source->guide.evaluate_between ? end.low : end.high;
    return half_length(piece) > fmax(LEAST_RELATIVE_RADIUS * fabs(grain), LEAST_RADIUS);
}

/* Two probes, since one might fall on a jump. Their irrational places and lengths keep the points
 * off round numbers, whose values are exact. */
static qinet_status probe_for_noise(scanner *s, const qinet_piece *piece, qinet_error *error) {
    double half = half_length(piece), tail = piece->tail;
    double wanted = tail < SMALL_TAIL * size_of(s->scan) ? PROBE_SHARE * half : 0;
    for (int i = 1; i <= 2; i++) {
        qinet_piece probe = {.lower = qinet_shifted(piece->lower, i * M_SQRT1_2 * half)};
        double length = M_E * fmax(wanted, SHORTEST_PROBE * fabs(probe.lower.high));
        if (length > LONGEST_PROBE * half)
            return QINET_OK;
        probe.upper = qinet_shifted(probe.lower, length);
        QINET_TRY(measure(s, &probe, error));
        if (PROBE_GAIN * probe.tail <= piece->tail)
            return QINET_OK;
        tail = fmax(tail, fmin(probe.tail, PROBE_GAIN * piece->tail));
    }
    s->scan->noise = NOISE_PER_TAIL * tail;
    return QINET_OK;
}

/* Whether something could hide from the samples of the piece. */
static bool may_hide(const scanner *s, const qinet_piece *piece) {
    const qinet_fit_guide *guide = &s->source->guide;
    double share = half_length(piece) / s->scan->pieces[0].radius;
    if (guide->break_count == 0)
        return share * BLIND_PIECES > 1.5;
    size_t first = 0, end = guide->break_count;
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (guide->breaks[middle] < piece->lower.high)
            first = middle + 1;
        else
            end = middle;
    }
    bool twice = first + 1 < guide->break_count && guide->breaks[first + 1] <= piece->upper.high &&
                 guide->breaks[first + 1] == guide->breaks[first];
    bool several = first + 2 < guide->break_count && guide->breaks[first + 2] <= piece->upper.high;
    return (twice || several) && share > LEAST_RADIUS_FOR_BREAK &&
           half_length(piece) > LEAST_RELATIVE_RADIUS * fabs(piece->lower.high);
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
    return !s->source->guide.evaluate_between && piece->rough && noise > s->scan->noise &&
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
    qinet_dd middle = qinet_shifted(piece.lower, half_length(&piece));
    scan->pieces[index].halves = scan->count;
    QINET_TRY(add_piece(s, piece.lower, middle, piece.tail, error));
    return add_piece(s, middle, piece.upper, piece.tail, error);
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
    scan->variation = scan->pieces[0].variation;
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
            cells += 2 * half_length(piece) / qinet_piece_spacing(piece, piece->tail, aim);
    }
    scan->exhausted |= cells > (double)s->budget;
}

/* Breadth first, so that the size and the variation, and with them the tolerance, are known early.
 */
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
    for (int i = 0; i < NODES; i++)
        s.nodes[i] = 1 - cos(M_PI * i / DEGREE);
    QINET_TRY(qinet_batch_init(&s.batch, NODES, error));
    qinet_status status = visit_all(&s, error);
    qinet_batch_clear(&s.batch);
    /* Guided targets are not judged so: whoever guides them can know better. */
    if (status == QINET_OK && !scan->exhausted && source->guide.break_count == 0 &&
        scan->unresolved.tail > SMALL_TAIL * qinet_scan_swing(scan))
        return QINET_FAIL(error, QINET_ERROR_DOMAIN,
                          "the target seems to jump or to have a pole near x = %.12g",
                          scan->unresolved.lower.high);
    return status;
}
