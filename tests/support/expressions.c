#include "tests/support/expressions.h"

#include "tests/support/exact.h"
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define NEAR MPFR_RNDN

static int log_gamma(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
    int sign;
    return mpfr_lgamma(y, &sign, x, rounding);
}

/* Defines a function that sets y from x, with t for scratch. */
#define FORMULA(name, steps)                                                                       \
    static int name(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {                              \
        mpfr_t t;                                                                                  \
        mpfr_init2(t, mpfr_get_prec(y));                                                           \
        steps;                                                                                     \
        int inexact = mpfr_set(y, t, rounding);                                                    \
        mpfr_clear(t);                                                                             \
        return inexact;                                                                            \
    }

/* clang-format off */
FORMULA(bounded, mpfr_sin(t, x, NEAR); mpfr_mul_ui(t, t, 2, NEAR))
FORMULA(unit, mpfr_sin(t, x, NEAR); mpfr_div_ui(t, t, 2, NEAR))
FORMULA(above_one, mpfr_cos(t, x, NEAR); mpfr_add_ui(t, t, 3, NEAR))
FORMULA(cube, mpfr_pow_ui(t, x, 3, NEAR))
FORMULA(inverse_square, mpfr_pow_si(t, x, -2, NEAR))
FORMULA(power_pi, mpfr_const_pi(t, NEAR); mpfr_pow(t, x, t, NEAR))
FORMULA(bessel_3, mpfr_jn(t, -3, x, NEAR))
FORMULA(sinc, mpfr_sin(t, x, NEAR); mpfr_div(t, t, x, NEAR))
FORMULA(versine, mpfr_cos(t, x, NEAR); mpfr_ui_sub(t, 1, t, NEAR); mpfr_div(t, t, x, NEAR);
        mpfr_div(t, t, x, NEAR))
FORMULA(bernoulli, mpfr_expm1(t, x, NEAR); mpfr_div(t, x, t, NEAR))
FORMULA(langevin, mpfr_coth(t, x, NEAR); mpfr_mul(t, t, x, NEAR); mpfr_sub_ui(t, t, 1, NEAR);
        mpfr_div(t, t, x, NEAR))
FORMULA(cusp, mpfr_abs(t, x, NEAR); mpfr_sqrt(t, t, NEAR))
FORMULA(mild_kink, mpfr_abs(t, x, NEAR); mpfr_pow_ui(t, t, 9, NEAR); mpfr_rootn_ui(t, t, 5, NEAR))
FORMULA(entropy, mpfr_abs(t, x, NEAR); mpfr_log(t, t, NEAR); mpfr_mul(t, t, x, NEAR))
FORMULA(flat, mpfr_pow_si(t, x, -2, NEAR); mpfr_neg(t, t, NEAR); mpfr_exp(t, t, NEAR))
FORMULA(signed_square, mpfr_abs(t, x, NEAR); mpfr_mul(t, t, x, NEAR))
FORMULA(folded_atan, mpfr_ui_div(t, 1, x, NEAR); mpfr_atan(t, t, NEAR); mpfr_mul(t, t, x, NEAR))
FORMULA(root_sinc, cusp(t, x, NEAR); sinc(t, t, NEAR))
/* clang-format on */

/* What an operand must be for a smooth and moderate result. The first three are rows below. */
typedef enum {
    BOUNDED,
    UNIT,
    ABOVE_ONE,
    ANY,
    AT_POINT /* a multiple of x - point: the operation is singular at 0 */
} need;

/* In the text, @ is the operand of a unary operation, or the left one; # is the right one. */
static const struct {
    const char *text;
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    need last; /* of the last operand */
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} operations[] = {
    /* clang-format off */
    {"(2*sin(@))", bounded, ANY, NULL}, {"(sin(@)/2)", unit, ANY, NULL},
    {"(3+cos(@))", above_one, ANY, NULL},
    {"(@+#)", NULL, ANY, mpfr_add}, {"(@-#)", NULL, ANY, mpfr_sub}, {"(@*#)", NULL, ANY, mpfr_mul},
    {"(@/#)", NULL, ABOVE_ONE, mpfr_div}, {"(-@)", mpfr_neg, ANY, NULL},
    {"(@^2)", mpfr_sqr, ANY, NULL}, {"(@**3)", cube, BOUNDED, NULL},
    {"(@^-2)", inverse_square, ABOVE_ONE, NULL}, {"(@^pi)", power_pi, ABOVE_ONE, NULL},
    {"(2^@)", mpfr_exp2, BOUNDED, NULL}, {"exp(@)", mpfr_exp, BOUNDED, NULL},
    {"expm1(@)", mpfr_expm1, BOUNDED, NULL}, {"log(@)", mpfr_log, ABOVE_ONE, NULL},
    {"log1p(@)", mpfr_log1p, UNIT, NULL}, {"log2(@)", mpfr_log2, ABOVE_ONE, NULL},
    {"log10(@)", mpfr_log10, ABOVE_ONE, NULL}, {"sqrt(@)", mpfr_sqrt, ABOVE_ONE, NULL},
    {"cbrt(@)", mpfr_cbrt, ABOVE_ONE, NULL}, {"abs(@)", mpfr_abs, ABOVE_ONE, NULL},
    {"sin(@)", mpfr_sin, ANY, NULL}, {"cos(@)", mpfr_cos, ANY, NULL},
    {"tan(@)", mpfr_tan, UNIT, NULL}, {"asin(@)", mpfr_asin, UNIT, NULL},
    {"acos(@)", mpfr_acos, UNIT, NULL}, {"atan(@)", mpfr_atan, ANY, NULL},
    {"sinh(@)", mpfr_sinh, BOUNDED, NULL}, {"cosh(@)", mpfr_cosh, BOUNDED, NULL},
    {"tanh(@)", mpfr_tanh, ANY, NULL}, {"sech(@)", mpfr_sech, ANY, NULL},
    {"asinh(@)", mpfr_asinh, ANY, NULL}, {"acosh(@)", mpfr_acosh, ABOVE_ONE, NULL},
    {"atanh(@)", mpfr_atanh, UNIT, NULL}, {"asech(1/@)", mpfr_acosh, ABOVE_ONE, NULL},
    {"erf(@)", mpfr_erf, BOUNDED, NULL}, {"erfc(@)", mpfr_erfc, BOUNDED, NULL},
    {"gamma(@)", mpfr_gamma, ABOVE_ONE, NULL}, {"lgamma(@)", log_gamma, ABOVE_ONE, NULL},
    {"besselj(0,@)", mpfr_j0, ANY, NULL}, {"besselj(-3,@)", bessel_3, ANY, NULL},
    {"airyai(@)", mpfr_ai, BOUNDED, NULL},
    /* From here on, each is continuous but not analytic as written at 0. */
    {"sinc(@)", sinc, AT_POINT, NULL}, {"((1-cos(@))/@^2)", versine, AT_POINT, NULL},
    {"(@/expm1(@))", bernoulli, AT_POINT, NULL}, {"(1/tanh(@)-1/@)", langevin, AT_POINT, NULL},
    {"abs(@)", mpfr_abs, AT_POINT, NULL}, {"cbrt(@)", mpfr_cbrt, AT_POINT, NULL},
    {"sqrt(abs(@))", cusp, AT_POINT, NULL}, {"(abs(@)^1.8)", mild_kink, AT_POINT, NULL},
    {"(@*log(abs(@)))", entropy, AT_POINT, NULL}, {"exp(-1/@^2)", flat, AT_POINT, NULL},
    {"(@*abs(@))", signed_square, AT_POINT, NULL}, {"(@*atan(1/@))", folded_atan, AT_POINT, NULL},
    {"sinc(sqrt(abs(@)))", root_sinc, AT_POINT, NULL},
    /* clang-format on */
};

enum {
    FIRST_BINARY = 3,
    BINARY_COUNT = 4,
    SINGULAR_COUNT = 13,
    OPERATION_COUNT = sizeof operations / sizeof *operations,
    SMOOTH_COUNT = OPERATION_COUNT - SINGULAR_COUNT,
    CONSTANT = -1, /* constant / 10 */
    SHIFTED = -2   /* (constant / 10) (x - point / 100) */
};

static int below(qinet_random *random, int count) {
    return (int)(qinet_random_bits(random) % (unsigned)count);
}

static void push(expression *drawn, int operation, int constant) {
    drawn->steps[drawn->step_count++] = (struct expression_step){operation, constant};
}

static void draw(expression *drawn, qinet_random *random, expression_kind kind, int depth,
                 need wanted) {
    if (wanted < ANY && (kind != EXPRESSION_WILD || below(random, 2)))
        push(drawn, (int)wanted, 0);
    if (depth == 0 || (wanted == AT_POINT && kind != EXPRESSION_WILD)) {
        bool constant = wanted != AT_POINT && below(random, 5) == 0;
        push(drawn, constant ? CONSTANT : SHIFTED,
             (1 + below(random, 25)) * (below(random, 2) ? 1 : -1));
        return;
    }
    int operation = below(random, SMOOTH_COUNT), choice = below(random, 3);
    if (choice == 0)
        operation = FIRST_BINARY + below(random, BINARY_COUNT);
    else if (choice == 1 && kind != EXPRESSION_SMOOTH && depth <= 2)
        operation = SMOOTH_COUNT + below(random, SINGULAR_COUNT);
    push(drawn, operation, 0);
    if (operations[operation].binary)
        draw(drawn, random, kind, depth - 1, ANY);
    draw(drawn, random, kind, depth - 1, operations[operation].last);
}

/* Appends the text of the steps from `index` on, and returns the index after them. */
static int spell(expression *drawn, int index) {
    struct expression_step step = drawn->steps[index];
    size_t used = strlen(drawn->text), room = sizeof drawn->text - used;
    if (step.operation == CONSTANT)
        snprintf(drawn->text + used, room, "(%de-1)", step.constant);
    if (step.operation == SHIFTED)
        snprintf(drawn->text + used, room, "(%de-1*(x-%de-2))", step.constant, drawn->point);
    int next = index + 1;
    for (const char *c = step.operation < 0 ? "" : operations[step.operation].text; *c; c++) {
        if (*c == '@' || *c == '#')
            next = spell(drawn, *c == '@' ? index + 1 : next);
        else if (strlen(drawn->text) + 1 < sizeof drawn->text)
            drawn->text[strlen(drawn->text)] = *c;
    }
    return next;
}

void expression_random(expression *drawn, qinet_random *random, expression_kind kind, int depth) {
    *drawn = (expression){.point = below(random, 4) ? below(random, 199) - 99 : 0};
    draw(drawn, random, kind, depth < EXPRESSION_MAX_DEPTH ? depth : EXPRESSION_MAX_DEPTH, ANY);
    spell(drawn, 0);
}

static int evaluate(mpfr_t y, const expression *drawn, int index, const mpfr_t x) {
    struct expression_step step = drawn->steps[index++];
    if (step.operation < 0) {
        mpfr_mul_ui(y, x, 100, NEAR);
        mpfr_sub_si(y, y, drawn->point, NEAR);
        if (step.operation == CONSTANT)
            mpfr_set_ui(y, 100, NEAR);
        mpfr_mul_si(y, y, step.constant, NEAR);
        mpfr_div_ui(y, y, 1000, NEAR);
        return index;
    }
    index = evaluate(y, drawn, index, x);
    if (!mpfr_number_p(y)) /* an infinity must not turn back into a number */
        mpfr_set_nan(y);
    if (operations[step.operation].unary) {
        operations[step.operation].unary(y, y, NEAR);
        return index;
    }
    mpfr_t right;
    mpfr_init2(right, mpfr_get_prec(y));
    index = evaluate(right, drawn, index, x);
    if (!mpfr_number_p(right))
        mpfr_set_nan(right);
    operations[step.operation].binary(y, y, right, NEAR);
    mpfr_clear(right);
    return index;
}

void expression_evaluate(mpfr_t y, const expression *drawn, const mpfr_t x) {
    evaluate(y, drawn, 0, x);
}

static void expression_at(mpfr_t y, const void *drawn, const mpfr_t x) {
    expression_evaluate(y, drawn, x);
}

void expression_differentiate(mpfr_t y, const expression *drawn, unsigned order, const mpfr_t x) {
    exact_difference(y, expression_at, drawn, order, x, mpfr_get_prec(y) / 8, mpfr_get_prec(y));
}
