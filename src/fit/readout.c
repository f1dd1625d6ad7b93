#include "src/fit/readout.h"

#include "src/fit/basis.h"
#include "src/fit/frontal.h"
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = QINET_BASIS_POINTS,
    MAX_ROUNDS = 6
};

/* The matrix leaves out the tails that are below this share of the ridge, or of 1e-9. */
#define NEGLIGIBLE_TAIL 0.02
#define LARGEST_CUTOFF_RIDGE 1e-9
/* Refinement goes on while a round leaves at most this share of the residual's norm. */
#define WORTHWHILE_GAIN 0.8

/* Each block of the matrix holds BLOCK points, and then the ridge rows of the neurons whose centres
 * lie among them. Values are scaled by 2^-exponent, so that residuals cannot underflow. */
typedef struct {
    qinet_points points;
    qinet_basis basis;
    double ridge;
    int exponent;
    size_t block_count;
    size_t *starts;        /* the first row of each block */
    size_t *first_neurons; /* the first neuron whose ridge row is in each block */
    qinet_run *runs;
    qinet_frontal *factors;
    double *outer, *best;      /* v, then c */
    double *residuals, *right; /* one for each point, and one for each row */
    double *coefficients;
    qinet_dd *scratch;
} problem;

static size_t points_in(const problem *p, size_t block) {
    return block + 1 < p->block_count ? BLOCK : p->points.count - block * BLOCK;
}

static double weight_of(const problem *p, size_t point) {
    return p->points.weights ? p->points.weights[point] : 1;
}

static double ridge_of(const problem *p, size_t neuron) {
    return p->ridge * p->basis.grid->penalties[neuron];
}

/* The last block at whose first point the neuron's argument is at most z; else block 0. */
static size_t block_at(const problem *p, size_t neuron, double z) {
    double w = p->basis.grid->slopes[neuron], b = p->basis.grid->biases[neuron];
    size_t lower = 0, upper = p->block_count;
    while (upper - lower > 1) {
        size_t middle = (lower + upper) / 2, i = middle * BLOCK;
        double low = p->points.x_low ? p->points.x_low[i] : 0;
        *(fma(w, p->points.x[i], b) + w * low <= z ? &lower : &upper) = middle;
    }
    return lower;
}

static void widen(qinet_run *run, size_t first, size_t last) {
    run->first = first < run->first ? first : run->first;
    run->last = last > run->last ? last : run->last;
}

static void find_structure(problem *p) {
    const qinet_grid *grid = p->basis.grid;
    double reach =
        qinet_grid_reach(grid->activation, NEGLIGIBLE_TAIL * fmin(p->ridge, LARGEST_CUTOFF_RIDGE));
    for (size_t k = 0; k <= grid->width; k++) {
        qinet_support support = qinet_basis_support(&p->basis, k);
        p->runs[k] = (qinet_run){support.open_left ? 0 : p->block_count - 1,
                                 support.open_right ? p->block_count - 1 : 0};
        for (size_t j = support.first; j <= support.last; j++)
            widen(&p->runs[k], block_at(p, j, -reach), block_at(p, j, reach));
    }

    size_t neuron = 0;
    for (size_t block = 0; block < p->block_count; block++) {
        for (; neuron < grid->width && block_at(p, neuron, 0) <= block; neuron++) {
            double factors[3];
            for (size_t i = qinet_basis_weight_factors(factors, &p->basis, neuron); i-- > 0;)
                widen(&p->runs[neuron + 1 - i], block, block);
        }
        p->first_neurons[block + 1] = neuron;
        p->starts[block + 1] = block * BLOCK + points_in(p, block) + neuron;
    }
}

static void fill(const qinet_block *block, void *context) {
    const problem *p = context;
    size_t first = block->index * BLOCK, count = points_in(p, block->index);
    qinet_basis_values(block->entries, block->place, block->rows, &p->basis, block->columns,
                       block->column_count, p->points.x + first,
                       p->points.x_low ? p->points.x_low + first : NULL, count);
    if (p->points.weights)
        for (size_t k = 0; k < block->column_count; k++)
            for (size_t i = 0; i < count; i++)
                block->entries[k * block->rows + i] *= p->points.weights[first + i];

    for (size_t row = count, j = p->first_neurons[block->index]; row < block->rows; row++, j++) {
        double factors[3];
        for (size_t i = qinet_basis_weight_factors(factors, &p->basis, j); i-- > 0;)
            block->entries[block->place[j + 1 - i] * block->rows + row] =
                ridge_of(p, j) * factors[i];
    }
}

static qinet_parameters parameters_of(const problem *p, const double *outer) {
    const qinet_grid *grid = p->basis.grid;
    return (qinet_parameters){grid->activation, grid->interval, grid->width,        grid->slopes,
                              grid->biases,     outer,          outer[grid->width], NULL};
}

static double right_norm(const problem *p) {
    double sum = 0;
    for (size_t row = 0; row < p->starts[p->block_count]; row++)
        sum += p->right[row] * p->right[row];
    return sqrt(sum);
}

