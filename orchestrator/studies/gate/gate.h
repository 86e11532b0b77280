// The plan of `dragnet gate`: plays each case of a suite until its checks are decided. `tune` uses it too.
#pragma once

#include "orchestrator/inputs/scenario/suite.h"
#include "orchestrator/studies/batches/study.h"
#include "orchestrator/studies/gate/check.h"

// The chance that one bound of a check is wrong at any of its looks.
#define GATE_RISK (FALSE_ALARM_RATE / 2)

typedef struct {
    const char *name;
    uint32_t most_seeds;
    SuiteCheck *checks;
    size_t check_count;
    uint32_t arm; // that is played; at first the base arm, which has the case's own number
    // As it was last judged.
    Span played;
    uint32_t failed; // runs
    uint32_t first_failed;
    RunResult failure; // of that one
} GateCase;

typedef struct {
    Study *study;
    const char *path; // of the suite
    GateCase *cases;
    size_t count;
    double runs, chases, ticks; // in all that was judged
} SuiteGate;

// The study is prepared, and has an arm for each case. `seeds`, unless 0, replaces the suite's. Free the gate
// after a failure too.
bool gate_read(SuiteGate *gate, Study *study, const Suite *suite, uint32_t seeds, Error *error);
void gate_free(SuiteGate *gate);

// Judges a case's checks on these runs, which are played. If any of them failed, every check is undecided.
void gate_judge_case(const SuiteGate *gate, GateCase *entry, Span span, Look look);
// Adds runs to the totals.
void gate_count(SuiteGate *gate, Span span);

typedef struct {
    uint32_t first; // the number of its first seed
    double risk;
    const char *purpose;
    bool ends_at_a_fail;
} GateTrial;

bool gate_judge(SuiteGate *gate, const GateTrial *trial, Error *error);
bool gate_passes(const SuiteGate *gate);
// False, with the run's own exit code, if a run of the last judgement failed.
bool gate_had_no_failure(const SuiteGate *gate, Error *error);

// A new object with what the answers of `gate` and `tune` share: `suite`, `cases` and the totals.
json_t *gate_verdicts_json(const SuiteGate *gate);
