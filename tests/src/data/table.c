#include "src/data/rows.h"
#include "src/support/random.h"
#include "tests/support/check.h"
#include <qinet/table.h>
#include <stdlib.h>

static qinet_status read_bytes(qinet_table **table, const char *text, size_t size,
                               qinet_table_options options, qinet_error *error) {
    FILE *stream = tmpfile();
    cr_assert_not_null(stream);
    fwrite(text, 1, size, stream);
    rewind(stream);
    qinet_status status = qinet_table_read(table, stream, &options, error);
    fclose(stream);
    return status;
}

/* Every table that is accepted here holds these pairs. */
static void accepts(const char *text, qinet_table_options options) {
    static const double x[] = {-1, 0.5, 2}, y[] = {0.25, 1234.5, -0.003};
    qinet_table *table = NULL;
    qinet_error error = {""};
    cr_assert_eq(read_bytes(&table, text, strlen(text), options, &error), QINET_OK, "%s\n%s", text,
                 error.message);
    qinet_samples samples = qinet_table_samples(table);
    cr_assert_eq(samples.count, 3, "%s", text);
    for (size_t i = 0; i < 3; i++)
        cr_expect(samples.x[i] == x[i] && samples.y[i] == y[i], "%s", text);
    qinet_table_free(table);
}

static void refuses(const char *text, qinet_table_options options, const char *words) {
    qinet_table *table = NULL;
    qinet_error error = {""};
    cr_expect_neq(read_bytes(&table, text, strlen(text), options, &error), QINET_OK, "%s", text);
    cr_expect_not_null(strstr(error.message, words), "%s\n%s", text, error.message);
    cr_expect_neq(read_bytes(&table, text, strlen(text), options, NULL), QINET_OK);
    cr_expect_null(table);
}

#define DEFAULTS ((qinet_table_options){0})
#define COLUMNS(x, y) ((qinet_table_options){.x_column = (x), .y_column = (y)})
#define COMMAS "-1,0.25\n0.5,1234.5\n2,-0.003\n"
#define SPACES "-1 0.25\n0.5 1234.5\n2 -0.003\n"
#define THREE "7,-1,0.25\n8,0.5,1234.5\n9,2,-0.003\n"

Test(data_table, separators_and_line_ends) {
    accepts(COMMAS, DEFAULTS);
    accepts("\xef\xbb\xbf-1,0.25\r\n0.5,1234.5\r2,-0.003", DEFAULTS);
    accepts("-1;0,25\n0,5;1234,5\n2;-0,003\n", DEFAULTS);
    accepts("-1\t0,25\n0,5\t1234,5\n2\t-0,003\n", DEFAULTS);
    accepts("-1,0 0,25\n0,5 1234,5\n2,0 -0,003\n", DEFAULTS);
    accepts("  -1.0D0   2.5D-1 \n 5.0d-1\t 1.2345D+03\n 2. -.003\n", DEFAULTS);
    accepts("-1\t\t0.25\n0.500000000\t1234.5\n2\t\t-0.003\n", DEFAULTS);
    accepts("-1 , 0.25,\n0.5, 1234.5,\n\n,,\n \n2, -0.003\n,,\n", DEFAULTS);
    accepts("\"-1\",\"0,25\"\n\"0,5\", \"1.234,5\"\n\"2\",\"-0,003\"\n\"\",\"\"\n", DEFAULTS);
    accepts("| x | y |\n|---|---|\n| -1 | 0.25 |\n| 0.5 | 1234.5 |\n| 2 | -0.003 |\n", DEFAULTS);
}

