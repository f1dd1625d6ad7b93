/* Lists the jobs, runs some, or collects their rows, in the current folder. A job that has run has
 * a file in jobs/, which appears whole or not at all, so a sweep can be stopped and resumed. */
#include "bench/paper/paper.h"

#include <cblas.h>
#include <errno.h>
#include <omp.h>
#include <qinet/arb.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    QUICK_WIDTH = 256,
    FULL_WIDTH = 2048,
    MAX_JOBS = 512,
    FIGURES = 7,
    LINE = 256
};

const paper_target paper_targets[PAPER_TARGETS] = {{"sin", "sin(2*pi*x)"},
                                                   {"exp", "exp(x)"},
                                                   {"runge", "1/(1+25*x^2)"},
                                                   {"expsin", "exp(sin(3*pi*x))"}};

void paper_add(paper_sweep *sweep, paper_job job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(job.name, sizeof job.name, format, arguments);
    va_end(arguments);
    if (sweep->count < MAX_JOBS)
        sweep->jobs[sweep->count] = job;
    sweep->count++;
}

/* Each row starts with the name of the file that it is collected in. */
void paper_point(FILE *rows, const char *panel, const char *series, double x, double y) {
    fprintf(rows, "figure%c,%s,%s,%.9g,%.9g\n", panel[0], panel + 1, series, x, y);
}

void paper_table_row(FILE *rows, const char *construction, size_t width, double largest_weight,
                     double error) {
    fprintf(rows, "table1,%s,%zu,%.3g,%.3g\n", construction, width, largest_weight, error);
}

static void job_path(char path[LINE], const paper_job *job) {
    snprintf(path, LINE, "jobs/%s.csv", job->name);
}

static qinet_status run_job(const paper_job *job, qinet_error *error) {
    char path[LINE];
    job_path(path, job);
    if (access(path, F_OK) == 0)
        return QINET_OK;
    if (mkdir("jobs", S_IRWXU | S_IRWXG | S_IRWXO) != 0 && errno != EEXIST)
        return QINET_FAIL(error, QINET_ERROR_IO, "cannot make jobs/: %s", strerror(errno));

    qinet_function *f;
    qinet_output *output = NULL;
    QINET_TRY(qinet_function_parse(&f, paper_targets[job->target].expression, error));
    qinet_status status = qinet_output_open(&output, path, error);
    if (status == QINET_OK)
        status = job->run(qinet_output_stream(output), job, f, error);
    if (status == QINET_OK)
        status = qinet_output_commit(output, error);
    qinet_output_free(output);
    qinet_function_free(f);
    return status == QINET_OK ? status
                              : QINET_FAIL(error, status, "%s: %s", job->name, error->message);
}

static qinet_status run_named(const paper_sweep *sweep, const char *name, qinet_error *error) {
    for (size_t i = 0; i < sweep->count; i++)
        if (strcmp(sweep->jobs[i].name, name) == 0)
            return run_job(&sweep->jobs[i], error);
    return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there is no job '%s'", name);
}

static qinet_status copy_rows(FILE *csv, const char *stem, const paper_job *job,
                              qinet_error *error) {
    char path[LINE], line[LINE];
    job_path(path, job);
    FILE *rows = fopen(path, "r");
    if (!rows)
        return QINET_FAIL(error, QINET_ERROR_IO, "the job %s has not run", job->name);
    size_t length = strlen(stem);
    while (fgets(line, sizeof line, rows))
        if (strncmp(line, stem, length) == 0)
            fputs(line + length + 1, csv);
    fclose(rows);
    return QINET_OK;
}

static qinet_status collect_file(const paper_sweep *sweep, const char *stem, const char *header,
                                 qinet_error *error) {
    char path[LINE];
    snprintf(path, sizeof path, "%s.csv", stem);
    qinet_output *output;
    QINET_TRY(qinet_output_open(&output, path, error));
    fprintf(qinet_output_stream(output), "%s\n", header);
    qinet_status status = QINET_OK;
    for (size_t i = 0; i < sweep->count && status == QINET_OK; i++)
        status = copy_rows(qinet_output_stream(output), stem, &sweep->jobs[i], error);
    if (status == QINET_OK)
        status = qinet_output_commit(output, error);
    qinet_output_free(output);
    return status;
}

static qinet_status collect(const paper_sweep *sweep, qinet_error *error) {
    for (int figure = 1; figure <= FIGURES; figure++) {
        char stem[sizeof "figure1"];
        snprintf(stem, sizeof stem, "figure%d", figure);
        QINET_TRY(collect_file(sweep, stem, "panel,series,x,y", error));
    }
    return collect_file(sweep, "table1", "construction,width,largest_weight,max_error", error);
}

static qinet_status dispatch(const char *command, const char *operand, qinet_error *error) {
    static paper_job jobs[MAX_JOBS];
    bool quick = strcmp(operand, "quick") == 0, names_sweep = quick || strcmp(operand, "full") == 0;
    paper_sweep sweep = {quick ? QUICK_WIDTH : FULL_WIDTH, jobs, 0};
    paper_add_construction(&sweep);
    paper_add_basis(&sweep);
    paper_add_table(&sweep);
    paper_add_training(&sweep);
    if (sweep.count > MAX_JOBS)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "%zu jobs are too many", sweep.count);

    if (strcmp(command, "run") == 0)
        return run_named(&sweep, operand, error);
    if (strcmp(command, "collect") == 0 && names_sweep)
        return collect(&sweep, error);
    if (strcmp(command, "list") != 0 || !names_sweep)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "usage: paper list quick|full, paper run JOB, paper collect quick|full");
    for (size_t i = 0; i < sweep.count; i++)
        puts(jobs[i].name);
    return QINET_OK;
}

int main(int argc, char **argv) {
    /* Jobs run side by side, each on one core. */
    openblas_set_num_threads(1);
    omp_set_num_threads(1);
    qinet_error error;
    qinet_status status = argc == 3 ? dispatch(argv[1], argv[2], &error) : dispatch("", "", &error);
    flint_cleanup();
    if (status != QINET_OK)
        fprintf(stderr, "paper: %s\n", error.message);
    return status != QINET_OK;
}
