/* Assertions for calls that return a status. Both supply a variable `error` to the call. */
#ifndef QINET_TESTS_CHECK_H
#define QINET_TESTS_CHECK_H

#include <criterion/criterion.h>
#include <qinet/status.h>
#include <string.h>

#define ASSERT_OK(call)                                                                            \
    do {                                                                                           \
        qinet_error error = {0};                                                                   \
        qinet_status status_ = (call);                                                             \
        cr_assert_eq(status_, QINET_OK, "%s: %s", #call, error.message);                           \
    } while (0)

/* The call fails with this status, and its message holds these words. */
#define ASSERT_FAILS(call, expected, words)                                                        \
    do {                                                                                           \
        qinet_error error = {0};                                                                   \
        qinet_status status_ = (call);                                                             \
        cr_assert_eq(status_, expected, "%s: status %d, %s", #call, status_, error.message);       \
        cr_assert_not_null(strstr(error.message, words), "%s: %s", #call, error.message);          \
    } while (0)

#endif
