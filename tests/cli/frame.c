/* What all commands share: help, options, and the care of output files. */
#include "tests/support/program.h"
#include <string.h>

TestSuite(frame, .init = scratch_enter, .fini = scratch_leave);

Test(frame, every_command_has_help_with_examples) {
#define CLI_COMMAND(name)                                                                          \
    PROGRAM_EXITS(0, "qinet --help | grep -q '^  " #name " ' && qinet " #name                      \
                     " --help | sed '1,/^Examples:/d' | grep -q 'qinet " #name " '");
#include "cli/commands.def"
    cr_assert_str_empty(PROGRAM_EXITS(0, "qinet --help | grep '^  ' | sort | uniq -d")->out);
    PROGRAM_EXITS(0, "qinet --version | grep -q '^qinet [0-9]'");
    PROGRAM_SAYS(2, "Usage:", "qinet");
}

Test(frame, suggests_what_was_meant) {
    PROGRAM_SAYS(2, "did you mean 'certify'", "qinet cretify");
    PROGRAM_SAYS(2, "did you mean 'eval'", "qinet evaluate");
    PROGRAM_SAYS(2, "did you mean --width", "qinet fit x --widht 3");
    PROGRAM_SAYS(2, "did you mean --tol", "qinet fit x --tolerance=1e-3");
    PROGRAM_SAYS(2, "in quotes", "qinet fit x + 1");
    PROGRAM_SAYS(2, "after --data", "echo 1,2 >run.csv; qinet fit run.csv");
    PROGRAM_SAYS(2, "holds the report", "qinet fit x -o -");
    PROGRAM_SAYS(2, "--on needs a value", "qinet fit x --on --json");
    PROGRAM_SAYS(2, "whole number", "qinet fit x --threads 1.5");
}

Test(frame, reads_minus_signs_and_intervals) {
    const program_result *run = PROGRAM_EXITS(0, "qinet fit -x^2 --on -pi,'besselj(0,0)' --json");
    json_t *interval = program_member(run, "interval");
    cr_assert_eq(json_number_value(json_array_get(interval, 0)), -0x1.921fb54442d18p+1);
    cr_assert_eq(json_number_value(json_array_get(interval, 1)), 1);
    PROGRAM_EXITS(0, "qinet fit x --on='[0, 1]'");
    PROGRAM_SAYS(2, "empty", "qinet fit x --on 1,1");
    PROGRAM_SAYS(2, "one comma", "qinet fit x --on 0,5,1,5");
}

Test(frame, a_failure_leaves_the_old_file) {
    scratch_write("net.st", "old");
    PROGRAM_SAYS(2, "column", "qinet fit 'sin(x' -o net.st");
    PROGRAM_SAYS(2, "cannot write", "ulimit -f 4; qinet fit 'sin(99*x)' -o net.st");
    PROGRAM_SAYS(2, "cannot write", "qinet fit x -o absent/net.st");
    PROGRAM_EXITS(1, "qinet fit 'exp(x)' --tol 1e-30 -o net.st");
    if (access("/dev/full", W_OK) == 0) {
        PROGRAM_SAYS(2, "No space", "qinet fit x -o net.st >/dev/full");
        PROGRAM_SAYS(2, "No space", "qinet fit x -o /dev/full");
    }
    cr_assert_str_eq(PROGRAM_EXITS(0, "cat net.st; ls -A | grep -v '^.err$\\|^.out$'")->out,
                     "oldnet.st\n");
}

Test(frame, an_input_is_not_replaced) {
    PROGRAM_EXITS(0, "qinet fit x -o net.st && ln -s net.st net.h");
    PROGRAM_SAYS(2, "would be lost", "qinet export net.st -o net.h");
    PROGRAM_EXITS(0, "qinet train x --init net.st --iterations 1 -o net.st");
}

Test(frame, writes_to_a_named_pipe) {
    PROGRAM_EXITS(0, "mkfifo pipe; timeout 60 \"$QINET\" fit x -o pipe & cat pipe >net.st; wait; "
                     "qinet info net.st");
}

Test(frame, a_closed_pipe_leaves_no_file) {
    /* The program starts only once the reader has closed its end. */
    const program_result *run = PROGRAM_EXITS(
        0, "mkfifo go; { read -r _ <go; qinet fit x -o net.st; } | { exec <&-; echo >go; }; ls -A");
    cr_assert_null(strstr(run->out, "net"), "%s", run->out);
}

Test(frame, a_files_text_cannot_pass_for_a_line_of_the_report) {
    PROGRAM_EXITS(0, "qinet fit 'x+1234567' -o net.st && "
                     "LC_ALL=C sed 's/x+1234567/x\\\\nproved/' net.st >odd.st");
    cr_assert_not_null(strstr(PROGRAM_EXITS(0, "qinet info odd.st")->out, " x\\x0aproved\n"));
}

Test(frame, info_describes_a_file) {
    PROGRAM_EXITS(0, "qinet fit 'exp(x)' --on 0.1,0.7 --activation silu -o net.st");
    const program_result *run = PROGRAM_EXITS(0, "qinet info net.st --json");
    cr_assert_str_eq(program_string(run, "target"), "exp(x)");
    cr_assert_str_eq(program_string(run, "activation"), "silu");
    cr_assert_eq(json_number_value(json_array_get(program_member(run, "interval"), 0)), 0.1);
    PROGRAM_SAYS(2, "cut off", "head -c 500 net.st >cut.st && qinet info cut.st");
}
