#include "tests/support/program.h"
#include <qinet/activation.h>

TestSuite(export, .init = scratch_enter, .fini = scratch_leave);

/* Prints the greatest error of net_eval against MPFR's value of exp(x) sin(5 x), as JSON. */
static const char driver[] = "#include \"net.h\"\n"
                             "#include \"net.h\"\n"
                             "#include <stdio.h>\n"
                             "#include <mpfr.h>\n"
                             "int main(void) {\n"
                             "    mpfr_t a, b;\n"
                             "    mpfr_init2(a, 128), mpfr_init2(b, 128);\n"
                             "    double worst = 0;\n"
                             "    for (int i = 0; i <= 2000; i++) {\n"
                             "        double x = net_lower + (net_upper - net_lower) * i / 2000;\n"
                             "        mpfr_set_d(a, x, MPFR_RNDN);\n"
                             "        mpfr_mul_ui(b, a, 5, MPFR_RNDN);\n"
                             "        mpfr_exp(a, a, MPFR_RNDN), mpfr_sin(b, b, MPFR_RNDN);\n"
                             "        mpfr_mul(a, a, b, MPFR_RNDN);\n"
                             "        mpfr_sub_d(a, a, net_eval(x), MPFR_RNDN);\n"
                             "        double error = fabs(mpfr_get_d(a, MPFR_RNDN));\n"
                             "        worst = error <= worst ? worst : isnan(error) ? 1 : error;\n"
                             "    }\n"
                             "    printf(\"{\\\"worst\\\": %e}\", worst);\n"
                             "}\n";

#define STRICT "-O2 -pedantic -Wall -Wextra -Werror $CPPFLAGS $LDFLAGS"

/* The bound in the header's comment, once the compiled header has been found to keep it. */
static double kept_bound(const char *options, const char *compiler) {
    PROGRAM_EXITS(0, "qinet export net.st -o net.h %s", options);
    char *header = scratch_read("net.h");
    const char *claim = strstr(header, "Proved bound: ");
    cr_assert_not_null(claim);
    double bound = strtod(claim + strlen("Proved bound: "), NULL);
    free(header);
    scratch_write("main.c", driver);
    const program_result *run =
        PROGRAM_EXITS(0, "%s " STRICT " main.c -o main -lmpfr -lm && ./main", compiler);
    cr_assert_leq(program_number(run, "worst"), bound);
    return bound;
}

Test(export, keeps_its_bound_for_each_activation) {
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        PROGRAM_EXITS(0, "qinet fit 'exp(x)*sin(5*x)' --on -0.5,1.5 --activation %s -o net.st",
                      qinet_activation_name(a));
        cr_assert_lt(kept_bound("", "${CC:-cc} -std=c99"), 1e-10);
    }
}

Test(export, writes_the_table) {
    PROGRAM_EXITS(0, "qinet fit 'exp(x)*sin(5*x)' --on -0.5,1.5 -o net.st");
    cr_assert_lt(kept_bound("--table", "${CC:-cc} -std=c99"), 1e-14);
    if (program_run("command -v c++")->exit_code != 0)
        cr_skip_test("there is no C++ compiler");
    kept_bound("--table", "c++ -std=c++17 -x c++");
    kept_bound("", "c++ -std=c++17 -x c++");
}

Test(export, follows_the_links_of_a_sharp_table) {
    scratch_write("main.c", "#include \"net.h\"\n#include <stdio.h>\n"
                            "int main(void) {\n"
                            "    for (double x = 1; x > 1e-8; x *= 0.9)\n"
                            "        if (!(fabs(net_eval(x) - log(x)) < 1e-13)) return 1;\n"
                            "    return !isnan(net_eval(0));\n}\n");
    PROGRAM_EXITS(0, "qinet fit 'log(x)' --on 1e-8,1 -o net.st && qinet export net.st --table -o "
                     "net.h && grep -q '{NAN' net.h && ${CC:-cc} main.c -o main -lm && ./main");
}

Test(export, refuses_arithmetic_that_voids_the_bound) {
    const char *const flags[] = {"-ffast-math", "-ffinite-math-only",
                                 "-U__FLT_EVAL_METHOD__ -D__FLT_EVAL_METHOD__=2"};
    scratch_write("main.c", "#include \"net.h\"\n");
    PROGRAM_EXITS(0, "qinet fit 'exp(x)' -o net.st && qinet export net.st --table -o net.h");
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        PROGRAM_SAYS(1, "net_eval", "${CC:-cc} -std=c99 %s -c main.c", flags[i]);
}

Test(export, makes_an_identifier_of_any_file_name) {
    PROGRAM_EXITS(0, "qinet fit 'exp(x)' -o net.st");
    cr_assert_str_eq(
        program_string(PROGRAM_EXITS(0, "qinet export net.st --json -o '2 my-f.h'"), "function"),
        "net_2_my_f_eval");
    PROGRAM_SAYS(2, "must be a letter", "qinet export net.st --name 'a;b' -o bad.h");
    PROGRAM_SAYS(2, "-o NAME.h", "qinet export net.st");
    cr_assert_neq(access("bad.h", F_OK), 0);
}
