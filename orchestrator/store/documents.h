// The parts of a stored run that are JSON: its facts, progress and settings.
#pragma once

#include "orchestrator/store/store.h"

#include <jansson.h>

// The caller owns the results.
json_t *facts_to_json(const RunFacts *facts);
json_t *progress_to_json(const RunProgress *progress);
json_t *settings_to_json(const Settings *settings);

// Each is false unless the JSON makes sense. The facts borrow their texts from it, but the caller frees their
// list of expectations.
bool facts_from_json(json_t *json, RunFacts *facts);
bool progress_from_json(json_t *json, RunProgress *progress);
bool settings_from_json(json_t *json, Settings *settings);
