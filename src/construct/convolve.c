/* Compiled for each instruction set, with the same results on all. */
#include "src/construct/stencil.h"

/* Outputs that are summed side by side, so that none waits for its own last addition. */
enum {
    BLOCK = 64
};

static inline void add_pair(double *high, double *low, const qinet_dd *tap, const qinet_dd *left,
                            const qinet_dd *right) {
    qinet_dd term = qinet_dd_mul(*tap, qinet_dd_add(*left, *right));
    qinet_dd sum = qinet_dd_add((qinet_dd){*high, *low}, term);
    *high = sum.high;
    *low = sum.low;
}

void QINET_KERNEL(qinet_convolve)(qinet_dd *u, const qinet_stencil *stencil, const qinet_dd *g,
                                  size_t count) {
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t length = count - first < BLOCK ? count - first : BLOCK;
        const qinet_dd *centre = g + stencil->half_width + first;
        double high[BLOCK] = {0}, low[BLOCK] = {0};
        for (size_t j = 0; j <= stencil->half_width; j++) {
            const qinet_dd *left = centre - j, *right = centre + j;
            double share = j == 0 ? 0.5 : 1; /* the middle sample is met from both sides */
            qinet_dd tap = {share * stencil->taps[j].high, share * stencil->taps[j].low};
#pragma omp simd
            for (size_t m = 0; m < length; m++)
                add_pair(&high[m], &low[m], &tap, &left[m], &right[m]);
        }
        for (size_t m = 0; m < length; m++)
            u[first + m] = (qinet_dd){high[m], low[m]};
    }
}
