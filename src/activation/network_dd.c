/* A network at many points, in double-double.
 *
 * Among sorted points, those within a neuron's reach form one run. The neuron is evaluated there,
 * and equals an asymptote on either side; the asymptotes are added by two running sums. Each point
 * receives its terms in the order of the neurons, whatever the threads and the vector width. */
#include "src/activation/kernels.h"

#include <stdlib.h>

/* Terms are added in rounds, between which progress is reported. Sizes are in evaluations. */
enum {
    ROUND_NEURONS = 1 << 12,
    ROUND_WORK = 1 << 24,
    THREADED_WORK = 1 << 17
};

/* constant + slope x. */
typedef struct {
    qinet_dd constant, slope;
} line;

typedef struct {
    size_t begin, end;
} run;

typedef struct {
    double x;
    size_t index;
} numbered_point;

typedef struct {
    const qinet_parameters *network;
    unsigned derivative;
    const double *x, *x_low; /* ascending */
    size_t count;
    double *high, *low;
    /* from[i] is to be added at the points from i on, and before[i] at those before i. */
    line *from, *before;
    run *runs; /* of the neurons of one round */
} summation;

static qinet_dd point_at(const summation *s, size_t i) {
    return (qinet_dd){s->x[i], s->x_low ? s->x_low[i] : 0};
}

/* slope x + bias, with no rounding before the two have cancelled. */
static double argument(double slope, double bias, qinet_dd x) {
    double z = fma(slope, x.high, bias);
    return x.low == 0 ? z : fma(slope, x.low, z);
}

/* The first point at which slope x + bias >= level, for slope >= 0. */
static size_t first_reaching(const summation *s, double slope, double bias, double level) {
    size_t begin = 0, end = s->count;
    while (begin < end) {
        size_t middle = begin + (end - begin) / 2;
        if (argument(slope, bias, point_at(s, middle)) >= level)
            end = middle;
        else
            begin = middle + 1;
    }
    return begin;
}

/* A neuron that shows only its tail on the interval may have a weight to make up for it, so the
 * reach counts from the nearest that the interval comes to z = 0. */
static run run_of(const summation *s, const qinet_term *term, double reach) {
    double slope = fabs(term->slope), bias = term->slope < 0 ? -term->bias : term->bias;
    double least = fma(slope, s->network->interval.lower, bias);
    double most = fma(slope, s->network->interval.upper, bias);
    if (least > 0 || most < 0)
        reach += fmin(fmax(least, -most), QINET_TAIL_UNDERFLOW);
    return (run){first_reaching(s, slope, bias, -reach), first_reaching(s, slope, bias, reach)};
}

static void add_asymptote(line *sum, const qinet_term *term, qinet_asymptote asymptote) {
    double constant = term->derivative == 0   ? asymptote.constant + asymptote.slope * term->bias
                      : term->derivative == 1 ? asymptote.slope
                                              : 0;
    if (constant != 0)
        sum->constant =
            qinet_dd_add(sum->constant, qinet_dd_mul(term->factor, (qinet_dd){constant, 0}));
    if (term->derivative == 0 && asymptote.slope != 0)
        sum->slope = qinet_dd_add(
            sum->slope, qinet_dd_product(term->factor.high, asymptote.slope * term->slope));
}

/* Finds the runs of the next round of neurons, notes their asymptotes, and returns their number. */
static size_t plan_round(summation *s, run *span, size_t *work, size_t first) {
    const qinet_activation_row *row = qinet_activation_lookup(s->network->activation);
    size_t n = 0;
    *span = (run){s->count, 0};
    for (*work = 0; n < ROUND_NEURONS && *work < ROUND_WORK && first + n < s->network->width; n++) {
        qinet_term term = qinet_term_of(s->network, first + n, s->derivative);
        run r = s->runs[n] = run_of(s, &term, row->reach);
        add_asymptote(&s->before[r.begin], &term, term.slope < 0 ? row->right : row->left);
        add_asymptote(&s->from[r.end], &term, term.slope < 0 ? row->left : row->right);
        *work += r.end - r.begin;
        span->begin = r.begin < span->begin ? r.begin : span->begin;
        span->end = r.end > span->end ? r.end : span->end;
    }
    return n;
}

static void add_round(const summation *s, size_t first, size_t neurons, run slice) {
    const qinet_activation_kernels *kernels =
        qinet_activation_kernels_for(s->network->activation, qinet_instruction_set_best());
    for (size_t n = 0; n < neurons; n++) {
        size_t begin = s->runs[n].begin > slice.begin ? s->runs[n].begin : slice.begin;
        size_t end = s->runs[n].end < slice.end ? s->runs[n].end : slice.end;
        if (begin < end) {
            qinet_term term = qinet_term_of(s->network, first + n, s->derivative);
            kernels->add_term(s->high + begin, s->low + begin, &term, s->x + begin,
                              s->x_low ? s->x_low + begin : NULL, end - begin);
        }
    }
}

