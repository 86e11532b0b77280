// What a player with no skill can do at a place, as a script that takes no notice of the police.
//
// Each gives the police a fair chance. One that stays at the place gets its stars there, which tells them
// where it is. One that leaves starts in front of a police car.
#pragma once

#include "orchestrator/studies/probe/places.h"

#define TACTICS(X)                                                       \
    X(STAND, "stand", "stands still")                                    \
    X(PARK, "park", "sits in a parked car")                              \
    X(IN_AND_OUT, "in_and_out", "gets in and out of a car")              \
    X(CIRCLE, "circle", "drives in circles")                             \
    X(SHUTTLE, "shuttle", "runs to and fro")                             \
    X(LAP, "lap", "laps the block")                                      \
    X(SLIP, "slip", "runs where no car can follow")                      \
    X(CHANGE_LAYER, "change_layer", "drives to another layer and stops") \
    X(HOP, "hop", "drives in and out of garages")
#define TACTIC_ENUM(constant, name, words) TACTIC_##constant,
typedef enum { TACTICS(TACTIC_ENUM) TACTIC_COUNT } Tactic;

const char *tactic_name(Tactic tactic);
// Such as "stands still".
const char *tactic_words(Tactic tactic);

// The texts are YAML, and belong to it.
typedef struct {
    Tactic tactic;
    const ProbePlace *place;
    char *start;  // the player's keys, such as "at: [1, 2], heading: 90"
    char *script; // its steps, without the brackets
    char *post;   // the police car that watches, or NULL
    float reach;  // from the place, of all that it does
} Trick;

// False if the place does not allow the tactic. Scripts last for `seconds`.
bool tactic_write(const City *city, const ProbePlace *place, Tactic tactic, float seconds, Trick *trick);
void trick_free(Trick *trick);
