#include "ref/function/sample.h"

#include "ref/function/elementary.h"
#include "ref/function/enclose.h"
#include "ref/function/explain.h"
#include "ref/function/function.h"
#include "ref/function/jet.h"
#include <math.h>

enum {
    FIRST_BITS = 128,
    LAST_BITS = 81 * FIRST_BITS, /* the precision triples each time */
    ACCURATE_BITS = 90,
    UNDERFLOW_EXPONENT = -1080
};

static bool is_accurate(const arb_t value) {
    return arb_is_finite(value) && (arb_rel_accuracy_bits(value) >= ACCURATE_BITS ||
                                    mag_cmp_2exp_si(arb_radref(value), UNDERFLOW_EXPONENT) < 0);
}

bool qinet_function_sample(arb_t value, const qinet_function *function, unsigned derivative,
                           const arf_t x) {
    arb_t point;
    arb_init(point);
    arb_set_arf(point, x);
    arb_indeterminate(value);
    for (slong bits = FIRST_BITS; bits <= LAST_BITS && !is_accurate(value); bits *= 3)
        qinet_function_value(value, function, derivative, point, bits);
    arb_clear(point);
    return is_accurate(value);
}

qinet_status qinet_function_require(arb_t value, const qinet_function *function,
                                    unsigned derivative, const arf_t x, int inward,
                                    qinet_error *error) {
    if (qinet_function_sample(value, function, derivative, x))
        return QINET_OK;
    if (!arb_is_finite(value))
        return qinet_explain_point(function, derivative, x, inward, error);
    return QINET_FAIL(error, QINET_ERROR_LIMIT,
                      "%s loses more than %d bits to cancellation or a huge argument at x = %g",
                      qinet_explain_subject(derivative), LAST_BITS - ACCURATE_BITS,
                      arf_get_d(x, ARF_RND_NEAR));
}

/* The usual case, with the constants and the memory kept from the point before. */
static bool sample_quickly(arb_t value, qinet_jets *jets, const qinet_derivative *derivative,
                           const arb_t x) {
    unsigned order = derivative->order;
    qinet_jets_move(jets, x, NULL, order + 1, FIRST_BITS);
    const qinet_jet *jet = qinet_jets_get(jets, derivative->function->derivatives[0].tree);
    if (jet->length <= order)
        return false;
    arb_set(value, qinet_coefficient(jet->series, order));
    for (unsigned k = 2; k <= order; k++)
        arb_mul_ui(value, value, k, FIRST_BITS);
    return is_accurate(value);
}

/* The nearest double and the rest. False if it overflows. */
static bool split(double *high, double *low, arb_t value, arf_t scratch) {
    if (arb_contains_zero(value))
        arb_zero(value);
    *high = arf_get_d(arb_midref(value), ARF_RND_NEAR);
    if (!isfinite(*high))
        return false;
    arf_set_d(scratch, *high);
    arf_sub(scratch, arb_midref(value), scratch, FIRST_BITS, ARF_RND_DOWN);
    *low = arf_get_d(scratch, ARF_RND_NEAR);
    return true;
}

static qinet_status evaluate(double *y, double *low, const double *x, size_t count, void *context,
                             qinet_error *error) {
    const qinet_derivative *derivative = context;
    if (!derivative)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the order of a derivative is at most %d",
                          QINET_MAX_DERIVATIVE);
    const qinet_function *function = derivative->function;
    qinet_jets jets;
    arb_t point, value;
    qinet_jets_init(&jets);
    arb_init(point);
    arb_init(value);
    qinet_status status = QINET_OK;
    for (size_t i = 0; i < count && status == QINET_OK; i++) {
        arb_set_d(point, x[i]);
        if (!isfinite(x[i]))
            status = QINET_FAIL(error, QINET_ERROR_ARGUMENT, "x = %g is not finite", x[i]);
        else if (!sample_quickly(value, &jets, derivative, point))
            status = qinet_function_require(value, function, derivative->order, arb_midref(point),
                                            0, error);
        if (status == QINET_OK && !split(y + i, low + i, value, arb_midref(point)))
            status = qinet_explain_overflow(derivative->order, x[i], error);
    }
    qinet_jets_clear(&jets);
    arb_clear(point);
    arb_clear(value);
    return status;
}

qinet_target qinet_function_target(const qinet_function *function, unsigned derivative) {
    void *context =
        derivative <= QINET_MAX_DERIVATIVE ? (void *)&function->derivatives[derivative] : NULL;
    return (qinet_target){evaluate, context};
}
