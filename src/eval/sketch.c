/* Spans are halved until a patch resolves each. All the spans of one round are sampled together,
 * since each call to evaluate the network visits every neuron. */
#include "src/eval/sketch.h"

#include "src/activation/activation.h"
#include "src/eval/probe.h"
#include "src/support/array.h"
#include <float.h>

/* Errors, in ulps of the scale: of a patch, of a patch at a probe, and of a piece. */
#define PATCH_ULPS (1.0 / 64)
#define PROBE_ULPS (1.0 / 16)
#define PIECE_ULPS (1.0 / 8)

/* How far a piece may depart from its constant term, as a share of the power of two below the
 * scale. It keeps every rounding error of Horner's rule but the last far below an ulp. */
#define SWING (1.0 / 8)

/* Nodes in a shorter span would lose their low parts to underflow. */
#define SHORTEST_SPAN 0x1p-1030

enum {
    /* A span of no more doubles than this is not interpolated. */
    FEW_DOUBLES = 64,
    /* A patch has at least 16 pieces. */
    MAX_PATCHES = QINET_MAX_PIECES / 16,
    /* The most spans that are sampled at once. */
    BATCH_SPANS = 1 << 13
};

typedef struct {
    const qinet_parameters *network;
    unsigned derivative;
    const qinet_control *control;
    qinet_chebyshev chebyshev;
    qinet_probes probes;
    qinet_sketch sketch;
    size_t capacity;
    double covered, pieces; /* the length of the finished spans, and the pieces that they need */
} drawing;

/* The error that counts as an ulp on this patch. A derivative is often far smaller in some places
 * than in others, and is wanted there too, as accurately as the network's last bit determines it.
 * A maximum that is a power of two, give or take the network's error, counts as just below it. */
static double ulp_on(const drawing *d, const qinet_patch *patch, const qinet_dd *values) {
    double local = d->probes.network_scale;
    for (unsigned k = 0; k < d->derivative; k++)
        local /= patch->radius;
    for (int j = 0; j < QINET_PATCH_NODES; j++)
        local = fmax(local, fabs(values[j].high));
    double scale = fmin(local, d->probes.scale) * (1 - 0x1p-20);
    return fmax(ldexp(DBL_EPSILON, ilogb(scale)), DBL_TRUE_MIN / PATCH_ULPS);
}

static bool meets_probes(const qinet_probes *probes, const qinet_patch *patch, double tolerance) {
    size_t begin = 0;
    for (size_t end = probes->count; begin < end;) {
        size_t middle = begin + (end - begin) / 2;
        if (probes->x[middle] < patch->centre - patch->radius)
            begin = middle + 1;
        else
            end = middle;
    }
    for (size_t i = begin; i < probes->count && probes->x[i] <= patch->centre + patch->radius; i++)
        if (!(qinet_patch_misfit(patch, probes->x[i], probes->y[i]) <= tolerance))
            return false;
    return true;
}

/* The least distance between two doubles of the span. */
static double least_gap(qinet_interval span) {
    double nearest_zero = fmax(0, fmax(span.lower, -span.upper));
    return nextafter(nearest_zero, INFINITY) - nearest_zero;
}

static bool resolve(qinet_patch *patch, const drawing *d, const qinet_dd *values) {
    double gap = least_gap(patch->span);
    if (patch->span.upper - patch->span.lower <= FEW_DOUBLES * gap) {
        patch->spacing = gap / 2;
        return true;
    }
    double ulp = ulp_on(d, patch, values);
    if (!qinet_patch_interpolate(patch, &d->chebyshev, values, PATCH_ULPS * ulp) ||
        !meets_probes(&d->probes, patch, PROBE_ULPS * ulp))
        return false;
    qinet_patch_choose_spacing(patch, PIECE_ULPS * ulp, ulp * (SWING / DBL_EPSILON));
    return true;
}

/* The margins of neighbouring spans overlap, so the nodes are merged into order by insertion.
 * The one that ends up at i was node origin[i] of all the spans. */
static void lay_nodes(double *x, double *x_low, size_t *origin, const drawing *d,
                      const qinet_interval *spans, size_t count) {
    for (size_t s = 0, laid = 0; s < count; s++) {
        qinet_patch patch = qinet_patch_over(spans[s], d->network->interval);
        for (int j = 0; j < QINET_PATCH_NODES; j++, laid++) {
            qinet_dd node = qinet_patch_node(&patch, &d->chebyshev, j);
            size_t i = laid;
            for (;
                 i > 0 && (x[i - 1] == node.high ? x_low[i - 1] > node.low : x[i - 1] > node.high);
                 i--) {
                x[i] = x[i - 1];
                x_low[i] = x_low[i - 1];
                origin[i] = origin[i - 1];
            }
            x[i] = node.high;
            x_low[i] = node.low;
            origin[i] = laid;
        }
    }
}

