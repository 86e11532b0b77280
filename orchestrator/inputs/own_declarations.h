// Adds crimes, events and metrics to a game's own rules, from a scenario, a hello or a stored run.
//
// Each call checks what can be told from the declaration alone. A failure is EXIT_USAGE, and names no place.
#pragma once

#include "common/base/error.h"
#include "common/model/own_rules.h"

// `kind` and `type` are the numbers that they take.
bool declare_crime(OwnRules *own, uint32_t kind, const char *name, const char *words, float heat,
                   Error *error);
bool declare_event(OwnRules *own, uint32_t type, const char *name, const char *words,
                   const char *const *fields, size_t field_count, Error *error);

// NULL on failure. Say next what it measures.
OwnMetric *declare_metric(OwnRules *own, const char *name, Error *error);
// `count` is an event, and `sum` is EVENT.FIELD. Just one of them must be other than empty.
bool declare_measure(OwnMetric *metric, const char *count, const char *sum, Error *error);
bool declare_condition(OwnMetric *metric, const char *field, const char *value, Error *error);
