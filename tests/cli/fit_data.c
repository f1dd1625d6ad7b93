#include "tests/support/program.h"

#include "src/support/random.h"
#include <math.h>

static void setup(void) {
    scratch_enter();
    FILE *file = fopen("run 1.csv", "w");
    cr_assert_not_null(file);
    fputs("Run 1\r\n\r\nn;Time (s);Volts\r\n", file);
    qinet_random random = {1};
    for (int i = 0; i <= 400; i++)
        fprintf(file, "%d;%d,%02d;%.12e\r\n", i, i / 100, i % 100,
                cos(i / 100.0) + qinet_random_uniform(&random, -1e-8, 1e-8));
    fclose(file);
    PROGRAM_EXITS(0, "tr . , < 'run 1.csv' > run.csv");
}

TestSuite(fit_data, .init = setup, .fini = scratch_leave);

#define COLUMNS " --x-column time --y-column 3"

Test(fit_data, a_table_is_fitted_to_its_noise_and_left_uncertified) {
    const program_result *r = PROGRAM_EXITS(0, "qinet fit --data run.csv" COLUMNS " --json -o n");
    cr_expect_str_eq(program_string(r, "verdict"), "uncertified");
    cr_expect_str_eq(program_string(r, "stop_reason"), "noise");
    cr_expect_float_eq(program_number(r, "noise"), 1e-8 / sqrt(3), 1e-9);
    cr_expect_eq(program_number(r, "data.samples"), 401);
    cr_expect_eq(json_number_value(json_array_get(program_member(r, "interval"), 1)), 4);
    const char *proved[] = {"error", "eval_error", "forward_error"};
    for (int k = 0; k < 3; k++)
        cr_expect_null(json_object_get(r->json, proved[k]));
    cr_expect_float_eq(strtod(PROGRAM_EXITS(0, "qinet eval n 1.234")->out, NULL), cos(1.234), 5e-9);
    PROGRAM_EXITS(0, "qinet fit --data -" COLUMNS " -o m < run.csv && cmp n m");
}

Test(fit_data, options) {
    const program_result *r = PROGRAM_EXITS(0, "qinet fit --data run.csv" COLUMNS
                                               " --on 1,3 --width 6 --activation gelu --json");
    cr_expect(program_number(r, "width") <= 6 && program_number(r, "data.used") == 201);
    cr_expect_str_eq(program_string(r, "activation"), "gelu");
    PROGRAM_SAYS(1, "noise", "qinet fit --data run.csv" COLUMNS " --tol 1e-12 -o n");
    PROGRAM_EXITS(0, "test ! -e n");
    PROGRAM_EXITS(0, "printf '9\\n1 1,234\\n2 2,345\\n' | qinet fit --data - --skip 1 "
                     "--separator space --decimal ,");
}

Test(fit_data, refusals) {
    PROGRAM_SAYS(2, "--x-column", "qinet fit --data run.csv");
    PROGRAM_SAYS(2, "row 4, column 3 (Volts)", "qinet fit --data 'run 1.csv'" COLUMNS);
    PROGRAM_SAYS(2, "not both", "qinet fit x --data run.csv");
    PROGRAM_SAYS(2, "EXPR or --data", "qinet fit");
    PROGRAM_SAYS(2, "needs --data", "qinet fit x --skip 1");
    PROGRAM_SAYS(2, "would be lost", "qinet fit --data run.csv -o ./run.csv");
    PROGRAM_SAYS(2, "no sample", "qinet fit --data run.csv" COLUMNS " --on 7,8");
    PROGRAM_SAYS(2, "two or more", "echo 1,2 | qinet fit --data -");
}
