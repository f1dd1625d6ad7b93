/* The paper's experiments, as independent jobs. docs/paper.md shows the results. */
#ifndef QINET_BENCH_PAPER_H
#define QINET_BENCH_PAPER_H

#include <qinet_ref.h>
#include <stdio.h>

typedef struct {
    const char *name, *expression;
} paper_target;

/* The first is sin(2 pi x), which most experiments use. */
enum {
    PAPER_TARGETS = 4
};
extern const paper_target paper_targets[PAPER_TARGETS];

#define PAPER_INTERVAL ((qinet_interval){-1, 1})

typedef struct paper_job paper_job;

struct paper_job {
    char name[64];
    /* Writes rows for the function of paper_targets[target]. */
    qinet_status (*run)(FILE *rows, const paper_job *job, const qinet_function *f,
                        qinet_error *error);
    size_t target;
    /* What these mean is up to `run`. */
    int method, kernel;
    size_t size;
};

/* The jobs of a sweep, whose networks are at most this wide. */
typedef struct {
    size_t max_width;
    paper_job *jobs;
    size_t count;
} paper_sweep;

/* Adds the job under this name. */
void paper_add(paper_sweep *sweep, paper_job job, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Within a series, jobs are added in the order of their points. */
void paper_add_training(paper_sweep *sweep);
void paper_add_construction(paper_sweep *sweep);
void paper_add_basis(paper_sweep *sweep);
void paper_add_table(paper_sweep *sweep);

/* A point of a panel, such as "3a". */
void paper_point(FILE *rows, const char *panel, const char *series, double x, double y);

/* A row of table 1. */
void paper_table_row(FILE *rows, const char *construction, size_t width, double largest_weight,
                     double error);

/* The largest of |w|, |b|, |v| and |c|. */
double paper_largest_weight(const qinet_network *network);

/* The points that a network adds to figures 1c, 5, 6 and 7. The last two have a panel, 'a' or 'b',
 * for each kind of network. */
qinet_status paper_diagnose(FILE *rows, const char *series, char panel,
                            const qinet_network *network, const qinet_function *f,
                            qinet_error *error);

#endif
