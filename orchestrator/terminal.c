// Filters what is printed, and draws the status line past the filter.
#include "orchestrator/terminal.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { DELETE = 0x7f, LAST_CONTROL = 0x9f, LEAD_OF_CONTROLS = 0xc2, STATUS_SIZE = 512 };

typedef struct {
    FILE *raw;
    unsigned awaited; // bytes that the UTF-8 character in hand still lacks
    bool holds_lead;  // it began with LEAD_OF_CONTROLS, which is not yet written
} Filter;

// A process has one terminal.
static Filter out, err;
static bool shows_status;

static void filter_byte(Filter *filter, unsigned char byte) {
    bool continues = filter->awaited > 0 && (byte & 0xc0) == 0x80;
    bool is_control = byte < ' '
                          ? byte != '\n' && byte != '\t'
                          : byte >= DELETE && byte <= LAST_CONTROL && (!continues || filter->holds_lead);
    if (filter->holds_lead && !(continues && is_control)) {
        putc_unlocked(LEAD_OF_CONTROLS, filter->raw);
    }
    filter->holds_lead = byte == LEAD_OF_CONTROLS;
    filter->awaited =
        continues ? filter->awaited - 1 : (unsigned)(byte >= 0xc2) + (byte >= 0xe0) + (byte >= 0xf0);
    if (is_control) {
        fprintf(filter->raw, "\\u%04x", byte);
    } else if (!filter->holds_lead) {
        putc_unlocked(byte, filter->raw);
    }
}

static void filter_text(Filter *filter, const char *text, size_t size) {
    for (size_t index = 0; index < size; index++) {
        filter_byte(filter, (unsigned char)text[index]);
    }
}

static ssize_t write_filtered(void *cookie, const char *text, size_t size) {
    Filter *filter = cookie;
    terminal_clear_status();
    flockfile(filter->raw);
    filter_text(filter, text, size);
    bool written = fflush(filter->raw) == 0 && !ferror(filter->raw);
    funlockfile(filter->raw);
    return written ? (ssize_t)size : 0;
}

static FILE *guarded(Filter *filter, FILE *raw, int buffering) {
    *filter = (Filter){.raw = raw};
    FILE *stream = fopencookie(filter, "w", (cookie_io_functions_t){.write = write_filtered});
    INVARIANT(stream);
    setvbuf(raw, NULL, _IOFBF, 0);
    setvbuf(stream, NULL, buffering, 0);
    return stream;
}

void terminal_guard(void) {
    stdout = guarded(&out, stdout, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF);
    stderr = guarded(&err, stderr, _IONBF);
}

bool terminal_flush(Error *error) {
    const char *cause = fflush(stdout) != 0 ? strerror(errno) : "a part of it was lost";
    struct pollfd output = {.fd = STDOUT_FILENO};
    return !ferror(stdout) || (poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP)) ||
           fail(error, EXIT_STORAGE, "cannot write to standard output: %s", cause);
}

void terminal_status(const char *format, ...) {
    if (!err.raw || !isatty(STDERR_FILENO)) {
        return;
    }
    char line[STATUS_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    // The terminal is told not to wrap the line, which could not then be drawn over.
    flockfile(err.raw);
    fputs("\033[?7l", err.raw);
    filter_text(&err, line, strcspn(line, "\n"));
    fputs("\033[K\033[?7h\r", err.raw);
    fflush(err.raw);
    shows_status = true;
    funlockfile(err.raw);
}

void terminal_clear_status(void) {
    if (shows_status) {
        shows_status = false;
        fputs("\033[K", err.raw);
        fflush(err.raw);
    }
}
