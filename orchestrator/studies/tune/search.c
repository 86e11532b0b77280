// A trust region that narrows round by round, for the settings that have shown an effect.
#include "orchestrator/studies/tune/search.h"

#include "common/memory.h"
#include "orchestrator/studies/tune/minimum.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_erf.h>
#include <math.h>
#include <stdlib.h>

// Either side of the centre, as shares of a range.
static const double REACH[SEARCH_ROUNDS] = {1, 0.45, 0.35, 0.3, 0.25, 0.2, 0.2, 0.15};

// Costs are minus the logarithm of the chance that every check passes.
#define COST_OF_A_RANGE 0.5 // moving a setting from one end to the other
#define COST_OF_DOUBT 2.0   // moving one that has shown no clear effect
#define HOPELESS_COST 8.0   // beyond which it grows more slowly, so that one check does not spoil the rest
#define ERRORS_TO_PASS 2.2  // that an estimate must lie inside its bound at the last look
#define UNSEEN_RUNS 4.2     // an interval allows for this many at the far extreme, even if all its runs agree
#define MOST_UNSEEN 2.0     // in level, as are the next two
#define LEAST_ERROR 0.01
#define WORTHWHILE_CHANCE 0.25
#define WORTHWHILE_GAIN 2.0 // as a factor on that chance
#define AMPLE_ROOM 100.0

TuneSearch search_start(const VariedList *varied) {
    TuneSearch search = {.varied = varied, .random = gsl_rng_alloc(gsl_rng_mt19937)};
    gsl_rng_set(search.random, 1);
    for (size_t index = 0; index < varied->count; index++) {
        search.present.at[index] = varied_place(&varied->items[index], varied->items[index].present);
    }
    search.centre = search.present;
    return search;
}

void search_add_aim(TuneSearch *search, const SuiteCheck *check, size_t case_number, uint32_t seeds) {
    MEMORY_APPEND(search->aims, search->aim_count, search->aim_capacity,
                  (Aim){.check = check, .case_number = case_number, .seeds = seeds, .surface.is_flat = true});
}

void search_free(TuneSearch *search) {
    for (size_t index = 0; index < search->aim_count; index++) {
        free(search->aims[index].observations);
    }
    free(search->aims);
    gsl_rng_free(search->random);
}

TunePoint search_rounded(const TuneSearch *search, TunePoint point) {
    for (size_t index = 0; index < search->varied->count; index++) {
        const Varied *varied = &search->varied->items[index];
        point.at[index] = varied_place(varied, varied_value(varied, point.at[index]));
    }
    return point;
}

static double step_of(const TuneSearch *search, size_t setting) {
    const Varied *varied = &search->varied->items[setting];
    return varied->step / (varied->high - varied->low);
}

static Region within_reach(const TuneSearch *search) {
    Region region = {0};
    uint32_t round = search->round < SEARCH_ROUNDS ? search->round : SEARCH_ROUNDS - 1;
    for (size_t index = 0; index < search->varied->count; index++) {
        double reach = search->has_mattered[index] ? fmax(REACH[round], step_of(search, index)) : 1;
        region.low.at[index] = fmax(0, search->centre.at[index] - reach);
        region.high.at[index] = fmin(1, search->centre.at[index] + reach);
    }
    return region;
}

// A Latin hypercube, pushed outwards, where points say more about a slope.
void search_propose(TuneSearch *search, TunePoint pairs[PAIRS_A_ROUND][2]) {
    INVARIANT(search->round < SEARCH_ROUNDS);
    Region region = within_reach(search);
    for (size_t index = 0; index < search->varied->count; index++) {
        double offsets[PAIRS_A_ROUND], half = (region.high.at[index] - region.low.at[index]) / 2;
        for (int pair = 0; pair < PAIRS_A_ROUND; pair++) {
            offsets[pair] =
                (pair % 2 ? half : -half) * sqrt((pair + gsl_rng_uniform(search->random)) / PAIRS_A_ROUND);
        }
        gsl_ran_shuffle(search->random, offsets, PAIRS_A_ROUND, sizeof *offsets);
        for (int pair = 0; pair < PAIRS_A_ROUND; pair++) {
            pairs[pair][0].at[index] = region.low.at[index] + half + offsets[pair];
            pairs[pair][1].at[index] = region.low.at[index] + half - offsets[pair];
        }
    }
    for (int pair = 0; pair < PAIRS_A_ROUND; pair++) {
        pairs[pair][0] = search_rounded(search, pairs[pair][0]);
        pairs[pair][1] = search_rounded(search, pairs[pair][1]);
    }
}

void search_observe(TuneSearch *search, size_t case_number, TunePoint point) {
    for (Aim *aim = search->aims; aim < search->aims + search->aim_count; aim++) {
        const Estimate *estimate = &aim->check->estimate;
        if (aim->case_number == case_number && !isnan(estimate->value)) {
            MEMORY_APPEND(aim->observations, aim->count, aim->capacity,
                          (Observation){point, estimate->value, estimate->runs, estimate->variance});
        }
    }
}

void search_fit(TuneSearch *search) {
    for (Aim *aim = search->aims; aim < search->aims + search->aim_count; aim++) {
        aim->surface = surface_fit(aim->observations, aim->count, aim->check->is_share, search->varied->count,
                                   search->centre);
        for (size_t index = 0; index < search->varied->count; index++) {
            search->has_mattered[index] |= aim->surface.matters[index];
        }
    }
}

