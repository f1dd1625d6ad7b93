/* The progress line on a terminal, and Ctrl-C. */
#include "cli/frame.h"

#include <math.h>
#include <omp.h>
#include <signal.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
/* A line that a narrow terminal had wrapped could not be erased. */
#define UNWRAPPED(text) "\033[?7l" text "\033[?7h"

static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.1;

static volatile sig_atomic_t caught_signal;
static double next_drawing;
static bool drawn;

static void draw(const qinet_progress *progress) {
    char fraction[16] = "", width[32] = "", error[32] = "";
    if (!isnan(progress->fraction))
        snprintf(fraction, sizeof fraction, " %3.0f%%", 100 * progress->fraction);
    if (progress->width)
        snprintf(width, sizeof width, ", %zu neurons", progress->width);
    if (!isnan(progress->error))
        snprintf(error, sizeof error, ", error about %.1e", progress->error);
    fprintf(stderr, ERASE_LINE UNWRAPPED("%s%s%s%s"), progress->stage, fraction, width, error);
    drawn = true;
}

static bool on_progress(const qinet_progress *progress, void *context) {
    (void)context;
    double now = omp_get_wtime();
    if (now >= next_drawing) {
        draw(progress);
        next_drawing = now + REDRAW_SECONDS;
    }
    return !caught_signal;
}

static void on_signal(int number) {
    caught_signal = number;
}

/* A second signal ends the program at once. One that was ignored, as under nohup, stays so.
 * There is no SA_RESTART, so that a wait for input ends too. */
static void catch_once(int number) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    if (action.sa_handler == SIG_IGN)
        return;
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESETHAND;
    sigaction(number, &action, NULL);
}

void cli_progress_start(cli_run *run) {
    next_drawing = isatty(STDERR_FILENO) ? omp_get_wtime() + QUIET_SECONDS : INFINITY;
    run->control.progress = on_progress;
    catch_once(SIGINT);
    catch_once(SIGTERM);
}

void cli_progress_stop(void) {
    if (drawn)
        fputs(ERASE_LINE, stderr);
    drawn = false;
}

bool cli_interrupted(void) {
    return caught_signal != 0;
}

void cli_forget_interrupt(void) {
    caught_signal = 0;
}

void cli_raise_interrupt(void) {
    if (caught_signal)
        raise(caught_signal);
}
