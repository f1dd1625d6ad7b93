#include "src/fit/layout.h"

#include "src/activation/activation.h"
#include <stdlib.h>

/* The ridge lets the weights grow to about 1 / RIDGE_PER_ERROR swings for the sake of the error. */
#define RIDGE_PER_ERROR 0.12
#define LEAST_RIDGE 1e-17
#define GREATEST_RIDGE 1e-3
/* The least factor on the spacing at a singular point that the scan could not follow to its end. */
#define DEEPEST_GUESS 0.03
/* Ramps need centres that differ, so they cannot stand closer than some ulps. */
#define FINEST_FOR_RAMPS 0x1p-51

typedef struct {
    const qinet_scan *scan;
    double aim;
    double caution; /* at few digits, a polynomial does better than a grid of the same density */
    double finest;  /* the least spacing, beside |x| */
    qinet_stretch *stretches;
    size_t count;
} cutter;

/* Cuts the scan where its pieces are good enough. What a smooth piece needs will do for its halves,
 * whose own tails may be noise. */
static void cut(cutter *c, const qinet_piece *piece, double inherited) {
    double spacing = c->caution * qinet_piece_spacing(piece, piece->misfit, c->aim);
    if (piece->halves && piece->misfit > c->aim) {
        const qinet_piece *left = &c->scan->pieces[piece->halves];
        cut(c, left, piece->rough ? 0 : spacing);
        cut(c, left + 1, piece->rough ? 0 : spacing);
    } else {
        /* Where the scan could go no deeper, the error falls only as fast as the spacing. */
        if (piece->rough && piece->misfit > c->aim && !c->scan->exhausted)
            spacing *= fmax(c->aim / piece->misfit, DEEPEST_GUESS);
        c->stretches[c->count++] =
            (qinet_stretch){piece->lower, piece->upper,
                            fmax(fmax(spacing, inherited), c->finest * fabs(piece->lower.high)),
                            log(fmax(piece->swing / c->aim, 1))};
    }
}

qinet_status qinet_layout_init(qinet_layout *layout, const qinet_source *source,
                               const qinet_scan *scan, qinet_grid_kind kind, double aim,
                               qinet_error *error) {
    qinet_activation activation = source->options->activation;
    double relative = aim / qinet_scan_swing(scan);
    /* A long wave is allowed more error only for the sake of rounding: its grid is no different. */
    double shaped = aim / fmax(qinet_scan_swing(scan), scan->variation / 8);
    *layout = (qinet_layout){
        .halo = qinet_grid_halo(activation, shaped),
        .bandwidth = qinet_grid_bandwidth(activation, shaped),
        .ridge = fmin(fmax(RIDGE_PER_ERROR * relative, LEAST_RIDGE), GREATEST_RIDGE)};

    cutter c = {scan,
                aim,
                sqrt(qinet_grid_digits(relative)),
                qinet_activation_lookup(activation)->order == 2 ? FINEST_FOR_RAMPS : 0,
                calloc(scan->count, sizeof *c.stretches),
                0};
    if (!c.stretches)
        return QINET_OUT_OF_MEMORY(error);
    cut(&c, scan->pieces, 0);
    qinet_status status =
        qinet_map_follow(&layout->map, c.stretches, c.count, kind, activation, error);
    free(c.stretches);
    return status;
}

static void drop_samples(qinet_layout *layout) {
    qinet_batch_clear(&layout->fitted);
    qinet_batch_clear(&layout->held_out);
}

void qinet_layout_clear(qinet_layout *layout) {
    qinet_map_clear(&layout->map);
    drop_samples(layout);
}

qinet_grid_kind qinet_layout_kind(const qinet_layout *layout) {
    return layout->map.knots ? QINET_GRID_GRADED : QINET_GRID_UNIFORM;
}

double qinet_layout_width(const qinet_layout *layout) {
    return ceil(layout->map.cells + 2 * layout->halo + 1);
}

qinet_status qinet_layout_balance(qinet_layout *layout, const double *strain, double aim,
                                  qinet_error *error) {
    drop_samples(layout);
    return qinet_map_balance(&layout->map, strain, aim, error);
}
