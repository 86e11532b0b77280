// Confirms leads in stages, so that a fluke costs few chases, and groups them.
#include "orchestrator/studies/probe/leads.h"

#include "common/memory.h"

#include <stdlib.h>

// Past this many findings of one weakness by one tactic, the others are listed with them.
enum { MOST_OF_A_KIND = 3 };
#define NEAR 50.0F

// How many of the seeds so far must show the weakness. An escape is free only if it nearly always works, but
// a stalemate is a fault even if it is not the rule.
static const struct {
    uint32_t seeds, stalemates, escapes;
} STAGES[] = {{3, 1, 3}, {FRESH_SEEDS, 3, FRESH_SEEDS - 1}};

void leads_add(Leads *leads, ProbeLead lead) {
    MEMORY_APPEND(leads->items, leads->count, leads->capacity, lead);
}

// If the police never come, the tactic is of no account.
static bool is_of_a_kind(const ProbeLead *one, const ProbeLead *other) {
    return one->weakness == other->weakness && (one->attempt.trick->tactic == other->attempt.trick->tactic ||
                                                (one->is_unseen && other->is_unseen));
}

static bool is_near(const Trick *one, const Trick *other) {
    return vec_distance(one->place->position, other->place->position) < NEAR;
}

// Whether the player is in plain view of a road that the police can drive.
static bool is_exposed(const ProbePlace *place) {
    return place->kind == AT_WALL || place->kind == AT_OPEN ||
           (place->is_drivable && (place->kind == AT_STREET || place->kind == AT_DEAD_END));
}

// Whether both could owe their success to one flaw of the level.
static bool shares_a_place(const Trick *one, const Trick *other) {
    return is_near(one, other) && (one->tactic == other->tactic || one->place->kind == other->place->kind ||
                                   (!is_exposed(one->place) && !is_exposed(other->place)));
}

// It was confirmed in the open, at two places that are apart.
static bool works_anywhere(const Leads *leads, const ProbeLead *finding) {
    const Trick *trick = finding->attempt.trick;
    for (const ProbeLead *lead = leads->items; is_exposed(trick->place) && lead < leads->items + leads->count;
         lead++) {
        if (lead->seeds == FRESH_SEEDS && lead->state != LEAD_UNCONFIRMED && is_of_a_kind(lead, finding) &&
            is_exposed(lead->attempt.trick->place) && !is_near(lead->attempt.trick, trick)) {
            return true;
        }
    }
    return false;
}

static bool is_like(const Leads *leads, const ProbeLead *finding, const ProbeLead *open) {
    const Trick *known = finding->attempt.trick, *trick = open->attempt.trick;
    if (shares_a_place(known, trick) || !is_of_a_kind(finding, open)) {
        return shares_a_place(known, trick);
    }
    size_t count = 0;
    for (const ProbeLead *lead = leads->items; lead < leads->items + leads->count; lead++) {
        count += lead->state == LEAD_FINDING && is_of_a_kind(lead, finding) &&
                 lead->attempt.trick->place->kind == trick->place->kind;
    }
    return (count >= MOST_OF_A_KIND && known->place->kind == trick->place->kind) ||
           works_anywhere(leads, finding);
}

bool leads_cover(const Leads *leads, const ProbeLead *finding, Attempt attempt) {
    const Trick *known = finding->attempt.trick;
    ProbeLead open = {attempt, finding->weakness, .is_unseen = !attempt.trick->post};
    return shares_a_place(known, attempt.trick) ||
           (known->place->kind == attempt.trick->place->kind && is_like(leads, finding, &open));
}

static void make_alike(Leads *leads, size_t index, size_t finding) {
    for (ProbeLead *lead = leads->items; lead < leads->items + leads->count; lead++) {
        if (lead == &leads->items[index] || (lead->state == LEAD_ALIKE && lead->finding == index)) {
            lead->state = LEAD_ALIKE;
            lead->finding = finding;
        }
    }
}

