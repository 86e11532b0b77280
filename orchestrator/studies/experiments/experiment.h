// An A/B test or a sweep: a study whose question is stored with its runs.
#pragma once

#include "orchestrator/studies/batches/study.h"
#include "orchestrator/studies/experiments/question.h"

// Opens the study, plays what the question asks, and prints the answer, which it also gives in `*answer`. The
// caller has set what its flags say of the question. After Ctrl-C it answers from the seeds that are in, and
// is false.
bool experiment_run(Study *study, Question *question, bool as_json, json_t **answer, Error *error);
