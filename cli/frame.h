/* The steps that main takes around a subcommand. */
#ifndef QINET_CLI_FRAME_H
#define QINET_CLI_FRAME_H

#include "cli/cli.h"

extern const cli_command *const cli_commands[]; /* up to NULL */
extern const cli_option cli_common_options[];   /* up to {0} */

/* Sorts the words after the command's name into options and operands, in place. */
qinet_status cli_read_arguments(cli_run *run, char **words, qinet_error *error);

void cli_print_overview(FILE *stream);
void cli_print_help(const cli_command *command);

/* Keeps the name that is nearest to a mistyped word, if any is near. */
typedef struct {
    const char *word, *nearest;
    size_t distance;
} cli_suggestion;

void cli_consider(cli_suggestion *suggestion, const char *name);

/* Sets run->control's progress callback and catches Ctrl-C. */
void cli_progress_start(cli_run *run);

/* Erases the progress line. */
void cli_progress_stop(void);

/* Ends the program by the signal that interrupted it, so that a shell's loop stops too. */
void cli_raise_interrupt(void);

/* Text from a file may hold control characters. They become escapes, so that it can neither pass
 * for another line nor drive the terminal. */
void cli_put_line(FILE *stream, const char *text);

qinet_status cli_report_start(cli_run *run, qinet_error *error);
qinet_status cli_report_print(cli_run *run, qinet_error *error);

#endif
