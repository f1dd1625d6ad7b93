#include "tests/support/check.h"
#include "tests/support/networks.h"
#include "tests/support/program.h"
#include <math.h>
#include <qinet/file.h>

/* One neuron, which approximates x with an error of 1 - tanh 1 = 0.2384 at both ends. */
static void save(const char *path, const char *target) {
    qinet_network *network = network_make((qinet_parameters){
        QINET_TANH, {-1, 1}, 1, (double[]){1}, (double[]){0}, (double[]){1}, 0, target});
    ASSERT_OK(qinet_network_save(path, network, &error));
    qinet_network_free(network);
}

static void enter(void) {
    scratch_enter();
    save("net", "x");
}

TestSuite(certify, .init = enter, .fini = scratch_leave);

static void expect_error(const program_result *r, double error) {
    double lower = program_number(r, "error.lower"), upper = program_number(r, "error.upper");
    cr_assert(lower <= error + 1e-15 && error - 1e-15 <= upper && upper <= 1.01 * lower, "%s",
              r->out);
}

Test(certify, says_that_eval_error_belongs_to_the_interval) {
    cr_assert_not_null(strstr(PROGRAM_EXITS(0, "qinet certify net --on 0,1")->out, "same --on"));
    cr_assert_null(strstr(PROGRAM_EXITS(0, "qinet certify net")->out, "same --on"));
}

Test(certify, proves_the_recorded_target) {
    const program_result *r = PROGRAM_EXITS(0, "qinet certify net --json");
    expect_error(r, 1 - tanh(1));
    cr_assert_str_eq(program_string(r, "verdict"), "proved");
    cr_assert_eq(fabs(program_number(r, "error.at")), 1);
    double upper = program_number(r, "error.upper");
    cr_assert(upper < program_number(r, "eval_error") &&
              program_number(r, "eval_error") < 1.01 * upper);
    cr_assert_float_eq(program_number(r, "forward_error"), upper, 1e-14);
    r = PROGRAM_EXITS(0, "qinet certify net --activation-error 1e-3 --json");
    cr_assert_float_eq(program_number(r, "forward_error"), upper + 1e-3, 1e-9);
}

Test(certify, takes_another_target_interval_or_derivative) {
    const program_result *r = PROGRAM_EXITS(0, "qinet certify net -x --on 0,1/2 --json");
    expect_error(r, 0.5 + tanh(0.5));
    cr_assert_str_eq(program_string(r, "target"), "-x");
    r = PROGRAM_EXITS(0, "qinet certify net --derivative 1 --json");
    expect_error(r, tanh(1) * tanh(1));
    cr_assert(json_is_null(program_member(r, "forward_error")));
}

Test(certify, the_exit_status_is_the_verdict) {
    PROGRAM_EXITS(0, "qinet certify net --bound 0.2384058440443");
    PROGRAM_SAYS(1, "exceeds 0.2384058440442 at x =", "qinet certify net --bound 0.2384058440442");
    /* The bound is the error itself, and is rounded down. */
    const program_result *r = PROGRAM_EXITS(3, "qinet certify net --bound '1-tanh(1)' --json");
    cr_assert_str_eq(program_string(r, "verdict"), "undecided");
}

Test(certify, a_derivative_must_exist) {
    PROGRAM_SAYS(2, "jumps", "qinet certify net 'abs(x)' --derivative 1");
    PROGRAM_EXITS(0, "qinet certify net 'abs(x)^3' --derivative 2");
}

Test(certify, refuses_bad_input) {
    save("bare", NULL);
    PROGRAM_SAYS(2, "give an expression", "qinet certify bare");
    PROGRAM_SAYS(2, "column", "qinet certify net 'sin(x'");
    PROGRAM_SAYS(2, "0.5", "qinet certify net '1/(x-0.5)'");
    PROGRAM_SAYS(2, "at least 0", "qinet certify net --bound -1");
    PROGRAM_SAYS(2, "empty", "qinet certify net --on 1,1");
    PROGRAM_SAYS(2, "missing", "qinet certify missing");
}
