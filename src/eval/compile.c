/* Lays out the table. A row of equal pieces is as fine as the network needs over much of its
 * extent; a piece that is too long for the network there links to a finer row of its own. */
#include "src/eval/sketch.h"

#include "src/activation/activation.h"
#include "src/support/array.h"
#include <string.h>

/* A row is made finer while it has at most this many pieces for each that is needed. The root is
 * the more generous, since a table without links is the fastest. */
#define ROOT_EXCESS 6
#define LINKED_EXCESS 4
/* A large row falls out of the caches, which costs more than a link. */
#define LARGE_ROW 0x1p15
#define LARGE_EXCESS 1.5
/* Nor is any but a small row doubled for the sake of so small a share of its points. */
#define SMALL_ROW 64
#define RARELY_LINKED (1.0 / 512)

/* So that x * scale can be rounded by adding ROUNDER, and the scale itself is finite. */
#define LEAST_RELATIVE_LENGTH 0x1p-49
#define LEAST_ROOT_LENGTH 0x1p-1022
/* Beyond this the outermost piece might end past the largest double. */
#define FARTHEST_END 1.5e308

/* A network whose weights are all this small would lose the low parts of its values to underflow.
 * It is compiled with the weights multiplied by LIFT, and the pieces are divided by that. */
#define TINY_WEIGHT 0x1p-900
#define LIFT 0x1p128

enum {
    PIECES_PER_REPORT = 1 << 16
};

/* A piece that holds one double, and is the network's value there. */
typedef struct {
    double x;
    size_t piece;
} lone_point;

typedef struct {
    const qinet_parameters *network;
    double unit; /* the table is to hold the network times this */
    unsigned derivative;
    const qinet_control *control;
    qinet_sketch sketch;
    qinet_eval_piece *pieces;
    size_t count, capacity, filled;
    lone_point *lone;
    size_t lone_count, lone_capacity;
} compiler;

/* Piece n is centre + length (n + [-1/2, 1/2]). Only the doubles of the span come to the row. */
typedef struct {
    qinet_interval span;
    double centre, length;
    const qinet_patch *patch; /* the first that meets the span */
} row;

static const qinet_patch *patches_end(const compiler *c) {
    return c->sketch.patches + c->sketch.count;
}

static double least_spacing(const compiler *c, const qinet_patch *patch, qinet_interval span) {
    double least = INFINITY;
    for (; patch < patches_end(c) && patch->span.lower <= span.upper; patch++)
        least = fmin(least, patch->spacing);
    return least;
}

typedef struct {
    double needed; /* pieces, if they could be of any length but no shorter than those tried */
    double linked; /* the share of the span for which those are too long */
} demand;

static demand demand_at(const compiler *c, const row *r, double length) {
    demand total = {0, 0};
    for (const qinet_patch *p = r->patch; p < patches_end(c) && p->span.lower <= r->span.upper;
         p++) {
        double overlap = fmin(p->span.upper, r->span.upper) - fmax(p->span.lower, r->span.lower);
        total.needed += overlap / fmax(p->spacing, length);
        total.linked += p->spacing < length ? overlap / (r->span.upper - r->span.lower) : 0;
    }
    return total;
}

/* Halves the row's pieces for as long as that pays, but not below `least`. */
static void refine(row *r, const compiler *c, double excess, double least) {
    for (demand now = demand_at(c, r, r->length); now.linked > 0 && r->length / 2 >= least;) {
        double count = (r->span.upper - r->span.lower) / (r->length / 2);
        demand next = demand_at(c, r, r->length / 2);
        if (count > (count > LARGE_ROW ? LARGE_EXCESS : excess) * next.needed ||
            (count > SMALL_ROW && now.linked < RARELY_LINKED))
            break;
        r->length /= 2;
        now = next;
    }
}

