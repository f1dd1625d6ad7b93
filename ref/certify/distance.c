#include "ref/certify/distance.h"

#include "ref/certify/peak.h"
#include "ref/evaluator/bound.h"
#include "ref/function/enclose.h"
#include "ref/network/expansion.h"
#include "ref/support/ball.h"
#include <math.h>
#include <omp.h>
#include <stdlib.h>

/* The work budget: how often cells are halved for the function's sake in one part of the interval,
 * and how small they may get. */
enum {
    MAX_HALVINGS = 1 << 18,
    LEAST_RADIUS_EXPONENT = -16384
};

/* The work on one part of the interval. */
typedef struct {
    const qinet_pass *pass;
    qinet_pulse *pulse;
    qinet_distance *distance;
    qinet_peak peak;
    size_t halvings;
    qinet_stack stack;
    qinet_stack function; /* models of f on the rest of the part, or none */
    qinet_cell inside;    /* what lies in the interval of the cell in hand */
    qinet_model model;
    mag_t accuracy;
} comparison;

/* Models the function on the cell `inside`. Returns whether that is accurate enough. */
static bool try_function(comparison *work) {
    const qinet_pass *pass = work->pass;
    qinet_function_model(&work->model, pass->function, pass->subject.derivative, &work->inside,
                         pass->max_degree, work->accuracy, pass->precision);
    return qinet_model_is_finite(&work->model) &&
           mag_cmp(work->model.remainder, work->accuracy) <= 0;
}

/* Whether the function has a model on the cell `inside` that will do, or will have to. */
static bool model_function(comparison *work) {
    if (try_function(work))
        return true;
    if (work->halvings++ < MAX_HALVINGS &&
        arf_cmpabs_2exp_si(work->inside.radius, LEAST_RADIUS_EXPONENT) > 0)
        return false;
    work->distance->exhausted = true;
    return true;
}

/* Searches the network's model less the function's, on the cell `inside`. */
static bool search_difference(comparison *work, const qinet_branch *branch) {
    if (!qinet_model_is_finite(&work->model)) {
        work->distance->upper = INFINITY;
        return true;
    }
    if (!qinet_stack_push(&work->peak.stack, branch))
        return false;
    qinet_branch *difference = qinet_stack_top(&work->peak.stack);
    qinet_cell_set(&difference->cell, &work->inside);
    qinet_sum_restrict(&difference->sum, &branch->cell, &work->inside);
    arb_poly_neg(work->model.polynomial, work->model.polynomial);
    qinet_sum_add_model(&difference->sum, &work->model);
    return qinet_peak_search(&work->peak);
}

/* Halves the leaf until the function has models. The network is not expanded again. */
static bool compare_function(comparison *work, const qinet_branch *leaf) {
    bool fits = qinet_stack_push(&work->stack, leaf);
    while (fits && work->stack.count > 0) {
        if (!qinet_pulse_beat(work->pulse))
            return false;
        const qinet_branch *branch = qinet_stack_top(&work->stack);
        if (!qinet_cell_clip(&work->inside, &branch->cell, work->pass->subject.network->interval)) {
            work->stack.count--;
        } else if (model_function(work)) {
            fits = search_difference(work, branch);
            work->stack.count--;
        } else {
            fits = qinet_stack_split(&work->stack, -1);
        }
    }
    return fits || qinet_pulse_out_of_memory(work->pulse);
}

/* A part has hundreds of leaves, and halving one model of f costs far less than making one for
 * each. That is left to parts within the interval, which their leaves tile. */
static bool model_part(comparison *work, const qinet_branch *part) {
    const qinet_subject *subject = &work->pass->subject;
    qinet_cell_clip(&work->inside, &part->cell, subject->network->interval);
    if (!arf_equal(work->inside.radius, part->cell.radius) || !try_function(work))
        return true;
    if (!qinet_stack_push(&work->function, part))
        return qinet_pulse_out_of_memory(work->pulse);
    qinet_sum *sum = &qinet_stack_top(&work->function)->sum;
    qinet_sum_clear(sum);
    qinet_sum_init(sum, subject->accuracy_exponent, subject->network->width);
    qinet_sum_add_model(sum, &work->model);
    return true;
}

