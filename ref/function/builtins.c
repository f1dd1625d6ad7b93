#include "ref/function/builtins.h"

#include "ref/function/elementary.h"
#include "ref/function/pool.h"
#include "ref/function/special.h"
#include <string.h>

#define POSITIVE "a positive argument"
#define UNIT "an argument in [-1, 1]"
#define NO_POLE "an argument other than 0, -1, -2, ..."

/* clang-format off */
static const qinet_builtin builtins[] = {
    {"exp", .value = arb_exp, .shape = QINET_SHAPE_MONOTONE, .slope = "1", .relative = true,
     .complex_value = acb_exp},
    {"expm1", .value = arb_expm1, .shape = QINET_SHAPE_MONOTONE, .slope = "exp(x)",
     .complex_value = acb_expm1},
    {"log", POSITIVE, .value = arb_log, .shape = QINET_SHAPE_MONOTONE, .slope = "1/x",
     .complex_value = acb_log, .cut = QINET_CUT_NEGATIVE},
    {"ln", POSITIVE, .formula = "log(x)"},
    {"log1p", "an argument above -1", .formula = "log(1+x)"},
    {"log2", POSITIVE, .formula = "log(x)/log(2)"},
    {"log10", POSITIVE, .formula = "log(x)/log(10)"},
    {"sqrt", "an argument of at least 0", .formula = "x^0.5"},
    {"cbrt", .value = qinet_cbrt, .shape = QINET_SHAPE_MONOTONE, .slope = "1/(3*x)",
     .relative = true, .complex_value = qinet_complex_cbrt, .cut = QINET_CUT_AXIS, .root = 3},
    {"abs", .value = qinet_abs, .shape = QINET_SHAPE_EVEN, .series = qinet_abs_series,
     .slope = "x/abs(x)", .complex_value = qinet_complex_abs, .cut = QINET_CUT_AXIS, .root = 1},

    {"sin", .series = qinet_sin_series, .slope = "cos(x)", .complex_value = acb_sin, .bound = 1},
    {"cos", .series = qinet_cos_series, .slope = "-sin(x)", .complex_value = acb_cos, .bound = 1},
    {"tan", "an argument that is not an odd multiple of pi/2", .formula = "sin(x)/cos(x)"},
    {"sinc", .formula = "sin(x)/x"},
    {"asin", UNIT, .formula = "2*atan(x/(1+sqrt(1-x^2)))"},
    {"acos", UNIT, .formula = "pi/2-asin(x)"},
    {"atan", .value = arb_atan, .shape = QINET_SHAPE_MONOTONE, .slope = "1/(1+x^2)",
     .complex_value = acb_atan, .cut = QINET_CUT_IMAGINARY, .limit = "pi/2"},

    {"sinh", .series = qinet_sinh_series, .slope = "cosh(x)", .complex_value = acb_sinh},
    {"cosh", .series = qinet_cosh_series, .shape = QINET_SHAPE_EVEN, .slope = "sinh(x)",
     .complex_value = acb_cosh},
    {"tanh", .value = arb_tanh, .shape = QINET_SHAPE_MONOTONE, .series = qinet_tanh_series,
     .slope = "sech(x)^2", .complex_value = acb_tanh, .limit = "1"},
    {"sech", .value = arb_sech, .shape = QINET_SHAPE_EVEN, .slope = "-tanh(x)", .relative = true,
     .complex_value = acb_sech, .bound = 1},
    {"asinh", .value = arb_asinh, .shape = QINET_SHAPE_MONOTONE, .slope = "(1+x^2)^-0.5",
     .complex_value = acb_asinh, .cut = QINET_CUT_IMAGINARY},
    {"acosh", "an argument of at least 1", .formula = "log(x+sqrt(x^2-1))"},
    {"atanh", "an argument in (-1, 1)", .formula = "(log(1+x)-log(1-x))/2"},
    {"asech", "an argument in (0, 1]", .formula = "log(1+sqrt(1-x^2))-log(x)"},

    {"erf", .value = arb_hypgeom_erf, .shape = QINET_SHAPE_MONOTONE,
     .slope = "2/sqrt(pi)*exp(-x^2)", .complex_value = acb_hypgeom_erf, .limit = "1"},
    {"erfc", .value = arb_hypgeom_erfc, .shape = QINET_SHAPE_MONOTONE,
     .slope = "-2/sqrt(pi)*exp(-x^2)", .complex_value = acb_hypgeom_erfc, .bound = 2},
    {"gamma", NO_POLE, .value = arb_gamma, .slope = "polygamma(0,x)", .relative = true,
     .complex_value = acb_gamma, .integer_poles = true},
    {"lgamma", NO_POLE, .value = qinet_lgamma, .slope = "polygamma(0,x)",
     .complex_value = acb_lgamma, .cut = QINET_CUT_LEFT, .integer_poles = true},
    {"besselj", "an argument of at least 0, unless its order is an integer", .has_order = true,
     .formula = "(x/2)^n*clifford(n,-x^2/4)"},
    {"airyai", .series = qinet_airy_series, .slope = "airyslope(x)",
     .complex_value = qinet_complex_airy, .bound = 1, .cost = 10},

    {"polygamma", .has_order = true, .hidden = true, .series = qinet_polygamma_series,
     .slope = "polygamma(n+1,x)", .complex_ordered = acb_polygamma, .integer_poles = true,
     .cost = 30},
    {"clifford", .has_order = true, .hidden = true, .series = qinet_clifford_series,
     .slope = "clifford(n+1,x)", .complex_ordered = qinet_complex_clifford, .cost = 30},
    {"airyslope", .hidden = true, .series = qinet_airy_slope_series, .slope = "x*airyai(x)",
     .complex_value = qinet_complex_airy_slope},
    {0}
};
/* clang-format on */

const qinet_builtin *qinet_builtins(void) {
    return builtins;
}

const char *qinet_builtin_formula(const qinet_builtin *builtin, const qinet_node *argument,
                                  const qinet_node *order) {
    if (strcmp(builtin->name, "besselj") == 0 && qinet_node_is_integer(order) &&
        !order->nonnegative)
        return "besselj(-n,-x)";
    if (strcmp(builtin->name, "sinc") == 0 && qinet_node_equals(argument, 0))
        return "1";
    return builtin->formula;
}

static void apply(arb_t y, const arb_t x, const void *builtin, slong precision) {
    ((const qinet_builtin *)builtin)->value(y, x, precision);
}

void qinet_builtin_range(arb_t y, const qinet_builtin *builtin, const arb_t x, slong precision) {
    qinet_range(y, apply, builtin, builtin->shape, false, x, precision);
}