Test(data_table, titles_headers_and_comments) {
    accepts("Run 12, \"second try\"\n\nrate,100\nrange,0,1\ntime,volts\ns,V\n" COMMAS, DEFAULTS);
    accepts("Date: 2024-01-05\nPoints: 3\n\n" SPACES, DEFAULTS);
    accepts("sep=,\nx,y\n" COMMAS, DEFAULTS);
    accepts("Measured on 3 March\ntime (s) volts (V)\n" SPACES, COLUMNS("TIME", NULL));
    accepts("# a,\"b\n% 1,2\n-1,0.25 # first\n#5,6\n0.5,1234.5\n// c\n2,-0.003\n", DEFAULTS);
    accepts("# two words\n# Y X\n0.25 -1\n1234.5 0.5\n-0.003 2\n", DEFAULTS);
    accepts("\"y\n[m]\",x\n0.25,-1\n1234.5,0.5\n-0.003,2\n", DEFAULTS);
    accepts("x,300\n" COMMAS, DEFAULTS);
    accepts("t,v\n-1,0.25\nt,v\n0.5,1234.5\n2,-0.003\r\n\x1a", DEFAULTS);
    refuses("t,v\n" COMMAS "v,t\n" COMMAS, DEFAULTS, "row 5, column 1");
    refuses("3\n" SPACES, DEFAULTS, "--skip 1");
    accepts("3\n" SPACES, (qinet_table_options){.skip = 1});
}

Test(data_table, columns) {
    accepts("n,X ,Y (m)\n" THREE, DEFAULTS);
    accepts(",time,volts\n" THREE, DEFAULTS);
    accepts(",0,1\n" THREE, DEFAULTS);
    accepts("\"t\" \"v\"\n\"1\" -1 0.25\n\"2\" 0.5 1234.5\n\"3\" 2 -0.003\n", DEFAULTS);
    accepts(THREE, COLUMNS("2", "3"));
    accepts("n,t,T\n" THREE, COLUMNS("t", "T"));
    accepts("y,x\n" COMMAS, COLUMNS("y", NULL));
    accepts("a b,-1,0.25,\"one,\ntwo\"\n5\" pipe,0.5,1234.5\nc,2,-0.003,\n", DEFAULTS);
    accepts("-1 0.25 a note\n0.5 1234.5\n2 -0.003\n", DEFAULTS);
    refuses(THREE, DEFAULTS, "--x-column");
    refuses("t,a,b\n1,NaN,2\n2,NaN,3\n", DEFAULTS, "1 't', 2 'a', 3 'b'");
    refuses("n,t,v\n" THREE, COLUMNS("t", "w"), "no column 'w'");
    refuses("n,t,v\n" THREE, COLUMNS(NULL, "v"), "with --x-column (");
    refuses(THREE, COLUMNS("0", "1"), "1 to 3");
    refuses(THREE, COLUMNS("2", "2"), "both column 2");
    refuses("x,y,y\n" THREE, DEFAULTS, "columns 2 and 3");
    refuses("x\n1.5\n2.5\n", DEFAULTS, "too few columns");
}

Test(data_table, a_bad_cell_is_named_even_in_the_first_row) {
    const char *bad[] = {"NaN", "-inf", "n/a", "#DIV/0!", "#N/A", "####", "about 3", "", "1e999"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        char text[128];
        snprintf(text, sizeof text, "%s,1\n" COMMAS, bad[i]);
        refuses(text, DEFAULTS, "row 1, column 1");
        snprintf(text, sizeof text, "t,v\n1,%s\n" COMMAS, bad[i]);
        refuses(text, DEFAULTS, "row 2, column 2 (v)");
        snprintf(text, sizeof text, COMMAS "\n%s,1\n", bad[i]);
        refuses(text, DEFAULTS, "row 5, column 1");
    }
    refuses("x,y\nNaN,NaN\n" COMMAS, DEFAULTS, "row 2, column 1");
    refuses("x,y\n1 m,2 V\n" COMMAS, DEFAULTS, "row 2, column 1");
    refuses("1;2\n" COMMAS, DEFAULTS, "row 1, column 1");
    refuses("t,v\n1,abc\nfoo,bar\n" COMMAS, DEFAULTS, "row 2, column 2");
    refuses("NaN,2,y\n1,2,n\n3,4,y\n", DEFAULTS, "row 1, column 1");
    refuses("about 3 4\n" SPACES, DEFAULTS, "--skip 1");
    refuses("x,y\n1,\n2,\n", DEFAULTS, "row 2, column 2 (y) is empty");
    refuses("x\ty\tz\n1\t2\t3\n4\t\t6\n7\t8\t\n", DEFAULTS, "row 3, column 2");
    refuses("x y z\n1 2 3\n4 6\n7 8 9\n", DEFAULTS, "2 of 3 cells");
}