/* Subtracts the network's values, which are in the scratch space. */
static void form_right_side(problem *p) {
    double *row = p->right;
    for (size_t block = 0; block < p->block_count; block++) {
        for (size_t i = block * BLOCK; i < block * BLOCK + points_in(p, block); i++) {
            double low = p->points.y_low ? scalbn(p->points.y_low[i], -p->exponent) : 0;
            p->residuals[i] = (scalbn(p->points.y[i], -p->exponent) - p->scratch[i].high) +
                              (low - p->scratch[i].low);
            *row++ = weight_of(p, i) * p->residuals[i];
        }
        for (size_t j = p->first_neurons[block]; j < p->first_neurons[block + 1]; j++)
            *row++ = -ridge_of(p, j) * p->outer[j];
    }
}

/* Starts from the constant halfway between the extreme values, so that an offset costs nothing. */
static void start(problem *p) {
    double least = p->points.y[0], most = least;
    for (size_t i = 1; i < p->points.count; i++) {
        least = fmin(least, p->points.y[i]);
        most = fmax(most, p->points.y[i]);
    }
    (void)frexp(fmax(most, -least), &p->exponent);
    double middle = (scalbn(least, -p->exponent) + scalbn(most, -p->exponent)) / 2;
    p->outer[p->basis.grid->width] = middle;
    for (size_t i = 0; i < p->points.count; i++)
        p->scratch[i] = (qinet_dd){middle, 0};
}

/* Leaves the best weights in p->best, and their residuals in the caller's array. */
static qinet_status refine(problem *p, double *residuals, const qinet_control *control,
                           qinet_error *error) {
    double least = INFINITY;
    start(p);
    for (int round = 0;; round++) {
        form_right_side(p);
        double norm = right_norm(p);
        if (round == 0 || norm < least) {
            memcpy(p->best, p->outer, (p->basis.grid->width + 1) * sizeof *p->best);
            for (size_t i = 0; residuals && i < p->points.count; i++)
                residuals[i] = scalbn(p->residuals[i], p->exponent);
        }
        if (round == MAX_ROUNDS || !(norm > 0 && norm < WORTHWHILE_GAIN * least))
            return QINET_OK;
        least = norm;
        qinet_frontal_solve(p->coefficients, p->factors, p->right);
        if (round > 0 && right_norm(p) > WORTHWHILE_GAIN * norm)
            return QINET_OK;
        qinet_basis_add(p->outer, p->scratch, &p->basis, p->coefficients);
        qinet_parameters network = parameters_of(p, p->outer);
        QINET_TRY(qinet_network_values_sorted_dd(p->scratch, &network, 0, p->points.x,
                                                 p->points.x_low, p->points.count, control, error));
    }
}

static qinet_status solve(qinet_network **network, double *residuals, problem *p,
                          const qinet_control *control, qinet_error *error) {
    size_t columns = p->basis.grid->width + 1, count = p->points.count;
    p->block_count = (count + BLOCK - 1) / BLOCK;
    p->starts = calloc(2 * (p->block_count + 1), sizeof *p->starts);
    p->runs = calloc(columns, sizeof *p->runs);
    p->outer = calloc(4 * columns + 2 * count, sizeof *p->outer);
    p->scratch = calloc(count > columns ? count : columns, sizeof *p->scratch);
    if (!p->starts || !p->runs || !p->outer || !p->scratch)
        return QINET_OUT_OF_MEMORY(error);
    p->first_neurons = p->starts + p->block_count + 1;
    p->best = p->outer + columns;
    p->coefficients = p->best + columns;
    p->residuals = p->coefficients + columns;
    p->right = p->residuals + count;

    find_structure(p);
    qinet_sparse_matrix matrix = {p->block_count, columns, p->starts, p->runs, fill, p};
    QINET_TRY(qinet_frontal_new(&p->factors, &matrix, control, error));
    QINET_TRY(refine(p, residuals, control, error));
    for (size_t j = 0; j < columns; j++) {
        p->best[j] = scalbn(p->best[j], p->exponent);
        if (!isfinite(p->best[j]))
            return QINET_FAIL(error, QINET_ERROR_LIMIT,
                              "the values are so large that the network's weights overflow");
    }
    qinet_parameters parameters = parameters_of(p, p->best);
    return qinet_network_new(network, &parameters, error);
}

qinet_status qinet_readout(qinet_network **network, double *residuals, const qinet_grid *grid,
                           qinet_points points, double ridge, const qinet_control *control,
                           qinet_error *error) {
    if (points.count == 0)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there are no points to fit");
    problem p = {.points = points, .ridge = ridge};
    QINET_TRY(qinet_basis_init(&p.basis, grid, error));
    qinet_status status = solve(network, residuals, &p, control, error);
    qinet_basis_clear(&p.basis);
    qinet_frontal_free(p.factors);
    free(p.starts);
    free(p.runs);
    free(p.outer);
    free(p.scratch);
    return status;
}
