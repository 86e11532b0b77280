// A suite: scenarios, each with its changes and with what is expected of it over many seeds (docs/suites.md).
// Every error is EXIT_USAGE, and names the file, line and key.
#pragma once

#include "orchestrator/inputs/scenario/document.h"
#include "orchestrator/inputs/scenario/scenario.h"

enum { MOST_CASES = 1024, MOST_CASE_CHECKS = 64, MOST_CASE_SEEDS = 100000 };

typedef struct {
    const char *name;
    const Node *place;
    Scenario *scenario; // with the suite's changes; copy it to make more
    uint32_t seeds;     // the most
    const Node *expectations;
    size_t expectation_count;
} SuiteCase;

// It must outlive every copy of its scenarios.
typedef struct {
    Document *document;
    SuiteCase *cases;
    size_t count;
} Suite;

// Free the suite after a failure too.
bool suite_read(Suite *suite, const char *path, Error *error);
void suite_free(Suite *suite);
