// Gives an experiment's answer from its database alone: printed, as CSV and as a page.
#pragma once

#include "orchestrator/studies/experiments/question.h"

// Writes the files in `folder`, and prints the answer. The caller owns the result, which is NULL on failure.
json_t *answer_give(const Question *question, ResultsDb *results, const char *folder, bool as_json,
                    Error *error);
// False if a run failed, with the code of the first; or with EXIT_UNMET, if one broke an expectation or a
// target was missed.
bool answer_passes(const json_t *answer, Error *error);

// Both, for the experiment stored in a folder.
bool answer_give_again(ResultsDb *results, const char *folder, Error *error);
