#include "tests/support/check.h"
#include "tests/support/scratch.h"
#include <glob.h>
#include <qinet/output.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

TestSuite(output, .init = scratch_enter, .fini = scratch_leave);

static qinet_output *start(const char *path, const char *text) {
    qinet_output *output;
    ASSERT_OK(qinet_output_open(&output, path, &error));
    fputs(text, qinet_output_stream(output));
    return output;
}

static void assert_holds(const char *path, const char *expected) {
    char *text = scratch_read(path);
    cr_assert_str_eq(text, expected);
    free(text);
    glob_t temporaries;
    cr_assert_eq(glob(".qinet*", 0, NULL, &temporaries), GLOB_NOMATCH);
}

Test(output, changes_nothing_until_it_is_committed) {
    scratch_write("file", "old");
    qinet_output *output = start("file", "new");
    ASSERT_OK(qinet_output_flush(output, &error));
    qinet_output_free(output);
    assert_holds("file", "old");
}

Test(output, follows_a_link_and_keeps_permissions) {
    scratch_write("file", "old");
    cr_assert(chmod("file", 0600) == 0 && symlink("file", "link") == 0);
    qinet_output *output = start("link", "new");
    ASSERT_OK(qinet_output_commit(output, &error));
    qinet_output_free(output);
    assert_holds("file", "new");
    struct stat facts;
    cr_assert(stat("file", &facts) == 0 && (facts.st_mode & 0777) == 0600);
}

Test(output, keeps_the_old_file_when_there_is_no_room) {
    scratch_write("file", "old");
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    qinet_output *output = start("file", "more than four bytes");
    qinet_status status = qinet_output_commit(output, NULL);
    qinet_output_free(output);
    setrlimit(RLIMIT_FSIZE, &before);
    cr_assert_eq(status, QINET_ERROR_IO);
    assert_holds("file", "old");
}

Test(output, refuses_a_folder_and_a_missing_folder) {
    qinet_output *output;
    ASSERT_FAILS(qinet_output_open(&output, ".", &error), QINET_ERROR_IO, "directory");
    ASSERT_FAILS(qinet_output_open(&output, "no/file", &error), QINET_ERROR_IO, "'no/file'");
    ASSERT_FAILS(qinet_output_open(&output, "", &error), QINET_ERROR_IO, "cannot write");
}
