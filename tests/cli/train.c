#include "tests/support/program.h"

#include <math.h>

TestSuite(train_command, .init = scratch_enter, .fini = scratch_leave);

Test(train_command, an_expression_is_trained_tested_and_certified) {
    const program_result *r =
        PROGRAM_EXITS(0, "qinet train '1/(1+25*x^2)' --width 64 -o net.safetensors --json");
    double upper = program_number(r, "error.upper");
    cr_assert_str_eq(program_string(r, "verdict"), "proved");
    cr_assert_str_eq(program_string(r, "relative_l2_points"), "test");
    cr_assert_str_eq(program_string(r, "stop_reason"), "precision");
    cr_assert_lt(upper, 1e-13);
    cr_assert_lt(program_number(r, "relative_l2"), 1e-13);
    cr_assert_gt(program_number(r, "start_l2"), 1e-9);
    cr_assert_gt(program_number(r, "iterations"), 0);
    r = PROGRAM_EXITS(0, "qinet certify net.safetensors --json");
    cr_assert_eq(program_number(r, "error.upper"), upper);
}

Test(train_command, a_stalled_file_is_repaired_with_its_own_target_and_interval) {
    const program_result *r =
        PROGRAM_EXITS(0, "qinet train 'cos(x)' --on 0,6 --width 48 --activation gelu --optimizer "
                         "adam --iterations 200 --history log.csv -o net.safetensors");
    cr_assert_not_null(strstr(r->out, "iteration limit"));
    r = PROGRAM_EXITS(0, "head -1 log.csv; tail -1 log.csv | cut -d, -f1");
    cr_assert_str_eq(r->out, "iteration,error,best_error,max_slope,max_weight\n200\n");
    r = PROGRAM_EXITS(0, "qinet train --init net.safetensors --json");
    cr_assert_str_eq(program_string(r, "activation"), "gelu");
    cr_assert_gt(program_number(r, "start_l2"), 1e-4);
    cr_assert_lt(program_number(r, "relative_l2"), 1e-14);
    PROGRAM_SAYS(2, "48 neurons", "qinet train --init net.safetensors --width 32");
}

Test(train_command, a_table_is_not_certified) {
    FILE *file = fopen("data.csv", "w");
    cr_assert_not_null(file);
    for (int i = 100; i >= 0; i--)
        fprintf(file, "%d,%.17g\n", i + 5, exp(i / 50.0));
    fclose(file);
    const program_result *r = PROGRAM_EXITS(0, "qinet train --data data.csv --width 24 --json");
    cr_assert_str_eq(program_string(r, "verdict"), "uncertified");
    cr_assert_str_eq(program_string(r, "relative_l2_points"), "training");
    cr_assert_lt(program_number(r, "relative_l2"), 1e-14);
    cr_assert_eq(json_number_value(json_array_get(program_member(r, "interval"), 1)), 105);
    r = PROGRAM_EXITS(0, "qinet train --data data.csv --width 8 --on 5,50 --json");
    cr_assert_eq(program_number(r, "samples"), 46);
    PROGRAM_SAYS(2, "in the interval", "qinet train --data data.csv --width 8 --on 0,5");
    PROGRAM_SAYS(2, "only one", "qinet train x --data data.csv --width 8");
}

/* The history reaches the pipe only once training is under way, and so times the signal. */
Test(train_command, an_interrupt_saves_the_best_network_so_far) {
    const program_result *r = PROGRAM_EXITS(
        0, "mkfifo log; (head -c 100 >/dev/null; kill -INT $(cat pid); cat >/dev/null) <log & "
           "sh -c 'echo $$ >pid; exec \"$QINET\" train \"sin(x)\" --width 8 --optimizer adam "
           "--iterations 2e7 --history log -o net.safetensors --json'");
    cr_assert_str_eq(program_string(r, "stop_reason"), "interrupted");
    cr_assert_lt(program_number(r, "training_l2"), program_number(r, "start_l2"));
    PROGRAM_EXITS(0, "qinet info net.safetensors");
}

Test(train_command, failures_name_their_cause_and_write_nothing) {
    PROGRAM_SAYS(2, "--width", "qinet train x");
    PROGRAM_SAYS(2, "needs an expression", "qinet train --width 8");
    PROGRAM_SAYS(2, "unknown optimizer", "qinet train x --width 8 --optimizer sgd");
    PROGRAM_SAYS(2, "no learning rate", "qinet train x --width 8 --rate 0.1");
    PROGRAM_SAYS(2, "qi, random or a network file", "qinet train x --width 8 --init rand");
    PROGRAM_SAYS(2, "1.57", "qinet train 'tan(x)' --on 0,3 --width 8 -o net");
    PROGRAM_SAYS(2, "memory", "qinet train x --width 1e6 --optimizer bfgs -o net");
    PROGRAM_SAYS(1, "diverged",
                 "qinet train x --width 8 --optimizer adam --rate 1e30 -o net --history log");
    PROGRAM_EXITS(0, "test ! -e net -a ! -e log");
}
