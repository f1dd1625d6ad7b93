/* Giving each lane its own row of eight doubles. Whole loads and shuffles beat gathers by far. */
#ifndef QINET_SIMD_TRANSPOSE_H
#define QINET_SIMD_TRANSPOSE_H

#include "src/simd/vector.h"

enum {
    ROW_LENGTH = 8
};

/* columns[k][lane] = entry k of the row that starts so many bytes after the base as the
 * integer in that lane of *offsets. */
INLINE void load_transposed(vector columns[ROW_LENGTH], const char *base, const vector *offsets) {
    const double *rows[LANES];
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        uint64_t offset;
        memcpy(&offset, (const char *)offsets + lane * sizeof offset, sizeof offset);
        rows[lane] = (const double *)(base + offset);
    }
#if LANES == 8
    UNROLLED for (int k = 0; k < ROW_LENGTH; k += 4) {
        /* Four entries of rows 0 and 2, 1 and 3, 4 and 6, 5 and 7. */
        __m512d halves[4];
        UNROLLED for (int i = 0; i < 4; i++) {
            int lane = i + (i & 2);
            halves[i] = _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(rows[lane] + k)),
                                           _mm256_loadu_pd(rows[lane + 2] + k), 1);
        }
        __m512d even_low = _mm512_unpacklo_pd(halves[0], halves[1]);
        __m512d odd_low = _mm512_unpackhi_pd(halves[0], halves[1]);
        __m512d even_high = _mm512_unpacklo_pd(halves[2], halves[3]);
        __m512d odd_high = _mm512_unpackhi_pd(halves[2], halves[3]);
        columns[k] = _mm512_shuffle_f64x2(even_low, even_high, _MM_SHUFFLE(2, 0, 2, 0));
        columns[k + 1] = _mm512_shuffle_f64x2(odd_low, odd_high, _MM_SHUFFLE(2, 0, 2, 0));
        columns[k + 2] = _mm512_shuffle_f64x2(even_low, even_high, _MM_SHUFFLE(3, 1, 3, 1));
        columns[k + 3] = _mm512_shuffle_f64x2(odd_low, odd_high, _MM_SHUFFLE(3, 1, 3, 1));
    }
#elif LANES == 4
    UNROLLED for (int k = 0; k < ROW_LENGTH; k += 2) {
        __m256d even_rows = _mm256_loadu2_m128d(rows[2] + k, rows[0] + k);
        __m256d odd_rows = _mm256_loadu2_m128d(rows[3] + k, rows[1] + k);
        columns[k] = _mm256_unpacklo_pd(even_rows, odd_rows);
        columns[k + 1] = _mm256_unpackhi_pd(even_rows, odd_rows);
    }
#else
    UNROLLED for (int k = 0; k < ROW_LENGTH; k++) {
        columns[k] = (vector){rows[0][k], rows[1][k]};
    }
#endif
}

#endif
