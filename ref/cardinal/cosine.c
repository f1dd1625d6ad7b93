#include "ref/cardinal/cosine.h"

void qinet_cosine_init(qinet_cosine_plan *plan, int levels, slong precision) {
    slong period = (slong)1 << levels;
    *plan = (qinet_cosine_plan){levels, precision, _acb_vec_init(period / 2),
                                _acb_vec_init(period / 4)};
    _acb_vec_unit_roots(plan->roots, -period, period / 2, precision);
}

void qinet_cosine_clear(qinet_cosine_plan *plan) {
    slong period = (slong)1 << plan->levels;
    _acb_vec_clear(plan->roots, period / 2);
    _acb_vec_clear(plan->work, period / 4);
}

/* For the period 4 m = n / stride, where m = 2^levels > 1: from the d_j of (C3), which are at
 * x[2 m - j], to the terms 4 k + 1 of the transform, two in each entry of the plan's work. */
static void odd_terms(const qinet_cosine_plan *plan, arb_srcptr x, int levels, slong stride) {
    slong m = (slong)1 << levels, precision = plan->precision;
    acb_ptr v = plan->work;
    for (slong j = 0; j < m; j++) {
        acb_set_arb(v + j, x + 2 * m - j);
        if (j > 0)
            arb_set(acb_imagref(v + j), x + m + j);
        acb_mul(v + j, v + j, plan->roots + j * stride, precision);
    }
    acb_t difference;
    acb_init(difference);
    for (slong j = 0; j < m / 2; j++) {
        acb_sub(difference, v + j, v + j + m / 2, precision);
        acb_add(v + j, v + j, v + j + m / 2, precision);
        acb_mul_onei(difference, difference);
        acb_addmul(v + j, difference, plan->roots + 4 * j * stride, precision);
    }
    acb_clear(difference);
    if (levels > 1)
        acb_dft_rad2_inplace(v, levels - 1, precision);
}

/* Leaves the sum in `low` and the difference in `high`. */
static void butterfly(arb_t low, arb_t high, slong precision) {
    arb_t sum;
    arb_init(sum);
    arb_add(sum, low, high, precision);
    arb_sub(high, low, high, precision);
    arb_swap(low, sum);
    arb_clear(sum);
}

/* Each round finds the odd terms, and leaves a sequence of half the period for the even ones. */
void qinet_cosine_transform(arb_ptr out, arb_ptr x, const qinet_cosine_plan *plan) {
    slong stride = 1;
    for (int levels = plan->levels - 2; levels >= 0; levels--, stride *= 2) {
        slong m = (slong)1 << levels;
        for (slong j = 0; j < m; j++)
            butterfly(x + j, x + 2 * m - j, plan->precision);
        arb_mul_2exp_si(x + m, x + m, 1);
        if (m == 1) {
            arb_swap(out + stride, x + 2);
            continue;
        }
        odd_terms(plan, x, levels, stride);
        for (slong k = 0; k < m; k++) {
            acb_ptr pair = plan->work + k / 2;
            slong index = FLINT_MIN(4 * k + 1, 4 * (m - k) - 1);
            arb_swap(out + index * stride, k % 2 ? acb_imagref(pair) : acb_realref(pair));
        }
    }
    butterfly(x, x + 1, plan->precision);
    arb_swap(out, x);
    arb_swap(out + stride, x + 1);
}
