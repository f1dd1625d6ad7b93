/* Running the qinet program as a user does, from a shell in a scratch folder. */
#ifndef QINET_TESTS_PROGRAM_H
#define QINET_TESTS_PROGRAM_H

#include "tests/support/scratch.h"
#include <jansson.h>

typedef struct {
    int exit_code;
    const char *out, *err;
    json_t *json; /* what `out` holds, or NULL */
} program_result;

/* Runs a shell command line in which `qinet` is the program under test, which $QINET names.
 * The result lives until the next run. */
const program_result *program_run(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs it and asserts its exit code. */
#define PROGRAM_EXITS(code, ...) program_expect(code, program_run(__VA_ARGS__))
const program_result *program_expect(int exit_code, const program_result *result);

/* Asserts the exit code, and that the message on stderr holds these words. */
#define PROGRAM_SAYS(code, words, ...)                                                             \
    program_expect_message(words, PROGRAM_EXITS(code, __VA_ARGS__))
void program_expect_message(const char *words, const program_result *result);

/* A member of the JSON output, which must be there. "error.upper" is upper within error. */
json_t *program_member(const program_result *result, const char *key);
double program_number(const program_result *result, const char *key);
const char *program_string(const program_result *result, const char *key);

#endif
