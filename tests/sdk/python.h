// Writing and running Python services in a test.
#pragma once

#include "tests/support/small_run.h"

#include <criterion/criterion.h>

#define EXAMPLES "$DRAGNET_SOURCE/sdk/examples/"
#define SERVICE(role, file) " --service \"" role "=dragnet-python " file "\""

// Writes mine.py: a police with this class body, on a ring road whose north side is one-way, eastward.
void write_police(const char *body);
// Runs it for three ticks.
Outcome run_police(const char *flags);
// Skips the test in a sanitized build, whose libraries Python cannot load.
static inline void need_loadable_libraries(void) {
#ifdef DRAGNET_SANITIZED
    cr_skip_test();
#endif
}