/* The leaves come from left to right, so the top of the stack starts where this one does. */
static bool compare_inherited(comparison *work, const qinet_branch *leaf) {
    while (arf_cmp(qinet_stack_top(&work->function)->cell.radius, leaf->cell.radius) > 0)
        if (!qinet_stack_split(&work->function, -1))
            return qinet_pulse_out_of_memory(work->pulse);
    const qinet_sum *sum = &qinet_stack_top(&work->function)->sum;
    qinet_sum_get_model(&work->model, sum, sum->unit);
    work->function.count--;
    qinet_cell_set(&work->inside, &leaf->cell);
    return search_difference(work, leaf) || qinet_pulse_out_of_memory(work->pulse);
}

static void compare_table(comparison *work, const qinet_branch *leaf) {
    mag_t bound;
    mag_init(bound);
    qinet_sum_get_model(&work->model, &leaf->sum, work->pass->table_exponent);
    qinet_eval_table_bound(bound, work->pass->table, &leaf->cell, &work->model);
    work->distance->table = fmax(work->distance->table, qinet_mag_upper(bound));
    mag_clear(bound);
}

static bool visit_leaf(const qinet_branch *leaf, void *context) {
    comparison *work = context;
    if (work->pass->table)
        compare_table(work, leaf);
    return work->function.count ? compare_inherited(work, leaf) : compare_function(work, leaf);
}

static void search_part(qinet_distance *distance, const qinet_pass *pass,
                        const qinet_expansion *expansion, size_t part, qinet_pulse *pulse) {
    if (!qinet_pulse_beat(pulse))
        return;
    comparison work = {.pass = pass, .pulse = pulse, .distance = distance};
    qinet_peak_init(&work.peak, pass, distance);
    qinet_cell_init(&work.inside);
    qinet_model_init(&work.model);
    mag_init(work.accuracy);
    mag_set_ui_2exp_si(work.accuracy, 1, pass->subject.accuracy_exponent);

    bool going = expansion->parts.count == 1 || model_part(&work, &expansion->parts.branches[part]);
    if (going && qinet_expansion_walk(expansion, part, visit_leaf, &work, pulse))
        pulse->parts_done++;

    qinet_peak_clear(&work.peak);
    qinet_stack_clear(&work.stack);
    qinet_stack_clear(&work.function);
    qinet_cell_clear(&work.inside);
    qinet_model_clear(&work.model);
    mag_clear(work.accuracy);
}

/* Every part starts from the same state, and the parts are merged in order, so the results do not
 * depend on the threads. */
static void search_parts(qinet_distance *distance, const qinet_pass *pass,
                         const qinet_expansion *expansion, qinet_pulse *pulse) {
    size_t count = expansion->parts.count;
    qinet_distance *found = malloc(count * sizeof *found);
    if (!found) {
        qinet_pulse_out_of_memory(pulse);
        return;
    }
    pulse->part_count = count;
#pragma omp parallel if (count > 1) num_threads(qinet_control_threads(pulse->control))
    {
#pragma omp for schedule(dynamic)
        for (size_t part = 0; part < count; part++) {
            found[part] = *distance;
            search_part(&found[part], pass, expansion, part, pulse);
        }
        if (omp_get_thread_num() != 0)
            flint_cleanup();
    }
    for (size_t part = 0; part < count; part++)
        qinet_distance_merge(distance, &found[part]);
    free(found);
}

qinet_status qinet_distance_measure(qinet_distance *distance, const qinet_pass *pass,
                                    qinet_witness known, const qinet_control *control,
                                    qinet_error *error) {
    *distance = (qinet_distance){.worst = known, .reached = known.distance};
    qinet_pulse pulse;
    qinet_pulse_init(&pulse, control, pass->subject.network->width, error);
    qinet_expansion expansion;
    if (qinet_expansion_init(&expansion, pass->subject, &pulse))
        search_parts(distance, pass, &expansion, &pulse);
    qinet_expansion_clear(&expansion);
    return qinet_pulse_status(&pulse);
}
