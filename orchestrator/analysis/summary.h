// A run's summary, in JSON and in words.
#pragma once

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/store/store.h"

#include <jansson.h>
#include <stdio.h>

// Each metric by name, and null where it has no value. The caller owns both results.
json_t *summary_metrics_json(const Tally *tally);
// What --json prints.
json_t *summary_json(const RunFacts *facts, const RunProgress *progress, const Tally *tally,
                     const char *folder);

void summary_print(FILE *out, const RunFacts *facts, const RunProgress *progress, const Tally *tally);
