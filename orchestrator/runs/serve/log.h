// A server's log: a JSON object a line, on standard error.
#pragma once

#include <jansson.h>

typedef enum { LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;

// For the whole process. At first all is logged.
void serve_log_from(LogLevel least);
// From any thread. It takes over `fields`, which may be NULL. A line for which a pipe has no room is dropped.
void serve_log(LogLevel level, const char *event, json_t *fields, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
