// The plan of a probe: rounds of attempts, each followed by the confirmation of its leads.
#include "orchestrator/studies/probe/probe.h"

#include "common/memory.h"
#include "orchestrator/inputs/maps/describe.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/probe/excerpt.h"
#include "orchestrator/studies/probe/search.h"
#include "orchestrator/studies/probe/shrink.h"
#include "orchestrator/terminal.h"

#include <stdlib.h>

// A round is half of what has been tried so far, within these. Early ones teach most, and long ones keep many
// workers busy. They cannot follow --jobs, on which no result may depend.
enum { SHORTEST_ROUND = 8, LONGEST_ROUND = 128 };
// The promise of a chase that the player lost only at the very end.
#define PROMISE_OF_LASTING 0.7F
#define PROMISE_OF_THE_KNOWN 0.3F // of one that is like a finding

typedef struct {
    Study *study;
    const ProbeOptions *options;
    Attempts attempts;
    AttemptSearch *search;
    Leads leads;
    uint32_t tried, chased; // attempts, and those in which the player got a star
    json_t *places;         // [x, y] of each attempt
    Tally tallies[TACTIC_COUNT];
    char stage[96];
} Probe;

bool probe_add_base(Study *study, Scenario *scenario, const ClusterOptions *cluster,
                    const ProbeOptions *options, Error *error) {
    design_add(&study->design, memory_text(options->is_uniform ? "uniform probe" : "probe"), scenario,
               cluster);
    return scenario_override(scenario, "players=[]", "probe", error) &&
           scenario_override(scenario, "expect=[]", "probe", error) &&
           scenario_override(scenario, "end=chase", "probe", error);
}

static uint32_t chases_spent(const Probe *probe) {
    return probe->tried + probe->leads.chases;
}

static void name_stage(Probe *probe, const char *activity) {
    size_t findings = 0;
    for (size_t index = 0; index < probe->leads.count; index++) {
        findings += probe->leads.items[index].state == LEAD_FINDING;
    }
    snprintf(probe->stage, sizeof probe->stage, "%s, with %u of %u chases spent and %zu found", activity,
             chases_spent(probe), probe->options->budget, findings);
    probe->study->stage = probe->stage;
}

// Leads have their promise once they are judged.
static void note_chase(Probe *probe, Attempt attempt, Span span) {
    const Arm *base = &probe->study->design.arms[0];
    Tally tally = study_total(probe->study, span).tally;
    Weakness weakness = weakness_in(&tally);
    Vec2 place = attempt.trick->place->position;
    json_array_append_new(probe->places,
                          json_pack("[oo]", rounded_json(place.x, 1), rounded_json(place.y, 1)));
    probe->tried++;
    tally_add(&probe->tallies[attempt.trick->tactic], &tally);
    probe->chased +=
        tally.sums[SUM_CHASES] > 0 && !isnan(tally.sums[SUM_STALEMATES] + tally.sums[SUM_ESCAPES]);
    if (weakness != WEAKNESS_NONE) {
        leads_add(&probe->leads,
                  (ProbeLead){attempt, weakness, span.first_arm, span.first,
                              .found_after = chases_spent(probe), .is_unseen = tally.sums[SUM_SEEN] == 0});
    } else {
        attempt_search_note(probe->search, attempt,
                            PROMISE_OF_LASTING * (float)tally.sums[SUM_TICKS] / (float)base->plan.ticks);
    }
}

static void note_lead(Probe *probe, const ProbeLead *lead) {
    // A stalemate that was a fluke marks a place where the police are slow. An escape that is not free is the
    // game.
    float promise = lead->weakness == WEAKNESS_STALEMATE ? PROMISE_OF_LASTING
                                                         : (float)lead->hits / (float)(lead->seeds + 1);
    attempt_search_note(probe->search, lead->attempt,
                        lead->state == LEAD_FINDING ? 1
                        : lead->state == LEAD_ALIKE ? PROMISE_OF_THE_KNOWN
                                                    : promise);
    for (size_t index = 0; lead->state == LEAD_FINDING && index < probe->attempts.count; index++) {
        if (leads_cover(&probe->leads, lead, probe->attempts.items[index])) {
            attempt_search_put_off(probe->search, index);
        }
    }
}

