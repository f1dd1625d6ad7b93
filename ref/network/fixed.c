#include "ref/network/fixed.h"

#include <math.h>

enum {
    EXP_TERMS = 26 /* of the series of exp(-r), for |r| < 0.35 */
};

#define RECIPROCAL(k) ((qinet_fixed)(~(qinet_fixed_size)0 >> 1) / (k))
#define FOUR(k) RECIPROCAL(k), RECIPROCAL((k) + 1), RECIPROCAL((k) + 2), RECIPROCAL((k) + 3)
#define SIXTEEN(k) FOUR(k), FOUR((k) + 4), FOUR((k) + 8), FOUR((k) + 12)

const qinet_fixed qinet_fixed_reciprocals[] = {SIXTEEN(1), SIXTEEN(17), SIXTEEN(33), SIXTEEN(49),
                                               SIXTEEN(65)};
_Static_assert(QINET_FIXED_LENGTH == 80, "one reciprocal for each term");

/* Lemma 5 of proofs/certificates.md. */
qinet_fixed qinet_fixed_exp(int *halvings, qinet_fixed y) {
    const qinet_fixed_size ln2 = QINET_FIXED(0xb17217f7d1cf79ab, 0xc9e3b39803f2f6af);
    *halvings = (int)(qinet_fixed_estimate(y) * M_LOG2E + 0.5);
    /* With 128 bits after the point. Both terms wrap around, and their difference does not. */
    qinet_fixed r =
        (qinet_fixed)(((qinet_fixed_size)y << (128 - QINET_ARGUMENT_BITS)) - *halvings * ln2);
    const qinet_fixed one = (qinet_fixed)1 << QINET_EXP_BITS;
    qinet_fixed power = one;
    for (int k = EXP_TERMS - 1; k > 0; k--)
        power = one - qinet_fixed_mul(power, 2 * qinet_fixed_divide(r, k));
    return power;
}
