// The conformance tests: of any service against the protocol, and of a police against the rules.
#pragma once

#include "orchestrator/cluster/cluster.h"

typedef enum { VERDICT_PASS, VERDICT_FAIL, VERDICT_SKIP } ConformVerdict;

// `detail` is what was tried, or why it failed or was skipped. It may have several lines.
typedef void ConformReport(void *context, const char *test, ConformVerdict verdict, const char *detail);

typedef struct {
    Role role;
    const char *command;
    double deadline; // as in ClusterOptions
    bool protocol_only;
    ConformReport *report; // called as each test ends
    void *context;
} ConformOptions;

// The other three roles are played by the stock services. A test that fails is no error: this is false only
// for a command that cannot be run, or an interruption.
bool conform_run(const ConformOptions *options, Error *error);