static bool play_round(Probe *probe, uint32_t count, Error *error) {
    Attempt attempts[LONGEST_ROUND];
    Span spans[LONGEST_ROUND];
    for (uint32_t index = 0; index < count; index++) {
        uint32_t arm = 0, number = probe->tried + index;
        attempts[index] = probe->attempts.items[attempt_search_choose(probe->search)];
        if (!attempt_arm(probe->study, attempts[index], &arm, error)) {
            return false;
        }
        spans[index] = (Span){number, number + 1, arm, arm + 1};
    }
    name_stage(probe, "searching");
    if (!study_play(probe->study, spans, count, PURPOSE_MAIN, error)) {
        return false;
    }
    size_t first_lead = probe->leads.count;
    for (uint32_t index = 0; index < count; index++) {
        note_chase(probe, attempts[index], spans[index]);
    }
    name_stage(probe, "confirming");
    if (!leads_confirm(&probe->leads, probe->study, error)) {
        return false;
    }
    for (size_t index = first_lead; index < probe->leads.count; index++) {
        note_lead(probe, &probe->leads.items[index]);
    }
    return true;
}

// A round does not depend on the budget, so a larger one goes on from where a smaller one stopped.
static bool search(Probe *probe, Error *error) {
    bool ok = true;
    while (ok && chases_spent(probe) < probe->options->budget && probe->tried < probe->attempts.count &&
           (probe->tried == 0 || probe->chased > 0)) {
        double count = fmin(fmax(probe->tried / 2.0, SHORTEST_ROUND), LONGEST_ROUND);
        count = fmin(count, fmin(probe->options->budget - chases_spent(probe),
                                 (double)(probe->attempts.count - probe->tried)));
        ok = play_round(probe, (uint32_t)count, error);
    }
    return ok;
}

static json_t *attempt_json(Attempt attempt) {
    const ProbePlace *place = attempt.trick->place;
    return json_pack("{ss ss si so so}", "tactic", tactic_name(attempt.trick->tactic), "place",
                     place_kind_name(place->kind), "stars", attempt.stars, "x",
                     rounded_json(place->position.x, 10), "y", rounded_json(place->position.y, 10));
}

static json_t *lead_json(const ProbeLead *lead) {
    json_t *object = json_pack("{ss}", "kind", weakness_kind(lead->weakness));
    json_object_update_new(object, attempt_json(lead->attempt));
    json_object_update_new(object, json_pack("{so si}", "rate", number_json((double)lead->hits / lead->seeds),
                                             "seeds", lead->seeds));
    return object;
}

// Takes `files`.
static json_t *finding_json(const Leads *leads, size_t index, json_t *files) {
    const ProbeLead *finding = &leads->items[index];
    json_t *object = lead_json(finding), *likes = json_array();
    uint32_t found_after = finding->found_after;
    for (const ProbeLead *lead = leads->items; lead < leads->items + leads->count; lead++) {
        if (lead->state == LEAD_ALIKE && lead->finding == index) {
            json_array_append_new(likes, attempt_json(lead->attempt));
            found_after = lead->found_after < found_after ? lead->found_after : found_after;
        }
    }
    char *sentence = finding_sentence(finding);
    json_object_update_new(
        object, json_pack("{ss si so}", "text", sentence, "found_after", found_after, "likes", likes));
    json_object_update_new(object, files);
    json_object_del(object, "chases");
    free(sentence);
    return object;
}

// Stalemates come first.
static bool add_findings(const Probe *probe, json_t *answer, Error *error) {
    json_t *findings = json_array(), *unconfirmed = json_array();
    json_object_update_new(answer, json_pack("{so so}", "findings", findings, "unconfirmed", unconfirmed));
    uint32_t chases = chases_spent(probe);
    for (size_t index = 0, stalemates = 0; index < probe->leads.count; index++) {
        const ProbeLead *lead = &probe->leads.items[index];
        if (lead->state == LEAD_UNCONFIRMED) {
            json_array_append_new(unconfirmed, lead_json(lead));
        } else if (lead->state == LEAD_FINDING) {
            terminal_status("Shrinking finding %zu", json_array_size(findings) + 1);
            json_t *files = shrink_finding(probe->study, lead, error);
            if (!files) {
                return false;
            }
            chases += (uint32_t)number_in(files, "chases");
            json_array_insert_new(
                findings, lead->weakness == WEAKNESS_STALEMATE ? stalemates++ : json_array_size(findings),
                finding_json(&probe->leads, index, files));
        }
    }
    json_object_set_new(answer, "chases", json_integer(chases));
    return true;
}

