#include "cli/frame.h"

#include <cblas.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    EXIT_NOT_MET = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_UNDECIDED = 3,
    MAX_THREADS = 1024
};

#define CLI_COMMAND(name) extern const cli_command cli_##name##_command;
#include "cli/commands.def"
#undef CLI_COMMAND

const cli_command *const cli_commands[] = {
#define CLI_COMMAND(name) &cli_##name##_command,
#include "cli/commands.def"
    NULL};

static int exit_code(qinet_status status) {
    switch (status) {
    case QINET_OK:
        return EXIT_SUCCESS;
    case QINET_ERROR_TOLERANCE:
        return EXIT_NOT_MET;
    case QINET_ERROR_UNDECIDED:
        return EXIT_UNDECIDED;
    default:
        return EXIT_BAD_INPUT;
    }
}

static qinet_status find_command(const cli_command **command, const char *name,
                                 qinet_error *error) {
    cli_suggestion suggestion = {.word = name};
    for (const cli_command *const *known = cli_commands; *known; known++) {
        if (strcmp(name, (*known)->name) == 0) {
            *command = *known;
            return QINET_OK;
        }
        cli_consider(&suggestion, (*known)->name);
    }
    if (suggestion.nearest)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "unknown command '%.80s'; did you mean '%s'?", name, suggestion.nearest);
    return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "unknown command '%.80s'; see 'qinet --help'",
                      name);
}

static qinet_status set_threads(cli_run *run, qinet_error *error) {
    size_t threads = 0;
    QINET_TRY(cli_count(&threads, run, "--threads", 1, MAX_THREADS, error));
    run->control.threads = (int)threads;
    /* The matrices are small, and OpenBLAS's sums would depend on the number of its threads. */
    openblas_set_num_threads(1);
    return QINET_OK;
}

/* Fails now, and not after the work, if the result could not be saved. A pipe is left alone: to
 * open and close it would end its reader. */
static qinet_status check_output(const cli_run *run, qinet_error *error) {
    const char *path = cli_given(run, "--output");
    struct stat file;
    if (!path || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode)))
        return QINET_OK;
    if (strcmp(path, "-") == 0)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "-o takes a file's name, not -: standard output holds the report");
    qinet_output *output;
    QINET_TRY(qinet_output_open(&output, path, error));
    qinet_output_free(output);
    return QINET_OK;
}

/* Files are renamed last, so that no run that fails has replaced one. */
static qinet_status execute(cli_run *run, qinet_error *error) {
    QINET_TRY(set_threads(run, error));
    QINET_TRY(check_output(run, error));
    cli_progress_start(run);
    qinet_status status = run->command->run(run, error);
    cli_progress_stop();
    if (cli_interrupted())
        return QINET_FAIL(error, QINET_ERROR_CANCELLED, "interrupted");
    if (exit_code(status) == EXIT_BAD_INPUT)
        return status;
    for (size_t i = 0; status == QINET_OK && i < run->output_count; i++)
        QINET_TRY(qinet_output_flush(run->outputs[i], error));
    QINET_TRY(cli_report_print(run, error));
    for (size_t i = run->output_count; status == QINET_OK && i-- > 0;)
        status = qinet_output_commit(run->outputs[i], error);
    return status;
}

static bool is_one_of(const char *word, const char *a, const char *b) {
    return strcmp(word, a) == 0 || strcmp(word, b) == 0;
}

static qinet_status dispatch(cli_run *run, char **words, qinet_error *error) {
    QINET_TRY(cli_report_start(run, error));
    if (is_one_of(words[0], "--version", "-V")) {
        printf("qinet %s\n", qinet_version());
    } else if (is_one_of(words[0], "--help", "-h") || strcmp(words[0], "help") == 0) {
        if (words[1])
            QINET_TRY(find_command(&run->command, words[1], error));
        words[1] ? cli_print_help(run->command) : cli_print_overview(stdout);
    } else {
        QINET_TRY(find_command(&run->command, words[0], error));
        QINET_TRY(cli_read_arguments(run, words + 1, error));
        if (!cli_given(run, "--help"))
            return execute(run, error);
        cli_print_help(run->command);
    }
    return cli_report_print(run, error);
}

static void release(cli_run *run) {
    for (size_t i = 0; i < run->output_count; i++)
        qinet_output_free(run->outputs[i]);
    if (run->text)
        fclose(run->text);
    free(run->text_buffer);
    json_decref(run->json);
    qinet_network_free(run->network);
    qinet_function_free(run->function);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        cli_print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    /* Past a limit on file sizes, a write fails like any other and the temporary file goes. */
    signal(SIGXFSZ, SIG_IGN);
    /* A closed pipe ends the program as usual, but only once that file has gone. */
    sigset_t broken_pipe, mask;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &mask);

    cli_run run = {0};
    qinet_error error = {0};
    qinet_status status = dispatch(&run, argv + 1, &error);
    release(&run);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (status != QINET_OK) {
        fputs("qinet: ", stderr);
        cli_put_line(stderr, error.message);
    }
    if (status == QINET_ERROR_CANCELLED)
        cli_raise_interrupt();
    return exit_code(status);
}
