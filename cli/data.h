/* The option --data, for the commands that take a table of samples. */
#ifndef QINET_CLI_DATA_H
#define QINET_CLI_DATA_H

#include "cli/cli.h"
#include <qinet/fit.h>
#include <qinet/table.h>

/* clang-format off */
#define CLI_DATA_OPTIONS \
    {"--data", "FILE", "a table of x,y samples, such as a CSV file; - for standard input"}, \
    {"--x-column", "COLUMN", "the column of x, by name or by number from 1"}, \
    {"--y-column", "COLUMN", "the column of y, likewise"}, \
    {"--separator", "NAME", "comma, semicolon, tab, space or bar (default: the table's)"}, \
    {"--decimal", "NAME", "point or comma, for a table that leaves it open, as 1,234 does"}, \
    {"--skip", "ROWS", "pass over this many rows at the top of the table"}
/* clang-format on */

/* Reads the table that --data names, for the caller to free, and says in the report what was read.
 * Without --data, *table becomes NULL. */
qinet_status cli_read_data(qinet_table **table, cli_run *run, qinet_error *error);

/* `qinet fit` for samples: fits, reports and saves. */
qinet_status cli_fit_data(cli_run *run, qinet_samples samples, const qinet_fit_options *options,
                          qinet_error *error);

#endif
