/* libqinet proposes a network and the certifier judges it, until one is proved. */
#include <qinet/fit_function.h>

#include "ref/certify/certify.h"
#include "ref/function/sample.h"
#include "ref/support/ball.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An error that is proved to be this many times its estimate shows a feature that went unseen. */
#define SURPRISE 4.0
/* What a refuted fit adds to its caution, in bits. */
#define LEAST_CAUTION 0.5
#define MOST_CAUTION 2.0

enum {
    MAX_ATTEMPTS = 6
};

typedef struct {
    qinet_network *network;
    qinet_certificate certificate;
    qinet_fit_report report;
    qinet_status status; /* QINET_OK, QINET_ERROR_TOLERANCE or QINET_ERROR_UNDECIDED */
    qinet_error cause;
} outcome;

typedef struct {
    const qinet_function *function;
    qinet_interval interval;
    const qinet_fit_options *options;
    qinet_survey survey;
    double *breaks; /* the survey's, and each witness twice */
    qinet_fit_guide guide;
    outcome best;
} job;

static qinet_status evaluate(double *y, double *low, const double *x, size_t count, void *context,
                             qinet_error *error) {
    qinet_target target = qinet_function_target(((const job *)context)->function, 0);
    return target.evaluate(y, low, x, count, target.context, error);
}

static qinet_status evaluate_between(double *y, double *low, const double *x, const double *x_low,
                                     size_t count, void *context, qinet_error *error) {
    (void)error; /* the fitter refuses a value that is not finite */
    const qinet_function *function = ((const job *)context)->function;
    arb_t point, value;
    arb_init(point);
    arb_init(value);
    for (size_t i = 0; i < count; i++) {
        arb_set_d(point, x[i]);
        arb_set_d(value, x_low[i]);
        arb_add(point, point, value, ARF_PREC_EXACT);
        bool known = qinet_function_sample(value, function, 0, arb_midref(point));
        y[i] = known ? qinet_ball_nearest(value) : NAN;
        arb_set_d(point, y[i]);
        arb_sub(value, value, point, DBL_MANT_DIG);
        low[i] = qinet_ball_nearest(value);
    }
    arb_clear(point);
    arb_clear(value);
    return QINET_OK;
}

static qinet_status evaluate_zero(double *y, double *low, const double *x, size_t count,
                                  void *context, qinet_error *error) {
    (void)low, (void)x, (void)context, (void)error;
    memset(y, 0, count * sizeof *y);
    return QINET_OK;
}

/* Leaves a network after QINET_OK, even one that misses the tolerance. */
static qinet_status propose(outcome *o, job *j, qinet_error *error) {
    /* What cannot be told from zero has values that are all rounding error. */
    qinet_target target = {j->survey.negligible ? evaluate_zero : evaluate, j};
    *o = (outcome){0};
    o->status = qinet_fit_guided(&o->network, &o->report, target, &j->guide, j->interval,
                                 j->options, &o->cause);
    if (o->status != QINET_OK && o->status != QINET_ERROR_TOLERANCE)
        return QINET_FAIL(error, o->status, "%s", o->cause.message);
    return qinet_network_label(&o->network, qinet_function_expression(j->function), error);
}

static qinet_status judge(outcome *o, qinet_witnesses *witnesses, const job *j,
                          qinet_error *error) {
    /* A tolerance relative to a function that may be zero is as tight as zero can be proved. */
    if (j->survey.negligible && j->options->tolerance == 0 && isfinite(o->report.tolerance))
        o->report.tolerance = 4 * j->survey.upper;
    qinet_certify_options certifying;
    qinet_certify_defaults(&certifying);
    certifying.bound = o->report.tolerance;
    certifying.control = j->options->control;
    const qinet_certificate *c = &o->certificate;
    QINET_TRY(qinet_certify_surveyed(&o->certificate, witnesses, o->network, j->function,
                                     &j->survey, &certifying, error));
    if (c->verdict == QINET_PROVED)
        o->status = QINET_OK;
    else if (o->status == QINET_OK && c->verdict == QINET_REFUTED)
        o->status = QINET_FAIL(&o->cause, QINET_ERROR_TOLERANCE,
                               "the tolerance %.3g was not reached in %d attempts; the best error "
                               "was %.3g, at x = %.17g",
                               certifying.bound, MAX_ATTEMPTS, c->lower, c->at);
    else if (o->status == QINET_OK)
        o->status =
            QINET_FAIL(&o->cause, QINET_ERROR_UNDECIDED,
                       "the proof ran out of its budget, with the error between %.3g and %.3g",
                       c->lower, c->upper);
    return QINET_OK;
}

