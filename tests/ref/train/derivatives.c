/* The Jacobian and the gradient, against their values in ball arithmetic. */
#include "ref/network/activation.h"
#include "src/train/jacobian.h"
#include "src/train/loss.h"
#include "tests/src/train/fixture.h"

enum {
    WIDTH = 7,
    SIZE = 3 * WIDTH + 1,
    PRECISION = 128
};

/* The network at x, and its derivatives with respect to the parameters. */
static void enclose_row(arb_t value, arb_ptr row, const qinet_parameters *network, double x) {
    arb_ptr series = _arb_vec_init(2), scratch = _arb_vec_init(3);
    arb_ptr point = scratch, z = scratch + 1, number = scratch + 2;
    arb_set_d(point, x);
    arb_set_d(value, network->constant);
    for (size_t j = 0; j < WIDTH; j++) {
        arb_set_d(z, network->biases[j]);
        arb_set_d(number, network->slopes[j]);
        arb_addmul(z, number, point, PRECISION);
        qinet_activation_series(series, network->activation, z, 2, PRECISION);
        arb_set_d(number, network->weights[j]);
        arb_addmul(value, number, series, PRECISION);
        arb_mul(row + WIDTH + j, number, series + 1, PRECISION);
        arb_mul(row + j, row + WIDTH + j, point, PRECISION);
        arb_set(row + 2 * WIDTH + j, series);
    }
    arb_one(row + 3 * WIDTH);
    _arb_vec_clear(series, 2);
    _arb_vec_clear(scratch, 3);
}

static void assert_near(double computed, const arb_t exact) {
    double middle = arf_get_d(arb_midref(exact), ARF_RND_NEAR);
    cr_assert_lt(mag_get_d(arb_radref(exact)), 1e-25);
    cr_assert_float_eq(computed, middle, 16 * DBL_EPSILON * fmax(1, fabs(middle)));
}

static void check(qinet_activation activation, size_t count) {
    table t;
    qinet_arena arena = {0};
    qinet_samples samples = tabulate(&t, sine);
    samples.count = count;
    qinet_search search = search_on(&arena, samples, activation, WIDTH);
    const qinet_training_set *set = &search.set;
    qinet_loss loss;
    qinet_loss_allocate(&loss, &arena, &search);
    double *jacobian = qinet_arena_take(&arena, count, SIZE);
    qinet_loss_begin(&loss, &search);
    for (size_t j = 0; j < WIDTH; j++)
        loss.point[j] *= (double)j;
    qinet_loss_evaluate(&loss);
    qinet_parameters network = qinet_set_standard_view(set, loss.point, WIDTH);
    qinet_jacobian(jacobian, &network, set->standard_x, count);

    arb_ptr row = _arb_vec_init(SIZE), gradient = _arb_vec_init(SIZE), scratch = _arb_vec_init(3);
    arb_ptr residual = scratch, y = scratch + 1, squares = scratch + 2;
    for (size_t i = 0; i < count; i++) {
        enclose_row(residual, row, &network, set->standard_x[i]);
        for (size_t k = 0; k < SIZE; k++)
            assert_near(jacobian[k * count + i], row + k);
        arb_set_d(y, set->standard_y[i]);
        arb_sub(residual, residual, y, PRECISION);
        arb_addmul(squares, residual, residual, PRECISION);
        _arb_vec_scalar_addmul(gradient, row, SIZE, residual, PRECISION);
    }
    arb_div_ui(squares, squares, count, PRECISION);
    assert_near(loss.value, squares);
    for (size_t k = 0; k < SIZE; k++) {
        arb_div_ui(gradient + k, gradient + k, count, PRECISION);
        assert_near(loss.gradient[k] / 2, gradient + k);
    }
    _arb_vec_clear(row, SIZE);
    _arb_vec_clear(gradient, SIZE);
    _arb_vec_clear(scratch, 3);
    qinet_arena_clear(&arena);
}

Test(train_derivatives, match_the_enclosures_for_every_activation) {
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        check(a, 5);
        check(a, 201);
    }
    flint_cleanup();
}