static qinet_status add_neurons(summation *s, const qinet_control *control, qinet_error *error) {
    size_t width = s->network->width;
    for (size_t first = 0, neurons; first < width; first += neurons) {
        if (first > 0)
            QINET_TRY(qinet_control_report(
                control, (qinet_progress){"evaluating", (double)first / (double)width, width, NAN},
                error));
        run span;
        size_t work;
        neurons = plan_round(s, &span, &work, first);
        size_t threads = work < THREADED_WORK ? 1 : qinet_control_threads(control);
        size_t length = span.end - span.begin;
#pragma omp parallel for num_threads(threads) if (threads > 1)
        for (size_t t = 0; t < threads; t++)
            add_round(
                s, first, neurons,
                (run){span.begin + length * t / threads, span.begin + length * (t + 1) / threads});
    }
    return QINET_OK;
}

/* Adds `step` to the running line, and returns the line's value at x. */
static qinet_dd advance(line *running, line step, qinet_dd x) {
    running->constant = qinet_dd_add(running->constant, step.constant);
    running->slope = qinet_dd_add(running->slope, step.slope);
    return qinet_dd_add(running->constant, qinet_dd_mul(running->slope, x));
}

static void add_asymptotes(qinet_dd *y, const summation *s) {
    line running = {{0, 0}, {0, 0}};
    for (size_t i = s->count; i-- > 0;)
        y[i] = advance(&running, s->before[i + 1], point_at(s, i));
    running = (line){{0, 0}, {0, 0}};
    qinet_dd constant = {s->derivative ? 0 : s->network->constant, 0};
    for (size_t i = 0; i < s->count; i++) {
        qinet_dd *sum = &y[i];
        *sum = qinet_dd_add(*sum, advance(&running, s->from[i], point_at(s, i)));
        *sum = qinet_dd_add(qinet_dd_add(*sum, (qinet_dd){s->high[i], s->low[i]}), constant);
    }
}

qinet_status qinet_network_values_sorted_dd(qinet_dd *y, const qinet_parameters *network,
                                            unsigned derivative, const double *x,
                                            const double *x_low, size_t count,
                                            const qinet_control *control, qinet_error *error) {
    double *sums = calloc(count + 1, 2 * sizeof *sums);
    line *lines = calloc(count + 1, 2 * sizeof *lines);
    run *runs = malloc(ROUND_NEURONS * sizeof *runs);
    qinet_status status;
    if (sums && lines && runs) {
        summation s = {network, derivative,        x,   x_low, count, sums, sums + count,
                       lines,   lines + count + 1, runs};
        status = add_neurons(&s, control, error);
        if (status == QINET_OK)
            add_asymptotes(y, &s);
    } else {
        status = QINET_OUT_OF_MEMORY(error);
    }
    free(runs);
    free(lines);
    free(sums);
    return status;
}

static int compare_points(const void *a, const void *b) {
    double x = ((const numbered_point *)a)->x, y = ((const numbered_point *)b)->x;
    return (x > y) - (x < y);
}

static bool is_ascending(const double *x, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (x[i] < x[i - 1])
            return false;
    return true;
}

qinet_status qinet_network_values_dd(qinet_dd *y, const qinet_parameters *network,
                                     unsigned derivative, const double *x, size_t count,
                                     const qinet_control *control, qinet_error *error) {
    if (is_ascending(x, count))
        return qinet_network_values_sorted_dd(y, network, derivative, x, NULL, count, control,
                                              error);

    numbered_point *order = calloc(count, sizeof *order);
    double *sorted = calloc(count, sizeof *sorted);
    qinet_dd *values = calloc(count, sizeof *values);
    qinet_status status;
    if (order && sorted && values) {
        for (size_t i = 0; i < count; i++)
            order[i] = (numbered_point){x[i], i};
        qsort(order, count, sizeof *order, compare_points);
        for (size_t i = 0; i < count; i++)
            sorted[i] = order[i].x;
        status = qinet_network_values_sorted_dd(values, network, derivative, sorted, NULL, count,
                                                control, error);
        for (size_t i = 0; status == QINET_OK && i < count; i++)
            y[order[i].index] = values[i];
    } else {
        status = QINET_OUT_OF_MEMORY(error);
    }
    free(values);
    free(sorted);
    free(order);
    return status;
}
