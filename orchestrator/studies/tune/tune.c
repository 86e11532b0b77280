// The plan: try the present values; search; try the answer on fresh seeds; if need be search on, and try
// again; correct a near miss once.
#include "orchestrator/studies/tune/tune.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/tune/findings.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_ROUNDS = 6,
    POINTS_A_ROUND = 2 * PAIRS_A_ROUND,
    MOST_DEFAULT_BUDGET = 1024,
    RETREATS = 6,
    // Each trial starts at a multiple of this. The search takes seeds between the first two.
    TRIAL_SPACING = 1000000,
};
_Static_assert(LEAST_BUDGET >= 2 * SEARCH_ROUNDS * POINTS_A_ROUND,
               "it takes two runs to show a point's noise");
_Static_assert(MOST_CASE_SEEDS + MOST_BUDGET / 2 < TRIAL_SPACING,
               "the search must not reach a trial's seeds");

typedef struct {
    SuiteGate *gate;
    TuneSearch search;
    uint32_t pair_seeds, next_seed, trials;
} Tuning;

// Gives the arm of each case at a point. False for settings that cannot go together.
static bool find_arms(Tuning *tuning, TunePoint point, uint32_t *arms, Error *error) {
    const VariedList *list = tuning->search.varied;
    char *changes[MOST_VARIED];
    for (size_t index = 0; index < list->count; index++) {
        const Varied *varied = &list->items[index];
        changes[index] = memory_format("%s=%s", varied->name,
                                       varied_text(varied, varied_value(varied, point.at[index])).text);
    }
    bool ok = true;
    for (uint32_t base = 0; ok && base < tuning->gate->count; base++) {
        ok = study_vary(tuning->gate->study, base, (const char *const *)changes, list->count, &arms[base],
                        error);
    }
    for (size_t index = 0; index < list->count; index++) {
        free(changes[index]);
    }
    return ok;
}

static bool move_centre(Tuning *tuning, TunePoint point, Error *error) {
    uint32_t *arms = memory_zeroed(tuning->gate->count, sizeof *arms);
    bool ok = find_arms(tuning, point, arms, error);
    for (size_t index = 0; ok && index < tuning->gate->count; index++) {
        tuning->gate->cases[index].arm = arms[index];
    }
    tuning->search.centre = ok ? point : tuning->search.centre;
    free(arms);
    return ok;
}

// Goes part of the way to a point whose settings cannot go together, or stays.
static void move_towards(Tuning *tuning, TunePoint point) {
    Error refusal;
    for (int retreat = 0; retreat < RETREATS && !move_centre(tuning, point, &refusal); retreat++) {
        for (size_t index = 0; index < tuning->search.varied->count; index++) {
            point.at[index] = (point.at[index] + tuning->search.centre.at[index]) / 2;
        }
        point = search_rounded(&tuning->search, point);
    }
}

// The points of a round that can be played, each with a span for every case.
typedef struct {
    TunePoint points[POINTS_A_ROUND];
    Span *spans;
    size_t count;
} TuneRound;

static bool plan_round(Tuning *tuning, TuneRound *round, Error *error) {
    size_t cases = tuning->gate->count;
    TunePoint pairs[PAIRS_A_ROUND][2] = {0};
    uint32_t *arms = memory_zeroed(cases, sizeof *arms);
    search_propose(&tuning->search, pairs);
    for (int pair = 0; pair < PAIRS_A_ROUND; pair++, tuning->next_seed += tuning->pair_seeds) {
        uint32_t other_arm = UINT32_MAX;
        for (int side = 0; side < 2; side++) {
            if (!find_arms(tuning, pairs[pair][side], arms, error) || arms[0] == other_arm) {
                continue;
            }
            for (size_t index = 0; index < cases; index++) {
                round->spans[round->count * cases + index] = (Span){
                    tuning->next_seed, tuning->next_seed + tuning->pair_seeds, arms[index], arms[index] + 1};
            }
            round->points[round->count++] = pairs[pair][side];
            other_arm = arms[0];
        }
    }
    free(arms);
    return round->count > 0;
}

static bool observe_round(Tuning *tuning, const TuneRound *round, Error *error) {
    SuiteGate *gate = tuning->gate;
    for (size_t point = 0; point < round->count; point++) {
        for (size_t index = 0; index < gate->count; index++) {
            Span span = round->spans[point * gate->count + index];
            gate_judge_case(gate, &gate->cases[index], span, (Look){tuning->pair_seeds, GATE_RISK, true});
            gate_count(gate, span);
            search_observe(&tuning->search, index, round->points[point]);
        }
        if (!gate_had_no_failure(gate, error)) {
            return false;
        }
    }
    return results_db_check(gate->study->results, error);
}

static void say_centre(const Tuning *tuning) {
    const VariedList *list = tuning->search.varied;
    for (size_t index = 0; index < list->count; index++) {
        const Varied *varied = &list->items[index];
        fprintf(stderr, " %s=%s", varied->name,
                varied_text(varied, varied_value(varied, tuning->search.centre.at[index])).text);
    }
    fputc('\n', stderr);
}