typedef struct {
    uint64_t first_seed;
    uint32_t count;
    json_t *first_few;
} FailedRuns;

static bool note_failure(void *context, RunId id, const RunResult *run) {
    enum { FAILURES_LISTED = 20 };
    FailedRuns *failed = context;
    if (run->code != EXIT_DONE && failed->count++ < FAILURES_LISTED) {
        json_array_append_new(failed->first_few,
                              json_pack("{sI si so}", "seed", (json_int_t)failed->first_seed + id.number,
                                        "code", run->code, "message", text_json(run->failure)));
    }
    return true;
}

// How the search's own chases ended.
static json_t *tactics_json(const Probe *probe) {
    const Metric counted[] = {METRIC_CHASES, METRIC_ARRESTS,    METRIC_ESCAPES,   METRIC_RESPRAYS,
                              METRIC_DEATHS, METRIC_UNFINISHED, METRIC_STALEMATES};
    json_t *tactics = json_object();
    for (Tactic tactic = 0; tactic < TACTIC_COUNT; tactic++) {
        json_t *counts = json_object();
        for (size_t index = 0; index < COUNT_OF(counted); index++) {
            const MetricSpec *spec = &METRIC_SPECS[counted[index]];
            json_object_set_new(counts, spec->name, number_json(probe->tallies[tactic].sums[spec->over]));
        }
        json_object_set_new(tactics, tactic_name(tactic), counts);
    }
    return tactics;
}

static json_t *begin_answer(const Probe *probe) {
    const Design *design = &probe->study->design;
    const ScenarioPlan *plan = &design->arms[0].plan;
    FailedRuns failed = {design->first_seed, .first_few = json_array()};
    results_db_visit_runs(probe->study->results, study_span(probe->study), note_failure, &failed);
    return json_pack("{so so? sI si sI sI si si so}", "scenario", text_json(plan->name), "map",
                     text_or_null_json(plan->other_map), "seed", (json_int_t)design->first_seed, "budget",
                     probe->options->budget, "places", (json_int_t)probe->attempts.places.count, "attempts",
                     (json_int_t)probe->attempts.count, "tried", probe->tried, "failed", failed.count,
                     "failures", failed.first_few);
}

static bool conclude(const Probe *probe, Error *error) {
    Study *study = probe->study;
    json_t *answer = begin_answer(probe);
    json_object_set_new(answer, "tactics", tactics_json(probe));
    bool ok = (probe->chased > 0 || number_in(answer, "failed") > 0 ||
               fail(error, EXIT_USAGE,
                    "no chase could be judged: the police gave no star, or do not publish their suspects and "
                    "events")) &&
              add_findings(probe, answer, error);
    terminal_clear_status();
    ok = ok && stored_answer_finish(study, &PROBE_STUDY,
                                    json_pack("{sO sO so}", "answer", answer, "tried", probe->places, "map",
                                              map_drawing(study->design.groups[0].city)),
                                    (AnswerForm){.as_json = probe->options->as_json}, error);
    json_decref(answer);
    return ok;
}

bool probe_run(Study *study, const ProbeOptions *options, Error *error) {
    if (study->design.first_seed > (uint64_t)INT64_MAX - FIRST_FRESH_SEED - FRESH_SEEDS) {
        return fail(error, EXIT_USAGE, "--seed leaves no room for a probe's seeds below 2^63");
    }
    Probe probe = {study, options, attempts_list(&study->design), .places = json_array()};
    probe.search = attempt_search_new(&probe.attempts, study->design.first_seed, options->is_uniform);
    bool ok = (probe.attempts.count > 0 ||
               fail(error, EXIT_USAGE, "the map has no road, so there is no place to try")) &&
              stored_answer_open(study, &PROBE_STUDY, error) && search(&probe, error) &&
              conclude(&probe, error);
    study->stage = NULL;
    json_decref(probe.places);
    free(probe.leads.items);
    attempt_search_free(probe.search);
    attempts_free(&probe.attempts);
    return ok;
}
