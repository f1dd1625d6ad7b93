#include "ref/certify/certify.h"

#include "ref/certify/forward.h"
#include "ref/certify/probe.h"
#include "ref/network/twins.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

/* An enclosure is tight if its ends are within this ratio, which leaves room for printing them, */
#define TIGHT_RATIO 1.0099
/* or if it lies below this many ulp of max |f|. */
#define NEGLIGIBLE_ULPS 1e-3

enum {
    FIRST_GAP_BITS = 10, /* the first pass encloses the error to about this many bits */
    MORE_GAP_BITS = 24,  /* and a pass about a bound within the enclosure gains these */
    MARGIN_BITS = 2,     /* models are this much more accurate than the gap */
    MAX_PASSES = 5,
    BLIND_BITS = 100, /* of a first pass that has nothing to go by but the weights */
    GUARD_BITS = 32,
    LEAST_DEGREE = 16
};

/* A certificate in the making. */
typedef struct {
    const qinet_survey *survey;
    const qinet_certify_options *options;
    double floor;            /* an error below this is negligible */
    qinet_pass pass;         /* the next one */
    qinet_distance distance; /* what the last one found */
    double table_distance;
} proof;

void qinet_certify_defaults(qinet_certify_options *options) {
    *options = (qinet_certify_options){.bound = INFINITY};
}

static double negligible_beside(double size) {
    return fmax(ldexp(NEGLIGIBLE_ULPS, ilogb(size) - (DBL_MANT_DIG - 1)), DBL_TRUE_MIN);
}

static double largest_weight(const qinet_parameters *network) {
    double largest = fabs(network->constant);
    for (size_t j = 0; j < network->width; j++)
        largest = fmax(largest, fabs(network->weights[j]));
    return largest;
}

static double negligible_error(const qinet_survey *survey, const qinet_parameters *network) {
    if (survey->lower > 0)
        return negligible_beside(survey->lower);
    /* What cannot be told from zero has no ulp, and the error of a zero network is known no better
     * than f is. Any other network must not hide behind that. */
    double unknown = fmax(4 * survey->upper, DBL_TRUE_MIN), size = largest_weight(network);
    return size > 0 ? fmin(unknown, negligible_beside(size)) : unknown;
}

static slong exponent_of(double size) {
    return ilogb(fmin(fmax(size, DBL_TRUE_MIN), DBL_MAX));
}

/* The exponent of the accuracy that resolves an error of 2^exponent. */
static slong resolving(const proof *p, slong exponent) {
    return exponent - p->pass.gap_bits - MARGIN_BITS;
}

static void set_accuracy(proof *p, slong exponent) {
    slong bits = FLINT_MAX(exponent_of(p->survey->upper) - exponent, 0);
    p->pass.subject.accuracy_exponent = exponent;
    p->pass.max_degree = FLINT_MAX(LEAST_DEGREE, bits / 2);
    p->pass.precision = bits + GUARD_BITS;
}

/* Sets up the first pass. */
static qinet_status prepare(proof *p, qinet_error *error) {
    set_accuracy(p, resolving(p, exponent_of(p->floor)));
    mag_t size;
    mag_init(size);
    qinet_status status =
        qinet_probe_error(size, &p->distance.worst, &p->pass, &p->options->control, error);
    slong exponent = exponent_of(p->floor);
    if (!mag_is_zero(size)) {
        exponent = FLINT_MAX(exponent, MAG_EXP(size) - 1);
    } else if (p->survey->lower == 0) {
        /* f is zero and no error has shown yet: the floor would ask for a thousand bits. */
        double weight = largest_weight(p->pass.subject.network);
        exponent = FLINT_MAX(exponent, exponent_of(weight) - BLIND_BITS);
    }
    mag_clear(size);
    set_accuracy(p, resolving(p, exponent));
    return status;
}

static bool is_tight(const proof *p, double lower, double upper) {
    return upper <= p->floor || (isfinite(upper) && upper <= TIGHT_RATIO * lower);
}

static qinet_verdict judge(const proof *p, const qinet_certificate *certificate) {
    double bound = p->options->bound;
    if (bound == INFINITY)
        return is_tight(p, certificate->lower, certificate->upper) ? QINET_PROVED : QINET_UNDECIDED;
    if (certificate->upper <= bound)
        return QINET_PROVED;
    return certificate->lower > bound ? QINET_REFUTED : QINET_UNDECIDED;
}

/* Sets up another pass, or returns false if none would help. */
static bool refine(proof *p, const qinet_certificate *certificate) {
    double bound = p->options->bound, reached = p->distance.reached;
    double size = fmax(reached, p->floor);
    /* The ends cannot be expected to come closer than adjacent doubles. */
    if (p->distance.exhausted || certificate->upper <= nextafter(reached, INFINITY))
        return false;
    if (is_tight(p, reached, certificate->upper)) {
        if (bound == INFINITY || certificate->verdict != QINET_UNDECIDED)
            return false;
        p->pass.gap_bits += MORE_GAP_BITS;
        p->pass.negligible = bound;
        p->pass.table = NULL; /* its distance is known well enough */
        size = bound;
    }
    slong needed = resolving(p, exponent_of(size));
    slong next = p->pass.subject.accuracy_exponent - FIRST_GAP_BITS;
    set_accuracy(p, FLINT_MIN(needed, next));
    return true;
}

