#include "tests/support/program.h"

#include <limits.h>
#include <stdarg.h>
#include <sys/wait.h>

static char command[8192];

const program_result *program_run(const char *format, ...) {
    static program_result result;
    cr_assert_not_null(getenv("QINET"), "set QINET to the absolute path of the program");
    char folder[PATH_MAX];
    cr_assert(getcwd(folder, sizeof folder) && strstr(folder, "/qinet-test-"),
              "the suite must enter a scratch folder, or tests will share their files");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);

    char line[sizeof command + 128];
    snprintf(line, sizeof line, "PATH=\"${QINET%%/*}:$PATH\"; (%s) </dev/null >.out 2>.err",
             command);
    int status = system(line); /* NOLINT(cert-env33-c): the shell is part of what is tested */

    free((char *)result.out);
    free((char *)result.err);
    json_decref(result.json);
    result.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    result.out = scratch_read(".out");
    result.err = scratch_read(".err");
    result.json = json_loads(result.out, 0, NULL);
    return &result;
}

const program_result *program_expect(int exit_code, const program_result *result) {
    cr_assert_eq(result->exit_code, exit_code, "%s: exit %d, not %d\n%.500s%.500s", command,
                 result->exit_code, exit_code, result->out, result->err);
    return result;
}

void program_expect_message(const char *words, const program_result *result) {
    cr_assert_not_null(strstr(result->err, words), "%s: no '%s' in: %.500s", command, words,
                       result->err);
}

json_t *program_member(const program_result *result, const char *key) {
    char path[128], *rest;
    snprintf(path, sizeof path, "%s", key);
    json_t *member = result->json;
    for (char *name = strtok_r(path, ".", &rest); name; name = strtok_r(NULL, ".", &rest))
        member = json_object_get(member, name);
    cr_assert_not_null(member, "%s: no %s in: %.500s", command, key, result->out);
    return member;
}

double program_number(const program_result *result, const char *key) {
    json_t *member = program_member(result, key);
    cr_assert(json_is_number(member), "%s: %s is not a number", command, key);
    return json_number_value(member);
}

const char *program_string(const program_result *result, const char *key) {
    json_t *member = program_member(result, key);
    cr_assert(json_is_string(member), "%s: %s is not a string", command, key);
    return json_string_value(member);
}
