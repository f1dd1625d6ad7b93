#include "ref/function/tree.h"
#include "tests/ref/function/helpers.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

Test(function_parse, precedence_and_spellings) {
    static const struct {
        const char *text;
        double at_three;
    } cases[] = {{"-x^2", -9},
                 {"2^x^2", 512},
                 {"2**-x", 0.125},
                 {"x-2-1", 0},
                 {"36/x/4", 3},
                 {"1+2*x^2", 19},
                 {"--x", 3},
                 {"+x * -x", -9},
                 {"(-x)^3", -27},
                 {"(-x)^-2*9", 1},
                 {"cbrt(-9*x)", -3},
                 {".5e1+1.E-1*10*x", 8},
                 {"(0.1+0.2-0.3)*1e99+x", 3},
                 {"ln(e^x)", 3},
                 {"np.arcsinh(math.sinh(x))", 3},
                 {"\u2212x\u00d72\u00a0+cos(\u03c0\u00b7x)", -7},
                 {"\tx\n", 3},
                 {"sinc(0)*x^0", 1},
                 {"(-x)^sqrt(4)", 9}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        double y;
        ASSERT_OK(sample_text(&y, cases[i].text, 0, 3, &error));
        cr_assert_eq(y, cases[i].at_three, "%s gave %g", cases[i].text, y);
    }
}

Test(function_parse, errors_name_the_column_and_the_remedy) {
    static const char *const cases[][2] = {
        {"", "column 1: expected a number, a name or '(', but the expression ends"},
        {"x+", "column 3: expected a number"},
        {"x+*2", "column 3: expected a number, a name or '(', not '*'"},
        {"2x", "column 2: expected an operator before 'x'; for a product, write 2*x"},
        {"sin(2pi*x)", "write 2*pi"},
        {"(x+1)(x-1)", "column 6: expected an operator before '('"},
        {"sin(x", "column 6: expected ')' to close the '(' at column 4"},
        {"x)", "column 2: this ')' closes no bracket"},
        {"Sin(x)", "column 1: unknown name 'Sin'; did you mean 'sin'?"},
        {"1+X", "column 3: unknown name 'X'; did you mean 'x'?"},
        {"sqtr(x)", "did you mean 'sqrt'?"},
        {"t^2", "the variable is x"},
        {"sin x", "column 5: expected '(' after sin"},
        {"log(x,2)", "column 6: expected ')': log takes one argument"},
        {"besselj(x)", "expected ','"},
        {"besselj(x,1)", "column 9: the order must not depend on x"},
        {"|x|", "write abs(...)"},
        {"np.sinc(x)", "write sinc(pi*x)"},
        {"clifford(0,x)", "unknown name"},
        {"\u03c0*x\u00b2", "column 4: expected an operator, not '\u00b2'"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        qinet_function *function;
        ASSERT_FAILS(qinet_function_parse(&function, cases[i][0], &error), QINET_ERROR_SYNTAX,
                     cases[i][1]);
        cr_assert_null(function);
    }
}

/* The piece, `count` times over, and then x. */
static char *repeated(const char *piece, size_t count) {
    size_t length = strlen(piece);
    char *text = calloc(length * count + 2, 1);
    cr_assert_not_null(text);
    for (size_t i = 0; i < length * count; i++)
        text[i] = piece[i % length];
    text[length * count] = 'x';
    return text;
}

Test(function_parse, limits) {
    qinet_function *function;
    static const char *const huge[] = {"1e999999999", "1e-99999999999999999999", "9^9^9^9",
                                       "x^exp(1e9)", "besselj(1e9,x)"};
    for (size_t i = 0; i < COUNT(huge); i++)
        ASSERT_FAILS(qinet_function_parse(&function, huge[i], &error), QINET_ERROR_LIMIT,
                     "at most");
    static const struct {
        const char *piece;
        size_t count;
        const char *words;
    } cases[] = {{"(", 5000, "nested"},
                 {"-", 5000, "nested"},
                 {"x^", 5000, "nested"},
                 {"x+", 5000, "in a chain"},
                 {" ", 200000, "longer than"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *text = repeated(cases[i].piece, cases[i].count);
        ASSERT_FAILS(qinet_function_parse(&function, text, &error), QINET_ERROR_LIMIT,
                     cases[i].words);
        free(text);
    }
    char *text = repeated("x+", 1499);
    double y;
    ASSERT_OK(sample_text(&y, text, 1, 2, &error));
    cr_assert_eq(y, 1500);
    free(text);
}

Test(function_parse, equal_parts_share_a_node) {
    qinet_function *function = parsed("sin((1/4+1/4)*x) - sin(0.5*x)");
    const qinet_node *root = qinet_function_tree(function);
    cr_assert(root->kind == QINET_NODE_SUBTRACT && root->left == root->right);
    cr_assert(qinet_node_calls(root->left, "sin"));
    qinet_function_free(function);
}

Test(function_parse, constants_round_as_asked) {
    static const struct {
        const char *text;
        double down, nearest, up;
    } cases[] = {{"0.1", 0x1.9999999999999p-4, 0.1, 0.1},
                 {"2*pi", 2 * M_PI, 2 * M_PI, 0x1.921fb54442d19p+2},
                 {"-3/4", -0.75, -0.75, -0.75},
                 {"1+1e-300", 1, 1, 1 + DBL_EPSILON},
                 {"1+2^-53", 1, 1, 1 + DBL_EPSILON},
                 {"1e-400", 0, 0, DBL_TRUE_MIN},
                 {"sqrt(2)^2", 2 - DBL_EPSILON, 2, 2 + 2 * DBL_EPSILON}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        double down, up;
        ASSERT_OK(qinet_constant_parse(&down, cases[i].text, QINET_ROUND_DOWN, &error));
        ASSERT_OK(qinet_constant_parse(&up, cases[i].text, QINET_ROUND_UP, &error));
        cr_assert(down == cases[i].down && up == cases[i].up, "%s", cases[i].text);
        cr_assert_eq(constant(cases[i].text), cases[i].nearest, "%s", cases[i].text);
    }
    double value;
    ASSERT_FAILS(qinet_constant_parse(&value, "2*x", QINET_ROUND_NEAREST, &error),
                 QINET_ERROR_SYNTAX, "depends on x");
    ASSERT_FAILS(qinet_constant_parse(&value, "1/0", QINET_ROUND_NEAREST, &error),
                 QINET_ERROR_DOMAIN, "undefined");
    ASSERT_FAILS(qinet_constant_parse(&value, "1e309", QINET_ROUND_DOWN, &error),
                 QINET_ERROR_DOMAIN, "too large");
}
