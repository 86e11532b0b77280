// The question as a fact of the database.
#include "orchestrator/studies/experiments/question.h"

#include "orchestrator/analysis/own_metrics.h"

bool question_find_metrics(Question *question, const Design *design, const char *primary, Error *error) {
    question->own = design->metrics;
    question->meanings = design->metrics.count ? json_object() : NULL;
    for (Metric metric = METRIC_COUNT; metric < metric_count(&question->own); metric++) {
        json_object_set_new(question->meanings, question_metric_name(question, metric),
                            json_string(metric_meaning(design->own, metric).text));
    }
    bool ok = true;
    for (Target *target = question->targets; ok && target < question->targets + question->target_count;
         target++) {
        ok = metric_named(&question->own, target->name, &target->metric, error);
    }
    question->metric = question->target_count ? question->targets[0].metric : METRIC_ARREST_RATE;
    return ok && (!primary || metric_named(&question->own, primary, &question->metric, error));
}

void question_store(const Question *question, ResultsDb *results) {
    json_t *targets = json_array();
    for (const Target *target = question->targets; target < question->targets + question->target_count;
         target++) {
        json_array_append_new(targets, json_pack("[sff]", question_metric_name(question, target->metric),
                                                 target->low, target->high));
    }
    results_db_set_fact(
        results, "question",
        json_pack("{sO sO* sO sO sO* sO* sI si ss sf sb so sO* sO*}", "scenario", question->scenario, "map",
                  question->map, "command", question->command, "labels", question->labels, "axes",
                  question->axes, "expectations", question->expectations, "first_seed",
                  (json_int_t)question->first_seed, "seeds", question->seeds, "metric",
                  question_metric_name(question, question->metric), "margin", question->margin,
                  "until_decided", question->until_decided, "targets", targets, "own_metrics",
                  question->meanings, "conditions", question->conditions));
}

static bool read_targets(Question *question, const json_t *targets, Error *error) {
    bool ok = json_array_size(targets) <= MOST_TARGETS;
    for (size_t index = 0; ok && index < json_array_size(targets); index++) {
        Target *target = &question->targets[question->target_count++];
        const char *name = NULL;
        ok = json_unpack(json_array_get(targets, index), "[sFF]", &name, &target->low, &target->high) == 0 &&
             metric_named(&question->own, name, &target->metric, error);
    }
    return ok;
}

static bool read_own_metrics(Question *question, const json_t *stored) {
    question->meanings = json_incref(json_object_get(stored, "own_metrics"));
    bool ok = true;
    const char *name;
    json_t *meaning;
    json_object_foreach(question->meanings, name, meaning) {
        ok = ok && json_is_string(meaning) && metric_names_add(&question->own, name);
    }
    return ok;
}

static bool arms_fit(const Question *question) {
    size_t arms = json_array_size(question->labels);
    size_t cells = question->axes ? axes_cells(question->axes) : 2 * axes_cells(question->conditions);
    for (size_t arm = 0; arm < arms; arm++) {
        cells *= json_is_string(json_array_get(question->labels, arm));
    }
    return arms == cells && arms > 0 && arms <= MOST_ARMS;
}

bool question_read(Question *question, ResultsDb *results, Error *error) {
    *question = (Question){0};
    json_t *stored = results_db_fact(results, "question");
    json_int_t first_seed = 0;
    int seeds = 0, until_decided = 0;
    const char *metric = NULL;
    bool sound =
        stored &&
        json_unpack(stored, "{sO s?O sO sO s?O sI si ss sF sb s?O s?O}", "scenario", &question->scenario,
                    "map", &question->map, "command", &question->command, "labels", &question->labels, "axes",
                    &question->axes, "first_seed", &first_seed, "seeds", &seeds, "metric", &metric, "margin",
                    &question->margin, "until_decided", &until_decided, "expectations",
                    &question->expectations, "conditions", &question->conditions) == 0 &&
        json_is_string(question->scenario) && seeds > 0 && seeds <= MOST_SEEDS && arms_fit(question) &&
        read_own_metrics(question, stored) &&
        metric_named(&question->own, metric, &question->metric, error) &&
        read_targets(question, json_object_get(stored, "targets"), error);
    question->first_seed = (uint64_t)first_seed;
    question->seeds = (uint32_t)seeds;
    question->until_decided = until_decided;
    json_decref(stored);
    return results_db_check(results, error) &&
           (sound || fail(error, EXIT_USAGE, RESULTS_DB_FILE " is damaged: it does not say what was asked"));
}

void question_free(Question *question) {
    json_decref(question->scenario);
    json_decref(question->map);
    json_decref(question->command);
    json_decref(question->labels);
    json_decref(question->axes);
    json_decref(question->conditions);
    json_decref(question->expectations);
    json_decref(question->meanings);
}

Span question_span(const Question *question) {
    return (Span){0, question->seeds, 0, (uint32_t)json_array_size(question->labels)};
}
