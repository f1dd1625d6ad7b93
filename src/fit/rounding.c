#include "src/fit/rounding.h"

#include "src/activation/activation.h"

#include <float.h>
#include <stdlib.h>

/* The root mean square of the relative error of one operation, and of an activation with the
 * product that follows it. */
#define OPERATION_ERROR (0.22 * DBL_EPSILON)
#define TERM_ERROR (0.36 * DBL_EPSILON)
/* The largest of a great many errors, in standard deviations. */
#define PEAK 4.5
/* Up to this |z|, a ramp may be computed from 1 + erf, and then errs in proportion to z. */
#define RAMP_BEND 8.0

enum {
    PLACES = 256,
    MOST_LANES = 32,
    OCTAVES = 9 /* weights further below the largest are too small for their order to matter */
};

static double square(double x) {
    return x * x;
}

static double largest_weight(const qinet_parameters *p) {
    double largest = 0;
    for (size_t j = 0; j < p->width; j++)
        largest = fmax(largest, fabs(p->weights[j]));
    return largest;
}

/* The sum of the squares of the partial sums, if the terms are dealt out to so many lanes. */
static double partial_sums(const double *terms, size_t count, size_t lanes) {
    double sums[MOST_LANES] = {0}, total = 0;
    for (size_t j = 0; j < count; j++)
        if (terms[j] != 0)
            total += square(sums[j & (lanes - 1)] += terms[j]);
    for (size_t half = lanes / 2; half > 0; half /= 2)
        for (size_t k = 0; k < half; k++)
            total += square(sums[k] += sums[k + half]);
    return total;
}

/* The variance of a forward pass at x, in units of `unit`. The roundings are independent, except
 * that neurons of one slope share that of w x. `room` holds three numbers for each neuron. */
static double variance_at(const qinet_parameters *p, double *room, double x, double unit) {
    double *z = room, *term = z + p->width, *slope = term + p->width;
    for (size_t j = 0; j < p->width; j++)
        z[j] = p->slopes[j] * x + p->biases[j];
    qinet_activation_values(term, slope, NULL, p->activation, z, p->width);

    bool ramp = qinet_activation_lookup(p->activation)->order == 2;
    double terms = 0, arguments = 0, products = 0, shared = 0;
    for (size_t j = 0; j < p->width; j++) {
        double v = p->weights[j] / unit;
        term[j] *= v;
        terms += square(ramp && z[j] < 0 && z[j] > -RAMP_BEND ? v * z[j] / 2 : term[j]);
        arguments += square(v * (slope[j] * z[j]));
        /* However far z is off, a step or a bump changes by no more than its height. */
        double shift = OPERATION_ERROR * fabs(p->slopes[j] * x);
        shared += v * slope[j] * (ramp || shift < 1 ? shift : 1);
        if (j + 1 == p->width || p->slopes[j + 1] != p->slopes[j]) {
            products += square(shared);
            shared = 0;
        }
    }
    /* The lanes of a vector unit part terms that would cancel: those of the halo, which alternate
     * in sign, and those of a wave that resonates with them. Any number of lanes can be the worst.
     */
    double sums = 0;
    for (size_t lanes = 1; lanes <= MOST_LANES; lanes *= 2)
        sums = fmax(sums, partial_sums(term, p->width, lanes));
    return square(TERM_ERROR) * terms + products + square(OPERATION_ERROR) * (arguments + sums);
}

qinet_status qinet_forward_noise(double *largest, const qinet_network *network, const double *x,
                                 size_t count, qinet_error *error) {
    const qinet_parameters *p = qinet_network_parameters(network);
    double *room = calloc(p->width, 3 * sizeof *room);
    if (!room)
        return QINET_OUT_OF_MEMORY(error);
    double unit = fmax(largest_weight(p), DBL_TRUE_MIN), variance = 0;
    size_t places = count < PLACES ? count : PLACES;
    for (size_t k = 0; k < places; k++)
        variance = fmax(variance, variance_at(p, room, x[k * (count - 1) / (places - 1)], unit));
    free(room);
    *largest = PEAK * sqrt(variance) * unit;
    return QINET_OK;
}

/* Takes over `numbers`: the new slopes, then the biases, then the weights. */
static qinet_status replace(qinet_network **network, double *numbers, double constant,
                            qinet_error *error) {
    qinet_network *old = *network;
    qinet_parameters p = *qinet_network_parameters(old);
    p.slopes = numbers;
    p.biases = numbers + p.width;
    p.weights = numbers + 2 * p.width;
    p.constant = constant;
    qinet_status status = qinet_network_new(network, &p, error);
    if (status == QINET_OK)
        qinet_network_free(old);
    free(numbers);
    return status;
}

static int octaves_below(double weight, double largest) {
    return weight == 0 ? OCTAVES : (int)fmin(logb(largest / fabs(weight)), OCTAVES);
}

