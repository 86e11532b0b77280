// What an experiment asks. It is stored with the runs, so that the answer can be given from them alone.
#pragma once

#include "orchestrator/analysis/statistics.h"
#include "orchestrator/studies/batches/design.h"
#include "orchestrator/studies/batches/results_db.h"
#include "orchestrator/studies/experiments/axes.h"

enum { MOST_SEEDS = 1000000000, MOST_TARGETS = 16 };

typedef struct {
    char name[2 * OWN_NAME_SIZE]; // as it was asked for
    Metric metric;
    double low, high;
} Target;

// It owns its JSON. A sweep has `axes`, and an A/B test has none.
typedef struct {
    json_t *scenario;     // its name
    json_t *map;          // the file that all arms play in place of the scenario's own map, or NULL
    json_t *command;      // the words after `dragnet`, to show and never to run
    json_t *labels;       // of the arms
    json_t *axes;         // of a sweep, with its conditions; each cell is an arm
    json_t *conditions;   // the axes of an A/B test, or NULL; each cell has two arms, A and then B
    json_t *expectations; // for each arm, a list of texts; NULL if no arm has any
    json_t *meanings;     // of the declared metrics, by name; NULL if there are none
    MetricNames own;
    uint64_t first_seed;
    uint32_t seeds;
    Metric metric;
    double margin;
    bool until_decided;
    Target targets[MOST_TARGETS];
    uint32_t target_count;
} Question;

// Takes the design's declared metrics, and finds the targets' and the primary one. With no name for it, that
// is the first target's, or arrest_rate.
bool question_find_metrics(Question *question, const Design *design, const char *primary, Error *error);
void question_store(const Question *question, ResultsDb *results);
bool question_read(Question *question, ResultsDb *results, Error *error);
void question_free(Question *question);

static inline json_int_t question_seed(const Question *question, uint32_t number) {
    return (json_int_t)question->first_seed + number;
}
// All the seeds and arms.
Span question_span(const Question *question);

static inline const char *question_metric_name(const Question *question, Metric metric) {
    return metric_spec(&question->own, metric).name;
}
