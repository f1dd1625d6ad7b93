#include "src/fit/basis.h"

#include <stdint.h>
#include <stdlib.h>

/* Two ramps whose centres are closer than this, in units of z, are too alike to make a step. */
#define LEAST_RAMP_GAP 1e-6

/* Solves own z_j - next z_(j+1) = 1 for all x. */
static qinet_step step_of_ramps(const qinet_grid *grid, size_t j) {
    const double *w = grid->slopes + j, *b = grid->biases + j;
    if (j + 1 < grid->width) {
        int exponent = ilogb(w[1]);
        qinet_dd own = {scalbn(w[1], -exponent), 0}, next = {scalbn(w[0], -exponent), 0};
        qinet_dd gap =
            qinet_dd_add(qinet_dd_product(own.high, b[0]), qinet_dd_product(-next.high, b[1]));
        if (fabs(gap.high) > LEAST_RAMP_GAP)
            return (qinet_step){qinet_dd_div(own, gap), qinet_dd_div(next, gap), false};
    }
    double height = fmax(1, fma(w[0], grid->interval.upper, b[0]));
    return (qinet_step){{1 / height, 0}, {0, 0}, true};
}

qinet_status qinet_basis_init(qinet_basis *basis, const qinet_grid *grid, qinet_error *error) {
    *basis = (qinet_basis){grid, qinet_activation_lookup(grid->activation),
                           calloc(grid->width, sizeof *basis->steps)};
    if (!basis->steps)
        return QINET_OUT_OF_MEMORY(error);
    for (size_t j = 0; j < grid->width; j++)
        basis->steps[j] = basis->row->order == 2 ? step_of_ramps(grid, j)
                                                 : (qinet_step){.own = {1 / basis->row->mass, 0}};
    return QINET_OK;
}

void qinet_basis_clear(qinet_basis *basis) {
    free(basis->steps);
}

qinet_support qinet_basis_support(const qinet_basis *basis, size_t column) {
    size_t width = basis->grid->width, order = basis->row->order;
    size_t before = column > 0 ? column - 1 : 0, last = column + order > 0 ? column + order - 1 : 0;
    bool open_right = order == 0 ? column == 0
                                 : column == width || basis->steps[before].endless ||
                                       basis->steps[column].endless;
    return (qinet_support){before, last < width ? last : width - 1, column == 0, open_right};
}

/* The latest two neurons and steps at a block's points: ascending columns need no others. */
typedef struct {
    size_t index;
    qinet_dd values[QINET_BASIS_POINTS];
} memo;

typedef struct {
    const qinet_basis *basis;
    const double *x, *x_low;
    size_t count;
    memo neurons[2], steps[2];
} evaluation;

static const qinet_dd *neuron_values(evaluation *e, size_t j) {
    memo *m = &e->neurons[j % 2];
    if (m->index != j) {
        const qinet_grid *grid = e->basis->grid;
        double w = grid->slopes[j], b = grid->biases[j];
        for (size_t i = 0; i < e->count; i++)
            m->values[i] = qinet_argument(w, b, (qinet_dd){e->x[i], e->x_low ? e->x_low[i] : 0});
        qinet_activation_values_dd(m->values, grid->activation, 0, m->values, e->count);
        m->index = j;
    }
    return m->values;
}

/* S_(k-1), so that k runs from 0 to width + 1. */
static const qinet_dd *step_values(evaluation *e, size_t k) {
    memo *m = &e->steps[k % 2];
    if (m->index == k)
        return m->values;
    m->index = k;
    if (k == 0 || k > e->basis->grid->width) {
        for (size_t i = 0; i < e->count; i++)
            m->values[i] = (qinet_dd){k == 0, 0};
        return m->values;
    }
    const qinet_step *step = &e->basis->steps[k - 1];
    const qinet_dd *own = neuron_values(e, k - 1);
    if (e->basis->row->order == 1) {
        /* The factor is a power of two. */
        qinet_dd lift = {-e->basis->row->left.constant, 0};
        for (size_t i = 0; i < e->count; i++) {
            qinet_dd value = qinet_dd_add(own[i], lift);
            m->values[i] = (qinet_dd){value.high * step->own.high, value.low * step->own.high};
        }
        return m->values;
    }
    const qinet_dd *next = step->endless ? own : neuron_values(e, k);
    for (size_t i = 0; i < e->count; i++)
        m->values[i] = qinet_dd_add(qinet_dd_mul(step->own, own[i]),
                                    qinet_dd_neg(qinet_dd_mul(step->next, next[i])));
    return m->values;
}

