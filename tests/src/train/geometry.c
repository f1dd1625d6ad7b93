/* The grid's coordinates, and the model of the objective that the steps rely on. */
#include "src/train/marquardt.h"
#include "tests/src/train/fixture.h"

#include "src/support/random.h"

enum {
    WIDTH = 12,
    MODES = 2 * WIDTH + 2
};

typedef struct {
    qinet_arena arena;
    qinet_shape shape, moved;
    double modes[(2 * WIDTH + 3) * MODES], chart[2 * WIDTH * MODES];
} bent_grid;

/* A grid that has been moved along every mode. */
static void bend(bent_grid *g, qinet_activation activation) {
    cr_assert_eq(qinet_shape_mode_count(WIDTH, WIDTH), MODES);
    qinet_shape_allocate(&g->shape, &g->arena, activation, WIDTH);
    qinet_shape_allocate(&g->moved, &g->arena, activation, WIDTH);
    qinet_shape_uniform(&g->moved, WIDTH);
    qinet_shape_jolt(&g->moved);
    qinet_shape_modes(g->modes, WIDTH, WIDTH);
    qinet_random random = {activation};
    double step[MODES];
    for (size_t k = 0; k < MODES; k++)
        step[k] = qinet_random_uniform(&random, -0.3, 0.3);
    cr_assert(qinet_shape_move(&g->shape, &g->moved, g->modes, step, MODES));
    qinet_shape_chart(g->chart, &g->shape, g->modes, MODES);
}

static double objective_along(bent_grid *g, qinet_projection *p, size_t mode, double length) {
    double step[MODES] = {0};
    step[mode] = length;
    cr_assert(qinet_shape_move(&g->moved, &g->shape, g->modes, step, MODES));
    qinet_projection_solve(p, g->moved.network, WIDTH, p->ridge);
    return log(p->misfit) + p->complexity;
}

Test(train_geometry, the_gradient_of_the_evidence_matches_differences) {
    table t;
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        bent_grid g = {0};
        qinet_marquardt m = {.occam = 1};
        qinet_search search = search_on(&g.arena, tabulate(&t, runge), a, WIDTH);
        qinet_marquardt_allocate(&m, &g.arena, &search.set, WIDTH, MODES);
        bend(&g, a);
        qinet_projection_solve(&m.projection, g.shape.network, WIDTH, 1e-3);
        qinet_marquardt_linearize(&m, g.chart, MODES);

        for (size_t k = 0; k < MODES; k++) {
            double exact = m.tilt[k], h = 1e-5;
            for (size_t i = 0; i < SAMPLES; i++)
                exact -= m.jacobian[k * SAMPLES + i] * m.residual[i];
            double ahead = objective_along(&g, &m.projection, k, h);
            double behind = objective_along(&g, &m.projection, k, -h);
            cr_assert_float_eq(exact, (ahead - behind) / (2 * h), 1e-6, "%s, mode %zu",
                               qinet_activation_name(a), k);
        }
        qinet_arena_clear(&g.arena);
    }
}

Test(train_geometry, a_grid_is_adopted_and_a_random_network_is_not) {
    table t;
    bent_grid g = {0};
    qinet_search search = search_on(&g.arena, tabulate(&t, runge), QINET_TANH, WIDTH);
    bend(&g, QINET_TANH);
    double scratch[2 * WIDTH];
    qinet_parameters network = qinet_set_standard_view(&search.set, search.parameters, WIDTH);
    cr_assert_not(qinet_shape_adopt(&g.moved, scratch, &network, WIDTH));

    network.slopes = g.shape.network;
    network.biases = g.shape.network + WIDTH;
    cr_assert_not(qinet_shape_adopt(&g.moved, scratch, &network, WIDTH - 1));
    cr_assert(qinet_shape_adopt(&g.moved, scratch, &network, WIDTH));
    for (size_t k = 0; k < 2 * WIDTH; k++)
        cr_assert_float_eq(g.moved.network[k], g.shape.network[k], 1e-12);
    qinet_arena_clear(&g.arena);
}

Test(train_geometry, a_subset_holds_both_ends_and_no_sample_twice) {
    table t;
    bent_grid g = {0};
    qinet_search search = search_on(&g.arena, tabulate(&t, runge), QINET_TANH, WIDTH);
    qinet_training_set subset;
    qinet_set_allocate(&subset, &g.arena, QINET_TANH, SAMPLES);
    bend(&g, QINET_TANH);
    for (size_t count = 2; count <= SAMPLES; count++) {
        qinet_shape_spread(subset.standard_x, &g.shape, count);
        qinet_set_thin(&subset, &search.set, subset.standard_x, count);
        cr_assert(subset.standard_x[0] == -1 && subset.standard_x[count - 1] == 1);
        for (size_t i = 1; i < count; i++)
            cr_assert_lt(subset.x[i - 1], subset.x[i]);
    }
    qinet_arena_clear(&g.arena);
}