/* The doubles of the row's span that lie in piece n. There are none if lower > upper. */
static qinet_interval doubles_of(const row *r, double n) {
    qinet_dd lower = qinet_dd_sum(r->centre, (n - 0.5) * r->length);
    qinet_dd upper = qinet_dd_sum(r->centre, (n + 0.5) * r->length);
    return (qinet_interval){
        fmax(r->span.lower, lower.low > 0 ? nextafter(lower.high, INFINITY) : lower.high),
        fmin(r->span.upper, upper.low < 0 ? nextafter(upper.high, -INFINITY) : upper.high)};
}

static qinet_status note_lone(compiler *c, lone_point point, qinet_error *error) {
    lone_point *lone =
        qinet_array_reserve(c->lone, &c->lone_capacity, c->lone_count + 1, sizeof *lone);
    if (!lone)
        return QINET_OUT_OF_MEMORY(error);
    lone[c->lone_count++] = point;
    c->lone = lone;
    return QINET_OK;
}

static qinet_status lay_row(double *middle, compiler *c, const row *r, qinet_error *error);

/* A piece may overflow though the network does not, if its centre is outside the interval. */
static qinet_status set_piece(compiler *c, size_t index, qinet_eval_piece piece, double x,
                              qinet_error *error) {
    for (int k = 0; k < QINET_PIECE_TERMS; k++) {
        if (!isfinite(piece.c[k]))
            return QINET_FAIL(error, QINET_ERROR_LIMIT, "the table overflows near x = %.17g", x);
        c->pieces[index].c[k] = piece.c[k] * c->unit;
    }
    return QINET_OK;
}

/* `whole` is the piece, as a row of one. */
static qinet_status fill_piece(compiler *c, size_t index, row whole, qinet_error *error) {
    if (++c->filled % PIECES_PER_REPORT == 0) {
        qinet_progress progress = {"tabulating", (double)c->filled / (double)c->count,
                                   c->network->width, NAN};
        QINET_TRY(qinet_control_report(c->control, progress, error));
    }
    c->pieces[index] = (qinet_eval_piece){{0}};
    if (whole.span.lower > whole.span.upper)
        return QINET_OK;
    if (whole.span.lower == whole.span.upper)
        return note_lone(c, (lone_point){whole.span.lower, index}, error);
    if (whole.length <= least_spacing(c, whole.patch, whole.span))
        return set_piece(c, index, qinet_patch_cut(whole.patch, whole.centre, whole.length),
                         whole.span.lower, error);

    row finer = whole;
    finer.length /= 2;
    refine(&finer, c, LINKED_EXCESS, whole.length * LEAST_RELATIVE_LENGTH);
    double middle;
    QINET_TRY(lay_row(&middle, c, &finer, error));
    c->pieces[index] = (qinet_eval_piece){
        {NAN, [QINET_LINK_SCALE] = whole.length / finer.length, [QINET_LINK_ROW] = middle}};
    return QINET_OK;
}

/* Appends the pieces that meet the span, and sets the index that piece 0 has, or would have. */
static qinet_status lay_row(double *middle, compiler *c, const row *r, qinet_error *error) {
    double first = ceil((r->span.lower - r->centre) / r->length - 0.5);
    double last = floor((r->span.upper - r->centre) / r->length + 0.5);
    if ((double)c->count + (last - first) >= QINET_MAX_PIECES)
        return QINET_TOO_MANY_PIECES(error);
    size_t start = c->count, count = (size_t)(last - first) + 1;
    qinet_eval_piece *pieces =
        qinet_array_reserve(c->pieces, &c->capacity, start + count, sizeof *pieces);
    if (!pieces)
        return QINET_OUT_OF_MEMORY(error);
    c->pieces = pieces;
    c->count += count;
    *middle = (double)start - first;

    const qinet_patch *patch = r->patch;
    for (size_t i = 0; i < count; i++) {
        double n = first + (double)i;
        qinet_interval span = doubles_of(r, n);
        while (patch + 1 < patches_end(c) && patch->span.upper < span.lower)
            patch++;
        QINET_TRY(fill_piece(c, start + i, (row){span, r->centre + n * r->length, r->length, patch},
                             error));
    }
    return QINET_OK;
}

