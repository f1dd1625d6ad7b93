#include "tests/support/program.h"

TestSuite(fit, .init = scratch_enter, .fini = scratch_leave);

Test(fit, writes_a_network_that_certify_proves_again) {
    const program_result *r = PROGRAM_EXITS(0, "qinet fit 'log(x)' --on 0.01,1 --json -o net");
    cr_assert_str_eq(program_string(r, "verdict"), "proved");
    cr_assert_str_eq(program_string(r, "grid"), "graded");
    double upper = program_number(r, "error.upper"), tolerance = program_number(r, "tolerance");
    cr_assert(upper <= tolerance && tolerance < 4.61e-15);
    r = PROGRAM_EXITS(0, "qinet certify net --json");
    cr_assert_float_eq(program_number(r, "error.upper") / upper, 1, 0.01);
}

Test(fit, reports_its_tolerance_and_grid) {
    const program_result *r = PROGRAM_EXITS(0, "qinet fit -x^2 --tol 1e-6 --grid uniform");
    cr_assert_not_null(strstr(r->out, "tolerance      1e-06\n"), "%s", r->out);
    cr_assert_not_null(strstr(r->out, "grid           uniform\n"), "%s", r->out);
}

Test(fit, succeeds_with_a_width_alone_whatever_the_error) {
    const program_result *r =
        PROGRAM_EXITS(0, "qinet fit 'sin(9*x)' --width 12 --activation gelu --json");
    cr_assert_leq(program_number(r, "width"), 12);
    cr_assert_gt(program_number(r, "error.lower"), 1e-9);
    cr_assert_str_eq(program_string(r, "activation"), "gelu");
    cr_assert(json_is_null(program_member(r, "tolerance")));
}

Test(fit, reports_a_miss_and_leaves_the_file_alone) {
    scratch_write("net", "precious");
    const program_result *r = PROGRAM_EXITS(1, "qinet fit 'sin(x)' --tol 1e-30 --json -o net");
    cr_assert_str_eq(program_string(r, "verdict"), "refuted");
    cr_assert_lt(program_number(r, "error.upper"), 1e-16);
    PROGRAM_SAYS(1, "budget of 8 neurons", "qinet fit 'sin(9*x)' --rtol 1e-9 --width 8 -o net");
    PROGRAM_SAYS(1, "budget of 64 neurons",
                 "qinet fit 'sin(1/x)' --on 1e-9,1 --tol 1e-9 --width 64 -o net");
    char *text = scratch_read("net");
    cr_assert_str_eq(text, "precious");
    free(text);
}

Test(fit, refuses_bad_input) {
    PROGRAM_SAYS(2, "pole at x = 1.57", "qinet fit 'tan(x)' --on 0,pi");
    PROGRAM_SAYS(2, "--tol must be positive", "qinet fit x --tol 0");
    PROGRAM_SAYS(2, "not both", "qinet fit x --tol 1e-3 --rtol 1e-3");
    PROGRAM_SAYS(2, "--width", "qinet fit x --width 0");
    PROGRAM_SAYS(2, "auto, uniform, graded", "qinet fit x --grid chebyshev");
}
