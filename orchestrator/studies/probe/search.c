// An upper-confidence search over kinds of attempt, with a kernel over the map.
#include "orchestrator/studies/probe/search.h"

#include "common/memory.h"
#include "common/random.h"

#include <stdlib.h>

// What is assumed of a kind until it has been played, and how many chases that is worth.
#define USUAL_PROMISE 0.3F
#define ASSUMED_CHASES 2.0F
#define NEIGHBOURHOOD 50.0F
// The weights of a score's parts.
#define FOR_A_RARE_KIND 0.5F
#define FOR_A_RARE_TACTIC 0.5F
#define FOR_SECLUSION 0.4F
#define FOR_FEW_STARS 0.15F
#define FOR_NEIGHBOURS 0.8F
#define AGAINST_CROWDING 0.3F
#define FOR_VARIETY 0.05F
#define PUT_OFF 10.0F

typedef struct {
    float chosen, played, promise;
} Experience;

typedef struct {
    float prior;       // -INFINITY once it is chosen
    Experience nearby; // weighted by nearness
} Candidate;

struct AttemptSearch {
    const Attempts *attempts;
    bool is_uniform;
    Candidate *candidates;
    Experience tactics[TACTIC_COUNT], places[PLACE_KIND_COUNT];
    Experience *stars, *kinds; // a kind is a tactic, at a kind of place, at some stars
};

AttemptSearch *attempt_search_new(const Attempts *attempts, uint64_t seed, bool is_uniform) {
    AttemptSearch *search = memory_zeroed(1, sizeof *search);
    size_t levels = attempts->most_stars + 1;
    *search =
        (AttemptSearch){attempts, is_uniform, memory_zeroed(attempts->count + 1, sizeof(Candidate)),
                        .stars = memory_zeroed(levels, sizeof(Experience)),
                        .kinds = memory_zeroed(levels * TACTIC_COUNT * PLACE_KIND_COUNT, sizeof(Experience))};
    for (uint32_t index = 0; index < attempts->count; index++) {
        Attempt attempt = attempts->items[index];
        float prior = FOR_SECLUSION * attempt.trick->place->seclusion + FOR_FEW_STARS / (float)attempt.stars;
        search->candidates[index].prior =
            FOR_VARIETY * random_share(seed, DRAWS_USER, index, 0) + (is_uniform ? 0 : prior);
    }
    return search;
}

void attempt_search_free(AttemptSearch *search) {
    if (search) {
        free(search->candidates);
        free(search->stars);
        free(search->kinds);
        free(search);
    }
}

static Experience *kind_of(const AttemptSearch *search, Attempt attempt) {
    return &search->kinds[(attempt.stars * TACTIC_COUNT + attempt.trick->tactic) * PLACE_KIND_COUNT +
                          attempt.trick->place->kind];
}

static float mean_promise(Experience experience, float assumed) {
    return (experience.promise + ASSUMED_CHASES * assumed) / (experience.played + ASSUMED_CHASES);
}

static float score(const AttemptSearch *search, size_t index) {
    const Candidate *candidate = &search->candidates[index];
    if (search->is_uniform) {
        return candidate->prior;
    }
    Attempt attempt = search->attempts->items[index];
    Experience tactic = search->tactics[attempt.trick->tactic], kind = *kind_of(search, attempt);
    float broadly = (mean_promise(tactic, USUAL_PROMISE) +
                     mean_promise(search->places[attempt.trick->place->kind], USUAL_PROMISE) +
                     mean_promise(search->stars[attempt.stars], USUAL_PROMISE)) /
                    3;
    float expected = mean_promise(kind, broadly), crowd = candidate->nearby.chosen;
    return candidate->prior + expected +
           FOR_NEIGHBOURS * (mean_promise(candidate->nearby, expected) - expected) +
           FOR_A_RARE_KIND / sqrtf(1 + kind.chosen) + FOR_A_RARE_TACTIC / (1 + tactic.chosen) -
           AGAINST_CROWDING * crowd / (crowd + ASSUMED_CHASES);
}

static void add_to(Experience *total, Experience more, float weight) {
    total->chosen += weight * more.chosen;
    total->played += weight * more.played;
    total->promise += weight * more.promise;
}

static void learn(AttemptSearch *search, Attempt attempt, Experience experience) {
    const ProbePlace *place = attempt.trick->place;
    add_to(&search->tactics[attempt.trick->tactic], experience, 1);
    add_to(&search->places[place->kind], experience, 1);
    add_to(&search->stars[attempt.stars], experience, 1);
    add_to(kind_of(search, attempt), experience, 1);
    for (size_t index = 0; index < search->attempts->count; index++) {
        const Trick *other = search->attempts->items[index].trick;
        float nearness = 1 - vec_distance(place->position, other->place->position) / NEIGHBOURHOOD;
        if (nearness > 0) {
            // A yard says little of the street beside it, and one tactic less of another than of itself.
            float likeness = (other->place->kind == place->kind ? 1 : 0.25F) *
                             (other->tactic == attempt.trick->tactic ? 1 : 0.5F);
            add_to(&search->candidates[index].nearby, experience, nearness * likeness);
        }
    }
}

size_t attempt_search_choose(AttemptSearch *search) {
    size_t best = 0;
    float best_score = -INFINITY;
    for (size_t index = 0; index < search->attempts->count; index++) {
        float value = score(search, index);
        if (value > best_score) {
            best = index;
            best_score = value;
        }
    }
    INVARIANT(best_score > -INFINITY);
    search->candidates[best].prior = -INFINITY;
    learn(search, search->attempts->items[best], (Experience){.chosen = 1});
    return best;
}

void attempt_search_note(AttemptSearch *search, Attempt attempt, float promise) {
    learn(search, attempt, (Experience){.played = 1, .promise = promise});
}

void attempt_search_put_off(AttemptSearch *search, size_t attempt) {
    float *prior = &search->candidates[attempt].prior;
    *prior -= search->is_uniform || *prior < 0 ? 0 : PUT_OFF;
}
