#include "src/fit/grid.h"

#include "src/activation/activation.h"
#include <stdlib.h>

/* The relative error for which the table of activations gives bandwidths, and the tail at which it
 * gives reaches. */
#define FULL_ACCURACY 1e-15
#define TAIL_AT_REACH 1e-31
/* Aliasing is that of a constant times the growth of f off the real axis, which takes this share of
 * the digits. */
#define GROWTH_DIGITS 0.3
/* In cells. With a cell less the error at the ends is far larger, and more gain nothing. */
#define FULL_HALO 7.5
#define FULL_HALO_OF_BUMPS 9.0
/* A centre is placed to this much of a unit of z, if one of so many neighbouring slopes allows. */
#define CENTRE_ACCURACY 0x1p-20
#define SLOPES_TRIED 1024
/* The linear neuron has its centre this share of the interval before all others. */
#define LINEAR_MARGIN 0.0625

double qinet_grid_digits(double relative_error) {
    return log(fmin(fmax(relative_error, FULL_ACCURACY / 100), 0.5)) / log(FULL_ACCURACY);
}

double qinet_grid_reach(qinet_activation activation, double tail) {
    const qinet_activation_row *row = qinet_activation_lookup(activation);
    /* One more unit makes up for the factor z in the tails of the ramps. */
    return 1 +
           row->reach * pow(log(fmax(tail, TAIL_AT_REACH)) / log(TAIL_AT_REACH), 1.0 / row->decay);
}

double qinet_grid_bandwidth(qinet_activation activation, double relative_error) {
    const qinet_activation_row *row = qinet_activation_lookup(activation);
    double ease = (1 + GROWTH_DIGITS) / (qinet_grid_digits(relative_error) + GROWTH_DIGITS);
    return row->bandwidth * pow(ease, 1.0 / row->decay);
}

double qinet_grid_halo(qinet_activation activation, double relative_error) {
    double halo = qinet_activation_lookup(activation)->order == 0 ? FULL_HALO_OF_BUMPS : FULL_HALO;
    return 1 + (halo - 1) * qinet_grid_digits(relative_error);
}

qinet_status qinet_grid_init(qinet_grid *grid, qinet_activation activation, qinet_interval interval,
                             size_t width, qinet_error *error) {
    double *numbers = calloc(width, 3 * sizeof *numbers);
    if (!numbers)
        return QINET_OUT_OF_MEMORY(error);
    *grid =
        (qinet_grid){activation, interval, width, numbers, numbers + width, numbers + 2 * width};
    for (size_t j = 0; j < width; j++)
        grid->penalties[j] = 1;
    return QINET_OK;
}

void qinet_grid_clear(qinet_grid *grid) {
    free(grid->slopes);
    grid->slopes = grid->biases = grid->penalties = NULL;
}

size_t qinet_grid_first(const qinet_grid *grid) {
    return qinet_activation_lookup(grid->activation)->order == 2 && grid->width > 2;
}

/* A large bias is too coarse to put a sharp neuron in its place. But the centre is a ratio of two
 * doubles, and a slope a few ulps away usually has a bias that fits. */
static void round_neuron(qinet_grid *grid, size_t neuron, qinet_dd centre, double slope) {
    double least = INFINITY;
    for (int tried = 0; tried < SLOPES_TRIED && !(least <= CENTRE_ACCURACY); tried++) {
        double bias = -qinet_argument(slope, 0, centre).high;
        double miss = fabs(qinet_argument(slope, bias, centre).high);
        if (tried == 0 || miss < least) {
            least = miss;
            grid->slopes[neuron] = slope;
            grid->biases[neuron] = bias;
        }
        slope = nextafter(slope, INFINITY);
    }
}

void qinet_grid_place(qinet_grid *grid, size_t neuron, qinet_dd centre, double slope) {
    round_neuron(grid, neuron, centre, slope);
    if (neuron == 1 && qinet_grid_first(grid) == 1) {
        double margin = LINEAR_MARGIN * (grid->interval.upper - grid->interval.lower);
        round_neuron(grid, 0, qinet_dd_sum(fmin(centre.high, grid->interval.lower), -margin),
                     qinet_activation_lookup(grid->activation)->reach / margin);
    }
}

static double gaps_of(const qinet_grid *grid) {
    return (double)(grid->width - qinet_grid_first(grid) - 1);
}

double qinet_grid_cells(const qinet_grid *grid, double halo) {
    return fmax(gaps_of(grid) - 2 * halo, fmax(gaps_of(grid) / 4, 0.5));
}

double qinet_grid_index(const qinet_grid *grid, size_t neuron, double cells) {
    return (double)(neuron - qinet_grid_first(grid)) - (gaps_of(grid) - cells) / 2;
}

void qinet_grid_place_uniformly(qinet_grid *grid, double halo, double bandwidth) {
    double cells = qinet_grid_cells(grid, halo);
    double spacing = (grid->interval.upper - grid->interval.lower) / cells;
    for (size_t j = qinet_grid_first(grid); j < grid->width; j++) {
        qinet_dd offset = qinet_dd_product(qinet_grid_index(grid, j, cells), spacing);
        qinet_grid_place(grid, j, qinet_dd_add((qinet_dd){grid->interval.lower, 0}, offset),
                         bandwidth / spacing);
    }
}