/* Sets the certificate's error and verdict. */
static qinet_status enclose_error(qinet_certificate *certificate, proof *p, qinet_error *error) {
    QINET_TRY(prepare(p, error));
    int passes = 0;
    do {
        QINET_TRY(qinet_distance_measure(&p->distance, &p->pass, p->distance.worst,
                                         &p->options->control, error));
        certificate->lower = p->distance.worst.distance;
        certificate->at = p->distance.worst.at;
        certificate->upper = fmin(certificate->upper, p->distance.upper);
        /* Both are proved, and `reached` is at least `lower`: neither can be trusted if they cross.
         */
        if (p->distance.reached > certificate->upper)
            return QINET_FAIL(error, QINET_ERROR_UNDECIDED,
                              "the bounds on the error contradict each other (at least %.17g, at "
                              "most %.17g): a series callback is wrong, or else qinet has a bug",
                              p->distance.reached, certificate->upper);
        certificate->verdict = judge(p, certificate);
        if (p->pass.table)
            p->table_distance = p->distance.table;
    } while (++passes < MAX_PASSES && refine(p, certificate));
    return QINET_OK;
}

/* Compiles the evaluator that eval_error speaks of. Leaves NULL for a network that has none. */
static qinet_status compile(qinet_evaluator **evaluator, const qinet_network *network,
                            const qinet_certify_options *options, qinet_error *error) {
    qinet_evaluator_options compiling;
    qinet_evaluator_defaults(&compiling);
    compiling.derivative = options->derivative;
    compiling.control = options->control;
    qinet_status status = qinet_evaluator_new(evaluator, network, &compiling, error);
    return status == QINET_ERROR_LIMIT ? QINET_OK : status;
}

/* a + b, rounded up. */
static double add_upward(double a, double b) {
    return a == 0 || b == 0 ? a + b : nextafter(a + b, INFINITY);
}

static qinet_status check_options(const qinet_certify_options *options, qinet_error *error) {
    if (options->derivative > QINET_MAX_DERIVATIVE)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "derivatives go up to order %d, not %u",
                          QINET_MAX_DERIVATIVE, options->derivative);
    if (!(options->bound >= 0))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the bound must be at least 0, not %g",
                          options->bound);
    if (!(options->activation_error >= 0 && options->activation_error <= 1))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "the activation's error must be from 0 to 1, not %g",
                          options->activation_error);
    return QINET_OK;
}

qinet_status qinet_certify_surveyed(qinet_certificate *certificate, qinet_witnesses *witnesses,
                                    const qinet_network *network, const qinet_function *function,
                                    const qinet_survey *survey,
                                    const qinet_certify_options *options, qinet_error *error) {
    QINET_TRY(check_options(options, error));
    qinet_evaluator *evaluator = NULL;
    if (!options->error_only)
        QINET_TRY(compile(&evaluator, network, options, error));
    qinet_parameters merged = *qinet_network_parameters(network);
    double *weights = qinet_twins_merge(&merged);
    merged.weights = weights;
    proof p = {survey, options, negligible_error(survey, &merged), .table_distance = INFINITY};
    p.pass = (qinet_pass){.subject = {&merged, options->derivative, 0},
                          .function = function,
                          .table = evaluator ? qinet_evaluator_table(evaluator) : NULL,
                          .table_exponent = exponent_of(p.floor) - MARGIN_BITS,
                          .gap_bits = FIRST_GAP_BITS,
                          .negligible = p.floor,
                          .notable = witnesses ? options->bound : INFINITY};
    qinet_certificate result = {
        .derivative = options->derivative, .upper = INFINITY, .forward_error = INFINITY};
    qinet_status status = weights ? enclose_error(&result, &p, error) : QINET_OUT_OF_MEMORY(error);
    free(weights);
    qinet_evaluator_free(evaluator);
    QINET_TRY(status);

    result.eval_error = add_upward(result.upper, p.table_distance);
    if (!options->error_only && options->derivative == 0) {
        double rounding;
        QINET_TRY(qinet_forward_rounding(&rounding, network, options->activation_error,
                                         &options->control, error));
        result.forward_error = add_upward(result.upper, rounding);
    }
    *certificate = result;
    if (witnesses)
        *witnesses = p.distance.witnesses;
    return QINET_OK;
}

qinet_status qinet_certify(qinet_certificate *certificate, const qinet_network *network,
                           const qinet_function *function, const qinet_certify_options *options,
                           qinet_error *error) {
    qinet_certify_options defaults;
    qinet_certify_defaults(&defaults);
    if (!options)
        options = &defaults;
    QINET_TRY(check_options(options, error));
    qinet_interval interval = qinet_network_parameters(network)->interval;
    qinet_survey survey;
    QINET_TRY(qinet_function_survey(&survey, function, options->derivative, interval.lower,
                                    interval.upper, &options->control, error));
    qinet_status status =
        qinet_certify_surveyed(certificate, NULL, network, function, &survey, options, error);
    qinet_survey_clear(&survey);
    return status;
}