Test(data_table, what_is_ambiguous_is_refused) {
    refuses("1;1,234\n2;2,500\n", DEFAULTS, "--decimal");
    refuses("1;1,234\n2;2.5\n", DEFAULTS, "row 1, column 2");
    refuses("1;1,5\n2;2.500\n", DEFAULTS, "--decimal");
    refuses("1;1,5\n2;2.5\n", DEFAULTS, "has a decimal point");
    accepts("-1,000;0,25\n0,5;1234,5\n2;-0,003\n", DEFAULTS);
    accepts("-1;0.25\n0.5;1,234.5\n2;-0.003\n", (qinet_table_options){.decimal = '.'});
    refuses("x,y\n0,1,5\n1,2,5\n", DEFAULTS, "semicolons");
    refuses(COMMAS "3,1,234.5\n", DEFAULTS, "row 4, column 3");
    refuses("1,2,a\n3,4,\"b\n5,6,\"c\"\n", DEFAULTS, "row 2, column 3 opens a quote");
}

Test(data_table, what_is_no_table) {
    qinet_table *table;
    refuses("", DEFAULTS, "no rows of data");
    refuses("x,y\n", DEFAULTS, "no rows of data");
    ASSERT_FAILS(read_bytes(&table, "\xff\xfex\0,\0y\0", 8, DEFAULTS, &error), QINET_ERROR_FORMAT,
                 "UTF-16");
    ASSERT_FAILS(qinet_table_load(&table, "no/such.csv", NULL, &error), QINET_ERROR_IO, "such.csv");
    ASSERT_FAILS(qinet_table_load(&table, ".", NULL, &error), QINET_ERROR_IO, "cannot read");
    size_t size = 2 * (size_t)QINET_BLOCK_BYTES;
    char *text = malloc(size);
    cr_assert_not_null(text);
    memset(text, '1', size);
    ASSERT_FAILS(read_bytes(&table, text, size, DEFAULTS, &error), QINET_ERROR_LIMIT, "row 1");
    free(text);
}

static bool cancel(const qinet_progress *progress, void *context) {
    (void)progress, (void)context;
    return false;
}

Test(data_table, many_blocks_come_back_exactly) {
    const size_t count = 100000;
    FILE *stream = tmpfile();
    cr_assert_not_null(stream);
    qinet_random random = {3};
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%zu,%.17g%s", i, qinet_random_uniform(&random, -1, 1),
                i % 2 ? ",\"a\nb\"\r" : "\r\n");
    rewind(stream);
    qinet_table *table;
    ASSERT_OK(qinet_table_read(&table, stream, NULL, &error));
    qinet_samples samples = qinet_table_samples(table);
    cr_assert_eq(samples.count, count);
    cr_expect_eq(qinet_table_locate(table).last_row, count + count / 2 - 1);
    random = (qinet_random){3};
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong += samples.x[i] != i || samples.y[i] != qinet_random_uniform(&random, -1, 1);
    cr_expect_eq(wrong, 0);
    qinet_table_free(table);
    rewind(stream);
    qinet_table_options options = {.control.progress = cancel};
    ASSERT_FAILS(qinet_table_read(&table, stream, &options, &error), QINET_ERROR_CANCELLED,
                 "reading");
    fclose(stream);
}