// "Never" is as rare as the seeds can tell.
static double scaled_bound(const Aim *aim) {
    const Surface *surface = &aim->surface;
    double edge = 1.0 / fmax(4, aim->seeds);
    return fmin(1 - edge,
                fmax(edge, (aim->check->wanted.bound - surface->bottom) / (surface->top - surface->bottom)));
}

double aim_room(const Aim *aim, const TunePoint *point) {
    const Expectation *wanted = &aim->check->wanted;
    double above = surface_level(&aim->surface, point) - logit(scaled_bound(aim));
    if (wanted->if_below && wanted->if_above) {
        return fabs(above);
    }
    bool has_floor = !wanted->if_below && (wanted->bound > aim->surface.bottom || !wanted->if_equal);
    bool has_ceiling = !wanted->if_above && (wanted->bound < aim->surface.top || !wanted->if_equal);
    return fmin(has_floor ? above : AMPLE_ROOM, has_ceiling ? -above : AMPLE_ROOM);
}

static double aim_cost(const Aim *aim, const TunePoint *point) {
    double bound = scaled_bound(aim),
           error = sqrt(aim->surface.dispersion / (aim->seeds * bound * (1 - bound)));
    double unseen = UNSEEN_RUNS / (aim->seeds * (aim->check->wanted.if_above ? 1 - bound : bound));
    double width = hypot(ERRORS_TO_PASS * error, fmin(MOST_UNSEEN, unseen));
    double score = (aim_room(aim, point) - width) / hypot(hypot(error, aim->surface.error), LEAST_ERROR);
    double cost = M_LN2 - gsl_sf_log_erfc(-score / M_SQRT2);
    return cost < HOPELESS_COST ? cost : 2 * sqrt(cost * HOPELESS_COST) - HOPELESS_COST;
}

static double cost_of_aims(const TuneSearch *search, const TunePoint *point) {
    double cost = 0;
    for (const Aim *aim = search->aims; aim < search->aims + search->aim_count; aim++) {
        cost += aim->surface.is_flat ? 0 : aim_cost(aim, point);
    }
    return cost;
}

bool search_may_pass(const TuneSearch *search) {
    return cost_of_aims(search, &search->centre) < -log(WORTHWHILE_CHANCE);
}

static double cost_at(const void *context, const TunePoint *point) {
    const TuneSearch *search = context;
    double cost = cost_of_aims(search, point);
    for (size_t index = 0; index < search->varied->count; index++) {
        cost += COST_OF_A_RANGE * fabs(point->at[index] - search->present.at[index]);
    }
    return cost;
}

// Rounding a count can cost much, so each setting in turn is fixed at its better neighbour, the coarsest
// first, and the others make up for it.
static TunePoint round_in_turn(const TuneSearch *search, Landscape *landscape, TunePoint best) {
    bool is_fixed[MOST_VARIED] = {0};
    for (size_t turn = 0; turn < landscape->settings; turn++) {
        size_t next = SIZE_MAX;
        for (size_t index = 0; index < landscape->settings; index++) {
            if (!is_fixed[index] && (next == SIZE_MAX || step_of(search, index) > step_of(search, next))) {
                next = index;
            }
        }
        is_fixed[next] = true;
        TunePoint sides[2] = {best, best};
        for (int side = 0; side < 2; side++) {
            sides[side].at[next] += (side - 0.5) * step_of(search, next) * (1 - 1e-6);
            landscape->region.low.at[next] = landscape->region.high.at[next] =
                search_rounded(search, sides[side]).at[next];
            sides[side] = minimum_of(landscape, sides[side]);
        }
        best = sides[cost_at(search, &sides[1]) < cost_at(search, &sides[0])];
        landscape->region.low.at[next] = landscape->region.high.at[next] = best.at[next];
    }
    return best;
}

// A slope that may be noise is a reason to move a setting only if much is gained by it.
static TunePoint hold_the_doubtful(const TuneSearch *search, Landscape *landscape, TunePoint best) {
    for (size_t index = 0; index < landscape->settings; index++) {
        if (search->has_mattered[index]) {
            continue;
        }
        Landscape held = *landscape;
        held.region.low.at[index] = held.region.high.at[index] = search->present.at[index];
        TunePoint without = minimum_of(&held, best);
        if (cost_at(search, &without) < cost_at(search, &best) + COST_OF_DOUBT) {
            *landscape = held;
            best = without;
        }
    }
    return best;
}

static TunePoint best_in_reach(TuneSearch *search) {
    Landscape landscape = {cost_at, search, search->varied->count, within_reach(search)};
    search_fit(search);
    TunePoint best = hold_the_doubtful(search, &landscape, minimum_of(&landscape, search->centre));
    return round_in_turn(search, &landscape, best);
}

TunePoint search_choose(TuneSearch *search) {
    TunePoint best = best_in_reach(search);
    search->round++;
    return best;
}

bool search_correct(TuneSearch *search, TunePoint *better) {
    *better = best_in_reach(search);
    bool has_room = true;
    for (const Aim *aim = search->aims; aim < search->aims + search->aim_count; aim++) {
        has_room = has_room &&
                   (aim->surface.is_flat ? aim->check->verdict != CHECK_FAIL : aim_room(aim, better) > 0);
    }
    return has_room &&
           cost_of_aims(search, better) < cost_of_aims(search, &search->centre) - log(WORTHWHILE_GAIN);
}
