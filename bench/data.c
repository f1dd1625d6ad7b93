/* Reading and fitting large tables: unsorted samples of Runge's function with noise. */
#include "bench/peer.h"
#include "bench/timing.h"
#include "src/support/random.h"
#include <qinet.h>
#include <unistd.h>

enum {
    MOST_ROWS_FOR_PEERS = 1000000
};

static qinet_error error;

static void require(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "bench/data: %s\n",
                *error.message ? error.message : "cannot write the table");
        exit(EXIT_FAILURE);
    }
}

static qinet_status runge(double *y, double *low, const double *x, size_t count, void *context,
                          qinet_error *fault) {
    (void)low, (void)context, (void)fault;
    for (size_t i = 0; i < count; i++)
        y[i] = 1 / (1 + 25 * x[i] * x[i]);
    return QINET_OK;
}

typedef struct {
    char path[32];
    qinet_table *table;
    qinet_network *network;
} job;

static void write_table(const job *j, size_t rows, double noise) {
    FILE *file = fopen(j->path, "w");
    require(file);
    fputs("x,y\n", file);
    qinet_random random = {1};
    for (size_t i = 0; i < rows; i++) {
        double x = qinet_random_uniform(&random, -1, 1), y;
        runge(&y, NULL, &x, 1, NULL, NULL);
        fprintf(file, "%.17g,%.17g\n", x,
                y + noise * qinet_random_uniform(&random, -sqrt(3), sqrt(3)));
    }
    require(fclose(file) == 0);
}

static void read_table(void *context) {
    job *j = context;
    qinet_table_free(j->table);
    require(qinet_table_load(&j->table, j->path, NULL, &error) == QINET_OK);
}

/* The least that a C program would do: it checks nothing, and keeps nothing. */
static void read_with_strtod(void *context) {
    FILE *file = fopen(((job *)context)->path, "r");
    require(file);
    volatile double sum = 0;
    for (char line[128], *end; fgets(line, sizeof line, file);) {
        sum += strtod(line, &end);
        sum += strtod(end + 1, NULL);
    }
    (void)sum;
    fclose(file);
}

static void fit(void *context) {
    job *j = context;
    qinet_network_free(j->network);
    require(qinet_fit_samples(&j->network, NULL, qinet_table_samples(j->table),
                              &(qinet_interval){-1, 1}, NULL, &error) == QINET_OK);
}

static void compare(job *j, size_t rows, double noise) {
    write_table(j, rows, noise);
    int repeats = rows > MOST_ROWS_FOR_PEERS ? 1 : 2;
    double reading = bench_best(read_table, j, repeats),
           plain = bench_best(read_with_strtod, j, repeats);
    double fitting = bench_best(fit, j, repeats), relative_l2, peers[3] = {NAN, NAN, NAN};
    require(qinet_relative_l2(&relative_l2, j->network, (qinet_target){runge, NULL}, &error) ==
            QINET_OK);
    char script[128];
    snprintf(script, sizeof script, "data_peers.py %s %g", j->path, noise);
    if (rows <= MOST_ROWS_FOR_PEERS)
        bench_peer(peers, 3, script);
    printf("%8zu %5.0e | %6.3f %6.3f %6.3f %4.1fx | %6.2f %5zu %7.1e | %6.2f %7.1e\n", rows, noise,
           reading, plain, peers[0], fmin(plain, peers[0]) / reading, fitting,
           qinet_network_parameters(j->network)->width, relative_l2, peers[1], peers[2]);
}

int main(void) {
    job j = {.path = "/tmp/qinet-bench-XXXXXX"};
    int descriptor = mkstemp(j.path);
    require(descriptor >= 0 && close(descriptor) == 0);
    puts("Tables of scattered samples of 1/(1+25x^2): seconds, and relative L2 error (nan: not "
         "run)\n"
         "               | reading                    | qinet_fit_samples    | FITPACK spline\n"
         "    rows noise |  qinet strtod  NumPy ratio |   time width   error |   time   error");
    compare(&j, 10000, 1e-3);
    compare(&j, 100000, 1e-10);
    compare(&j, 1000000, 1e-3);
    compare(&j, 10000000, 1e-3);
    remove(j.path);
    qinet_table_free(j.table);
    qinet_network_free(j.network);
    return 0;
}
