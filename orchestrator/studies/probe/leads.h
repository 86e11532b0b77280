// A lead is an attempt that showed a weakness once. It becomes a finding if fresh seeds confirm it, unless it
// is like one that is known.
#pragma once

#include "orchestrator/studies/probe/attempts.h"

// The search's seeds are numbered below the first of these.
enum { FIRST_FRESH_SEED = 1000000, FRESH_SEEDS = 12 };

typedef enum { LEAD_OPEN, LEAD_FINDING, LEAD_ALIKE, LEAD_UNCONFIRMED } LeadState;

typedef struct {
    Attempt attempt;
    Weakness weakness;
    uint32_t arm;
    uint32_t number;      // of its chase in the search, and of that chase's seed
    uint32_t found_after; // chases of any purpose, with its own
    bool is_unseen;       // no officer saw the player in that chase
    LeadState state;
    size_t finding;       // the lead that it is like
    uint32_t seeds, hits; // fresh ones, and those that showed the weakness
    uint32_t first_hit;   // the number of such a seed
    Tally tally;          // of all those seeds
} ProbeLead;

// Start it zeroed, and free `items`.
typedef struct {
    ProbeLead *items;
    size_t count, capacity;
    uint32_t chases; // played to confirm
} Leads;

void leads_add(Leads *leads, ProbeLead lead);
// Leaves none open.
bool leads_confirm(Leads *leads, Study *study, Error *error);
// Whether this attempt is unlikely to show anything but what the finding shows.
bool leads_cover(const Leads *leads, const ProbeLead *finding, Attempt attempt);
