/* Status codes, and messages that name the cause. */
#ifndef QINET_STATUS_H
#define QINET_STATUS_H

/* clang-format off */
#ifdef __cplusplus
#define QINET_BEGIN_DECLS extern "C" {
#define QINET_END_DECLS }
#else
#define QINET_BEGIN_DECLS
#define QINET_END_DECLS
#endif
/* clang-format on */

#define QINET_API __attribute__((visibility("default")))
#define QINET_CHECKED __attribute__((warn_unused_result))

QINET_BEGIN_DECLS

typedef enum {
    QINET_OK = 0,
    QINET_ERROR_ARGUMENT,  /* an argument is outside its valid range */
    QINET_ERROR_SYNTAX,    /* an expression does not parse */
    QINET_ERROR_DOMAIN,    /* a function is undefined, unbounded or discontinuous where needed */
    QINET_ERROR_IO,        /* the system refused to read or write */
    QINET_ERROR_FORMAT,    /* a file does not hold what it should */
    QINET_ERROR_MEMORY,    /* an allocation failed */
    QINET_ERROR_LIMIT,     /* a size is past a documented limit */
    QINET_ERROR_TOLERANCE, /* the accuracy asked for was not reached */
    QINET_ERROR_UNDECIDED, /* the work budget ran out before a proof was found */
    QINET_ERROR_CANCELLED  /* a callback asked to stop */
} qinet_status;

typedef struct {
    char message[512]; /* one sentence for a person, without a final stop or newline */
} qinet_error;

/* Writes the message, unless error is NULL. Its own old message may be among the arguments. */
QINET_API void qinet_error_set(qinet_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Writes the message and has the value of the status: return QINET_FAIL(error, status, "..."). */
#define QINET_FAIL(error, status, ...) (qinet_error_set(error, __VA_ARGS__), status)

#define QINET_OUT_OF_MEMORY(error) QINET_FAIL(error, QINET_ERROR_MEMORY, "out of memory")

/* Returns a failure to the caller. */
#define QINET_TRY(call)                                                                            \
    do {                                                                                           \
        qinet_status qinet_try_status = (call);                                                    \
        if (qinet_try_status != QINET_OK)                                                          \
            return qinet_try_status;                                                               \
    } while (0)

/* The library's version, such as "1.2.0". */
QINET_API const char *qinet_version(void);

QINET_END_DECLS

#endif
