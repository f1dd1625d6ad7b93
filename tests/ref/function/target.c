#include "tests/ref/function/helpers.h"
#include <math.h>

/* Each expected value is a constant worked out by hand, and has no singular point in it. */
Test(function_target, limits_and_cancellation) {
    static const struct {
        const char *text;
        unsigned derivative;
        double x;
        const char *expected;
    } cases[] = {{"sin(x)/x", 0, 0, "1"},
                 {"sinc(x)", 2, 0, "-1/3"},
                 {"sinc(x)", 4, 1e-300, "1/5"},
                 {"log((x+3)/4)/(x-1)", 0, 1, "1/4"},
                 {"log((x+3)/4)/(x-1)", 1, 1, "-1/32"},
                 {"(1-cos(x))/x^2", 0, 1e-200, "1/2"},
                 {"(sin(x)-x+x^3/6)/x^5", 0, 0, "1/120"},
                 {"(sin(0.1*x)-0.1*x)/x^3", 0, 0, "-1/6000"},
                 {"sin(pi*x)/(x-1)", 0, 1, "-pi"},
                 {"(2^x-8)/(x-3)", 0, 3, "8*log(2)"},
                 {"(exp(x)-e)/(x-1)", 0, 1, "e"},
                 {"1/x-1/expm1(x)", 0, 0, "1/2"},
                 {"(sinc(x)-1)/x^2", 0, 0, "-1/6"},
                 {"cos(pi*x)*tan(pi*x)", 0, 0.5, "1"},
                 {"(x+2)*gamma(x)", 0, -2, "1/2"},
                 {"1/gamma(x)", 1, 0, "1"},
                 {"besselj(2,x)/x^2", 0, 0, "1/8"},
                 {"besselj(0.5,x)/sqrt(x)", 0, 0, "sqrt(2/pi)"},
                 {"besselj(-0.5,x)", 0, 30, "sqrt(1/(15*pi))*cos(30)"},
                 {"lgamma(x)", 0, -0.5, "log(2*sqrt(pi))"},
                 {"lgamma(x)", 2, -0.5, "4+pi^2/2"},
                 {"x*log(x)", 0, 0, "0"},
                 {"x^(1+x)", 1, 0, "1"},
                 {"(x+abs(x))^1.5", 0, 0, "0"},
                 {"(x+abs(x))^1.5", 4, -1, "0"},
                 {"(x*log(x)+exp(1e-1000)-1)*1e1000", 0, 0, "1"},
                 {"(x-abs(x))/x^2+5", 0, 0, "5"},
                 {"cos(0*x^-20+5)", 0, 0, "cos(5)"},
                 {"(1-cos(sqrt(x)))/x", 0, 0, "1/2"},
                 {"sin(2*sqrt(x))/(exp(3*sqrt(x))-1)", 0, 0, "2/3"},
                 {"x^x", 0, 0, "1"},
                 {"exp(-1/x)", 3, 0, "0"},
                 {"x*abs(x)+x", 1, 0, "1"},
                 {"x^2.5+cos(x)", 2, 0, "-1"},
                 {"sqrt(sin(pi*x))", 0, 1, "0"},
                 {"acos(x)/sqrt(1-x)", 0, 1, "sqrt(2)"},
                 {"atan(1/x^2)", 0, 0, "pi/2"},
                 {"asin(x)", 0, -1, "-pi/2"},
                 {"log1p(x)", 0, 0x1p-1000, "2^-1000"},
                 {"(x+1e200)-1e200", 0, 0.25, "1/4"},
                 {"sin(x-pi)+sin(-x-pi)", 0, 0.7, "0"},
                 {"exp(-x)", 0, 1e300, "0"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        double y;
        qinet_error failure = {0};
        cr_expect_eq(sample_text(&y, cases[i].text, cases[i].derivative, cases[i].x, &failure),
                     QINET_OK, "%s: %s", cases[i].text, failure.message);
        cr_expect_eq(y, constant(cases[i].expected), "%s gave %.17g", cases[i].text, y);
    }
}

Test(function_target, refusals_name_the_point_and_the_cause) {
    static const struct {
        const char *text;
        unsigned derivative;
        double x;
        const char *words;
    } cases[] = {{"1+log(x)", 0, -1, "undefined at x = -1: log(x) needs a positive argument"},
                 {"acos(2*x)", 0, 0.6, "x = 0.6: acos(2*x) needs an argument in [-1, 1]"},
                 {"x^(1/3)", 0, -8, "x^(1/3) needs a positive base"},
                 {"2+1/(x-1)", 0, 1, "has a pole at x = 1: 1/(x-1) divides by zero"},
                 {"(sin(x)+1e-30)/x", 0, 0, "has a pole at x = 0"},
                 {"abs(x)/x", 0, 0, "jumps from -1 to 1 at x = 0"},
                 {"abs(x)", 1, 0, "first derivative jumps from -1 to 1 at x = 0: abs(x) is not"},
                 {"sin(1/x)", 0, 0, "no limit"},
                 {"0*log(x)", 0, -1, "undefined"},
                 {"(x-x)/(x-x)", 0, 1, "undefined"},
                 {"exp(x)", 0, 710, "too large for a double at x = 710"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        double y;
        ASSERT_FAILS(sample_text(&y, cases[i].text, cases[i].derivative, cases[i].x, &error),
                     QINET_ERROR_DOMAIN, cases[i].words);
    }
    double y;
    ASSERT_FAILS(sample_text(&y, "(x+1e9000)-1e9000", 0, 1, &error), QINET_ERROR_LIMIT,
                 "cancellation");
    ASSERT_FAILS(sample_text(&y, "x", 5, 0, &error), QINET_ERROR_ARGUMENT, "at most 4");
    ASSERT_FAILS(sample_text(&y, "x", 0, NAN, &error), QINET_ERROR_ARGUMENT, "not finite");
}
