/* Sums of the kernel over the lattice, uniformly in its offset (T1). */
#ifndef QINET_BOUND_LATTICE_H
#define QINET_BOUND_LATTICE_H

#include "ref/bound/constants.h"

/* Bounds lambda times the sum over m of (1 + |z_m|)^moment exp(growth |z_m|) |K(z_m)|, for any t
 * and any z_m within QINET_MAX_DISPLACEMENT of lambda (t - m). */
double qinet_lattice_sum(const qinet_constants *constants, unsigned moment, double growth);

/* (T2), (T9): at d >= 0 cells inside an end of the interval, the kernels left out beyond that end
 * add up to at most size exp(-rate d), if one that is n cells out counts exp(growth n) times.
 * The size may be infinite. */
void qinet_lattice_halo(double *size, double *rate, const qinet_constants *constants,
                        double growth);

#endif
