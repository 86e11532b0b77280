// Looks at every open case after more and more seeds. The looks are fixed, so no verdict depends on the jobs.
#include "orchestrator/studies/gate/gate.h"

#include "common/memory.h"
#include "orchestrator/inputs/scenario/values.h"
#include "orchestrator/json.h"

#include <stdlib.h>

// Seeds are stored as signed numbers, and `tune` takes many more than a case's own.
#define LAST_FIRST_SEED ((uint64_t)INT64_MAX - UINT32_MAX)

static bool add_check(GateCase *entry, const Design *design, const char *text, bool is_for_each_run,
                      const char *place, Error *error) {
    if (!check_read(&entry->checks[entry->check_count++], design, text, is_for_each_run, error)) {
        error_prefix(error, "%s: expect: ", place);
        return false;
    }
    return true;
}

static bool read_checks(GateCase *entry, const SuiteCase *written, const Design *design, Error *error) {
    const ScenarioPlan *plan = &design->arms[entry->arm].plan;
    size_t count = written->expectation_count + plan->expectation_count;
    entry->checks = memory_zeroed(count + 1, sizeof *entry->checks);
    bool ok = count > 0 || node_fail(written->place, NULL, error,
                                     "the case '%.60s' checks nothing: it needs 'expect'", written->name);
    for (size_t index = 0; ok && index < written->expectation_count; index++) {
        Place place = node_place(&written->expectations[index]);
        ok = add_check(entry, design, written->expectations[index].text, false, place.text, error);
    }
    for (size_t index = 0; ok && index < plan->expectation_count; index++) {
        ok =
            add_check(entry, design, plan->expectations[index], true, plan->expectation_places[index], error);
    }
    return ok && (plan->seed <= LAST_FIRST_SEED ||
                  node_fail(written->place, "seed", error, "it leaves no room for further seeds below 2^63"));
}

bool gate_read(SuiteGate *gate, Study *study, const Suite *suite, uint32_t seeds, Error *error) {
    *gate = (SuiteGate){study, suite->cases[0].place->source->label,
                        memory_zeroed(suite->count, sizeof(GateCase)), .count = suite->count};
    bool ok = true;
    for (uint32_t index = 0; ok && index < suite->count; index++) {
        const SuiteCase *written = &suite->cases[index];
        gate->cases[index] =
            (GateCase){.name = written->name, .most_seeds = seeds ? seeds : written->seeds, .arm = index};
        ok = read_checks(&gate->cases[index], written, &study->design, error);
    }
    return ok;
}

void gate_free(SuiteGate *gate) {
    for (size_t index = 0; index < gate->count; index++) {
        free(gate->cases[index].checks);
    }
    free(gate->cases);
}

static bool note_failure(void *context, RunId id, const RunResult *run) {
    GateCase *entry = context;
    if (run->code != EXIT_DONE && entry->failed++ == 0) {
        entry->first_failed = id.number;
        entry->failure = *run;
    }
    return true;
}

void gate_judge_case(const SuiteGate *gate, GateCase *entry, Span span, Look look) {
    entry->played = span;
    entry->failed = 0;
    results_db_visit_runs(gate->study->results, span, note_failure, entry);
    for (SuiteCheck *check = entry->checks; check < entry->checks + entry->check_count; check++) {
        if (entry->failed) {
            check->estimate = (Estimate){NAN, NAN, NAN, .variance = NAN};
            check->verdict = CHECK_UNDECIDED;
        } else {
            check_judge(check, gate->study->results, span, look);
        }
    }
}

void gate_count(SuiteGate *gate, Span span) {
    StudyTotal total = study_total(gate->study, span);
    gate->runs += (double)total.runs;
    gate->chases += isnan(total.tally.sums[SUM_CHASES]) ? 0 : total.tally.sums[SUM_CHASES];
    gate->ticks += total.tally.sums[SUM_TICKS];
}

static bool wants_more_seeds(const GateCase *entry) {
    bool is_in_doubt = span_runs(entry->played) == 0;
    for (const SuiteCheck *check = entry->checks; check < entry->checks + entry->check_count; check++) {
        is_in_doubt = is_in_doubt || (check->verdict == CHECK_UNDECIDED && !check->is_unpublished);
    }
    return is_in_doubt && !entry->failed && span_runs(entry->played) < entry->most_seeds;
}

static size_t count_verdicts(const SuiteGate *gate, CheckVerdict verdict) {
    size_t count = 0;
    for (const GateCase *entry = gate->cases; entry < gate->cases + gate->count; entry++) {
        for (size_t index = 0; index < entry->check_count; index++) {
            count += entry->checks[index].verdict == verdict;
        }
    }
    return count;
}

