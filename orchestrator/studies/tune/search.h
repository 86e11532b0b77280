// The search for settings, with no runs in it: it proposes points, is told what they gave, and moves its
// centre to where the fitted surfaces say that the checks are likeliest to pass.
#pragma once

#include "orchestrator/studies/gate/check.h"
#include "orchestrator/studies/tune/surface.h"
#include "orchestrator/studies/tune/varied.h"

#include <gsl/gsl_rng.h>

enum { SEARCH_ROUNDS = 8, PAIRS_A_ROUND = 8 };

// A check as something to aim at.
typedef struct {
    const SuiteCheck *check;
    size_t case_number;
    uint32_t seeds; // the most that will judge it
    Observation *observations;
    size_t count, capacity;
    Surface surface;
} Aim;

typedef struct {
    const VariedList *varied;
    Aim *aims;
    size_t aim_count, aim_capacity;
    TunePoint present, centre;
    bool has_mattered[MOST_VARIED]; // to any aim, in any round
    uint32_t round;
    gsl_rng *random;
} TuneSearch;

TuneSearch search_start(const VariedList *varied);
void search_add_aim(TuneSearch *search, const SuiteCheck *check, size_t case_number, uint32_t seeds);
void search_free(TuneSearch *search);

// The nearest point whose values can be written.
TunePoint search_rounded(const TuneSearch *search, TunePoint point);
// The points of the next round. Each pair lies either side of one middle, and is to play the same seeds.
void search_propose(TuneSearch *search, TunePoint pairs[PAIRS_A_ROUND][2]);
// Notes the estimates that the checks of a case hold, as what this point gave.
void search_observe(TuneSearch *search, size_t case_number, TunePoint point);
// Fits the surfaces round the centre.
void search_fit(TuneSearch *search);
// Ends a round: gives the best point within its reach, for the caller to make the centre.
TunePoint search_choose(TuneSearch *search);
// After a trial of the centre: whether a point near it seems to meet every check, and is much likelier to
// pass.
bool search_correct(TuneSearch *search, TunePoint *better);

// Whether the surfaces give the centre a chance of passing that is worth a trial's runs.
bool search_may_pass(const TuneSearch *search);

// By how much the surface's level lies on the right side of the bound; negative on the wrong side.
double aim_room(const Aim *aim, const TunePoint *point);