qinet_status qinet_put_small_weights_first(qinet_network **network, qinet_error *error) {
    const qinet_parameters *p = qinet_network_parameters(*network);
    double *w = calloc(p->width, 3 * sizeof *w), *b = w + p->width, *v = b + p->width;
    if (!w)
        return QINET_OUT_OF_MEMORY(error);
    double largest = largest_weight(p);
    size_t count = 0;
    for (int octave = OCTAVES; octave >= 0; octave--)
        for (size_t j = 0; j < p->width; j++)
            if (octaves_below(p->weights[j], largest) == octave) {
                w[count] = p->slopes[j];
                b[count] = p->biases[j];
                v[count++] = p->weights[j];
            }
    return replace(network, w, p->constant, error);
}

static double ramp_term(const qinet_parameters *p, size_t j, double x, double sign) {
    return p->weights[j] * fmax(sign * (p->slopes[j] * x + p->biases[j]), 0);
}

/* The first neuron that stays as it is: the terms at the two ends are then least, together with
 * that of the linear neuron, whose slope becomes the network's at the turn. */
static size_t find_turn(const qinet_parameters *p) {
    double unit = fmax(largest_weight(p), DBL_TRUE_MIN),
           length = p->interval.upper - p->interval.lower;
    double at_lower = 0, least = INFINITY;
    qinet_dd at_upper = {0, 0}, rise = {0, 0};
    for (size_t j = 1; j < p->width; j++)
        at_upper = qinet_dd_shifted(at_upper, square(ramp_term(p, j, p->interval.upper, 1) / unit));
    size_t turn = 1;
    for (size_t j = 0; j < p->width; j++) {
        if (j > 0) {
            at_lower += square(ramp_term(p, j, p->interval.lower, -1) / unit);
            at_upper =
                qinet_dd_shifted(at_upper, -square(ramp_term(p, j, p->interval.upper, 1) / unit));
        }
        rise = qinet_dd_add(rise, qinet_dd_product(p->weights[j], p->slopes[j]));
        double cost = fmax(at_lower, at_upper.high) + square(rise.high * length / unit);
        if (cost < least) {
            least = cost;
            turn = j + 1;
        }
    }
    return turn;
}

static qinet_status turn_ramps(qinet_network **network, qinet_error *error) {
    const qinet_parameters *p = qinet_network_parameters(*network);
    size_t turn = find_turn(p);
    double *w = calloc(p->width, 3 * sizeof *w), *b = w + p->width, *v = b + p->width;
    if (!w)
        return QINET_OUT_OF_MEMORY(error);
    qinet_dd slope = {0, 0}, constant = {p->constant, 0};
    for (size_t j = 0; j < p->width; j++) {
        double sign = j > 0 && j < turn ? -1 : 1;
        w[j] = sign * p->slopes[j];
        b[j] = sign * p->biases[j];
        v[j] = p->weights[j];
        if (j < turn) {
            slope = qinet_dd_add(slope, qinet_dd_product(v[j], p->slopes[j]));
            constant = qinet_dd_add(constant, qinet_dd_product(v[j], p->biases[j]));
        }
    }
    /* The linear neuron's term is least if it is only just straight at the lower end. */
    b[0] = fma(-w[0], p->interval.lower, qinet_activation_lookup(p->activation)->reach);
    /* What rounding takes from the slope is made up for at the middle of the interval. */
    double middle = p->interval.lower / 2 + p->interval.upper / 2;
    v[0] = qinet_dd_div(slope, (qinet_dd){w[0], 0}).high;
    double lost = qinet_dd_difference(slope, qinet_dd_product(v[0], w[0]));
    constant =
        qinet_dd_add(qinet_dd_shifted(constant, lost * middle), qinet_dd_product(-v[0], b[0]));
    return replace(network, w, constant.high, error);
}

static qinet_status turn_steps(qinet_network **network, qinet_error *error) {
    const qinet_parameters *p = qinet_network_parameters(*network);
    double *w = calloc(p->width, 3 * sizeof *w), *b = w + p->width, *v = b + p->width;
    if (!w)
        return QINET_OUT_OF_MEMORY(error);
    qinet_dd constant = {p->constant, 0};
    for (size_t j = 0; j < p->width; j++) {
        double sign = 2 * j < p->width ? -1 : 1;
        w[j] = sign * p->slopes[j];
        b[j] = sign * p->biases[j];
        v[j] = sign * p->weights[j];
        if (sign < 0)
            constant = qinet_dd_shifted(constant, p->weights[j]);
    }
    return replace(network, w, constant.high, error);
}

qinet_status qinet_turn_outward(qinet_network **network, const qinet_grid *grid,
                                qinet_error *error) {
    const qinet_activation_row *row = qinet_activation_lookup(grid->activation);
    if (qinet_grid_first(grid) > 0)
        return turn_ramps(network, error);
    return row->order == 1 && row->left.constant == 0 ? turn_steps(network, error) : QINET_OK;
}
