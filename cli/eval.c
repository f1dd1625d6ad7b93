#include "cli/frame.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <qinet/evaluator.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BATCH_POINTS = 1 << 14,
    LONGEST_LINE = 1 << 18
};

#define BLANKS " \t\r\v\f"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
    cli_run *run;
    qinet_evaluator_options options;
    qinet_evaluator *evaluator; /* NULL if the network has no table */
    json_t *json_x, *json_y;    /* NULL without --json */
    size_t count, lines;
    double x[BATCH_POINTS], y[BATCH_POINTS];
    char input[LONGEST_LINE + 1];
} job;

static qinet_status compile(job *j, qinet_error *error) {
    qinet_status status = qinet_evaluator_new(&j->evaluator, j->run->network, &j->options, error);
    cli_progress_stop();
    if (status != QINET_ERROR_LIMIT)
        return status;
    fprintf(stderr, "qinet: %s; summing its neurons instead, with no proved bound\n",
            error->message);
    return QINET_OK;
}

/* Evaluates and prints the points that have been gathered. */
static qinet_status answer(job *j, qinet_error *error) {
    size_t count = j->count;
    if (count == 0)
        return QINET_OK;
    j->count = 0;
    QINET_TRY(j->evaluator
                  ? qinet_evaluate(j->y, j->evaluator, j->x, count, error)
                  : qinet_network_evaluate(j->y, j->run->network, j->x, count, &j->options, error));
    cli_progress_stop();
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(j->y[i]))
            return QINET_FAIL(error, QINET_ERROR_DOMAIN, "the network overflows at x = %s",
                              cli_exact(j->x[i]).text);
        if (!j->json_x)
            printf("%.17g\n", j->y[i]);
        else if (json_array_append_new(j->json_x, json_real(j->x[i])) != 0 ||
                 json_array_append_new(j->json_y, json_real(j->y[i])) != 0)
            return QINET_OUT_OF_MEMORY(error);
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        return QINET_FAIL(error, QINET_ERROR_IO, "cannot write the output: %s", strerror(errno));
    return QINET_OK;
}

static qinet_status gather(job *j, double x, qinet_error *error) {
    j->x[j->count++] = x;
    return j->count == BATCH_POINTS ? answer(j, error) : QINET_OK;
}

/* A plain number does not go through the parser of expressions, which is far slower. */
static qinet_status read_point(double *x, const job *j, const char *text, qinet_error *error) {
    char *end;
    *x = strtod(text, &end);
    if ((end == text || *end || !isfinite(*x)) &&
        qinet_constant_parse(x, text, QINET_ROUND_NEAREST, error) != QINET_OK)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "'%.80s' is not a number: %s", text,
                          error->message);
    qinet_interval interval = qinet_network_parameters(j->run->network)->interval;
    if (!j->options.extrapolate && (*x < interval.lower || *x > interval.upper))
        return QINET_FAIL(
            error, QINET_ERROR_DOMAIN,
            "x = %s is outside the network's interval [%s, %s]; --extrapolate allows that",
            cli_exact(*x).text, cli_exact(interval.lower).text, cli_exact(interval.upper).text);
    return QINET_OK;
}

/* Nothing is printed unless every operand is good. */
static qinet_status take_operands(job *j, qinet_error *error) {
    double x;
    for (size_t i = 1; i < j->run->operand_count; i++)
        QINET_TRY(read_point(&x, j, j->run->operands[i], error));
    QINET_TRY(compile(j, error));
    for (size_t i = 1; i < j->run->operand_count; i++) {
        QINET_TRY(read_point(&x, j, j->run->operands[i], error));
        QINET_TRY(gather(j, x, error));
    }
    return answer(j, error);
}

/* As an expression, the two columns "1 -0.5" would be one point. */
static qinet_status check_line(const char *line, const char *end, qinet_error *error) {
    if (line + strlen(line) != end)
        return QINET_FAIL(error, QINET_ERROR_FORMAT,
                          "it holds a zero byte: the input must be UTF-8 text");
    const char *start = line + strspn(line, BLANKS);
    if (strpbrk(start, BLANKS))
        return QINET_FAIL(error, QINET_ERROR_FORMAT,
                          "'%.80s' is more than one word: give one point on each line, with no "
                          "spaces, and end the line with a line feed",
                          start);
    return QINET_OK;
}

