// A load test's answer, which is what --json prints, and its other forms.
#pragma once

#include "orchestrator/studies/load/load_study.h"

#include <stdio.h>

typedef struct {
    bool as_json;
    bool has_own_thresholds; // only the user's own can fail the command
    bool is_search;
} LoadForm;

// Writes its files and prints it. Unless `measured`, `error` is set and stays so: what was measured before a
// failure or a signal is reported too. A broken threshold or a regression is EXIT_UNMET.
bool load_answer_give(LoadStudy *study, LoadForm form, bool measured, Error *error);

void load_print_table(const json_t *answer, FILE *out);
// A row for each level.
bool load_write_csv(const json_t *answer, const char *path, Error *error);
