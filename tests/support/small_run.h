// A small chase, run through the command line, for tests that plant faults in the cluster.
#pragma once

#include "tests/support/shell.h"

// Writes small.yaml in the scratch folder: a chase of 40 s, which passes one checkpoint of the cluster's.
void small_scenario(void);
// Runs it with these flags.
Outcome small_run(const char *flags_format, ...) __attribute__((format(printf, 1, 2)));
// The digest of the summary in this JSON text. It lasts until the end of the caller's block.
#define DIGEST_IN(text) digest_in(text, (char[17]){0})
const char *digest_in(const char *text, char digest[17]);

// Fails the test unless the run ended with this code, and its message has each of the texts.
#define EXPECT_FAILURE(outcome, code, ...) \
    expect_failure(outcome, code, (const char *const[]){__VA_ARGS__, NULL})
void expect_failure(Outcome outcome, int code, const char *const *texts);

// Shell functions: `await CONDITION` waits for it, for two minutes at most; `ticking FOLDER` holds once
// that run has stored a tick; `alive PID` holds for a process that is more than a zombie.
#define SHELL_HELPERS                                                                                     \
    "await() { n=0; until eval \"$1\"; do n=$((n+1)); [ $n -lt 2400 ] || { echo \"never: $1\" >&2; exit " \
    "99; }; sleep 0.05; done; }\n"                                                                        \
    "ticking() { [ -n \"$(dragnet hashes \"$1\" 2>/dev/null | head -n 1)\" ]; }\n"                        \
    "alive() { ps -o stat= -p \"$1\" | grep -qv Z; }\n"
