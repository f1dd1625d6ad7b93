/* What the subcommands share: their description, their arguments and their report. */
#ifndef QINET_CLI_H
#define QINET_CLI_H

#include <jansson.h>
#include <qinet/certify.h>
#include <qinet/file.h>
#include <qinet/output.h>

typedef struct {
    const char *name;  /* "--tol" */
    const char *value; /* "T", or NULL for a flag */
    const char *help;  /* one line, of at most 70 columns */
} cli_option;

/* clang-format off */
#define CLI_OUTPUT_OPTION {"--output", "FILE", "save the network to FILE"} /* also spelt -o */
#define CLI_INTERVAL_OPTION {"--on", "A,B", "the interval, such as 0,2*pi (default -1,1)"}
#define CLI_ACTIVATION_OPTION \
    {"--activation", "NAME", "tanh (default), sigmoid, gelu, silu, gaussian or sech2"}
/* The options that cli_load reads. */
#define CLI_LOAD_OPTIONS \
    {"--on", "A,B", "the interval, if not the file's"}, \
    {"--activation", "NAME", "the activation, for a file that does not name it"}
/* clang-format on */

typedef struct cli_run cli_run;

/* Each cli/NAME.c defines `const cli_command cli_NAME_command` and has a line in commands.def. */
typedef struct {
    const char *name;
    const char *summary;     /* a phrase for the list of commands */
    const char *usage;       /* what follows the name; one form on each line */
    const char *description; /* paragraphs, wrapped at 80 columns */
    const char *examples;    /* whole commands, one on each line */
    size_t min_operands, max_operands;
    const cli_option *options; /* up to {0}; --json, --threads and --help are always there */
    /* The status gives the exit code: 1 for QINET_ERROR_TOLERANCE, 3 for QINET_ERROR_UNDECIDED and
     * 2 for the other failures. The report is printed for 0, 1 and 3; files are written for 0. */
    qinet_status (*run)(cli_run *run, qinet_error *error);
} cli_command;

enum {
    CLI_MAX_OPTIONS = 32,
    CLI_MAX_OUTPUTS = 2
};

struct cli_run {
    const cli_command *command;
    char **operands;
    size_t operand_count;
    qinet_control control; /* --threads, progress on a terminal, and Ctrl-C */

    /* The rest is reached through the functions below. */
    struct {
        const char *name, *value;
    } given[CLI_MAX_OPTIONS];
    size_t given_count;
    json_t *json;
    FILE *text;
    char *text_buffer;
    size_t text_size;
    qinet_output *outputs[CLI_MAX_OUTPUTS];
    size_t output_count;
    qinet_network *network;
    qinet_function *function;
};

/* Arguments. An option that was not given leaves the value as it is, at its default. */

/* The option's text ("" for a flag), or NULL. */
const char *cli_given(const cli_run *run, const char *option);

/* A constant expression. */
qinet_status cli_real(double *value, const cli_run *run, const char *option,
                      qinet_rounding rounding, qinet_error *error);

/* The same, for an option whose zero stands for leaving it out. */
qinet_status cli_positive(double *value, const cli_run *run, const char *option,
                          qinet_rounding rounding, qinet_error *error);

/* A whole number from least to most, which may be written 1e6. */
qinet_status cli_count(size_t *value, const cli_run *run, const char *option, size_t least,
                       size_t most, qinet_error *error);

/* The place of the option's text, in any letter case, among names that end with NULL. */
qinet_status cli_choice(size_t *index, const cli_run *run, const char *option,
                        const char *const *names, qinet_error *error);

/* --on, --activation and --derivative. */
qinet_status cli_interval(qinet_interval *interval, const cli_run *run, qinet_error *error);
qinet_status cli_activation(qinet_activation *activation, const cli_run *run, qinet_error *error);
qinet_status cli_derivative(unsigned *derivative, const cli_run *run, qinet_error *error);

/* Inputs. The run owns them, as run->network and run->function, and frees them at its end. */

/* Loads run->network, with --on and --activation. */
qinet_status cli_load(cli_run *run, const char *path, qinet_error *error);

/* Parses run->function. */
qinet_status cli_parse(cli_run *run, const char *expression, qinet_error *error);

/* Both, for the operands FILE [EXPR]. EXPR defaults to the file's target; with neither,
 * run->function stays NULL. */
qinet_status cli_load_with_target(cli_run *run, qinet_error *error);

/* Certifies run->network against run->function; QINET_UNCERTIFIED if there is no function. */
qinet_status cli_certify_if_possible(qinet_certificate *certificate, const cli_run *run,
                                     qinet_error *error);

/* The report. A command writes both forms, and the one that was asked for is printed. */

/* A line for people: a label and its value in two columns, or plain text if label is NULL. */
void cli_line(cli_run *run, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A member of the JSON object, which takes the value over. The key "a.b" is b within a. */
void cli_json(cli_run *run, const char *key, json_t *value);

/* A JSON number, or null if it is not finite. As a decimal it is on the side asked for. */
json_t *cli_number(double value, qinet_rounding rounding);

/* A number as text, to be used within one statement: cli_bound(x, QINET_ROUND_UP).text. */
typedef struct {
    char text[32];
} cli_decimal;

cli_decimal cli_bound(double value, qinet_rounding rounding); /* 3 digits, rounded as asked */
cli_decimal cli_exact(double value); /* the fewest digits that read back as the same double */

/* The target, interval, activation and width. */
void cli_report_network(cli_run *run, const qinet_network *network);

/* The verdict and, unless it is QINET_UNCERTIFIED, the proved figures. */
void cli_report_certificate(cli_run *run, const qinet_certificate *certificate);

/* Files. They replace their destinations only once the command has succeeded. The folder of
 * --output is checked before the command starts. */

qinet_status cli_create(FILE **stream, cli_run *run, const char *path, qinet_error *error);

/* Fails if --output is this input too. */
qinet_status cli_protect_input(const cli_run *run, const char *path, qinet_error *error);

/* Saves the network to --output, if that was given, and says so in the report. */
qinet_status cli_save(cli_run *run, const qinet_network *network, qinet_error *error);

/* Ctrl-C makes run->control cancel. A command that runs long without it asks here. */
bool cli_interrupted(void);

/* For a command that turns Ctrl-C into a result, and goes on to report it. */
void cli_forget_interrupt(void);

#endif
