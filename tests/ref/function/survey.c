#include "ref/function/survey.h"

#include "tests/ref/function/helpers.h"
#include <math.h>
#include <string.h>

typedef struct {
    const char *text;
    double lower, upper;
    unsigned derivative;
} problem;

static qinet_status survey_of(qinet_survey *survey, problem p, qinet_error *error) {
    qinet_function *function = parsed(p.text);
    qinet_status status =
        qinet_function_survey(survey, function, p.derivative, p.lower, p.upper, NULL, error);
    qinet_function_free(function);
    return status;
}

Test(function_survey, height_and_variation) {
    static const struct {
        problem problem;
        double height, variation;
    } cases[] = {{{"sin(2*pi*x)", -1, 1, 0}, 1, 8},
                 {{"cos(64*pi*x)", -1, 1, 0}, 1, 256},
                 {{"sin(3*x)", 0, M_PI, 2}, 9, 54},
                 {{"exp(-1e12*(x-0.3)^2)", -1, 1, 0}, 1, 2},
                 {{"x+1e-3*sech(1e9*(x-0.3))", 0, 1, 0}, 1, 1.002},
                 {{"1/(1e-60+(x-0.3)^2)", -1, 1, 0}, 1e60, 2e60},
                 {{"1e300*x", -1, 1, 0}, 1e300, 2e300},
                 {{"1e-300*x", -1, 1, 0}, 1e-300, 2e-300},
                 {{"exp(1e50*x)", -1e-50, 1e-50, 0}, M_E, M_E - 1 / M_E},
                 {{"3", -1, 1, 0}, 3, 0},
                 {{"sin(x)/x", -M_PI, M_PI, 0}, 1, 2},
                 {{"sqrt(x-0.1)", 0.1, 1.1, 0}, 1, 1},
                 {{"x*log(x)", 0, 1, 0}, 1 / M_E, 2 / M_E},
                 {{"x^1.8", 0, 1, 1}, 1.8, 1.8},
                 {{"abs(x-0.3)", -1, 1, 0}, 1.3, 2},
                 {{"abs(x^2-2)", 0, 2, 0}, 2, 4},
                 {{"abs(sin(5*x))", -1, 1, 0}, 1, 6.082},
                 {{"asin(x)", -1, 1, 0}, M_PI_2, M_PI},
                 {{"log(x)", 1e-300, 1e300, 0}, 300 * M_LN10, 600 * M_LN10},
                 {{"x^0.01", 0, 1, 0}, 1, 1},
                 {{"x+sqrt(x+abs(x))", -1, 1, 0}, 1 + M_SQRT2, 2 + M_SQRT2},
                 {{"x+((x-0.3+abs(x-0.3))/2)^1.5", -0.7, 1.3, 1}, 2.5, 1.5},
                 {{"sqrt((abs(x^2-1)-(x^2-1))/2)", -2, 3, 0}, 1, 2},
                 {{"x+cbrt(0.5*(abs(x)+x))", -1, 1, 0}, 2, 3}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        problem p = cases[i].problem;
        qinet_survey survey;
        ASSERT_OK(survey_of(&survey, p, &error));
        double height = cases[i].height;
        cr_expect(survey.lower >= 0.99 * height && survey.lower <= height * (1 + 1e-15) &&
                      survey.upper >= height * (1 - 1e-15) && !survey.negligible,
                  "%s", p.text);
        cr_expect_leq(fabs(survey.variation - cases[i].variation), 0.01 * cases[i].variation,
                      "%s: %g", p.text, survey.variation);
        cr_expect(survey.breaks[0] == p.lower && survey.breaks[survey.piece_count] == p.upper);
        for (size_t j = 0; j < survey.piece_count; j++)
            cr_assert_lt(survey.breaks[j], survey.breaks[j + 1]);
        qinet_survey_clear(&survey);
    }
}

Test(function_survey, follows_zeros_of_high_order) {
    qinet_survey survey;
    ASSERT_OK(survey_of(&survey, (problem){"exp(-1/(1-x^2))", -1, 1, 4}, &error));
    qinet_survey_clear(&survey);
}

/* Exact arithmetic on these would take more memory than there is. */
Test(function_survey, refuses_numbers_of_absurd_length) {
    qinet_survey survey;
    ASSERT_FAILS(survey_of(&survey, (problem){"x/(x-exp(-1e15))", -1, 1, 0}, &error),
                 QINET_ERROR_DOMAIN, "at x = 0");
    enum {
        SQUARINGS = 60
    };
    char text[4 * SQUARINGS + 32], *end = stpcpy(text, "sinc(x-0.75)*");
    for (int i = 0; i < SQUARINGS; i++)
        *end++ = '(';
    *end++ = 'x';
    for (int i = 0; i < SQUARINGS; i++)
        end = stpcpy(end, ")^2");
    ASSERT_FAILS(survey_of(&survey, (problem){text, 0, 1, 0}, &error), QINET_ERROR_DOMAIN,
                 "no limit that could be proved at x = 0.75");
}

