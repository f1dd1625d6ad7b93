#include <qinet/export.h>

#include <inttypes.h>
#include <math.h>
#include <qinet/evaluator.h>
#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

/* Each is within the accuracy that forward_error assumes of an activation. */
static const char *const formulas[QINET_ACTIVATION_COUNT] = {
    [QINET_TANH] = "tanh(z)",
    [QINET_SIGMOID] = "1 / (1 + exp(-z))",
    [QINET_GELU] = "z * (erfc(z * -0x1.6a09e667f3bcdp-1) / 2)",
    [QINET_SILU] = "z / (1 + exp(-z))",
    [QINET_GAUSSIAN] = "exp(-(z * z) / 2)",
    [QINET_SECH2] = "1 / (cosh(z) * cosh(z))",
};

/* In these, @ stands for the name and $ for the activation's formula. */

/* It refuses what the compiler reveals of arithmetic that would void the bound. */
static const char opening[] =
    "#ifndef QINET_EXPORTED_@\n"
    "#define QINET_EXPORTED_@\n\n"
    "#include <float.h>\n"
    "#include <math.h>\n\n"
    "#if defined __FAST_MATH__ || defined __ASSOCIATIVE_MATH__ || defined __RECIPROCAL_MATH__\n"
    "#error \"@_eval is not accurate under -ffast-math, or a part of it\"\n"
    "#elif defined __FINITE_MATH_ONLY__ && __FINITE_MATH_ONLY__\n"
    "#error \"@_eval is not accurate under -ffinite-math-only\"\n"
    "#elif DBL_MANT_DIG != 53 || FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD < 0\n"
    "#error \"@_eval needs IEEE doubles with no excess precision\"\n"
    "#endif\n"
    "typedef char @_constants_must_be_doubles[sizeof 1.0 == sizeof(double) ? 1 : -1];\n\n";

static const char forward_pass[] =
    "static inline double @_eval(double x) {\n"
    "    double sum = @_constant;\n"
    "    for (unsigned long j = 0; j < sizeof @_neurons / sizeof *@_neurons; j++) {\n"
    "        double z = @_neurons[j][0] * x + @_neurons[j][1];\n"
    "        sum += @_neurons[j][2] * ($);\n"
    "    }\n"
    "    return sum;\n"
    "}\n";

static const char table_lookup[] =
    "/* NaN outside the interval. */\n"
    "static inline double @_eval(double x) {\n"
    "    if (!(x >= @_lower && x <= @_upper))\n"
    "        return NAN;\n"
    "    for (double u = x * @_scale, row = @_root;;) {\n"
    "        double n = rint(u), t = u - n;\n"
    "        const double *c = @_pieces[(long)(row + n)];\n"
    "        if (!isnan(c[0]))\n"
    "            return c[0] + t * (c[1] + t * (c[2] + t * (c[3] +\n"
    "                   t * (c[4] + t * (c[5] + t * (c[6] + t * c[7]))))));\n"
    "        u = t * c[1];\n"
    "        row = c[2];\n"
    "    }\n"
    "}\n";

_Static_assert(QINET_PIECE_TERMS == 8 && QINET_LINK_SCALE == 1 && QINET_LINK_ROW == 2,
               "table_lookup spells out the layout of a piece");

typedef struct {
    FILE *stream;
    const char *name;
    const qinet_parameters *network;
} header;

static void write_code(const header *h, const char *code) {
    for (; *code; code++)
        if (*code == '@')
            fputs(h->name, h->stream);
        else if (*code == '$')
            fputs(formulas[h->network->activation], h->stream);
        else
            fputc(*code, h->stream);
}

/* printf's %a would use the locale's decimal point. */
static void write_number(const header *h, double value) {
    int exponent;
    uint64_t significand = (uint64_t)ldexp(frexp(isnan(value) ? 0 : fabs(value), &exponent), 53);
    if (significand == 0)
        fputs(isnan(value) ? "NAN" : "0", h->stream);
    else
        fprintf(h->stream, "%s0x1.%013" PRIx64 "p%+d", value < 0 ? "-" : "",
                significand - (UINT64_C(1) << 52), exponent - 1);
}

