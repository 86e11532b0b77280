// The runs of an answer that failed, or that broke an expectation of their scenario.
#pragma once

#include "orchestrator/studies/experiments/question.h"

typedef struct {
    uint32_t seeds;    // with such a run
    json_t *first_few; // each with `seed`, `arm`, `code` and `message`; NULL if there are none
} FailureList;

// Start it zeroed.
typedef struct {
    FailureList failed, unmet;
} Failures;

// False, with a line for each, if a run that did not fail breaks expectations of its arm.
bool run_meets_expectations(const Question *question, uint32_t arm, const RunResult *run, Error *error);

// Takes one seed's runs, and says whether any failed.
bool failures_note(Failures *failures, const Question *question, uint32_t number, const RunResult *arms,
                   uint32_t first_arm, uint32_t count);
// Adds `failed`, `failures`, `unmet` and `unmet_runs` to an answer.
void failures_add_to(const Failures *failures, json_t *answer);
void failures_free(Failures *failures);
