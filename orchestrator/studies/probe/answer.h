// A probe's answer: stored with its study, and given as text or JSON, with a page.
#pragma once

#include "orchestrator/studies/batches/study.h"

// Marks a new study as a probe.
void probe_answer_begin(ResultsDb *results);
// Paths in `answer` start from the study's folder. `tried` has [x, y] for each attempt that was played.
void probe_answer_store(const Study *study, json_t *answer, json_t *tried);
// Writes the page, and prints the answer. A finding is EXIT_UNMET, and a failed run has its own code.
bool probe_answer_give(ResultsDb *results, const char *folder, bool as_json, Error *error);

bool probe_is_in(const char *folder);
bool probe_give_again(const char *folder, Error *error);
