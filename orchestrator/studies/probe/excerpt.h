// Writes a finding as a scenario that needs no other file, with as much of its world as is asked for.
#pragma once

#include "orchestrator/studies/probe/leads.h"

// Both distances count from all that the player does, and may be infinite.
typedef struct {
    float roads, buildings;
    bool has_traffic; // and the scenario's own posts
} Extent;

// A new text. `seed` is a number of the design's.
char *excerpt_scenario(const Design *design, const ProbeLead *finding, Extent extent, uint32_t seed);
// A new text, such as "With 1 star, a player by a wall stands still, and escapes".
char *finding_sentence(const ProbeLead *finding);
