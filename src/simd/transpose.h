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
    /* Each stage exchanges one bit of the row's number with one bit of the column's. */
    enum {
        EVEN_PAIRS = _MM_SHUFFLE(2, 0, 2, 0),
        ODD_PAIRS = _MM_SHUFFLE(3, 1, 3, 1)
    };
    vector twos[ROW_LENGTH], fours[ROW_LENGTH];
    UNROLLED for (int i = 0; i < ROW_LENGTH; i += 2) {
        twos[i] = _mm512_unpacklo_pd(load(rows[i]), load(rows[i + 1]));
        twos[i + 1] = _mm512_unpackhi_pd(load(rows[i]), load(rows[i + 1]));
    }
    UNROLLED for (int k = 0; k < 4; k++) {
        int i = k + (k & 2);
        fours[i] = _mm512_shuffle_f64x2(twos[i], twos[i + 2], EVEN_PAIRS);
        fours[i + 2] = _mm512_shuffle_f64x2(twos[i], twos[i + 2], ODD_PAIRS);
    }
    UNROLLED for (int k = 0; k < 4; k++) {
        columns[k] = _mm512_shuffle_f64x2(fours[k], fours[k + 4], EVEN_PAIRS);
        columns[k + 4] = _mm512_shuffle_f64x2(fours[k], fours[k + 4], ODD_PAIRS);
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
