#include "src/train/shape.h"

#include "src/activation/activation.h"
#include "src/support/order.h"
#include <cblas.h>
#include <string.h>

enum {
    LEFT,
    RIGHT,
    LOG_GAPS
};

/* A bandwidth stays within a factor exp(range) of the activation's own. A narrow grid has less
 * accuracy to lose to aliasing, and its range is wider by narrow_range / width. */
static const double wide_range = 0.8, narrow_range = 4;
/* How far towards those limits an adopted bandwidth may lie, so that it can still move back. */
static const double adopted_extreme = 0.999;
/* A network is a grid if none of its bandwidths is further than this factor from the usual one. */
static const double grid_tolerance = 4;
/* The halo, in gaps at each end: this share of the neurons, up to a limit. */
static const double halo_share = 1.0 / 6, max_halo = 8;
/* The length of the modes that move the ends, and the most that a step may change a coordinate. */
static const double end_mode = 0.3, longest_move = 1;

static size_t bandwidths_at(size_t width) {
    return LOG_GAPS + width + 1;
}

size_t qinet_shape_size(size_t width) {
    return bandwidths_at(width) + width;
}

void qinet_shape_allocate(qinet_shape *shape, qinet_arena *arena, qinet_activation activation,
                          size_t width) {
    shape->activation = activation;
    shape->coordinates = qinet_arena_take(arena, qinet_shape_size(width), 1);
    shape->gaps = qinet_arena_take(arena, width + 1, 1);
    shape->network = qinet_arena_take(arena, width + 1, 3);
}

static double range_of(size_t width) {
    return wide_range + narrow_range / (double)width;
}

static double usual_bandwidth(const qinet_shape *shape) {
    return qinet_activation_lookup(shape->activation)->bandwidth;
}

static void place_neurons(qinet_shape *shape) {
    size_t width = shape->width;
    const double *c = shape->coordinates, *u = c + bandwidths_at(width);
    double *gaps = shape->gaps, total = 0;
    for (size_t k = 0; k <= width; k++) {
        gaps[k] = exp(c[LOG_GAPS + k]);
        total += gaps[k];
    }
    cblas_dscal(width + 1, (c[RIGHT] - c[LEFT]) / total, gaps, 1);

    double centre = c[LEFT], range = range_of(width);
    for (size_t j = 0; j < width; j++) {
        double bandwidth = usual_bandwidth(shape) * exp(range * tanh(u[j] / range));
        centre += gaps[j];
        shape->network[j] = 2 * bandwidth / (gaps[j] + gaps[j + 1]);
        shape->network[width + j] = -shape->network[j] * centre;
    }
}

void qinet_shape_uniform(qinet_shape *shape, size_t width) {
    double halo = fmin(halo_share * (double)width, max_halo);
    double gap = 2 / fmax((double)width - 1 - 2 * halo, 1), reach = gap * (double)(width + 1) / 2;
    shape->width = width;
    memset(shape->coordinates, 0, qinet_shape_size(width) * sizeof *shape->coordinates);
    shape->coordinates[LEFT] = -reach;
    shape->coordinates[RIGHT] = reach;
    place_neurons(shape);
}

void qinet_shape_jolt(qinet_shape *shape) {
    for (size_t j = 0; j < shape->width; j++)
        shape->coordinates[bandwidths_at(shape->width) + j] += range_of(shape->width);
    shape->coordinates[RIGHT] -= shape->gaps[shape->width];
    place_neurons(shape);
}

/* The number of gaps from the left end to t. The two outer gaps repeat without end. */
static double gaps_before(const qinet_shape *shape, double t) {
    double node = shape->coordinates[LEFT];
    size_t k = 0;
    for (; k < shape->width && node + shape->gaps[k] < t; k++)
        node += shape->gaps[k];
    return (double)k + (t - node) / shape->gaps[k];
}

void qinet_shape_spread(double *points, const qinet_shape *shape, size_t count) {
    double first = gaps_before(shape, -1), last = gaps_before(shape, 1);
    double node = shape->coordinates[LEFT];
    for (size_t i = 0, k = 0; i < count; i++) {
        double gaps = first + (last - first) * (double)i / (double)(count - 1);
        for (; k < shape->width && (double)k + 1 < gaps; k++)
            node += shape->gaps[k];
        points[i] = node + (gaps - (double)k) * shape->gaps[k];
    }
    points[0] = -INFINITY;
    points[count - 1] = INFINITY;
}

/* Gap k ends at neuron k. The two outer gaps repeat their neighbours. */
static double gap_between(const qinet_pair *neurons, size_t width, size_t k) {
    size_t inner = k == 0 ? 1 : k == width ? width - 1 : k;
    return neurons[inner].key - neurons[inner - 1].key;
}

