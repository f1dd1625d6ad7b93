/* The cardinal coefficients b_j = c_j / h, and convolution with them. */
#ifndef QINET_CONSTRUCT_STENCIL_H
#define QINET_CONSTRUCT_STENCIL_H

#include "src/simd/dispatch.h"
#include "src/support/double_double.h"
#include <qinet/construct.h>

typedef struct {
    size_t half_width;
    qinet_dd taps[]; /* b_j = b_-j, for j = 0 .. half_width */
} qinet_stencil;

/* The stencil of a valid scheme, to be released with free(). */
QINET_CHECKED qinet_status qinet_stencil_new(qinet_stencil **stencil, const qinet_scheme *scheme,
                                             qinet_error *error);

/* Sets u[m] to the sum over |j| <= K of b_j g[K + m - j], for m < count: g has count + 2 K entries.
 * The error is below (K + 16) 2^-102 times the sum of the sizes of the terms. */
typedef void qinet_convolution(qinet_dd *u, const qinet_stencil *stencil, const qinet_dd *g,
                               size_t count);

qinet_convolution qinet_convolve_portable, qinet_convolve_avx2, qinet_convolve_avx512;

static inline void qinet_stencil_apply(qinet_dd *u, const qinet_stencil *stencil, const qinet_dd *g,
                                       size_t count) {
    qinet_convolution *const versions[] = QINET_EACH_SET(qinet_convolve);
    versions[qinet_instruction_set_best()](u, stencil, g, count);
}

#endif
