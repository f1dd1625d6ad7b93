#include "tests/support/program.h"

#include <string.h>

TestSuite(cardinal, .init = scratch_enter, .fini = scratch_leave);

Test(cardinal, prints_enclosures_as_json) {
    const program_result *r = PROGRAM_EXITS(
        0, "qinet cardinal --lambda 0.2 --sigma 0.1 --stencil 300 --digits 100 --xi 0 --json");
    json_t *coefficients = program_member(r, "coefficients");
    cr_assert_eq(json_array_size(coefficients), 301);
    const char *mid = json_string_value(json_object_get(json_array_get(coefficients, 0), "mid"));
    cr_assert_not_null(strstr(mid, "35026023.4946354296713300543633012184292"));
    cr_assert_gt(strlen(mid), 100);
    cr_assert_float_eq(program_number(r, "d0.lower"), 1.38549987010086e-9, 1e-23);
    cr_assert_lt(program_number(r, "sigma_star.lower"), program_number(r, "sigma_star.upper"));
    cr_assert_float_eq(program_number(r, "transform.upper"), 1, 1e-15);
    cr_assert(json_is_null(program_member(r, "proposition4")));
}

Test(cardinal, says_why_it_refuses) {
    PROGRAM_SAYS(2, "--lambda", "qinet cardinal");
    PROGRAM_SAYS(2, "not integrable", "qinet cardinal --lambda 0.5 --kernel sinc");
    PROGRAM_SAYS(2, "contains a zero", "qinet cardinal --lambda 1 --kernel silu --sigma 0.6");
    PROGRAM_SAYS(2, "--digits", "qinet cardinal --lambda 1 --digits 1e6");
}
