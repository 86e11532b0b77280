// A short chase that is sure to happen, and a way to put questions to JSON.
#pragma once

#include "tests/support/small_run.h"

#include <criterion/criterion.h>

// Writes chase.yaml in the scratch folder: 6 s on a drawn street, with a player who is wanted from 1 s on.
void brief_chase_scenario(void);
// Runs it into `folder` with these flags, and gives the digest, which lasts until the test ends.
const char *brief_chase(const char *folder, const char *flags);

// Fails the test unless the jq filter holds for the list of all JSON values that the shell line prints.
#define EXPECT_JSON(line, filter)                                                                            \
    do {                                                                                                     \
        Outcome asked =                                                                                      \
            shell("%s >asked.json; jq -se '%s' asked.json || { head -c 1500 asked.json >&2; false; }", line, \
                  filter);                                                                                   \
        cr_expect_eq(asked.code, 0, "%s: %s: %s", line, filter, asked.err);                                  \
    } while (false)
