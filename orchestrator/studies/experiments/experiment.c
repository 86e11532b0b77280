// The plans of `ab` and `sweep`, and the course from a question to its answer.
#include "orchestrator/studies/experiments/experiment.h"

#include "orchestrator/json.h"
#include "orchestrator/studies/experiments/answer.h"
#include "orchestrator/studies/experiments/comparisons.h"
#include "orchestrator/studies/experiments/csv.h"
#include "orchestrator/studies/experiments/grid.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_SEEDS = 200 };

static json_t *expectations_json(const Design *design) {
    json_t *arms = json_array();
    size_t count = 0;
    for (const Arm *arm = design->arms; arm < design->arms + design->arm_count; arm++) {
        json_array_append_new(arms, texts_json(arm->plan.expectations, arm->plan.expectation_count));
        count += arm->plan.expectation_count;
    }
    if (count == 0) {
        json_decref(arms);
        return NULL;
    }
    return arms;
}

// Maps that differ between arms are in their labels.
static json_t *shared_map_json(const Design *design) {
    bool shared = design->arms[0].plan.other_map;
    for (size_t arm = 1; shared && arm < design->arm_count; arm++) {
        shared = scenario_same_map(design->arms[0].scenario, design->arms[arm].scenario);
    }
    return shared ? text_json(design->arms[0].plan.other_map) : NULL;
}

static void complete_question(Question *question, const Study *study) {
    question->scenario = text_json(study->design.arms[0].plan.name);
    question->map = shared_map_json(&study->design);
    question->first_seed = study->design.first_seed;
    question->seeds = question->seeds ? question->seeds : DEFAULT_SEEDS;
    question->expectations = expectations_json(&study->design);
    question->command = study_command_json(study);
    question->labels = json_array();
    for (size_t arm = 0; arm < study->design.arm_count; arm++) {
        json_array_append_new(question->labels, text_json(study->design.arms[arm].label));
    }
}

// Whether the stored question has runs of seeds past this one's.
static bool has_further_seeds(ResultsDb *results, const Question *question) {
    json_t *stored = results_db_fact(results, "question");
    Span further = {question->seeds, (uint32_t)integer_in(stored, "seeds"), 0, MOST_ARMS};
    json_decref(stored);
    return results_db_count(results, further) > 0;
}

static bool asks_for_no_more(const void *question, ResultsDb *results, Error *cause) {
    return !has_further_seeds(results, question) ||
           fail(cause, EXIT_USAGE, "it has more seeds than are asked for");
}

// Each road is its half width, then x and y of each point, in whole metres.
static json_t *map_json(const City *city) {
    json_t *roads = json_array();
    for (uint32_t road = 0; road < city->roads.count; road++) {
        json_t *line = json_pack("[I]", (json_int_t)lroundf(city->roads.half_width[road]));
        for (uint32_t point = 0; point < city->roads.point_count[road]; point++) {
            Vec2 place = road_point_position(&city->points, city->roads.first_point[road] + point);
            json_array_append_new(line, json_integer(lroundf(place.x)));
            json_array_append_new(line, json_integer(lroundf(place.y)));
        }
        json_array_append_new(roads, line);
    }
    return json_pack("{so sb}", "roads", roads, "from_osm", city->facts.from_osm[0]);
}

// Its place among the stored maps.
static json_int_t map_number(const Design *design, const Arm *arm) {
    json_int_t number = 0;
    for (const ArmGroup *group = design->groups; &group->own_city != design->groups[arm->group].city;
         group++) {
        number += group->city == &group->own_city;
    }
    return number;
}

static void store_maps(const Design *design, const Question *question, ResultsDb *results) {
    json_t *maps = json_array();
    for (uint32_t index = 0; !question->axes && index < design->group_count; index++) {
        if (design->groups[index].city == &design->groups[index].own_city) {
            json_array_append_new(maps, map_json(design->groups[index].city));
        }
    }
    results_db_set_fact(results, "maps", maps);
    if (question->conditions) {
        json_t *numbers = json_array();
        for (const Arm *arm = design->arms; arm < design->arms + design->arm_count; arm++) {
            json_array_append_new(numbers, json_integer(map_number(design, arm)));
        }
        results_db_set_fact(results, "arm_maps", numbers);
    }
}

// The stored question stays if it has seeds that this one would leave out.
static bool resume(const Study *study, const Question *question, bool *asks_for_part, Error *error) {
    ResultsDb *results = study->results;
    Question earlier;
    bool ok = question_read(&earlier, results, error);
    if (ok) {
        *asks_for_part = has_further_seeds(results, question);
        csv_keep_rows(&earlier, results);
        fprintf(stderr, "Resuming %s, which has %" PRIu64 " of the runs.\n", study->folder,
                results_db_count(results, question_span(question)));
    }
    if (*asks_for_part) {
        fprintf(stderr,
                "It keeps its further seeds, and `dragnet report` gives the answer that counts them.\n");
    } else if (ok) {
        question_store(question, results);
        results_db_set_purpose(results, question_span(question), PURPOSE_MAIN);
    }
    question_free(&earlier);
    return ok;
}

static bool open_study(Study *study, const Question *question, bool *asks_for_part, Error *error) {
    if (!study_open(study, asks_for_no_more, question, error)) {
        return false;
    }
    if (study->is_new) {
        store_maps(&study->design, question, study->results);
        question_store(question, study->results);
    }
    return (study->is_new || resume(study, question, asks_for_part, error)) &&
           results_db_commit(study->results, error);
}

static bool play_comparison(Study *study, const Question *question, Error *error) {
    Comparisons so_far = comparisons_start(question, study->results);
    bool ok =
        study_play_until(study, question_span(question), PURPOSE_MAIN, comparisons_take, &so_far, error);
    comparisons_free(&so_far);
    return ok;
}

static bool play_grid(Study *study, const Question *question, Error *error) {
    Span spans[MOST_ARMS];
    bool ok = study_play_until(study, question_span(question), PURPOSE_MAIN, NULL, NULL, error);
    size_t count = ok ? grid_confirmation(question, study->results, spans) : 0;
    for (size_t index = 0; ok && index < count; index++) {
        ok = study_play_until(study, spans[index], PURPOSE_CONFIRMATION, NULL, NULL, error);
    }
    return ok;
}

bool experiment_run(Study *study, Question *question, bool as_json, json_t **answer, Error *error) {
    complete_question(question, study);
    if (question->first_seed > (uint64_t)INT64_MAX - 2 * (uint64_t)question->seeds) {
        return fail(error, EXIT_USAGE, "--seed leaves no room for that many seeds below 2^63");
    }
    bool asks_for_part = false;
    if (!open_study(study, question, &asks_for_part, error)) {
        return false;
    }
    bool done = (question->axes ? play_grid : play_comparison)(study, question, error) &&
                results_db_commit(study->results, error);
    if (!done && error->code != EXIT_INTERRUPTED) {
        return false;
    }
    *answer = answer_give(question, study->results, study->folder, as_json, error);
    return *answer && done && (asks_for_part || study_finish(study, error)) && answer_passes(*answer, error);
}
