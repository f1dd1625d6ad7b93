#include "src/train/loss.h"

#include "src/train/jacobian.h"
#include <cblas.h>
#include <string.h>

enum {
    BLOCK = 128,       /* samples at a time, so that the features stay in the cache */
    FEATURE_COST = 30, /* the operations for one neuron at one sample */
};

double qinet_loss_allocate(qinet_loss *loss, qinet_arena *arena, const qinet_search *search) {
    *loss = (qinet_loss){.set = &search->set, .width = search->width};
    loss->size = 3 * loss->width + 1;
    loss->point = qinet_arena_take(arena, loss->size, 1);
    loss->gradient = qinet_arena_take(arena, loss->size, 1);
    loss->features = qinet_arena_take(arena, BLOCK, loss->width);
    loss->first = qinet_arena_take(arena, BLOCK, loss->width);
    return (double)FEATURE_COST * loss->width * search->set.count;
}

/* sum += matrix^T vector. */
static void accumulate(double *sum, const double *matrix, const double *vector, size_t rows,
                       size_t columns) {
    cblas_dgemv(CblasColMajor, CblasTrans, rows, columns, 1, matrix, rows, vector, 1, 1, sum, 1);
}

/* Adds one block's share of the sum of squares and of J^T r, but for the factors v_j. */
static void add_block(qinet_loss *loss, const double *x, const double *y, size_t count) {
    size_t width = loss->width;
    qinet_parameters network = qinet_set_standard_view(loss->set, loss->point, width);
    qinet_features(loss->features, loss->first, &network, x, count);

    double residual[BLOCK], moment[BLOCK];
    for (size_t i = 0; i < count; i++)
        residual[i] = network.constant - y[i];
    cblas_dgemv(CblasColMajor, CblasNoTrans, count, width, 1, loss->features, count,
                network.weights, 1, 1, residual, 1);
    double squares = 0, sum = 0;
    for (size_t i = 0; i < count; i++) {
        moment[i] = residual[i] * x[i];
        squares += residual[i] * residual[i];
        sum += residual[i];
    }

    loss->value += squares;
    accumulate(loss->gradient, loss->first, moment, count, width);
    accumulate(loss->gradient + width, loss->first, residual, count, width);
    accumulate(loss->gradient + 2 * width, loss->features, residual, count, width);
    loss->gradient[3 * width] += sum;
}

void qinet_loss_evaluate(qinet_loss *loss) {
    const qinet_training_set *set = loss->set;
    loss->value = 0;
    memset(loss->gradient, 0, loss->size * sizeof *loss->gradient);
    for (size_t i = 0; i < set->count; i += BLOCK)
        add_block(loss, set->standard_x + i, set->standard_y + i,
                  set->count - i < BLOCK ? set->count - i : BLOCK);

    const double *weights = loss->point + 2 * loss->width;
    for (size_t j = 0; j < loss->width; j++) {
        loss->gradient[j] *= weights[j];
        loss->gradient[loss->width + j] *= weights[j];
    }
    loss->value /= (double)set->count;
    cblas_dscal(loss->size, 2 / (double)set->count, loss->gradient, 1);
}

void qinet_loss_begin(qinet_loss *loss, const qinet_search *search) {
    qinet_set_to_standard(loss->point, loss->set, search->parameters, loss->width);
    qinet_loss_evaluate(loss);
}

void qinet_loss_publish(qinet_search *search, const qinet_loss *loss) {
    const qinet_training_set *set = loss->set;
    qinet_set_from_standard(search->parameters, set, loss->point, loss->width);
    search->error = sqrt(loss->value * (double)set->count) * set->y_axis.radius / set->norm;
    search->expected = search->error;
}