static void write_constant(const header *h, const char *suffix, double value) {
    fprintf(h->stream, "static const double %s_%s = ", h->name, suffix);
    write_number(h, value);
    fputs(";\n", h->stream);
}

static void write_row(const header *h, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fputs(i == 0 ? "    {" : i % 4 ? ", " : ",\n     ", h->stream);
        write_number(h, values[i]);
    }
    fputs("},\n", h->stream);
}

/* Text stays text: nothing in it can end the comment, start one, splice lines or be a trigraph. */
static void write_comment_line(const header *h, const char *label, const char *text) {
    if (!text)
        return;
    fprintf(h->stream, " * %s", label);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        fputc(*c < ' ' || *c == '\\' ? ' ' : *c, h->stream);
        if ((c[0] == '*' && c[1] == '/') || (c[0] == '/' && c[1] == '*') || c[0] == '?')
            fputc(' ', h->stream);
    }
    fputc('\n', h->stream);
}

static void write_top(const header *h, const qinet_export_options *options) {
    const qinet_parameters *p = h->network;
    fprintf(h->stream, "/* %s_eval(x): a network of %zu %s neurons%s, written by qinet %s.\n *\n",
            h->name, p->width, qinet_activation_name(p->activation),
            options->table ? " as a table of polynomials" : "", qinet_version());
    write_comment_line(h, "Target: ", p->target);
    fprintf(h->stream, " * Interval: [%.17g, %.17g]\n", p->interval.lower, p->interval.upper);
    write_comment_line(h, "", options->remark);
    fputs(" */\n", h->stream);
    write_code(h, opening);
    write_constant(h, "lower", p->interval.lower);
    write_constant(h, "upper", p->interval.upper);
}

static void write_neurons(const header *h) {
    const qinet_parameters *p = h->network;
    write_constant(h, "constant", p->constant);
    write_code(h, "\n/* The slope, the bias and the outer weight of each neuron. */\n"
                  "static const double @_neurons[][3] = {\n");
    for (size_t j = 0; j < p->width; j++)
        write_row(h, (double[]){p->slopes[j], p->biases[j], p->weights[j]}, 3);
    fputs("};\n\n", h->stream);
    write_code(h, forward_pass);
}

static void write_table(const header *h, const qinet_eval_table *table) {
    write_constant(h, "scale", table->scale);
    write_constant(h, "root", table->root);
    write_code(h,
               "\n/* Each row is a polynomial or, if it starts with NAN, a link to finer rows. */\n"
               "static const double @_pieces[][8] = {\n");
    for (size_t i = 0; i < table->count; i++)
        write_row(h, table->pieces[i].c, QINET_PIECE_TERMS);
    fputs("};\n\n", h->stream);
    write_code(h, table_lookup);
}

void qinet_export_defaults(qinet_export_options *options) {
    *options = (qinet_export_options){.name = "net"};
}

qinet_status qinet_export(FILE *stream, const qinet_network *network,
                          const qinet_export_options *options, qinet_error *error) {
    qinet_export_options defaults;
    qinet_export_defaults(&defaults);
    options = options ? options : &defaults;
    header h = {stream, options->name ? options->name : defaults.name,
                qinet_network_parameters(network)};
    if (strspn(h.name, LETTERS) == 0 || h.name[strspn(h.name, LETTERS "0123456789_")])
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "the name '%.80s' must be a letter, and then letters, digits or _",
                          h.name);

    qinet_evaluator *evaluator = NULL;
    if (options->table) {
        qinet_evaluator_options compilation;
        qinet_evaluator_defaults(&compilation);
        compilation.control = options->control;
        QINET_TRY(qinet_evaluator_new(&evaluator, network, &compilation, error));
    }
    write_top(&h, options);
    if (evaluator)
        write_table(&h, qinet_evaluator_table(evaluator));
    else
        write_neurons(&h);
    fputs("\n#endif\n", stream);
    qinet_evaluator_free(evaluator);
    return QINET_OK;
}
