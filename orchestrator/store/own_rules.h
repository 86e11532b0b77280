// A game's own rules as a run stores them (docs/format.md).
#pragma once

#include "common/model/own_rules.h"

#include <jansson.h>

// The caller owns the result.
json_t *own_rules_to_json(const OwnRules *own);
// Fills empty rules. False unless the JSON makes sense.
bool own_rules_from_json(json_t *json, OwnRules *own);
