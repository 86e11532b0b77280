// Standard output and error, on which no text can act as a command to the terminal.
#pragma once

#include "common/base/error.h"

// From here on, every control character but a tab or a new line that is printed to stdout or stderr is
// spelled out, as \u001b. That is also how JSON spells it, so JSON keeps its meaning.
void terminal_guard(void);
// EXIT_STORAGE if any of standard output was lost. A reader that goes away, such as `head`, is no failure.
bool terminal_flush(Error *error);

// Shows one line on standard error, such as a progress bar, if that is a terminal. The next thing that is
// printed takes its place.
void terminal_status(const char *format, ...) __attribute__((format(printf, 1, 2)));
void terminal_clear_status(void);