static bool play_round(Tuning *tuning, Error *error) {
    SuiteGate *gate = tuning->gate;
    TuneRound round = {.spans = memory_zeroed(POINTS_A_ROUND * gate->count, sizeof(Span))};
    gate->study->stage = "searching";
    bool ok = plan_round(tuning, &round, error) &&
              study_play(gate->study, round.spans, round.count * gate->count, PURPOSE_MAIN, error) &&
              observe_round(tuning, &round, error);
    free(round.spans);
    if (ok) {
        move_towards(tuning, search_choose(&tuning->search));
        fprintf(stderr, "Round %u of at most %d:", tuning->search.round, SEARCH_ROUNDS);
        say_centre(tuning);
    }
    return ok;
}

static bool search_until(Tuning *tuning, uint32_t rounds, Error *error) {
    bool ok = true;
    while (ok && tuning->search.round < rounds) {
        ok = play_round(tuning, error);
    }
    return ok;
}

// Only a trial that may be the last must say how near every check came.
static bool try_centre(Tuning *tuning, bool is_last, Error *error) {
    GateTrial trial = {tuning->trials++ * TRIAL_SPACING, GATE_RISK, PURPOSE_CONFIRMATION, !is_last};
    if (!gate_judge(tuning->gate, &trial, error) || !gate_had_no_failure(tuning->gate, error)) {
        return false;
    }
    for (size_t index = 0; index < tuning->gate->count; index++) {
        search_observe(&tuning->search, index, tuning->search.centre);
    }
    return true;
}

// A trial measures the centre far more closely than a round does.
static bool correct_near_miss(Tuning *tuning, Error *error) {
    TunePoint better;
    Error refusal;
    if (!search_correct(&tuning->search, &better) || !move_centre(tuning, better, &refusal)) {
        return true;
    }
    fputs("Corrected after a near miss:", stderr);
    say_centre(tuning);
    return try_centre(tuning, true, error);
}

static bool follow_plan(Tuning *tuning, Error *error) {
    if (!move_centre(tuning, tuning->search.present, error) || !try_centre(tuning, false, error)) {
        return false;
    }
    if (gate_passes(tuning->gate)) {
        return true;
    }
    if (!search_until(tuning, FIRST_ROUNDS, error)) {
        return false;
    }
    if (search_may_pass(&tuning->search)) {
        if (!try_centre(tuning, false, error)) {
            return false;
        }
        if (gate_passes(tuning->gate)) {
            return true;
        }
    }
    if (!search_until(tuning, SEARCH_ROUNDS, error) || !try_centre(tuning, true, error)) {
        return false;
    }
    return gate_passes(tuning->gate) || correct_near_miss(tuning, error);
}

static json_t *value_json(const Varied *varied, double value) {
    return varied->is_flag ? json_boolean(value != 0) : number_json(value);
}

static json_t *tuning_answer(Tuning *tuning) {
    TuneSearch *search = &tuning->search;
    json_t *answer = gate_verdicts_json(tuning->gate), *settings = json_object(), *ranges = json_object();
    for (size_t index = 0; index < search->varied->count; index++) {
        const Varied *varied = &search->varied->items[index];
        json_object_set_new(settings, varied->name,
                            value_json(varied, varied_value(varied, search->centre.at[index])));
        json_object_set_new(ranges, varied->name,
                            json_pack("{so so so}", "low", value_json(varied, varied->low), "high",
                                      value_json(varied, varied->high), "present",
                                      value_json(varied, varied->present)));
    }
    bool met = gate_passes(tuning->gate);
    search_fit(search);
    json_object_update_new(answer,
                           json_pack("{so sb so so so}", "settings", settings, "met", met, "varied", ranges,
                                     "conflicts", met ? json_array() : findings_conflicts(search), "effects",
                                     findings_effects(search)));
    return answer;
}

json_t *tune_run(SuiteGate *gate, const VariedList *varied, uint32_t budget, Error *error) {
    Tuning tuning = {.gate = gate, .search = search_start(varied)};
    for (size_t index = 0; index < gate->count; index++) {
        const GateCase *entry = &gate->cases[index];
        tuning.next_seed = entry->most_seeds > tuning.next_seed ? entry->most_seeds : tuning.next_seed;
        for (size_t check = 0; check < entry->check_count; check++) {
            search_add_aim(&tuning.search, &entry->checks[check], index, entry->most_seeds);
        }
    }
    budget =
        budget ? budget : (uint32_t)fmax(LEAST_BUDGET, fmin(MOST_DEFAULT_BUDGET, 2.0 * tuning.next_seed));
    tuning.pair_seeds = budget / (SEARCH_ROUNDS * POINTS_A_ROUND);
    json_t *answer = follow_plan(&tuning, error) ? tuning_answer(&tuning) : NULL;
    search_free(&tuning.search);
    return answer;
}