/* Sets the values at the nodes of each span in turn. */
static qinet_status sample(qinet_dd *values, const drawing *d, const qinet_interval *spans,
                           size_t count, qinet_error *error) {
    size_t nodes = count * QINET_PATCH_NODES;
    double *x = malloc(2 * nodes * sizeof *x);
    size_t *origin = malloc(nodes * sizeof *origin);
    qinet_dd *sorted = malloc(nodes * sizeof *sorted);
    qinet_status status;
    if (x && origin && sorted) {
        lay_nodes(x, x + nodes, origin, d, spans, count);
        status = qinet_network_values_sorted_dd(sorted, d->network, d->derivative, x, x + nodes,
                                                nodes, d->control, error);
        for (size_t i = 0; status == QINET_OK && i < nodes; i++)
            values[origin[i]] = sorted[i];
    } else {
        status = QINET_OUT_OF_MEMORY(error);
    }
    free(sorted);
    free(origin);
    free(x);
    return status;
}

static qinet_status keep(drawing *d, const qinet_patch *patch, qinet_error *error) {
    qinet_patch *patches =
        qinet_array_reserve(d->sketch.patches, &d->capacity, d->sketch.count + 1, sizeof *patches);
    if (!patches)
        return QINET_OUT_OF_MEMORY(error);
    patches[d->sketch.count++] = *patch;
    d->sketch.patches = patches;
    d->covered += patch->span.upper - patch->span.lower;
    d->pieces += (patch->span.upper - patch->span.lower) / patch->spacing;
    return d->pieces > QINET_MAX_PIECES ? QINET_TOO_MANY_PIECES(error) : QINET_OK;
}

/* Keeps the patch of each span that is resolved, and appends the halves of the others to `halves`.
 */
static qinet_status draw_batch(qinet_interval *halves, size_t *half_count, drawing *d,
                               const qinet_interval *spans, size_t count, qinet_error *error) {
    qinet_interval whole = d->network->interval;
    qinet_progress progress = {"compiling", d->covered / (whole.upper - whole.lower),
                               d->network->width, NAN};
    QINET_TRY(qinet_control_report(d->control, progress, error));
    qinet_dd *values = malloc(count * QINET_PATCH_NODES * sizeof *values);
    if (!values)
        return QINET_OUT_OF_MEMORY(error);

    qinet_status status = sample(values, d, spans, count, error);
    for (size_t s = 0; status == QINET_OK && s < count; s++) {
        qinet_patch patch = qinet_patch_over(spans[s], whole);
        if (patch.radius < SHORTEST_SPAN) {
            status = QINET_FAIL(error, QINET_ERROR_LIMIT,
                                "near x = %g the network is too finely scaled for a table",
                                patch.centre);
        } else if (resolve(&patch, d, values + s * QINET_PATCH_NODES)) {
            status = keep(d, &patch, error);
        } else {
            double middle = spans[s].lower + (spans[s].upper - spans[s].lower) / 2;
            halves[(*half_count)++] = (qinet_interval){spans[s].lower, middle};
            halves[(*half_count)++] = (qinet_interval){middle, spans[s].upper};
        }
    }
    free(values);
    return status;
}

/* Draws the interval, and then its halves, and so on. */
static qinet_status draw_rounds(drawing *d, qinet_error *error) {
    qinet_interval *spans = malloc(sizeof *spans);
    if (!spans)
        return QINET_OUT_OF_MEMORY(error);
    spans[0] = d->network->interval;
    qinet_status status = QINET_OK;
    for (size_t count = 1; status == QINET_OK && count > 0;) {
        qinet_interval *halves = malloc(2 * count * sizeof *halves);
        size_t half_count = 0;
        if (!halves)
            status = QINET_OUT_OF_MEMORY(error);
        else if (d->sketch.count + count > MAX_PATCHES)
            status = QINET_TOO_MANY_PIECES(error);
        for (size_t first = 0; status == QINET_OK && first < count; first += BATCH_SPANS)
            status = draw_batch(halves, &half_count, d, spans + first,
                                count - first < BATCH_SPANS ? count - first : BATCH_SPANS, error);
        free(spans);
        spans = halves;
        count = half_count;
    }
    free(spans);
    return status;
}

static int compare_patches(const void *a, const void *b) {
    double x = ((const qinet_patch *)a)->span.lower, y = ((const qinet_patch *)b)->span.lower;
    return (x > y) - (x < y);
}

qinet_status qinet_sketch_draw(qinet_sketch *sketch, const qinet_parameters *network,
                               unsigned derivative, const qinet_control *control,
                               qinet_error *error) {
    drawing d = {.network = network, .derivative = derivative, .control = control};
    qinet_chebyshev_init(&d.chebyshev);
    qinet_status status = qinet_probes_take(&d.probes, network, derivative, control, error);
    if (status == QINET_OK)
        status = draw_rounds(&d, error);
    qinet_probes_clear(&d.probes);
    if (status != QINET_OK) {
        free(d.sketch.patches);
        return status;
    }
    qsort(d.sketch.patches, d.sketch.count, sizeof *d.sketch.patches, compare_patches);
    *sketch = d.sketch;
    return QINET_OK;
}
