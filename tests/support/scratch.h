/* A folder for a test's files: TestSuite(name, .init = scratch_enter, .fini = scratch_leave). */
#ifndef QINET_TESTS_SCRATCH_H
#define QINET_TESTS_SCRATCH_H

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch_path[] = "/tmp/qinet-test-XXXXXX";

static inline void scratch_enter(void) {
    cr_assert_not_null(mkdtemp(scratch_path));
    cr_assert_eq(chdir(scratch_path), 0);
}

static inline int scratch_remove(const char *path, const struct stat *facts, int kind,
                                 struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static inline void scratch_leave(void) {
    nftw(scratch_path, scratch_remove, 8, FTW_DEPTH | FTW_PHYS);
}

static inline void scratch_write(const char *name, const char *text) {
    FILE *file = fopen(name, "wb");
    cr_assert_not_null(file);
    fputs(text, file);
    cr_assert_eq(fclose(file), 0);
}

/* The file's text, which the caller frees. */
static inline char *scratch_read(const char *name) {
    FILE *file = fopen(name, "rb");
    cr_assert_not_null(file, "there is no file %s", name);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *text = calloc(size + 1, 1);
    cr_assert_eq(fread(text, 1, size, file), size);
    fclose(file);
    return text;
}

#endif
