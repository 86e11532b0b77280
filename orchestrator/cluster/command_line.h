// Splits a service's command into words, with no shell.
#pragma once

#include "common/base/error.h"
#include "common/base/ids.h"

#include <stddef.h>

// White space parts words, except within '' or "". A backslash protects the next character; within quotes
// it is kept, unless that is the quote. Gives the words and then NULL, in one block for the caller to free.
// NULL on failure.
const char **command_line_split(const char *command, Error *error);
// Reads the first `length` letters of a text, such as ROLE=COMMAND, as a role. `flag` starts the message.
bool command_line_role(const char *text, size_t length, const char *flag, Role *role, Error *error);
