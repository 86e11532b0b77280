// What an experiment asks. It is stored with the runs, so that the answer can be given from them alone.
#pragma once

#include "orchestrator/analysis/statistics.h"
#include "orchestrator/experiments/design.h"
#include "orchestrator/experiments/ledger.h"

enum { MOST_SEEDS = 1000000000 };

// It owns its JSON. A sweep has `axes`, and an A/B test has none.
typedef struct {
    json_t *scenario; // its name
    json_t *command;  // the words after `dragnet`, to show and never to run
    json_t *labels;   // of the arms
    json_t *axes;     // each with `key` and `values`; the last changes fastest along the arms
    uint64_t first_seed;
    uint32_t seeds;
    Metric metric;
    double margin;
    bool until_decided;
    bool has_target;
    Metric target;
    double target_low, target_high;
} Question;

void question_store(const Question *question, Ledger *ledger);
bool question_read(Question *question, Ledger *ledger, Error *error);
void question_free(Question *question);

static inline json_int_t question_seed(const Question *question, uint32_t number) {
    return (json_int_t)question->first_seed + number;
}
// All the seeds and arms.
Span question_span(const Question *question);

Sample metric_sample(const Tally *tally, Metric metric);
Method metric_method(Metric metric, bool is_sequential);

// The runs that failed, among those counted.
typedef struct {
    uint32_t seeds;    // with a failed run
    json_t *first_few; // each with `seed`, `arm`, `code` and `message`; NULL if there are none
} Failures;

// Notes the failures among one seed's runs, and says whether there were any.
bool failures_note(Failures *failures, const Question *question, uint32_t number, const RunResult *arms,
                   uint32_t first_arm, uint32_t count);
// Adds `failed` and `failures` to an answer, which takes over the list.
void failures_move_to(Failures *failures, json_t *answer);