static void insert_break(job *j, double x) {
    size_t i = j->guide.break_count++;
    for (; i > 0 && j->breaks[i - 1] > x; i--)
        j->breaks[i] = j->breaks[i - 1];
    j->breaks[i] = x;
}

/* Tells the next fit where this one was wrong. False if another fit would be no better. */
static bool learn(job *j, const outcome *o, const qinet_witnesses *witnesses) {
    const qinet_certificate *c = &o->certificate;
    bool surprised = c->lower > SURPRISE * o->report.estimated_error &&
                     c->lower > qinet_default_tolerance(j->survey.lower, 0);
    /* An error that peaks between the doubles is not refuted, but a little caution removes it. */
    bool missed = c->verdict == QINET_REFUTED ||
                  (c->verdict == QINET_UNDECIDED && c->upper < SURPRISE * o->report.tolerance);
    bool misled =
        missed && isfinite(o->report.tolerance) && o->report.estimated_error <= o->report.tolerance;
    if (!(misled || (surprised && isinf(o->report.tolerance))))
        return false;
    for (size_t i = 0; i < 2 * witnesses->count; i++)
        insert_break(j, witnesses->points[i / 2].at);
    insert_break(j, c->at);
    insert_break(j, c->at);
    if (misled)
        j->guide.caution +=
            surprised ? LEAST_CAUTION
                      : fmin(LEAST_CAUTION + log2(c->upper / o->report.tolerance), MOST_CAUTION);
    return true;
}

static qinet_status fit_until_proved(job *j, qinet_error *error) {
    size_t count = j->survey.piece_count + 1;
    j->breaks = calloc(count + 2 * MAX_ATTEMPTS * (QINET_MAX_WITNESSES + 1), sizeof *j->breaks);
    if (!j->breaks)
        return QINET_OUT_OF_MEMORY(error);
    memcpy(j->breaks, j->survey.breaks, count * sizeof *j->breaks);
    j->guide =
        (qinet_fit_guide){j->breaks, count, j->survey.negligible ? NULL : evaluate_between, 0};

    qinet_status status = QINET_OK;
    bool again = true;
    for (int attempt = 0; again && attempt < MAX_ATTEMPTS; attempt++) {
        outcome o;
        qinet_witnesses witnesses;
        status = propose(&o, j, error);
        if (status == QINET_OK)
            status = judge(&o, &witnesses, j, error);
        again = status == QINET_OK && learn(j, &o, &witnesses);
        bool better = !j->best.network || o.certificate.upper < j->best.certificate.upper ||
                      (o.status == QINET_OK && j->best.status != QINET_OK);
        qinet_network_free(better ? j->best.network : o.network);
        if (better)
            j->best = o;
    }
    free(j->breaks);
    return status;
}

/* A function that is too intricate to survey is seldom within reach of a network. If the fit
 * confirms that, it is the more useful answer; either way nothing is proved. */
static qinet_status fit_unsurveyed(job *j, const qinet_error *cause, qinet_error *error) {
    j->guide = (qinet_fit_guide){.evaluate_between = evaluate_between};
    QINET_TRY(propose(&j->best, j, error));
    j->best.certificate = (qinet_certificate){.verdict = QINET_UNCERTIFIED};
    if (j->best.status == QINET_OK)
        j->best.status = QINET_FAIL(&j->best.cause, QINET_ERROR_UNDECIDED, "%s", cause->message);
    return QINET_OK;
}

qinet_status qinet_fit_function(qinet_network **network, qinet_certificate *certificate,
                                qinet_fit_report *report, const qinet_function *function,
                                qinet_interval interval, const qinet_fit_options *options,
                                qinet_error *error) {
    qinet_fit_options defaults;
    qinet_fit_defaults(&defaults);
    job j = {.function = function, .interval = interval, .options = options ? options : &defaults};
    QINET_TRY(qinet_interval_check(interval, error));
    QINET_TRY(qinet_fit_check(j.options, error));

    qinet_error cause;
    qinet_status status = qinet_function_survey(&j.survey, function, 0, interval.lower,
                                                interval.upper, &j.options->control, &cause);
    if (status == QINET_OK) {
        status = fit_until_proved(&j, error);
        qinet_survey_clear(&j.survey);
    } else if (status == QINET_ERROR_UNDECIDED) {
        j.survey.negligible = false;
        status = fit_unsurveyed(&j, &cause, error);
    } else {
        qinet_error_set(error, "%s", cause.message);
    }
    if (status != QINET_OK) {
        qinet_network_free(j.best.network);
        return status;
    }

    *network = j.best.network;
    if (certificate)
        *certificate = j.best.certificate;
    if (report)
        *report = j.best.report;
    return j.best.status == QINET_OK ? QINET_OK
                                     : QINET_FAIL(error, j.best.status, "%s", j.best.cause.message);
}