/* Takes the text from `line` up to `end`, which it may overwrite. The lines before a bad one are
 * still answered. */
static qinet_status take_line(job *j, char *line, char *end, qinet_error *error) {
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    if (++j->lines == 1 && strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    if (line == end)
        return QINET_OK;

    double x;
    qinet_status status = check_line(line, end, error);
    if (status == QINET_OK)
        status = read_point(&x, j, line, error);
    if (status == QINET_OK)
        return gather(j, x, error);
    QINET_TRY(answer(j, error));
    return QINET_FAIL(error, status, "line %zu: %s", j->lines, error->message);
}

/* Whatever has come in is answered before more is awaited, so that a program can hold a dialogue.
 */
static qinet_status take_input(job *j, qinet_error *error) {
    QINET_TRY(compile(j, error));
    size_t held = 0;
    while (!cli_interrupted()) {
        ssize_t got = read(STDIN_FILENO, j->input + held, LONGEST_LINE - held);
        if (got < 0)
            return QINET_FAIL(error, QINET_ERROR_IO, "cannot read the input: %s", strerror(errno));
        char *line = j->input, *limit = line + held + got;
        if (got == 0) {
            QINET_TRY(take_line(j, line, limit, error));
            return answer(j, error);
        }
        for (char *end; (end = memchr(line, '\n', limit - line)); line = end + 1)
            QINET_TRY(take_line(j, line, end, error));
        QINET_TRY(answer(j, error));
        held = limit - line;
        if (held == LONGEST_LINE)
            return QINET_FAIL(error, QINET_ERROR_FORMAT,
                              "line %zu is longer than %d bytes: give one point on each line",
                              j->lines + 1, LONGEST_LINE);
        memmove(j->input, line, held);
    }
    return QINET_FAIL(error, QINET_ERROR_CANCELLED, "interrupted");
}

static qinet_status eval(cli_run *run, qinet_error *error) {
    qinet_evaluator_options options;
    qinet_evaluator_defaults(&options);
    options.extrapolate = cli_given(run, "--extrapolate");
    options.control = run->control;
    QINET_TRY(cli_derivative(&options.derivative, run, error));
    QINET_TRY(cli_load(run, run->operands[0], error));

    job *j = calloc(1, sizeof *j);
    if (!j)
        return QINET_OUT_OF_MEMORY(error);
    j->run = run;
    j->options = options;
    if (cli_given(run, "--json")) {
        j->json_x = json_array();
        j->json_y = json_array();
        cli_json(run, "derivative", json_integer(options.derivative));
        cli_json(run, "x", json_incref(j->json_x));
        cli_json(run, "y", json_incref(j->json_y));
    }
    qinet_status status = run->operand_count > 1 ? take_operands(j, error) : take_input(j, error);
    json_decref(j->json_x);
    json_decref(j->json_y);
    qinet_evaluator_free(j->evaluator);
    free(j);
    return status;
}

const cli_command cli_eval_command = {
    .name = "eval",
    .summary = "evaluate a network or its derivative",
    .usage = "FILE [X ...]",
    .description =
        "Print the network's value at each X, one on each line, to 17 digits. An X may be\n"
        "a constant expression. With no X, points are read from standard input, one on\n"
        "each line, and answered as they come; blank lines are skipped.\n"
        "\n"
        "The eval_error that certify proves holds for these values, if both commands have\n"
        "the same --on, or none. A point outside the interval is an error, since the\n"
        "network need not resemble its target there.",
    .examples = "qinet eval sin.safetensors 0.1 -1/3 pi/4\n"
                "seq -1 0.001 1 | qinet eval sin.safetensors --derivative 2",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options =
        (const cli_option[]){{"--derivative", "K", "evaluate the derivative of order K, up to 4"},
                             {"--extrapolate", NULL, "allow points outside the interval"},
                             CLI_LOAD_OPTIONS,
                             {0}},
    .run = eval};
