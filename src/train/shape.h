/* A grid of neurons in standard units, described so that every description is a sound grid.
 *
 * The centres are the inner nodes of a partition of [left, right] into width + 1 gaps. A neuron's
 * slope is its bandwidth over the mean of the gaps beside it. The coordinates are
 *
 *     left, right;  the logarithms of the gaps, up to a common term;  u_j for each neuron,
 *
 * where the bandwidth is the activation's own times exp(range tanh(u_j / range)). So the centres
 * stay in order, the slopes follow their density, and no bandwidth leaves the viable range. */
#ifndef QINET_TRAIN_SHAPE_H
#define QINET_TRAIN_SHAPE_H

#include "src/train/arena.h"
#include <qinet/network.h>

typedef struct {
    qinet_activation activation;
    size_t width;
    double *coordinates;
    /* They follow from the coordinates. */
    double *gaps;
    double *network; /* a vector of parameters, whose readout means nothing */
} qinet_shape;

/* For up to `width` neurons. */
void qinet_shape_allocate(qinet_shape *shape, qinet_arena *arena, qinet_activation activation,
                          size_t width);

/* The quasi-interpolant's grid: even gaps, with a halo beyond each end of [-1, 1]. */
void qinet_shape_uniform(qinet_shape *shape, size_t width);

/* Makes the neurons sharper and moves them off centre, which frees a narrow grid from the symmetric
 * fits of low degree in which it is otherwise caught. */
void qinet_shape_jolt(qinet_shape *shape);

/* Sets count >= 2 points across [-1, 1], as dense as the centres. The outer two are infinite. */
void qinet_shape_spread(double *points, const qinet_shape *shape, size_t count);

/* Takes the neurons of a standard network that are not idle, if there are from 2 to `most` of them
 * and they form a grid. The scratch holds two numbers for each neuron of the network. */
bool qinet_shape_adopt(qinet_shape *shape, double *scratch, const qinet_parameters *network,
                       size_t most);

/* The grid moves along smooth modes: the two ends, and polynomials of degree up to `degree` in the
 * index, which are added to the log gaps or to u. At degree = width they span every grid. */
size_t qinet_shape_mode_count(size_t width, size_t degree);

/* The length of the coordinates, and so of a mode. */
size_t qinet_shape_size(size_t width);

void qinet_shape_modes(double *modes, size_t width, size_t degree);

/* The derivatives of the slopes and biases along each of the modes. */
void qinet_shape_chart(double *chart, const qinet_shape *shape, const double *modes, size_t count);

/* moved = shape + modes * step. Returns false for a move that is too long to trust. */
bool qinet_shape_move(qinet_shape *moved, const qinet_shape *shape, const double *modes,
                      const double *step, size_t count);

#endif
