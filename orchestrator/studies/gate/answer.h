// The answer of a study of a suite.
#pragma once

#include "orchestrator/studies/stored_answer.h"

#define JUNIT_FILE "junit.xml"

extern const StudyKind GATE_STUDY;

// Writes the JUnit files, and prints the answer, in words by `print`. False unless every check passes.
bool suite_answer_give(json_t *answer, void (*print)(const json_t *answer), AnswerForm form, Error *error);

typedef struct {
    size_t checks, failed, undecided;
} VerdictCounts;

VerdictCounts case_verdicts(const json_t *entry);
VerdictCounts answer_verdicts(const json_t *answer);
// Such as "0.512 (0.455 to 0.569)". The caller frees it.
char *check_figures(const json_t *check);
// Each case with its checks.
void answer_print_cases(const json_t *answer);