static bool take_look(SuiteGate *gate, const GateTrial *trial, uint32_t number, size_t *open, Error *error) {
    Span *spans = memory_zeroed(gate->count, sizeof *spans);
    *open = 0;
    for (const GateCase *entry = gate->cases; entry < gate->cases + gate->count; entry++) {
        if (wants_more_seeds(entry)) {
            uint32_t end = trial->first + look_at(number, entry->most_seeds, trial->risk).seeds;
            spans[(*open)++] = (Span){entry->played.end, end, entry->arm, entry->arm + 1};
        }
    }
    char stage[64];
    snprintf(stage, sizeof stage, "%zu of %zu cases in doubt", *open, gate->count);
    gate->study->stage = stage;
    bool ok = study_play(gate->study, spans, *open, trial->purpose, error);
    gate->study->stage = NULL;
    const Span *added = spans;
    for (GateCase *entry = gate->cases; ok && entry < gate->cases + gate->count; entry++) {
        if (wants_more_seeds(entry)) {
            Span whole = {trial->first, added->end, entry->arm, entry->arm + 1};
            gate_judge_case(gate, entry, whole, look_at(number, entry->most_seeds, trial->risk));
            gate_count(gate, *added++);
        }
    }
    free(spans);
    return ok && results_db_check(gate->study->results, error);
}

bool gate_judge(SuiteGate *gate, const GateTrial *trial, Error *error) {
    for (GateCase *entry = gate->cases; entry < gate->cases + gate->count; entry++) {
        entry->played = (Span){trial->first, trial->first, entry->arm, entry->arm + 1};
        entry->failed = 0;
    }
    size_t open = gate->count;
    for (uint32_t number = 0; open > 0; number++) {
        if (!take_look(gate, trial, number, &open, error)) {
            return false;
        }
        if (trial->ends_at_a_fail && count_verdicts(gate, CHECK_FAIL) > 0) {
            break;
        }
    }
    return true;
}

bool gate_passes(const SuiteGate *gate) {
    return count_verdicts(gate, CHECK_FAIL) + count_verdicts(gate, CHECK_UNDECIDED) == 0;
}

static json_int_t seed_of(const SuiteGate *gate, const GateCase *entry, uint32_t number) {
    return (json_int_t)gate->study->design.arms[entry->played.first_arm].plan.seed + number;
}

bool gate_had_no_failure(const SuiteGate *gate, Error *error) {
    for (const GateCase *entry = gate->cases; entry < gate->cases + gate->count; entry++) {
        if (entry->failed) {
            return fail(error, entry->failure.code, "seed %lld of '%s' failed: %s",
                        seed_of(gate, entry, entry->first_failed),
                        gate->study->design.arms[entry->played.first_arm].label, entry->failure.failure);
        }
    }
    return true;
}

static const char *reason_for_doubt(const GateCase *entry, const SuiteCheck *check) {
    if (check->verdict != CHECK_UNDECIDED) {
        return NULL;
    }
    if (entry->failed) {
        return "a run failed";
    }
    if (check->is_unpublished) {
        return "the services do not publish what this metric needs";
    }
    return isnan(check->estimate.value) ? "the metric has no value in any run"
                                        : "too near its bound for these seeds";
}

static json_t *check_json(const GateCase *entry, const SuiteCheck *check) {
    const Estimate *estimate = &check->estimate;
    return json_pack("{so so so so ss ss? ss ss so sb}", "expect", text_json(check->text), "value",
                     number_json(estimate->value), "low", number_json(estimate->low), "high",
                     number_json(estimate->high), "verdict", check_verdict_name(check->verdict), "reason",
                     reason_for_doubt(entry, check), "metric", check->metric, "meaning", check->meaning.text,
                     "bound", number_json(check->wanted.bound), "each_run", check->is_for_each_run);
}

static json_t *case_json(const SuiteGate *gate, const GateCase *entry) {
    json_t *checks = json_array();
    for (size_t index = 0; index < entry->check_count; index++) {
        json_array_append_new(checks, check_json(entry, &entry->checks[index]));
    }
    json_t *failure = entry->failed
                          ? json_pack("{sI si so}", "seed", seed_of(gate, entry, entry->first_failed), "code",
                                      entry->failure.code, "message", text_json(entry->failure.failure))
                          : NULL;
    return json_pack("{so sI sI si so? so}", "name", text_json(entry->name), "seed",
                     seed_of(gate, entry, entry->played.first), "seeds", (json_int_t)span_runs(entry->played),
                     "failed", entry->failed, "failure", failure, "checks", checks);
}

json_t *gate_verdicts_json(const SuiteGate *gate) {
    json_t *cases = json_array();
    for (size_t index = 0; index < gate->count; index++) {
        json_array_append_new(cases, case_json(gate, &gate->cases[index]));
    }
    return json_pack("{so so so so so sf}", "suite", text_json(gate->path), "cases", cases, "runs",
                     number_json(gate->runs), "chases", number_json(gate->chases), "ticks",
                     number_json(gate->ticks), "wall_seconds", results_db_wall_seconds(gate->study->results));
}
