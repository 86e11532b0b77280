// The answer of a study of a suite. It is stored whole, so that `report` gives it again from the folder
// alone.
#pragma once

#include "orchestrator/studies/batches/study.h"

#define JUNIT_FILE "junit.xml"

typedef struct {
    const char *command, *title, *script;
    void (*print)(const json_t *answer);
} SuiteStudy;

extern const SuiteStudy GATE_STUDY;

typedef struct {
    bool as_json;
    const char *junit; // a further place for that file, or NULL
} AnswerForm;

// Opens the study, and withdraws any answer that it has.
bool suite_study_open(Study *study, const SuiteStudy *kind, Error *error);
// Takes the answer, stores it, writes its files and prints it. False unless every check passes.
bool suite_study_finish(Study *study, const SuiteStudy *kind, json_t *answer, AnswerForm form, Error *error);
bool suite_study_is_in(const char *folder, const SuiteStudy *kind);
bool suite_study_answer_again(const char *folder, const SuiteStudy *kind, Error *error);

typedef struct {
    size_t checks, failed, undecided;
} VerdictCounts;

VerdictCounts case_verdicts(const json_t *entry);
VerdictCounts answer_verdicts(const json_t *answer);
// Such as "0.512 (0.455 to 0.569)". The caller frees it.
char *check_figures(const json_t *check);
// Each case with its checks.
void answer_print_cases(const json_t *answer);
