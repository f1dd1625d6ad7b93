#include "tests/support/program.h"

TestSuite(cli_diagnose, .init = scratch_enter, .fini = scratch_leave);

Test(cli_diagnose, a_good_fit_needs_no_command) {
    PROGRAM_EXITS(0, "qinet fit 'sin(2*pi*x)' -o n");
    const program_result *r = PROGRAM_EXITS(0, "qinet diagnose n --json");
    cr_expect_str_eq(program_string(r, "limit"), "none");
    cr_expect(json_is_null(program_member(r, "command")));
    cr_expect_lt(program_number(r, "sampled.relative_l2"), 1e-15);
    cr_expect_eq(json_array_size(program_member(r, "hessian.exact")),
                 3 * program_number(r, "active") + 1);
    cr_expect_not_null(
        strstr(PROGRAM_EXITS(0, "qinet diagnose n --max-width 8")->out, "left out above 8"));
}

/* Runs the last line of the report, and returns the verdict on the file that it should write. */
static const char *follow_advice(const char *arguments, const char *written) {
    PROGRAM_EXITS(0, "eval \"$(qinet diagnose %s | tail -n 1)\"", arguments);
    return program_string(PROGRAM_EXITS(0, "qinet diagnose --json %s", written), "limit");
}

Test(cli_diagnose, the_command_runs_as_printed_and_replaces_nothing) {
    PROGRAM_EXITS(0,
                  "qinet construct '-exp(x) * sin(3*x)' --cells 48 --lambda 1 -o \"it's a.net\" && "
                  "cp \"it's a.net\" copy && echo keep > \"it's a-2.safetensors\"");
    const program_result *r = PROGRAM_EXITS(0, "qinet diagnose \"it's a.net\" --json");
    cr_expect_str_eq(program_string(r, "limit"), "aliasing");
    cr_expect_str_eq(follow_advice("\"it's a.net\"", "\"it's a-3.safetensors\""), "none");
    PROGRAM_EXITS(0, "cmp \"it's a.net\" copy && grep -x keep \"it's a-2.safetensors\"");
}

Test(cli_diagnose, with_samples_and_without_a_target) {
    PROGRAM_EXITS(0, "awk 'BEGIN { print \"n,a b,v\"; for (i = 0; i <= 300; i++) "
                     "printf \"%%d,%%g,%%.6f\\n\", i, i / 100, sin(i / 25) }' > 't $1.csv'");
#define DATA " --data 't $1.csv' --x-column 'a b' --y-column v"
    PROGRAM_EXITS(0, "qinet fit" DATA " --width 6 --activation sigmoid -o n");
    cr_expect_str_eq(program_string(PROGRAM_EXITS(0, "qinet diagnose n --json" DATA), "limit"),
                     "width");
    cr_expect_str_eq(follow_advice("n" DATA, "n-2.safetensors" DATA), "noise");
    const program_result *r = PROGRAM_EXITS(0, "qinet diagnose n --json");
    cr_expect(json_is_null(program_member(r, "sampled")));
    cr_expect_str_eq(program_string(r, "command"),
                     "qinet fit EXPR --on 0,3 --activation sigmoid -o n-3.safetensors");
    PROGRAM_SAYS(2, "pole at x = 1.57", "qinet diagnose n 'tan(x)'");
    PROGRAM_SAYS(2, "not both", "qinet diagnose n x" DATA);
}
