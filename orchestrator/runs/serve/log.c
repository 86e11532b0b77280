// Writes the lines of a server's log.
#include "orchestrator/runs/serve/log.h"

#include "common/memory.h"
#include "orchestrator/json.h"

#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

// Standard error is the process's, and so is this.
static _Atomic LogLevel least_level;

void serve_log_from(LogLevel least) {
    least_level = least;
}

static json_t *time_json(void) {
    struct timespec now;
    struct tm parts;
    char text[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    return json_sprintf("%s.%03ldZ", text, now.tv_nsec / 1000000);
}

void serve_log(LogLevel level, const char *event, json_t *fields, const char *format, ...) {
    static const char *const LEVELS[] = {"info", "warning", "error"};
    if (level < least_level) {
        json_decref(fields);
        return;
    }
    char message[PIPE_BUF / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    json_t *line = json_pack("{so ss ss so}", "time", time_json(), "level", LEVELS[level], "event", event,
                             "message", text_json(message));
    json_object_update_new(line, fields);
    char *json = json_dumps(line, JSON_REAL_PRECISION(ANSWER_DIGITS)), *text = memory_format("%s\n", json);
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};
    if (poll(&output, 1, 0) > 0) {
        fputs(text, stderr);
    }
    free(text);
    free(json);
    json_decref(line);
}
