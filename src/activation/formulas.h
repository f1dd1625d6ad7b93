/* The activation NAME is given by two formulas:
 *
 *   jet NAME_jet(vector z)                          its value and two derivatives, in double;
 *   vector_dd NAME_tail(vector_dd z, unsigned k)    derivative k of its tail, for z <= 0.
 *
 * The tail for z > 0 follows by symmetry. Each file below holds one family of activations. */
#ifndef QINET_ACTIVATION_FORMULAS_H
#define QINET_ACTIVATION_FORMULAS_H

#include "src/activation/exponential.h"

/* What a caller does not use of it is never computed, since the formulas are inlined. */
typedef struct {
    vector value, first, second;
} jet;

#include "src/activation/logistic.h"
#include "src/activation/normal.h"

#endif
