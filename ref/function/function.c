#include "ref/function/function.h"

#include "ref/function/algebra.h"
#include "ref/function/parse.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CONSTANT_BITS = 128
};

static qinet_function *create(void) {
    qinet_function *function = calloc(1, sizeof *function);
    if (!function)
        return NULL;
    qinet_pool_init(&function->pool, NULL);
    for (unsigned order = 0; order <= QINET_MAX_DERIVATIVE; order++)
        function->derivatives[order] = (qinet_derivative){function, order, NULL};
    return function;
}

qinet_status qinet_function_parse(qinet_function **function, const char *expression,
                                  qinet_error *error) {
    *function = NULL;
    if (!expression)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there is no expression");
    qinet_function *made = create();
    if (!made || !(made->expression = strdup(expression))) {
        free(made);
        return QINET_OUT_OF_MEMORY(error);
    }
    const qinet_node *root = NULL;
    qinet_status status = qinet_parse_expression(&root, &made->pool, made->expression, error);
    if (status != QINET_OK) {
        qinet_function_free(made);
        return status;
    }
    made->cost = made->pool.cost;
    for (unsigned order = 0; order <= QINET_MAX_DERIVATIVE; order++)
        made->derivatives[order].tree = qinet_algebra_derivative(&made->pool, root, order);
    *function = made;
    return QINET_OK;
}

static slong call_back(arb_poly_t y, const qinet_node *call, const arb_poly_t u, slong length,
                       slong precision) {
    arb_poly_zero(y);
    call->builtin->callback(y, u, length, precision, call->builtin->context);
    return length;
}

qinet_status qinet_function_from_series(qinet_function **function, qinet_series_callback *callback,
                                        void *context, qinet_error *error) {
    *function = NULL;
    if (!callback)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there is no callback");
    qinet_function *made = create();
    if (!made)
        return QINET_OUT_OF_MEMORY(error);
    made->callback = (qinet_builtin){
        .name = "callback", .series = call_back, .callback = callback, .context = context};
    made->derivatives[0].tree = qinet_pool_call(&made->pool, &made->callback,
                                                qinet_pool_symbol(&made->pool, QINET_NODE_X), NULL);
    made->cost = made->pool.cost;
    *function = made;
    return QINET_OK;
}

void qinet_function_free(qinet_function *function) {
    if (!function)
        return;
    qinet_pool_clear(&function->pool);
    free(function->expression);
    free(function);
}

const char *qinet_function_expression(const qinet_function *function) {
    return function->expression;
}

const qinet_node *qinet_function_tree(const qinet_function *function) {
    return function->expression ? function->derivatives[0].tree : NULL;
}

/* Raises the precision until both ends of the ball round alike. If they never do, the constant is a
 * double in disguise, or a tie, and the end on the side asked for is safe. NaN if it is undefined,
 * and infinite if it is past the doubles. */
static double round_constant(const qinet_node *constant, arf_rnd_t direction) {
    arb_t value;
    arf_t lower, upper;
    arb_init(value);
    arf_init(lower);
    arf_init(upper);
    double below = NAN, above = NAN;
    for (slong bits = CONSTANT_BITS; bits <= QINET_MAX_PRECISION && below != above; bits *= 2) {
        qinet_constant_enclose(value, constant, bits);
        if (!arb_is_finite(value))
            continue;
        arb_get_interval_arf(lower, upper, value, bits);
        below = arf_get_d(lower, direction);
        above = arf_get_d(upper, direction);
    }
    double nearest = arf_get_d(arb_midref(value), ARF_RND_NEAR);
    arb_clear(value);
    arf_clear(lower);
    arf_clear(upper);
    if (isinf(nearest))
        return nearest;
    if (direction == ARF_RND_NEAR && below != above && nextafter(below, above) != above)
        return NAN;
    return (direction == ARF_RND_FLOOR ? below : above) + 0.0; /* never -0 */
}

qinet_status qinet_constant_parse(double *value, const char *expression, qinet_rounding rounding,
                                  qinet_error *error) {
    qinet_function *function;
    QINET_TRY(qinet_function_parse(&function, expression, error));
    const qinet_node *root = qinet_function_tree(function);
    bool constant = root->constant;
    double rounded = !constant                      ? NAN
                     : rounding == QINET_ROUND_DOWN ? round_constant(root, ARF_RND_FLOOR)
                     : rounding == QINET_ROUND_UP   ? round_constant(root, ARF_RND_CEIL)
                                                    : round_constant(root, ARF_RND_NEAR);
    qinet_function_free(function);
    if (!constant)
        return QINET_FAIL(error, QINET_ERROR_SYNTAX,
                          "expected a constant, but '%.80s' depends on x", expression);
    if (!isfinite(rounded))
        return QINET_FAIL(error, QINET_ERROR_DOMAIN, "'%.80s' is %s", expression,
                          isnan(rounded) ? "undefined" : "too large for a double");
    *value = rounded;
    return QINET_OK;
}