// An open lead joins the nearest finding that covers it. A finding that works anywhere takes in those of its
// kind.
static void group(Leads *leads) {
    for (size_t index = 0; index < leads->count; index++) {
        const ProbeLead *lead = &leads->items[index];
        const ProbePlace *place = lead->attempt.trick->place;
        size_t best = index;
        float nearest = INFINITY;
        for (size_t other = 0; other < leads->count && lead->state <= LEAD_FINDING; other++) {
            const ProbeLead *finding = &leads->items[other];
            float distance = vec_distance(finding->attempt.trick->place->position, place->position);
            if (other != index && finding->state == LEAD_FINDING && finding->weakness == lead->weakness &&
                distance < nearest &&
                (lead->state == LEAD_OPEN ? is_like(leads, finding, lead)
                                          : is_of_a_kind(lead, finding) && works_anywhere(leads, finding))) {
                best = other;
                nearest = distance;
            }
        }
        if (best != index) {
            make_alike(leads, index, best);
        }
    }
}

// The open leads of which none could turn out to be like another. Exposed ones come first, as they explain
// most.
static size_t choose_unlike(Leads *leads, ProbeLead **chosen) {
    size_t count = 0;
    for (size_t turn = 0; turn < 2 * leads->count; turn++) {
        ProbeLead *lead = &leads->items[turn % leads->count];
        bool is_unlike =
            lead->state == LEAD_OPEN && is_exposed(lead->attempt.trick->place) == (turn < leads->count);
        for (size_t index = 0; is_unlike && index < count; index++) {
            is_unlike = !is_of_a_kind(chosen[index], lead) &&
                        !(chosen[index]->weakness == lead->weakness &&
                          shares_a_place(chosen[index]->attempt.trick, lead->attempt.trick));
        }
        if (is_unlike) {
            chosen[count++] = lead;
        }
    }
    return count;
}

static bool count_run(void *context, RunId id, const RunResult *run) {
    ProbeLead *lead = context;
    lead->seeds++;
    if (run->code == EXIT_DONE) {
        tally_add(&lead->tally, &run->tally);
        if (weakness_in(&run->tally) == lead->weakness && lead->hits++ == 0) {
            lead->first_hit = id.number;
        }
    }
    return true;
}

// Leaves in `chosen` those that pass.
static bool play_stage(Leads *leads, Study *study, size_t stage, ProbeLead **chosen, size_t *count,
                       Error *error) {
    Span *spans = memory_zeroed(*count + 1, sizeof *spans);
    for (size_t index = 0; index < *count; index++) {
        const ProbeLead *lead = chosen[index];
        spans[index] = (Span){FIRST_FRESH_SEED + lead->seeds, FIRST_FRESH_SEED + STAGES[stage].seeds,
                              lead->arm, lead->arm + 1};
        leads->chases += (uint32_t)span_runs(spans[index]);
    }
    bool ok = study_play(study, spans, *count, PURPOSE_CONFIRMATION, error);
    size_t passed = 0;
    for (size_t index = 0; ok && index < *count; index++) {
        ProbeLead *lead = chosen[index];
        results_db_visit_runs(study->results, spans[index], count_run, lead);
        if (lead->hits >=
            (lead->weakness == WEAKNESS_STALEMATE ? STAGES[stage].stalemates : STAGES[stage].escapes)) {
            chosen[passed++] = lead;
        } else {
            lead->state = LEAD_UNCONFIRMED;
        }
    }
    *count = passed;
    free(spans);
    return ok;
}

bool leads_confirm(Leads *leads, Study *study, Error *error) {
    ProbeLead **chosen = (ProbeLead **)memory_zeroed(leads->count + 1, sizeof *chosen);
    bool ok = true;
    group(leads);
    for (size_t count; ok && (count = choose_unlike(leads, chosen)) > 0;) {
        for (size_t stage = 0; ok && stage < COUNT_OF(STAGES); stage++) {
            ok = play_stage(leads, study, stage, chosen, &count, error);
        }
        for (size_t index = 0; ok && index < count; index++) {
            chosen[index]->state = LEAD_FINDING;
        }
        group(leads);
    }
    free((void *)chosen);
    return ok;
}
