// A run's summary, in JSON and in words.
#pragma once

#include "orchestrator/store/store.h"

#include <jansson.h>
#include <stdio.h>

// Enough for any count, and few enough to hide the last bits of a quotient.
enum { SUMMARY_DIGITS = 12 };

// A whole number without a fraction, and null for NAN.
json_t *summary_number(double value);
// A path or name need not be UTF-8, as JSON must: then its other bytes become question marks.
json_t *summary_text(const char *text);

// Each metric by name, and null where it has no value. The caller owns all these results.
json_t *summary_metrics_json(const Tally *tally);
// What --json prints.
json_t *summary_json(const RunFacts *facts, const RunProgress *progress, const char *folder);

void summary_print(FILE *out, const RunFacts *facts, const RunProgress *progress);
// One object on one line of standard output, which it then releases.
void summary_print_json(json_t *object);
