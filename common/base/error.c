// Error messages and broken invariants.
#include "common/base/error.h"

#include "common/base/guard.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(Error *error, ExitCode code, const char *format, ...) {
    // The arguments may point into the old message.
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->code = code;
    memcpy(error->message, message, strlen(message) + 1);
}

void error_prefix(Error *error, const char *format, ...) {
    char prefix[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    error_set(error, error->code, "%s%s", prefix, error->message);
}

void error_append(Error *error, const char *format, ...) {
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

void invariant_broken(const char *condition, const char *file, int line) {
    char message[1024];
    snprintf(message, sizeof message, "%s:%d: a bug in Dragnet: expected %s", file, line, condition);
    guard_give_up(GUARD_BROKEN_INVARIANT, message);
}
