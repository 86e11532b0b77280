// Errors that carry their context to the one place that prints them, and checks for our own bugs.
#pragma once

#include <stdbool.h>

typedef enum {
    EXIT_DONE = 0,
    EXIT_UNMET = 1,   // an expectation, threshold or test failed, or a difference was found
    EXIT_USAGE = 2,   // bad usage or input
    EXIT_DESYNC = 3,  // hashes disagree
    EXIT_SERVICE = 4, // a service died, hung or broke the protocol
    EXIT_STORAGE = 5, // results could not be written
    EXIT_INTERRUPTED = 130,
} ExitCode;

typedef struct {
    ExitCode code;
    char message[4096];
} Error;

void error_set(Error *error, ExitCode code, const char *format, ...) __attribute__((format(printf, 3, 4)));
// Adds text before, or after, the message of an error that is set.
void error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
void error_append(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool error_returned(void) {
    return false;
}

// Sets the error and is false: `return fail(error, EXIT_USAGE, "...")`.
#define fail(...) (error_set(__VA_ARGS__), error_returned())

void invariant_broken(const char *condition, const char *file, int line) __attribute__((noreturn));

// For our own bugs, and always on. Bad input must never reach one.
#define INVARIANT(condition) \
    (__builtin_expect(!!(condition), 1) ? (void)0 : invariant_broken(#condition, __FILE__, __LINE__))
