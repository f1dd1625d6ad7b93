#include "ref/network/expansion.h"

#include <stdlib.h>
#include <string.h>

enum {
    PART_NEURONS = 1024 /* a part lacks no more than these */
};

/* Starts a branch with the output bias, and every neuron pending. Returns their list, or NULL. */
static uint32_t *root_init(qinet_branch *root, const qinet_subject *subject) {
    const qinet_parameters *p = subject->network;
    qinet_cell_init(&root->cell);
    qinet_sum_init(&root->sum, subject->accuracy_exponent, p->width);
    root->pending = p->width;
    arb_t constant;
    arb_init(constant);
    arb_set_d(constant, subject->derivative ? 0 : p->constant);
    qinet_sum_add_balls(&root->sum, constant, 1);
    arb_clear(constant);

    uint32_t *indices = malloc(p->width * sizeof *indices);
    for (size_t j = 0; indices && j < p->width; j++)
        indices[j] = (uint32_t)j;
    return indices;
}

static void root_clear(qinet_branch *root, uint32_t *indices) {
    qinet_cell_clear(&root->cell);
    qinet_sum_clear(&root->sum);
    free(indices);
}

/* A small cell around the interval whose radius is a power of two that divides its centre. Below
 * it, the centres of cells are doubles for as long as they can be. */
static void cover(qinet_cell *cell, qinet_interval interval) {
    arf_t end;
    arf_init(end);
    qinet_cell_set_interval(cell, interval.lower, interval.upper);
    slong exponent = arf_abs_bound_lt_2exp_si(cell->radius) - 1;
    do {
        arf_set_d(end, interval.lower);
        arf_mul_2exp_si(end, end, -exponent);
        arf_floor(end, end);
        arf_add_ui(cell->centre, end, 1, ARF_PREC_EXACT, ARF_RND_DOWN);
        arf_mul_2exp_si(cell->centre, cell->centre, exponent);
        arf_set_si_2exp_si(cell->radius, 1, exponent++);
        qinet_cell_point(end, cell, 1);
    } while (arf_cmp_d(end, interval.upper) < 0);
    arf_clear(end);
}

/* Bisects until at most `limit` neurons are pending, and visits those branches. A branch's pending
 * neurons are at the front of `indices`: its descendants only reorder them among themselves. */
static bool descend(const qinet_branch *start, uint32_t *indices, size_t limit,
                    const qinet_subject *subject, qinet_leaf_visitor visit, void *context,
                    qinet_pulse *pulse) {
    qinet_stack stack = {0};
    qinet_cell inside;
    qinet_cell_init(&inside);
    bool going = qinet_stack_push(&stack, start) || qinet_pulse_out_of_memory(pulse);
    while (going && stack.count > 0) {
        qinet_branch *branch = qinet_stack_top(&stack);
        if (!qinet_cell_clip(&inside, &branch->cell, subject->network->interval)) {
            stack.count--;
        } else if (!qinet_neurons_absorb(branch, indices, subject, pulse)) {
            going = false;
        } else if (branch->pending > limit) {
            going = qinet_stack_split(&stack, -1) || qinet_pulse_out_of_memory(pulse);
        } else {
            going = visit(branch, context);
            stack.count--;
        }
    }
    qinet_cell_clear(&inside);
    qinet_stack_clear(&stack);
    return going;
}

typedef struct {
    qinet_expansion *expansion;
    const uint32_t *indices;
    qinet_pulse *pulse;
} collector;

static bool collect_part(const qinet_branch *part, void *context) {
    collector *c = context;
    qinet_expansion *expansion = c->expansion;
    size_t count = expansion->parts.count;
    if (count == expansion->capacity) {
        uint32_t **lists = realloc(expansion->pending, (2 * count + 1) * sizeof *lists);
        if (!lists)
            return qinet_pulse_out_of_memory(c->pulse);
        expansion->pending = lists;
        expansion->capacity = 2 * count + 1;
    }
    uint32_t *list = malloc((part->pending + 1) * sizeof *list);
    if (!list || !qinet_stack_push(&expansion->parts, part)) {
        free(list);
        return qinet_pulse_out_of_memory(c->pulse);
    }
    expansion->pending[count] = memcpy(list, c->indices, part->pending * sizeof *list);
    return true;
}

bool qinet_expansion_init(qinet_expansion *expansion, qinet_subject subject, qinet_pulse *pulse) {
    *expansion = (qinet_expansion){.subject = subject};
    qinet_branch root;
    uint32_t *indices = root_init(&root, &subject);
    cover(&root.cell, subject.network->interval);
    collector c = {expansion, indices, pulse};
    bool going = indices ? descend(&root, indices, PART_NEURONS, &subject, collect_part, &c, pulse)
                         : qinet_pulse_out_of_memory(pulse);
    root_clear(&root, indices);
    return going;
}

void qinet_expansion_clear(qinet_expansion *expansion) {
    for (size_t i = 0; i < expansion->parts.count; i++)
        free(expansion->pending[i]);
    free(expansion->pending);
    qinet_stack_clear(&expansion->parts);
}

bool qinet_expansion_walk(const qinet_expansion *expansion, size_t part, qinet_leaf_visitor visit,
                          void *context, qinet_pulse *pulse) {
    return descend(&expansion->parts.branches[part], expansion->pending[part], 0,
                   &expansion->subject, visit, context, pulse);
}

/* A point is a cell of radius zero, on which every series converges at once. */
bool qinet_subject_value(arb_t value, const qinet_subject *subject, const arf_t x,
                         qinet_pulse *pulse) {
    qinet_branch point;
    uint32_t *indices = root_init(&point, subject);
    arf_set(point.cell.centre, x);
    bool going = indices ? qinet_neurons_absorb(&point, indices, subject, pulse)
                         : qinet_pulse_out_of_memory(pulse);
    if (going) {
        arb_t centre;
        arb_init(centre);
        qinet_sum_value(value, &point.sum, centre);
        arb_clear(centre);
    }
    root_clear(&point, indices);
    return going;
}
