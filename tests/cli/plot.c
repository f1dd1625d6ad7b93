#include "tests/support/program.h"

TestSuite(plot, .init = scratch_enter, .fini = scratch_leave);

static void need_gnuplot(void) {
    if (program_run("command -v gnuplot")->exit_code != 0)
        cr_skip_test("there is no gnuplot");
}

Test(plot, draws_the_proved_band_at_any_scale) {
    need_gnuplot();
    static const char *const targets[] = {"'sin(2*pi*x)'",
                                          "0",
                                          "'1e-300*x'",
                                          "'1e300*x'",
                                          "'sin(x)' --on 1e8,1e8+1",
                                          "'exp(1e50*x)' --on 0,1e-50"};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        PROGRAM_EXITS(0, "qinet fit %s -o net.st", targets[i]);
        cr_assert_str_empty(PROGRAM_EXITS(0, "qinet plot net.st -o net.svg")->err, "%s",
                            targets[i]);
        PROGRAM_EXITS(0, "grep -q 'proved: ' net.svg && tail -n 3 net.svg | grep -q '</svg>'");
    }
    PROGRAM_EXITS(0, "qinet plot net.st -o net.PNG && head -c 4 net.PNG | grep -q PNG");
}

Test(plot, labels_stay_short_and_distinct) {
    need_gnuplot();
    PROGRAM_EXITS(0, "qinet fit 'log(x)' --on 1e-8,1 --tol 1e-3 -o net.st");
    PROGRAM_EXITS(0, "qinet plot net.st -o net.svg && ! grep -q '>0.50000' net.svg");
    PROGRAM_EXITS(0, "qinet fit 'sin(x)-1e6' --on 1e8,1e8+3 --tol 1e-3 -o net.st");
    PROGRAM_EXITS(0, "qinet plot net.st -o net.svg && grep -q '>x - 100000000<' net.svg && "
                     "grep -q '>f + [0-9]*<' net.svg && grep -qF '>sin(x)-1e6:' net.svg");
}

Test(plot, keeps_the_old_image_when_it_fails) {
    PROGRAM_EXITS(0, "qinet fit x -o net.st && echo old >net.svg");
    PROGRAM_SAYS(2, "gnuplot", "PATH=/nowhere \"$QINET\" plot net.st -o net.svg");
    PROGRAM_SAYS(2, ".svg", "qinet plot net.st -o net.jpg");
    cr_assert_str_eq(PROGRAM_EXITS(0, "cat net.svg")->out, "old\n");
}