Test(function_survey, zero_in_disguise_is_negligible) {
    static const char *const zeros[] = {"0", "x-x", "sin(x-pi)+sin(-x-pi)", "sin(x)^2+cos(x)^2-1",
                                        "log(exp(x))-x"};
    for (size_t i = 0; i < COUNT(zeros); i++) {
        qinet_survey survey;
        ASSERT_OK(survey_of(&survey, (problem){zeros[i], 0, 1, 0}, &error));
        cr_assert(survey.negligible && survey.lower == 0 && survey.upper < 1e-30, "%s", zeros[i]);
        cr_assert_lt(survey.piece_count, 200);
        qinet_survey_clear(&survey);
    }
}

Test(function_survey, faults_are_named) {
    static const struct {
        problem problem;
        const char *words;
    } cases[] = {
        {{"tan(x)", 0, M_PI, 0}, "has a pole at x = 1.5707963267948966: tan(x)"},
        {{"1/x", -1, 1, 0}, "has a pole at x = 0: 1/x divides by zero"},
        {{"1/(x-0.3)^2", -1, 1, 0}, "has a pole at x = 0.3"},
        {{"1/(x^2-2)", 0, 2, 0}, "has a pole at x = 1.4142135623730951"},
        {{"1+1e-30/(x-0.3)", -1, 1, 0}, "has a pole at x = 0.3"},
        {{"sin(x-0.3)/(x-0.3-1e-40)", -1, 1, 0}, "has a pole at x = 0.3"},
        {{"sin(x)/x^2", -1, 2, 0}, "has a pole at x = 0"},
        {{"gamma(x)", -0.5, 1, 0}, "has a pole at x = 0: gamma(x)"},
        {{"log(x)", -1, 1, 0}, "is undefined at x = -1"},
        {{"log(x)", 0, 1, 0}, "is unbounded near x = 0"},
        {{"log(abs(x-0.3))", 0, 1, 0}, "is unbounded near x = 0.3"},
        {{"exp(-1/x)", -1, 1, 0}, "at x = 0: -1/x divides by zero"},
        {{"abs(x)/x", -1, 1, 0}, "jumps from -1 to 1 at x = 0"},
        {{"abs(x-0.3)/(x-0.3)", -1, 1, 0}, "jumps from -1 to 1 at x = 0.3"},
        {{"x+1e-30*abs(x-0.25)/(x-0.25)", -1, 1, 0}, "at x = 0.25"},
        {{"abs(x)/x", 0, 1, 0}, "jumps from -1 to 1 at x = 0"},
        {{"(x-abs(x))/x^2*(x+abs(x))/x+(x+abs(x))/x", -1, 1, 0}, "jumps from 0 to 2 at x = 0"},
        {{"(x+abs(x))^1.5", -1, 1, 2}, "second derivative is unbounded near x = 0"},
        {{"(x+abs(x))^-0.5", -1, 1, 0}, "is undefined at x = -1"},
        {{"sqrt(x-abs(x))", -1, 1, 0}, "is undefined at x = -1"},
        {{"1/(1+exp(1/x))", -1, 1, 0}, "at x = 0"},
        {{"atan(1/x)", -1, 1, 0}, "jumps from -1.5708 to 1.5708 at x = 0"},
        {{"sin(1/x)", 0, 1, 0}, "has no limit that could be proved at x = 0"},
        {{"sqrt((x-0.3)^2-1e-20)", -1, 1, 0}, "is undefined"},
        {{"sqrt(x-0.3)", 0.3, 1, 0}, "just outside the domain, so use 0.30000000000000004"},
        {{"exp(1000*x)", -1, 1, 0}, "too large for a double"},
        {{"1/(1e-400+(x-0.3)^2)", -1, 1, 0}, "too large for a double at x = 0.3"},
        {{"abs(x)", -1, 1, 1}, "first derivative jumps from -1 to 1 at x = 0"},
        {{"x+abs(x)/x", -1, 1, 1}, "at x = 0"},
        {{"x^2.5", 0, 1, 3}, "third derivative is unbounded near x = 0"},
        {{"sqrt(x)", 0, 1, 1}, "first derivative is unbounded near x = 0"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        qinet_survey survey;
        ASSERT_FAILS(survey_of(&survey, cases[i].problem, &error), QINET_ERROR_DOMAIN,
                     cases[i].words);
    }
}

Test(function_survey, stops_at_its_budget) {
    qinet_survey survey;
    ASSERT_FAILS(survey_of(&survey, (problem){"sin(1/x)", 1e-9, 1, 0}, &error),
                 QINET_ERROR_UNDECIDED, "budget");
    ASSERT_FAILS(survey_of(&survey, (problem){"x", 1, 1, 0}, &error), QINET_ERROR_ARGUMENT,
                 "empty");
}

static bool cancel(const qinet_progress *progress, void *context) {
    (void)progress;
    return --*(int *)context > 0;
}

Test(function_survey, can_be_cancelled) {
    qinet_function *function = parsed("sin(10000*x)");
    int reports = 3;
    qinet_control control = {.progress = cancel, .context = &reports};
    qinet_survey survey;
    ASSERT_FAILS(qinet_function_survey(&survey, function, 0, -1, 1, &control, &error),
                 QINET_ERROR_CANCELLED, "surveying");
    qinet_function_free(function);
}
