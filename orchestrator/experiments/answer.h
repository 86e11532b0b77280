// Gives an experiment's answer from its ledger alone: printed, as CSV and as a page.
#pragma once

#include "orchestrator/experiments/question.h"

// Writes the files in `folder`, and prints the answer. The caller owns the result, which is NULL on failure.
json_t *answer_give(const Question *question, Ledger *ledger, const char *folder, bool as_json, Error *error);
// False, with the code of the first, if any run failed.
bool answer_is_whole(const json_t *answer, Error *error);

// The same for the experiment stored in a folder.
bool answer_give_again(const char *folder, Error *error);
