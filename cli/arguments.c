/* Sorting the command line into options and operands. getopt would take -x^2 for an option. */
#include "cli/frame.h"

#include <ctype.h>
#include <string.h>

const cli_option cli_common_options[] = {
    {"--json", NULL, "print one JSON object instead of the report"},
    {"--threads", "N", "the number of threads (default: one for each core)"},
    {"--help", NULL, "print this help"},
    {0}};

/* The long spelling of an option, or NULL for an operand. */
static const char *option_spelling(const char *word) {
    if (strcmp(word, "-o") == 0)
        return "--output";
    if (strcmp(word, "-h") == 0)
        return "--help";
    return strncmp(word, "--", 2) == 0 && isalpha((unsigned char)word[2]) ? word : NULL;
}

static qinet_status find_option(const cli_option **found, const cli_command *command,
                                const char *word, qinet_error *error) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    cli_suggestion suggestion = {.word = name};
    const cli_option *lists[] = {command->options, cli_common_options};
    for (size_t i = 0; i < 2; i++)
        for (const cli_option *option = lists[i]; option->name; option++) {
            if (strcmp(name, option->name) == 0) {
                *found = option;
                return QINET_OK;
            }
            cli_consider(&suggestion, option->name);
        }
    if (suggestion.nearest)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "%s has no option %s; did you mean %s?",
                          command->name, name, suggestion.nearest);
    return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "%s has no option %s; see 'qinet %s --help'",
                      command->name, name, command->name);
}

/* The option's place in run->given, or the first free place. */
static size_t slot(const cli_run *run, const char *option) {
    size_t i = 0;
    while (i < run->given_count && strcmp(run->given[i].name, option) != 0)
        i++;
    return i;
}

const char *cli_given(const cli_run *run, const char *option) {
    size_t i = slot(run, option);
    return i < run->given_count ? run->given[i].value : NULL;
}

/* Reads the option at **cursor, and moves the cursor onto its value if that is a word of its own.
 * Of an option that is given twice, the last value holds. */
static qinet_status read_option(cli_run *run, char ***cursor, qinet_error *error) {
    const char *word = option_spelling(**cursor), *equals = strchr(word, '=');
    const cli_option *option;
    QINET_TRY(find_option(&option, run->command, word, error));
    const char *value = equals ? equals + 1 : "";
    if (equals && !option->value)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "%s takes no value", option->name);
    if (!equals && option->value) {
        value = *++*cursor;
        if (!value || option_spelling(value))
            return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "%s needs a value: %s %s", option->name,
                              option->name, option->value);
    }
    size_t i = slot(run, option->name);
    run->given[i].name = option->name;
    run->given[i].value = value;
    run->given_count += i == run->given_count;
    return QINET_OK;
}

static qinet_status check_operands(const cli_run *run, qinet_error *error) {
    const cli_command *command = run->command;
    int form = (int)strcspn(command->usage, "\n");
    if (run->operand_count < command->min_operands)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "an argument is missing: qinet %s %.*s",
                          command->name, form, command->usage);
    if (run->operand_count > command->max_operands)
        return QINET_FAIL(
            error, QINET_ERROR_ARGUMENT,
            "unexpected argument '%.80s' (an expression goes in quotes): qinet %s %.*s",
            run->operands[command->max_operands], command->name, form, command->usage);
    return QINET_OK;
}

qinet_status cli_read_arguments(cli_run *run, char **words, qinet_error *error) {
    bool options_ended = false;
    run->operands = words;
    for (char **cursor = words; *cursor; cursor++) {
        if (!options_ended && strcmp(*cursor, "--") == 0)
            options_ended = true;
        else if (!options_ended && option_spelling(*cursor))
            QINET_TRY(read_option(run, &cursor, error));
        else
            run->operands[run->operand_count++] = *cursor;
    }
    return cli_given(run, "--help") ? QINET_OK : check_operands(run, error);
}
