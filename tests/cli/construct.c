#include "tests/support/program.h"

#include <criterion/criterion.h>

TestSuite(construct_cli, .init = scratch_enter, .fini = scratch_leave);

Test(construct_cli, writes_a_network_that_certify_proves) {
    const program_result *made = PROGRAM_EXITS(0, "qinet construct 'sin(2*pi*x)' -o n.st --json");
    cr_expect_str_eq(program_string(made, "verdict"), "proved");
    cr_expect_lt(program_number(made, "error.upper"), 1e-15);
    cr_expect_eq(program_number(made, "width"),
                 program_number(made, "cells") + 2 * program_number(made, "halo") + 1);
    PROGRAM_EXITS(0, "qinet certify n.st --bound 1e-15");
}

Test(construct_cli, given_parameters_succeed_unless_a_tolerance_is_missed) {
    const char *command = "qinet construct 'exp(x)' --on 0,1 --activation gelu --cells 10 "
                          "--lambda 1 --halo 0 --stencil 0 --json";
    const program_result *made = PROGRAM_EXITS(0, "%s", command);
    cr_expect_eq(program_number(made, "width"), 13);
    cr_expect_gt(program_number(made, "error.lower"), 1e-3);
    PROGRAM_SAYS(1, "not reached", "%s --tol 1e-3 -o n.st", command);
    PROGRAM_EXITS(1, "test -e n.st");
}

Test(construct_cli, the_proof_can_be_skipped) {
    const program_result *made = PROGRAM_EXITS(0, "qinet construct 'cos(x)' --no-certify --json");
    cr_expect_str_eq(program_string(made, "verdict"), "uncertified");
    cr_expect_lt(program_number(made, "estimated_error"), 1e-15);
}

Test(construct_cli, a_very_wide_network_is_proved_like_any_other) {
    const program_result *made =
        PROGRAM_EXITS(0, "qinet construct x --cells 140000 --lambda 1 --json");
    cr_expect_str_eq(program_string(made, "verdict"), "proved");
    cr_expect_leq(program_number(made, "error.upper"), 1.01 * program_number(made, "error.lower"));
}

Test(construct_cli, bad_input_is_named) {
    PROGRAM_SAYS(2, "lambda = 0.01 is too small", "qinet construct x --lambda 0.01");
    PROGRAM_SAYS(2, "--lambda must be positive", "qinet construct x --lambda 0");
    PROGRAM_SAYS(2, "--tol must be positive", "qinet construct x --tol -1");
    PROGRAM_SAYS(2, "--cells", "qinet construct x --cells 0");
    PROGRAM_SAYS(2, "neurons", "qinet construct x --cells 1e7 --halo 1e7");
    PROGRAM_SAYS(2, "halo", "qinet construct 'log(x)' --on 0.01,1");
}