void qinet_basis_values(double *values, const size_t *place, size_t stride,
                        const qinet_basis *basis, const size_t *columns, size_t column_count,
                        const double *x, const double *x_low, size_t count) {
    evaluation e = {.basis = basis, .x = x, .x_low = x_low, .count = count};
    e.neurons[0].index = e.neurons[1].index = e.steps[0].index = e.steps[1].index = SIZE_MAX;
    for (const size_t *k = columns; k < columns + column_count; k++) {
        double *column = values + place[*k] * stride;
        if (basis->row->order == 0) {
            const qinet_dd *bump = *k == 0 ? step_values(&e, 0) : neuron_values(&e, *k - 1);
            for (size_t i = 0; i < count; i++)
                column[i] = bump[i].high;
        } else {
            const qinet_dd *up = step_values(&e, *k), *down = step_values(&e, *k + 1);
            for (size_t i = 0; i < count; i++)
                column[i] = (up[i].high - down[i].high) + (up[i].low - down[i].low);
        }
    }
}

size_t qinet_basis_weight_factors(double factors[3], const qinet_basis *basis, size_t neuron) {
    unsigned order = basis->row->order;
    double own = order == 0 ? 1 : basis->steps[neuron].own.high;
    double earlier = neuron > 0 ? basis->steps[neuron - 1].next.high : 0;
    factors[0] = own;
    factors[1] = -own - earlier;
    factors[2] = earlier;
    return order == 2 && neuron == 0 ? 2 : order + 1;
}

static void add_exactly(qinet_dd *outer, const qinet_basis *basis, const double *coefficients) {
    size_t width = basis->grid->width;
    qinet_dd constant = {coefficients[0], 0}, earlier = {0, 0};
    for (size_t j = 0; j < width; j++) {
        qinet_dd change = {coefficients[j + 1], 0};
        if (basis->row->order > 0) {
            qinet_dd rise = qinet_dd_sum(coefficients[j + 1], -coefficients[j]);
            change = qinet_dd_add(qinet_dd_mul(rise, basis->steps[j].own), qinet_dd_neg(earlier));
            earlier = qinet_dd_mul(rise, basis->steps[j].next);
        }
        outer[j] = qinet_dd_add(outer[j], change);
        constant =
            qinet_dd_add(constant, qinet_dd_mul(change, (qinet_dd){-basis->row->left.constant, 0}));
    }
    outer[width] = qinet_dd_add(outer[width], constant);
}

static void carry(qinet_dd *to, double amount) {
    *to = qinet_dd_add(*to, (qinet_dd){amount, 0});
}

/* Passes on what rounding takes from outer[j]. Neighbouring bumps and steps are nearly equal; on
 * the interval, the first step is nearly 1 and the last neuron nearly at its left asymptote. */
static void pass_on(qinet_dd *outer, const qinet_basis *basis, size_t j) {
    size_t width = basis->grid->width;
    const qinet_step *steps = basis->steps;
    double lost = outer[j].low;
    if (j + 1 == width) {
        carry(&outer[width], lost * basis->row->left.constant);
    } else if (basis->row->order < 2) {
        if (j < width)
            carry(&outer[j + 1], lost);
        else
            carry(&outer[0], lost * basis->row->right.constant);
    } else {
        size_t heir = j < width ? j + 1 : 0;
        if (j < width) {
            lost /= steps[j].own.high;
            carry(&outer[heir], lost * steps[j].next.high);
        }
        if (steps[heir].endless)
            return;
        carry(&outer[heir], lost * steps[heir].own.high);
        carry(&outer[heir + 1], -lost * steps[heir].next.high);
    }
}

void qinet_basis_add(double *outer, qinet_dd *exact, const qinet_basis *basis,
                     const double *coefficients) {
    size_t width = basis->grid->width;
    for (size_t j = 0; j <= width; j++)
        exact[j] = (qinet_dd){outer[j], 0};
    add_exactly(exact, basis, coefficients);

    /* The carries run in a circle, and the last is dropped. That costs nothing at the last neuron
     * if it vanishes on the left, and otherwise least at the smallest weight. */
    size_t last = width - 1;
    if (basis->row->left.constant != 0)
        for (size_t j = 0; j <= width; j++)
            if (fabs(exact[j].high) < fabs(exact[last].high))
                last = j;
    for (size_t turn = 1; turn <= width + 1; turn++) {
        size_t j = (last + turn) % (width + 1);
        outer[j] = exact[j].high;
        pass_on(exact, basis, j);
    }
}
