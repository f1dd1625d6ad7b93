#include "src/fit/frontal.h"

#include <lapacke.h>
#include <math.h>
#include <qinet/fit.h>
#include <stdlib.h>
#include <string.h>

enum {
    PANEL = 16,               /* reflectors that LAPACK applies at once */
    WORK_PER_REPORT = 1 << 27 /* in multiplications */
};

/* What one block leaves behind. Its front is ordered by the columns' last blocks, so those that it
 * finishes come first, and newcomers can be slipped in without spoiling the triangle. */
typedef struct {
    size_t rows, size, finished;
    size_t *columns;
    double *reflectors; /* rows by size */
    double *panels;     /* PANEL by size */
    double *triangle;   /* the finished rows of R: finished by size */
} stage;

struct qinet_frontal {
    size_t stage_count, column_count, largest;
    stage *stages;
    size_t *indices; /* holds every stage's columns */
    double *numbers; /* holds every stage's matrices */
    double *work;    /* (PANEL + 1) * largest */
};

void qinet_frontal_free(qinet_frontal *factors) {
    if (!factors)
        return;
    free(factors->stages);
    free(factors->indices);
    free(factors->numbers);
    free(factors->work);
    free(factors);
}

static qinet_status allocate_stages(qinet_frontal *f, const qinet_sparse_matrix *matrix,
                                    qinet_error *error) {
    for (size_t k = 0; k < matrix->column_count; k++) {
        f->stages[matrix->runs[k].first].size++;
        f->stages[matrix->runs[k].last].finished++;
    }
    size_t indices = 0, numbers = 0;
    f->largest = 1;
    for (size_t i = 0; i < f->stage_count; i++) {
        stage *s = &f->stages[i];
        s->rows = matrix->starts[i + 1] - matrix->starts[i];
        s->size += i ? s[-1].size - s[-1].finished : 0;
        indices += s->size;
        numbers += (s->rows + PANEL + s->finished) * s->size;
        f->largest = s->size > f->largest ? s->size : f->largest;
    }
    double bytes = sizeof(double) * (numbers + indices + 2.0 * f->largest * f->largest);
    if (bytes > QINET_FIT_MAX_MEMORY)
        return QINET_FAIL(error, QINET_ERROR_LIMIT,
                          "the least-squares problem needs %.3g GiB, and the limit is %.3g GiB",
                          bytes * 0x1p-30, QINET_FIT_MAX_MEMORY * 0x1p-30);
    f->indices = calloc(indices + 1, sizeof *f->indices);
    f->numbers = calloc(numbers + 1, sizeof *f->numbers);
    f->work = calloc((PANEL + 1) * f->largest, sizeof *f->work);
    if (!f->indices || !f->numbers || !f->work)
        return QINET_OUT_OF_MEMORY(error);

    size_t *index = f->indices;
    double *number = f->numbers;
    for (stage *s = f->stages; s < f->stages + f->stage_count; s++) {
        s->columns = index;
        s->reflectors = number;
        s->panels = s->reflectors + s->rows * s->size;
        s->triangle = s->panels + PANEL * s->size;
        index += s->size;
        number = s->triangle + s->finished * s->size;
    }
    return QINET_OK;
}

/* Lists the columns of each front in ascending order. */
static void list_columns(qinet_frontal *f, const qinet_run *runs) {
    for (size_t i = 0; i < f->stage_count; i++)
        f->stages[i].size = 0;
    for (size_t k = 0; k < f->column_count; k++)
        for (stage *s = f->stages + runs[k].first; s <= f->stages + runs[k].last; s++)
            s->columns[s->size++] = k;
}

/* A stable insertion sort by last block, for a list that is nearly in order. */
static void order_front(stage *s, const qinet_run *runs) {
    for (size_t i = 1; i < s->size; i++) {
        size_t column = s->columns[i], j = i;
        for (; j > 0 && runs[s->columns[j - 1]].last > runs[column].last; j--)
            s->columns[j] = s->columns[j - 1];
        s->columns[j] = column;
    }
}

/* Spreads the unfinished part of the previous triangle over the new front. */
static void inherit(double *triangle, size_t size, const size_t *place, const stage *previous,
                    const double *old) {
    for (size_t j = previous->finished; j < previous->size; j++) {
        double *column = triangle + place[previous->columns[j]] * size;
        for (size_t i = previous->finished; i <= j; i++)
            column[place[previous->columns[i]]] = old[j * previous->size + i];
    }
}

static int panel_of(const stage *s) {
    return s->size < PANEL ? (int)s->size : PANEL;
}