bool qinet_shape_adopt(qinet_shape *shape, double *scratch, const qinet_parameters *network,
                       size_t most) {
    qinet_pair *neurons = (qinet_pair *)scratch; /* (centre, slope) */
    size_t width = 0;
    for (size_t j = 0; j < network->width; j++)
        if (network->weights[j] != 0 && network->slopes[j] != 0)
            neurons[width++] =
                (qinet_pair){-network->biases[j] / network->slopes[j], fabs(network->slopes[j])};
    if (width < 2 || width > most)
        return false;
    qinet_sort_pairs(neurons, width);

    double *c = shape->coordinates, *u = c + bandwidths_at(width), range = range_of(width);
    for (size_t j = 0; j < width; j++) {
        double before = gap_between(neurons, width, j), after = gap_between(neurons, width, j + 1);
        double excess = log(neurons[j].value * (before + after) / 2 / usual_bandwidth(shape));
        if (!(before > 0 && after > 0 && fabs(excess) < log(grid_tolerance)))
            return false;
        u[j] = range * atanh(fmax(-adopted_extreme, fmin(excess / range, adopted_extreme)));
        c[LOG_GAPS + j] = log(before);
        c[LOG_GAPS + j + 1] = log(after);
    }
    c[LEFT] = neurons[0].key - gap_between(neurons, width, 0);
    c[RIGHT] = neurons[width - 1].key + gap_between(neurons, width, width);
    shape->width = width;
    place_neurons(shape);
    return true;
}

/* The ends; degrees 1 and up in the gaps, whose constant does nothing; degrees 0 and up in u. */
size_t qinet_shape_mode_count(size_t width, size_t degree) {
    return LOG_GAPS + (degree < width ? 2 * degree + 1 : 2 * width);
}

/* Legendre's polynomials of degree first..last at the middles of `length` equal cells of [-1, 1],
 * in columns `stride` apart. Dividing by 1 + degree makes the damping hold rough modes back. */
static void fill_polynomials(double *columns, size_t stride, size_t length, size_t first,
                             size_t last) {
    for (size_t i = 0; i < length; i++) {
        double t = (2 * (double)i + 1) / (double)length - 1, previous = 0, value = 1;
        for (size_t k = 0; k <= last; k++) {
            double n = (double)k, next = ((2 * n + 1) * t * value - n * previous) / (n + 1);
            if (k >= first)
                columns[(k - first) * stride + i] = value / (1 + n);
            previous = value;
            value = next;
        }
    }
}

void qinet_shape_modes(double *modes, size_t width, size_t degree) {
    size_t size = qinet_shape_size(width), gap_degree = degree < width ? degree : width;
    memset(modes, 0, size * qinet_shape_mode_count(width, degree) * sizeof *modes);
    modes[LEFT * size + LEFT] = modes[RIGHT * size + RIGHT] = end_mode;
    double *gap_modes = modes + LOG_GAPS * size, *bandwidth_modes = gap_modes + gap_degree * size;
    fill_polynomials(gap_modes + LOG_GAPS, size, width + 1, 1, gap_degree);
    fill_polynomials(bandwidth_modes + bandwidths_at(width), size, width, 0,
                     degree < width ? degree : width - 1);
}

/* The derivative of place_neurons in the direction d. */
static void differentiate(double *out, const qinet_shape *shape, const double *d) {
    size_t width = shape->width;
    const double *c = shape->coordinates, *gaps = shape->gaps, *d_log = d + LOG_GAPS;
    const double *u = c + bandwidths_at(width), *d_u = d + bandwidths_at(width);
    /* Every gap stretches by this share, so that together they still reach from end to end. */
    double stretch =
        (d[RIGHT] - d[LEFT] - cblas_ddot(width + 1, gaps, 1, d_log, 1)) / (c[RIGHT] - c[LEFT]);

    double d_centre = d[LEFT], range = range_of(width);
    for (size_t j = 0; j < width; j++) {
        double d_before = gaps[j] * (stretch + d_log[j]);
        double d_after = gaps[j + 1] * (stretch + d_log[j + 1]);
        double d_log_slope = -(d_before + d_after) / (gaps[j] + gaps[j + 1]);
        if (d_u[j] != 0)
            d_log_slope += d_u[j] * (1 - pow(tanh(u[j] / range), 2));
        d_centre += d_before;
        double slope = shape->network[j], bias = shape->network[width + j];
        out[j] = slope * d_log_slope;
        out[width + j] = bias * d_log_slope - slope * d_centre;
    }
}

void qinet_shape_chart(double *chart, const qinet_shape *shape, const double *modes, size_t count) {
    for (size_t k = 0; k < count; k++)
        differentiate(chart + k * 2 * shape->width, shape,
                      modes + k * qinet_shape_size(shape->width));
}

bool qinet_shape_move(qinet_shape *moved, const qinet_shape *shape, const double *modes,
                      const double *step, size_t count) {
    size_t size = qinet_shape_size(shape->width);
    double *c = moved->coordinates;
    cblas_dgemv(CblasColMajor, CblasNoTrans, size, count, 1, modes, size, step, 1, 0, c, 1);
    if (fabs(c[cblas_idamax(size, c, 1)]) > longest_move)
        return false;
    cblas_daxpy(size, 1, shape->coordinates, 1, c, 1);
    if (c[LEFT] >= c[RIGHT])
        return false;
    moved->width = shape->width;
    place_neurons(moved);
    return true;
}
