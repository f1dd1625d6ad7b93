#include "tests/support/program.h"

TestSuite(bound, .init = scratch_enter, .fini = scratch_leave);

#define PARAMETERS "--cells 64 --lambda 0.25 --halo 70 --stencil 220"

Test(bound, prints_the_terms_as_json) {
    const program_result *r = PROGRAM_EXITS(0, "qinet bound 'sin(2*pi*x)' " PARAMETERS " --json");
    double total = program_number(r, "network.total");
    cr_assert(total > 2.7e-15 && total < 4 * 2.7e-15);
    cr_assert_float_eq(total,
                       program_number(r, "network.resolution") +
                           program_number(r, "network.aliasing") +
                           program_number(r, "network.halo") + program_number(r, "network.stencil"),
                       1e-28);
    cr_assert_gt(program_number(r, "network.stored_total"), total);
    cr_assert_gt(program_number(r, "operator7.halo"), program_number(r, "operator.total"));
    cr_assert_geq(program_number(r, "constants.C_Q"), 1);
    cr_assert_str_eq(program_string(r, "spectrum"), "trigonometric");
}

Test(bound, labels_an_assumption) {
    const program_result *r =
        PROGRAM_EXITS(0, "qinet bound '1/(1+x^2)' " PARAMETERS " --rho 1 --b-rho pi");
    cr_assert_not_null(strstr(r->out, "assumed, not proved"));
}

Test(bound, says_why_it_refuses) {
    PROGRAM_SAYS(2, "--halo is needed", "qinet bound x --cells 8 --lambda 1 --stencil 3");
    PROGRAM_SAYS(2, "on the halo", "qinet bound 'log(x+3)' " PARAMETERS);
    PROGRAM_SAYS(2, "go together", "qinet bound x " PARAMETERS " --rho 1");
    PROGRAM_SAYS(2, "lambda", "qinet bound x --cells 8 --lambda -1 --halo 3 --stencil 3");
}
