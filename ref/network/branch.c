#include "ref/network/branch.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 16
};

void qinet_stack_clear(qinet_stack *stack) {
    for (size_t i = 0; i < stack->capacity; i++) {
        qinet_cell_clear(&stack->branches[i].cell);
        qinet_sum_clear(&stack->branches[i].sum);
    }
    free(stack->branches);
}

static bool make_room(qinet_stack *stack) {
    if (stack->count < stack->capacity)
        return true;
    size_t capacity = stack->capacity ? 2 * stack->capacity : FIRST_CAPACITY;
    qinet_branch *branches = realloc(stack->branches, capacity * sizeof *branches);
    if (!branches)
        return false;
    for (size_t i = stack->capacity; i < capacity; i++) {
        qinet_cell_init(&branches[i].cell);
        qinet_sum_init(&branches[i].sum, 0, 0);
    }
    stack->branches = branches;
    stack->capacity = capacity;
    return true;
}

static void copy(qinet_branch *branch, const qinet_branch *other) {
    qinet_cell_set(&branch->cell, &other->cell);
    qinet_sum_set(&branch->sum, &other->sum);
    branch->pending = other->pending;
}

bool qinet_stack_push(qinet_stack *stack, const qinet_branch *branch) {
    if (!make_room(stack))
        return false;
    copy(&stack->branches[stack->count++], branch);
    return true;
}

static void halve(qinet_branch *branch, int side) {
    qinet_cell_half(&branch->cell, &branch->cell, side);
    qinet_sum_halve(&branch->sum, side);
}

bool qinet_stack_split(qinet_stack *stack, int side) {
    if (!make_room(stack))
        return false;
    qinet_branch *top = &stack->branches[stack->count++];
    copy(top, top - 1);
    halve(top, side);
    halve(top - 1, -side);
    return true;
}

bool qinet_cell_clip(qinet_cell *part, const qinet_cell *cell, qinet_interval interval) {
    arf_t lower, upper;
    arf_init(lower);
    arf_init(upper);
    qinet_cell_point(lower, cell, -1);
    qinet_cell_point(upper, cell, 1);
    if (arf_cmp_d(lower, interval.lower) < 0)
        arf_set_d(lower, interval.lower);
    if (arf_cmp_d(upper, interval.upper) > 0)
        arf_set_d(upper, interval.upper);
    qinet_cell_set_ends(part, lower, upper);
    arf_clear(lower);
    arf_clear(upper);
    return arf_sgn(part->radius) > 0;
}
