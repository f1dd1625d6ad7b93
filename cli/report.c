/* The report of a run, for people and as JSON, and the files that it writes. */
#include "cli/frame.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    LABEL_COLUMNS = 14
};

qinet_status cli_report_start(cli_run *run, qinet_error *error) {
    run->json = json_object();
    run->text = open_memstream(&run->text_buffer, &run->text_size);
    return run->json && run->text ? QINET_OK : QINET_OUT_OF_MEMORY(error);
}

qinet_status cli_report_print(cli_run *run, qinet_error *error) {
    if (fflush(run->text) != 0)
        return QINET_OUT_OF_MEMORY(error);
    /* Newer versions of Jansson write fewer digits unless asked, which can round a bound inward. */
    size_t digits = JSON_REAL_PRECISION(DBL_DECIMAL_DIG);
    if (!cli_given(run, "--json"))
        fputs(run->text_buffer, stdout);
    else if (json_object_size(run->json) && json_dumpf(run->json, stdout, digits) == 0)
        putchar('\n');
    if (fflush(stdout) != 0 || ferror(stdout))
        return QINET_FAIL(error, QINET_ERROR_IO, "cannot write the output: %s", strerror(errno));
    return QINET_OK;
}

void cli_put_line(FILE *stream, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(stream, iscntrl(*c) && *c != '\t' ? "\\x%02x" : "%c", *c);
    fputc('\n', stream);
}

void cli_line(cli_run *run, const char *label, const char *format, ...) {
    if (label)
        fprintf(run->text, "%-*s ", LABEL_COLUMNS, label);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(run->text, format, arguments);
    va_end(arguments);
    fputc('\n', run->text);
}

void cli_json(cli_run *run, const char *key, json_t *value) {
    json_t *object = run->json;
    for (const char *dot; (dot = strchr(key, '.')); key = dot + 1) {
        char outer[64];
        snprintf(outer, sizeof outer, "%.*s", (int)(dot - key), key);
        if (!json_object_get(object, outer))
            json_object_set_new(object, outer, json_object());
        object = json_object_get(object, outer);
    }
    json_object_set_new(object, key, value);
}

/* Whether the nearest 17 digits, which Jansson writes, lie on the wrong side of a bound. */
static bool digits_fall_short(double bound, bool upper) {
    cli_decimal digits;
    snprintf(digits.text, sizeof digits.text, "%.17g", bound);
    MPFR_DECL_INIT(inward, DBL_MANT_DIG);
    mpfr_strtofr(inward, digits.text, NULL, 10, upper ? MPFR_RNDD : MPFR_RNDU);
    return upper ? mpfr_cmp_d(inward, bound) < 0 : mpfr_cmp_d(inward, bound) > 0;
}

json_t *cli_number(double value, qinet_rounding rounding) {
    /* 17 digits move a number by less than one double, so one step outward is enough. */
    bool upper = rounding == QINET_ROUND_UP;
    if (isfinite(value) && rounding != QINET_ROUND_NEAREST && digits_fall_short(value, upper))
        value = nextafter(value, upper ? INFINITY : -INFINITY);
    return isfinite(value) ? json_real(value) : json_null();
}

cli_decimal cli_bound(double value, qinet_rounding rounding) {
    static const mpfr_rnd_t modes[] = {[QINET_ROUND_NEAREST] = MPFR_RNDN,
                                       [QINET_ROUND_DOWN] = MPFR_RNDD,
                                       [QINET_ROUND_UP] = MPFR_RNDU};
    cli_decimal decimal = {"0"};
    MPFR_DECL_INIT(exact, DBL_MANT_DIG);
    mpfr_set_d(exact, value, MPFR_RNDN);
    if (value != 0)
        mpfr_snprintf(decimal.text, sizeof decimal.text, "%.2R*e", modes[rounding], exact);
    return decimal;
}

cli_decimal cli_exact(double value) {
    cli_decimal decimal;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(decimal.text, sizeof decimal.text, "%.*g", digits, value);
        if (strtod(decimal.text, NULL) == value)
            break;
    }
    return decimal;
}

void cli_report_network(cli_run *run, const qinet_network *network) {
    const qinet_parameters *p = qinet_network_parameters(network);
    const char *activation = qinet_activation_name(p->activation);
    const char *target = run->function ? qinet_function_expression(run->function) : p->target;
    if (target) {
        fprintf(run->text, "%-*s ", LABEL_COLUMNS, "target");
        cli_put_line(run->text, target);
        cli_json(run, "target", json_string(target));
    }
    cli_line(run, "interval", "[%s, %s]", cli_exact(p->interval.lower).text,
             cli_exact(p->interval.upper).text);
    cli_line(run, "width", "%zu %s neuron%s", p->width, activation, p->width == 1 ? "" : "s");
    cli_json(run, "interval", json_pack("[ff]", p->interval.lower, p->interval.upper));
    cli_json(run, "activation", json_string(activation));
    cli_json(run, "width", json_integer((json_int_t)p->width));
}

static void report_upper_bound(cli_run *run, const char *key, double bound, const char *subject) {
    if (isfinite(bound))
        cli_line(run, key, "<= %s  for %s", cli_bound(bound, QINET_ROUND_UP).text, subject);
    else
        cli_line(run, key, "no bound for %s", subject);
    cli_json(run, key, cli_number(bound, QINET_ROUND_UP));
}

void cli_report_certificate(cli_run *run, const qinet_certificate *c) {
    if (c->verdict != QINET_UNCERTIFIED) {
        if (c->derivative)
            cli_line(run, "derivative", "%u", c->derivative);
        cli_line(run, "error", "<= %s  everywhere; >= %s at x = %s",
                 cli_bound(c->upper, QINET_ROUND_UP).text,
                 cli_bound(c->lower, QINET_ROUND_DOWN).text, cli_exact(c->at).text);
        cli_json(run, "derivative", json_integer(c->derivative));
        cli_json(run, "error.lower", cli_number(c->lower, QINET_ROUND_DOWN));
        cli_json(run, "error.upper", cli_number(c->upper, QINET_ROUND_UP));
        cli_json(run, "error.at", cli_number(c->at, QINET_ROUND_NEAREST));
        report_upper_bound(run, "eval_error", c->eval_error, "qinet's evaluator");
        report_upper_bound(run, "forward_error", c->forward_error, "any fp64 forward pass");
    }
    cli_line(run, "verdict", "%s", qinet_verdict_name(c->verdict));
    cli_json(run, "verdict", json_string(qinet_verdict_name(c->verdict)));
}

qinet_status cli_create(FILE **stream, cli_run *run, const char *path, qinet_error *error) {
    QINET_TRY(qinet_output_open(&run->outputs[run->output_count], path, error));
    *stream = qinet_output_stream(run->outputs[run->output_count++]);
    return QINET_OK;
}

qinet_status cli_save(cli_run *run, const qinet_network *network, qinet_error *error) {
    const char *path = cli_given(run, "--output");
    if (!path) {
        cli_line(run, "file", "none: give -o FILE to save the network");
        return QINET_OK;
    }
    FILE *stream;
    QINET_TRY(cli_create(&stream, run, path, error));
    cli_line(run, "file", "%s", path);
    return qinet_network_write(stream, network, error);
}
