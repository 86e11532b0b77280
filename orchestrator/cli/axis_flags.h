// The flags that give an experiment its axes (studies/experiments/axes.h).
#pragma once

#include "orchestrator/inputs/scenario/scenario.h"
#include "orchestrator/studies/experiments/axes.h"
#include "orchestrator/texts.h"

// --map, --stars and --under.
typedef struct {
    Texts maps, others;
    const char *stars;
} ConditionFlags;

// Adds the axis of a KEY=V1,V2,... A map, or the seed of a generated one, is always a condition.
bool axis_flag_read(const char *text, const char *flag, bool is_condition, json_t *axes, Error *error);
// Adds the conditions' axes. A single map is none.
bool condition_flags_read(const ConditionFlags *flags, json_t *axes, Error *error);
// False if a condition would undo this KEY=VALUE.
bool conditions_leave(const json_t *conditions, const char *change, const char *flag, Error *error);
// Gives the scenario a cell's values.
bool axes_apply(const json_t *axes, uint32_t cell, Scenario *scenario, Error *error);
