/* Error handling: a status that callers must check, and one message for the user. */
#ifndef SQUALL_BASE_ERROR_H
#define SQUALL_BASE_ERROR_H

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* The values are the program's exit statuses. */
typedef enum {
    STATUS_OK = 0,
    STATUS_CHECK_FAILED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_DIVERGED = 3,
    STATUS_FAULT = 4,    /* memory, device, file or MPI */
    STATUS_STOPPED = 75, /* early, with a checkpoint */
} Status;

typedef struct {
    char message[2048]; /* names the object, the value, the limit and the remedy; no final newline */
} Error;

/* Control characters in the result become '?', so that users' text cannot break the line. */
void error_format(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts context, such as a file name, in front of the message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Sets the message and gives the status: `return FAIL(error, STATUS_BAD_INPUT, "...", ...);` */
#define FAIL(error, status, ...) (error_format(error, __VA_ARGS__), (status))

/* Passes a failure up. Only for functions that hold nothing which would need releasing. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const Status tried = (call);                                                                         \
        if (tried != STATUS_OK)                                                                              \
            return tried;                                                                                    \
    } while (0)

#endif
