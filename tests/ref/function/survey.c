#include "ref/function/survey.h"

#include "tests/ref/function/helpers.h"
#include <math.h>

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

Test(function_survey, height_variation_and_singular_points) {
    static const struct {
        problem problem;
        double height, variation;
        size_t singular_count;
        double singular;
    } cases[] = {{{"sin(2*pi*x)", -1, 1, 0}, 1, 8, 0, 0},
                 {{"cos(64*pi*x)", -1, 1, 0}, 1, 256, 0, 0},
                 {{"sin(3*x)", 0, M_PI, 2}, 9, 54, 0, 0},
                 {{"exp(-1e12*(x-0.3)^2)", -1, 1, 0}, 1, 2, 0, 0},
                 {{"x+1e-3*sech(1e9*(x-0.3))", 0, 1, 0}, 1, 1.002, 0, 0},
                 {{"1/(1e-60+(x-0.3)^2)", -1, 1, 0}, 1e60, 2e60, 0, 0},
                 {{"1e300*x", -1, 1, 0}, 1e300, 2e300, 0, 0},
                 {{"1e-300*x", -1, 1, 0}, 1e-300, 2e-300, 0, 0},
                 {{"exp(1e50*x)", -1e-50, 1e-50, 0}, M_E, M_E - 1 / M_E, 0, 0},
                 {{"3", -1, 1, 0}, 3, 0, 0, 0},
                 {{"sin(x)/x", -M_PI, M_PI, 0}, 1, 2, 0, 0},
                 {{"sqrt(x-0.1)", 0.1, 1.1, 0}, 1, 1, 0, 0},
                 {{"x*log(x)", 0, 1, 0}, 1 / M_E, 2 / M_E, 1, 0},
                 {{"x^1.8", 0, 1, 1}, 1.8, 1.8, 1, 0},
                 {{"abs(x-0.3)", -1, 1, 0}, 1.3, 2, 1, 0.3},
                 {{"abs(x^2-2)", 0, 2, 0}, 2, 4, 1, M_SQRT2},
                 {{"abs(sin(5*x))", -1, 1, 0}, 1, 6.082, 3, -M_PI / 5},
                 {{"asin(x)", -1, 1, 0}, M_PI_2, M_PI, 2, -1}};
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
        cr_expect_eq(survey.singular_count, cases[i].singular_count, "%s", p.text);
        if (survey.singular_count)
            cr_expect_eq(survey.singular_points[0], cases[i].singular, "%s", p.text);
        cr_expect(survey.breaks[0] == p.lower && survey.breaks[survey.piece_count] == p.upper);
        for (size_t j = 0; j < survey.piece_count; j++)
            cr_assert_lt(survey.breaks[j], survey.breaks[j + 1]);
        qinet_survey_clear(&survey);
    }
}

Test(function_survey, sensitivity_follows_the_distance_from_zero) {
    qinet_survey survey;
    ASSERT_OK(survey_of(&survey, (problem){"sin(x)", 1e8, 1e8 + 7, 0}, &error));
    cr_assert_float_eq(survey.sensitivity, 1e8, 1e6);
    qinet_survey_clear(&survey);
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
        {{"1/(1+exp(1/x))", -1, 1, 0}, "at x = 0"},
        {{"atan(1/x)", -1, 1, 0}, "jumps from -1.5708 to 1.5708 at x = 0"},
        {{"sin(1/x)", 0, 1, 0}, "has no limit that could be proved at x = 0"},
        {{"sqrt((x-0.3)^2-1e-20)", -1, 1, 0}, "is undefined"},
        {{"sqrt(x-0.3)", 0.3, 1, 0}, "just outside the domain, so use 0.30000000000000004"},
        {{"exp(1000*x)", -1, 1, 0}, "too large for a double"},
        {{"1/(1e-400+(x-0.3)^2)", -1, 1, 0}, "too large for a double at x = 0.3"},
        {{"abs(x)", -1, 1, 1}, "first derivative jumps from -1 to 1 at x = 0"},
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