static qinet_status fill_lone_pieces(compiler *c, qinet_error *error) {
    if (c->lone_count == 0)
        return QINET_OK;
    double *x = malloc(c->lone_count * sizeof *x);
    qinet_dd *y = malloc(c->lone_count * sizeof *y);
    qinet_status status;
    if (x && y) {
        for (size_t i = 0; i < c->lone_count; i++)
            x[i] = c->lone[i].x;
        status = qinet_network_values_dd(y, c->network, c->derivative, x, c->lone_count, c->control,
                                         error);
        for (size_t i = 0; status == QINET_OK && i < c->lone_count; i++)
            status = set_piece(c, c->lone[i].piece, (qinet_eval_piece){{y[i].high}}, x[i], error);
    } else {
        status = QINET_OUT_OF_MEMORY(error);
    }
    free(y);
    free(x);
    return status;
}

static qinet_status lay_table(qinet_eval_table *table, compiler *c, qinet_error *error) {
    qinet_interval interval = c->network->interval;
    double least =
        fmax(LEAST_RELATIVE_LENGTH * fmax(-interval.lower, interval.upper), LEAST_ROOT_LENGTH);
    double length = fmax((interval.upper - interval.lower) / 4, 2 * least);
    row root = {interval, 0, ldexp(1, ilogb(length)), c->sketch.patches};
    refine(&root, c, ROOT_EXCESS, least);
    double middle;
    QINET_TRY(lay_row(&middle, c, &root, error));
    QINET_TRY(fill_lone_pieces(c, error));

    size_t size = c->count * sizeof(qinet_eval_piece);
    qinet_eval_piece *aligned = aligned_alloc(sizeof(qinet_eval_piece), size);
    if (!aligned)
        return QINET_OUT_OF_MEMORY(error);
    *table = (qinet_eval_table){interval, 1 / root.length, middle, c->count,
                                memcpy(aligned, c->pieces, size)};
    return QINET_OK;
}

static qinet_status compile(qinet_eval_table *table, compiler c, qinet_error *error) {
    QINET_TRY(qinet_sketch_draw(&c.sketch, c.network, c.derivative, c.control, error));
    qinet_status status = lay_table(table, &c, error);
    free(c.lone);
    free(c.pieces);
    free(c.sketch.patches);
    return status;
}

static bool is_tiny(const qinet_parameters *network) {
    double largest = fabs(network->constant);
    for (size_t j = 0; j < network->width; j++)
        largest = fmax(largest, fabs(network->weights[j]));
    return largest < TINY_WEIGHT;
}

qinet_status qinet_eval_table_compile(qinet_eval_table *table, const qinet_parameters *network,
                                      unsigned derivative, const qinet_control *control,
                                      qinet_error *error) {
    if (fmax(-network->interval.lower, network->interval.upper) > FARTHEST_END)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "a table cannot reach beyond |x| = %g",
                          FARTHEST_END);
    compiler c = {.network = network, .derivative = derivative, .control = control, .unit = 1};
    /* Small weights say nothing of a derivative, which the slopes may make large. */
    if (derivative > 0 || !is_tiny(network))
        return compile(table, c, error);

    double *weights = malloc(network->width * sizeof *weights);
    if (!weights)
        return QINET_OUT_OF_MEMORY(error);
    for (size_t j = 0; j < network->width; j++)
        weights[j] = network->weights[j] * LIFT;
    qinet_parameters lifted = *network;
    lifted.weights = weights;
    lifted.constant *= LIFT;
    c.network = &lifted;
    c.unit = 1 / LIFT;
    qinet_status status = compile(table, c, error);
    free(weights);
    return status;
}
