#include "cli/data.h"

#include <string.h>

/* Reads an option whose value is one of `marks`, or its name. */
static qinet_status read_mark(char *mark, const cli_run *run, const char *option, const char *marks,
                              const char *const *names, qinet_error *error) {
    const char *given = cli_given(run, option);
    if (given && strlen(given) == 1 && strchr(marks, *given)) {
        *mark = *given;
    } else if (given) {
        size_t index = 0;
        QINET_TRY(cli_choice(&index, run, option, names, error));
        *mark = marks[index];
    }
    return QINET_OK;
}

static qinet_status read_options(qinet_table_options *options, const cli_run *run,
                                 qinet_error *error) {
    static const char *const separators[] = {"comma", "semicolon", "tab", "space", "bar", NULL};
    static const char *const decimals[] = {"point", "comma", NULL};
    qinet_table_defaults(options);
    options->x_column = cli_given(run, "--x-column");
    options->y_column = cli_given(run, "--y-column");
    options->control = run->control;
    QINET_TRY(read_mark(&options->separator, run, "--separator", ",;\t |", separators, error));
    QINET_TRY(read_mark(&options->decimal, run, "--decimal", ".,", decimals, error));
    return cli_count(&options->skip, run, "--skip", 0, QINET_MAX_ROWS, error);
}

static void report(cli_run *run, const qinet_table *table) {
    size_t count = qinet_table_samples(table).count;
    qinet_table_origin origin = qinet_table_locate(table);
    cli_line(run, "samples", "%zu, in rows %zu to %zu", count, origin.first_row, origin.last_row);
    if (*origin.x_name && *origin.y_name)
        cli_line(run, "columns", "x is %zu '%s', y is %zu '%s'", origin.x_column, origin.x_name,
                 origin.y_column, origin.y_name);
    else
        cli_line(run, "columns", "x is %zu, y is %zu", origin.x_column, origin.y_column);
    cli_json(run, "data",
             json_pack("{s:I, s:I, s:I, s:I, s:I}", "samples", (json_int_t)count, "first_row",
                       (json_int_t)origin.first_row, "last_row", (json_int_t)origin.last_row,
                       "x_column", (json_int_t)origin.x_column, "y_column",
                       (json_int_t)origin.y_column));
}

qinet_status cli_read_data(qinet_table **table, cli_run *run, qinet_error *error) {
    static const cli_option all[] = {CLI_DATA_OPTIONS};
    const char *path = cli_given(run, "--data");
    *table = NULL;
    if (!path) {
        for (size_t i = 0; i < sizeof all / sizeof *all; i++)
            if (cli_given(run, all[i].name))
                return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "%s needs --data", all[i].name);
        return QINET_OK;
    }
    QINET_TRY(cli_protect_input(run, path, error));
    qinet_table_options options;
    QINET_TRY(read_options(&options, run, error));
    QINET_TRY(strcmp(path, "-") == 0 ? qinet_table_read(table, stdin, &options, error)
                                     : qinet_table_load(table, path, &options, error));
    report(run, *table);
    return QINET_OK;
}
