#include "tests/support/check.h"
#include "tests/support/networks.h"
#include "tests/support/program.h"

#include <math.h>
#include <qinet/evaluator.h>
#include <qinet/file.h>

static void save(const char *path, double slope, double weight) {
    double bias = 0;
    qinet_network *network =
        network_make((qinet_parameters){QINET_TANH, {-1, 0.7}, 1, &slope, &bias, &weight, 0, NULL});
    ASSERT_OK(qinet_network_save(path, network, &error));
    qinet_network_free(network);
}

static void enter(void) {
    scratch_enter();
    save("tanh", 1, 1);
}

TestSuite(eval_command, .init = enter, .fini = scratch_leave);

/* Asserts that the text is these numbers, one on each line. */
static void expect_lines(const char *text, size_t count, const double *expected) {
    for (size_t i = 0; i < count; i++) {
        char *end;
        cr_assert_float_eq(strtod(text, &end), expected[i], 3e-16, "line %zu: %s", i + 1, text);
        cr_assert(end > text && *end == '\n');
        text = end + 1;
    }
    cr_assert_str_empty(text);
}

static const program_result *run_saying(int exit_code, const char *words, const char *command) {
    const program_result *result = PROGRAM_EXITS(exit_code, "%s", command);
    program_expect_message(words, result);
    return result;
}

Test(eval_command, operands_are_numbers_or_expressions) {
    expect_lines(PROGRAM_EXITS(0, "qinet eval tanh -1 0.7 -1/3 pi/8")->out, 4,
                 (double[]){tanh(-1), tanh(0.7), tanh(-1.0 / 3), tanh(M_PI / 8)});
    expect_lines(PROGRAM_EXITS(0, "qinet eval tanh 0.5 --derivative 1")->out, 1,
                 (double[]){1 / (cosh(0.5) * cosh(0.5))});
}

Test(eval_command, prints_the_bits_of_the_certified_evaluator) {
    qinet_network *network;
    qinet_evaluator *evaluator;
    ASSERT_OK(qinet_network_load(&network, "tanh", NULL, &error));
    ASSERT_OK(qinet_evaluator_new(&evaluator, network, NULL, &error));
    char *text = (char *)PROGRAM_EXITS(0, "seq -f %%.0fe-5 -30000 30000 | qinet eval tanh")->out;
    size_t wrong = 0;
    for (int i = -30000; i <= 30000; i++)
        wrong += strtod(text, &text) != qinet_evaluate_at(evaluator, i / 1e5);
    cr_assert_eq(wrong, 0);
    cr_assert_str_eq(text, "\n");
    qinet_evaluator_free(evaluator);
    qinet_network_free(network);
}

Test(eval_command, input_comes_as_people_save_it) {
    scratch_write("points", "\xef\xbb\xbf"
                            "0.5\r\n\r\n \t-2.5e-1  \n   \n1/8");
    expect_lines(PROGRAM_EXITS(0, "qinet eval tanh < points")->out, 3,
                 (double[]){tanh(0.5), tanh(-0.25), tanh(0.125)});
    expect_lines(PROGRAM_EXITS(0, "qinet eval tanh < /dev/null")->out, 0, NULL);
}

Test(eval_command, a_bad_line_is_named_after_the_good_ones_are_answered) {
    expect_lines(run_saying(2, "line 3: '0,5' is not a number",
                            "printf '0.5\\n\\n0,5\\n0\\n' | qinet eval tanh")
                     ->out,
                 1, (double[]){tanh(0.5)});
    PROGRAM_SAYS(2, "line 2: x = 0.8 is outside", "printf '0\\n0.8\\n' | qinet eval tanh");
    PROGRAM_SAYS(2, "line 1: 'nan' is not a number", "echo nan | qinet eval tanh --extrapolate");
    PROGRAM_SAYS(2, "line 1: it holds a zero byte", "printf '0\\0.5\\n' | qinet eval tanh");
    PROGRAM_SAYS(2, "'0.5 -0.25' is more than one word", "echo 0.5 -0.25 | qinet eval tanh");
    PROGRAM_SAYS(2, "'0.5\\x0d-1' is more", "printf '0.5\\r-1\\r' | qinet eval tanh");
    PROGRAM_SAYS(2, "line 1 is longer than", "head -c 300000 /dev/zero | qinet eval tanh");
}

Test(eval_command, answers_before_the_input_ends) {
    /* The second point is the first answer, so a program that waited would never finish. */
    const char *dialogue =
        "mkfifo back && { echo 0.5; read y; echo $y; read y; echo $y > last; } < back"
        " | timeout 20 \"$QINET\" eval tanh > back && cat last";
    expect_lines(PROGRAM_EXITS(0, "%s", dialogue)->out, 1, (double[]){tanh(tanh(0.5))});
}

Test(eval_command, extrapolates_only_when_asked) {
    expect_lines(
        run_saying(2, "x = 2 is outside the network's interval [-1, 0.7]", "qinet eval tanh 0 2")
            ->out,
        0, NULL);
    expect_lines(PROGRAM_EXITS(0, "qinet eval tanh 0.5 2 1e308 --extrapolate")->out, 3,
                 (double[]){tanh(0.5), tanh(2), 1});
    expect_lines(PROGRAM_EXITS(0, "qinet eval tanh 2 --on 0,3")->out, 1, (double[]){tanh(2)});
}

Test(eval_command, json_lists_the_points_and_the_values) {
    const program_result *result = PROGRAM_EXITS(0, "qinet eval tanh 0 1/2 --json");
    cr_assert_eq(json_real_value(json_array_get(program_member(result, "x"), 1)), 0.5);
    cr_assert_float_eq(json_real_value(json_array_get(program_member(result, "y"), 1)), tanh(0.5),
                       2e-16);
}

Test(eval_command, a_network_with_no_table_is_summed) {
    expect_lines(run_saying(0, "no proved bound", "qinet eval tanh 0.5 --on 0,1.7e308")->out, 1,
                 (double[]){tanh(0.5)});
    save("steep", 1e200, 1e200);
    PROGRAM_SAYS(2, "overflows at x = 0", "qinet eval steep 0 --derivative 1");
}

Test(eval_command, other_failures_name_their_cause) {
    PROGRAM_SAYS(2, "--derivative", "qinet eval tanh 0 --derivative 5");
    PROGRAM_SAYS(2, "missing", "qinet eval missing 0");
    PROGRAM_SAYS(2, "cannot write", "qinet eval tanh 0 > /dev/full");
}