/* `triangles` has room for two of the largest fronts, and `indices` for every column twice. */
static qinet_status sweep(qinet_frontal *f, const qinet_sparse_matrix *matrix, double *triangles,
                          size_t *indices, const qinet_control *control, qinet_error *error) {
    size_t *place = indices, *ascending = indices + f->column_count;
    size_t area = f->largest * f->largest, work = 0;
    for (size_t i = 0; i < f->stage_count; i++) {
        stage *s = &f->stages[i];
        size_t n = s->size;
        memcpy(ascending, s->columns, n * sizeof *ascending);
        order_front(s, matrix->runs);
        for (size_t j = 0; j < n; j++)
            place[s->columns[j]] = j;

        double *triangle = triangles + i % 2 * area;
        memset(triangle, 0, n * n * sizeof *triangle);
        if (i > 0)
            inherit(triangle, n, place, s - 1, triangles + (i - 1) % 2 * area);
        matrix->fill(&(qinet_block){i, s->rows, ascending, n, place, s->reflectors},
                     matrix->context);
        LAPACKE_dtpqrt_work(LAPACK_COL_MAJOR, (int)s->rows, (int)n, 0, panel_of(s), triangle,
                            (int)n, s->reflectors, (int)s->rows, s->panels, PANEL, f->work);
        for (size_t j = 0; j < n; j++)
            memcpy(s->triangle + j * s->finished, triangle + j * n, s->finished * sizeof *triangle);

        work += s->rows * n * n;
        if (work >= WORK_PER_REPORT) {
            qinet_progress progress = {"fitting", (double)i / f->stage_count, f->column_count - 1,
                                       NAN};
            QINET_TRY(qinet_control_report(control, progress, error));
            work = 0;
        }
    }
    return QINET_OK;
}

static qinet_status factor(qinet_frontal *f, const qinet_sparse_matrix *matrix,
                           const qinet_control *control, qinet_error *error) {
    f->stage_count = matrix->block_count;
    f->column_count = matrix->column_count;
    f->stages = calloc(f->stage_count, sizeof *f->stages);
    if (!f->stages)
        return QINET_OUT_OF_MEMORY(error);
    QINET_TRY(allocate_stages(f, matrix, error));
    list_columns(f, matrix->runs);

    double *triangles = malloc(2 * f->largest * f->largest * sizeof *triangles);
    size_t *indices = malloc((f->column_count + f->largest) * sizeof *indices);
    qinet_status status = triangles && indices
                              ? sweep(f, matrix, triangles, indices, control, error)
                              : QINET_OUT_OF_MEMORY(error);
    free(triangles);
    free(indices);
    return status;
}

qinet_status qinet_frontal_new(qinet_frontal **factors, const qinet_sparse_matrix *matrix,
                               const qinet_control *control, qinet_error *error) {
    qinet_frontal *f = calloc(1, sizeof *f);
    qinet_status status = f ? factor(f, matrix, control, error) : QINET_OUT_OF_MEMORY(error);
    if (status == QINET_OK)
        *factors = f;
    else
        qinet_frontal_free(f);
    return status;
}

void qinet_frontal_solve(double *solution, qinet_frontal *factors, double *right) {
    const stage *first = factors->stages, *end = first + factors->stage_count;
    double *front = factors->work, *work = front + factors->largest;

    /* The transpose of Q times the right-hand side: each column keeps the entry of its row of R. */
    memset(solution, 0, factors->column_count * sizeof *solution);
    for (const stage *s = first; s < end; right += s->rows, s++) {
        for (size_t j = 0; j < s->size; j++)
            front[j] = solution[s->columns[j]];
        LAPACKE_dtpmqrt_work(LAPACK_COL_MAJOR, 'L', 'T', (int)s->rows, 1, (int)s->size, 0,
                             panel_of(s), s->reflectors, (int)s->rows, s->panels, PANEL, front,
                             (int)s->size, right, (int)s->rows, work);
        for (size_t j = 0; j < s->size; j++)
            solution[s->columns[j]] = front[j];
    }

    for (const stage *s = end; s-- > first;) {
        for (size_t i = 0; i < s->finished; i++)
            front[i] = solution[s->columns[i]];
        for (size_t j = s->size; j-- > 0;) {
            const double *column = s->triangle + j * s->finished;
            double *unknown = &solution[s->columns[j]];
            if (j < s->finished)
                *unknown = column[j] != 0 ? front[j] / column[j] : 0;
            for (size_t i = 0; i < j && i < s->finished; i++)
                front[i] -= column[i] * *unknown;
        }
    }
}
