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
    Point present, centre;
    bool has_mattered[MOST_VARIED]; // to any aim, in any round
    uint32_t round;
    gsl_rng *random;
} Search;

Search search_start(const VariedList *varied);
void search_add_aim(Search *search, const SuiteCheck *check, size_t case_number, uint32_t seeds);
void search_free(Search *search);

// The nearest point whose values can be written.
Point search_rounded(const Search *search, Point point);
// The points of the next round. Each pair lies either side of one middle, and is to play the same seeds.
void search_propose(Search *search, Point pairs[PAIRS_A_ROUND][2]);
// Notes the estimates that the checks of a case hold, as what this point gave.
void search_observe(Search *search, size_t case_number, Point point);
// Fits the surfaces round the centre.
void search_fit(Search *search);
// Ends a round: gives the best point within its reach, for the caller to make the centre.
Point search_choose(Search *search);

// Whether the surfaces give the centre a chance of passing that is worth a trial's runs.
bool search_may_pass(const Search *search);

// By how much the surface's level lies on the right side of the bound; negative on the wrong side.
double aim_room(const Aim *aim, const Point *point);
