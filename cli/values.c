/* Turning the text of arguments into numbers, names, functions and networks. */
#include "cli/cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static qinet_status read_constant(double *value, const char *option, const char *text,
                                  qinet_rounding rounding, qinet_error *error) {
    qinet_status status = qinet_constant_parse(value, text, rounding, error);
    if (status != QINET_OK)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "%s '%.80s': %s", option, text,
                          error->message);
    return QINET_OK;
}

qinet_status cli_real(double *value, const cli_run *run, const char *option,
                      qinet_rounding rounding, qinet_error *error) {
    const char *text = cli_given(run, option);
    return text ? read_constant(value, option, text, rounding, error) : QINET_OK;
}

qinet_status cli_positive(double *value, const cli_run *run, const char *option,
                          qinet_rounding rounding, qinet_error *error) {
    QINET_TRY(cli_real(value, run, option, rounding, error));
    if (cli_given(run, option) && !(*value > 0))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "%s must be positive, not '%.80s'", option,
                          cli_given(run, option));
    return QINET_OK;
}

qinet_status cli_count(size_t *value, const cli_run *run, const char *option, size_t least,
                       size_t most, qinet_error *error) {
    const char *text = cli_given(run, option);
    if (!text)
        return QINET_OK;
    /* Past 2^53 a double no longer tells one whole number from the next. */
    double number, limit = fmin((double)most, 0x1p53 - 1);
    if (qinet_constant_parse(&number, text, QINET_ROUND_NEAREST, NULL) != QINET_OK ||
        number != floor(number) || number < (double)least || number > limit)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "%s takes a whole number from %zu to %.0f, not '%.80s'", option, least,
                          limit, text);
    *value = (size_t)number;
    return QINET_OK;
}

qinet_status cli_choice(size_t *index, const cli_run *run, const char *option,
                        const char *const *names, qinet_error *error) {
    const char *text = cli_given(run, option);
    if (!text)
        return QINET_OK;
    qinet_error_set(error, "%s is '%.80s': choose from", option, text);
    for (size_t i = 0; names[i]; i++) {
        if (strcasecmp(text, names[i]) == 0) {
            *index = i;
            return QINET_OK;
        }
        qinet_error_set(error, "%s%s %s", error->message, i ? "," : "", names[i]);
    }
    return QINET_ERROR_ARGUMENT;
}

/* The first comma outside all brackets: an end may be besselj(0,1). */
static char *separating_comma(char *text) {
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (*text == ',' && depth == 0)
            return text;
    }
    return NULL;
}

/* Reads A,B or [A,B], cutting the text in two. */
static qinet_status read_ends(qinet_interval *interval, char *text, qinet_error *error) {
    size_t length = strlen(text);
    if (text[0] == '[' && text[length - 1] == ']') {
        text[length - 1] = '\0';
        text++;
    }
    char *comma = separating_comma(text);
    if (!comma || separating_comma(comma + 1))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "--on takes two ends with one comma between, such as 0,2*pi, not '%.80s'",
                          text);
    *comma = '\0';
    QINET_TRY(read_constant(&interval->lower, "--on", text, QINET_ROUND_NEAREST, error));
    QINET_TRY(read_constant(&interval->upper, "--on", comma + 1, QINET_ROUND_NEAREST, error));
    return qinet_interval_check(*interval, error);
}

qinet_status cli_interval(qinet_interval *interval, const cli_run *run, qinet_error *error) {
    const char *text = cli_given(run, "--on");
    if (!text)
        return QINET_OK;
    char *copy = strdup(text);
    qinet_status status = copy ? read_ends(interval, copy, error) : QINET_OUT_OF_MEMORY(error);
    free(copy);
    return status;
}

qinet_status cli_activation(qinet_activation *activation, const cli_run *run, qinet_error *error) {
    const char *name = cli_given(run, "--activation");
    return name ? qinet_activation_parse(activation, name, error) : QINET_OK;
}

qinet_status cli_derivative(unsigned *derivative, const cli_run *run, qinet_error *error) {
    size_t order = *derivative;
    QINET_TRY(cli_count(&order, run, "--derivative", 0, QINET_MAX_DERIVATIVE, error));
    *derivative = (unsigned)order;
    return QINET_OK;
}

qinet_status cli_load(cli_run *run, const char *path, qinet_error *error) {
    qinet_interval interval;
    qinet_activation activation;
    QINET_TRY(cli_interval(&interval, run, error));
    QINET_TRY(cli_activation(&activation, run, error));
    qinet_load_options options = {cli_given(run, "--on") ? &interval : NULL,
                                  cli_given(run, "--activation") ? &activation : NULL};
    return qinet_network_load(&run->network, path, &options, error);
}

qinet_status cli_parse(cli_run *run, const char *expression, qinet_error *error) {
    qinet_status status = qinet_function_parse(&run->function, expression, error);
    struct stat file;
    if (status != QINET_OK && stat(expression, &file) == 0 && S_ISREG(file.st_mode))
        return QINET_FAIL(error, status,
                          "'%.200s' is a file, not an expression; a table of samples goes after "
                          "--data",
                          expression);
    return status;
}

qinet_status cli_protect_input(const cli_run *run, const char *path, qinet_error *error) {
    const char *output = cli_given(run, "--output");
    struct stat in, out;
    if (output && stat(path, &in) == 0 && stat(output, &out) == 0 && S_ISREG(in.st_mode) &&
        in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "'%.200s' is the input, and would be lost: give -o another name", output);
    return QINET_OK;
}

qinet_status cli_load_with_target(cli_run *run, qinet_error *error) {
    QINET_TRY(cli_protect_input(run, run->operands[0], error));
    QINET_TRY(cli_load(run, run->operands[0], error));
    const char *expression =
        run->operand_count > 1 ? run->operands[1] : qinet_network_parameters(run->network)->target;
    return expression ? cli_parse(run, expression, error) : QINET_OK;
}

qinet_status cli_certify_if_possible(qinet_certificate *certificate, const cli_run *run,
                                     qinet_error *error) {
    *certificate = (qinet_certificate){.verdict = QINET_UNCERTIFIED};
    if (!run->function)
        return QINET_OK;
    qinet_certify_options options;
    qinet_certify_defaults(&options);
    options.control = run->control;
    return qinet_certify(certificate, run->network, run->function, &options, error);
}
