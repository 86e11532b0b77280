// The crimes, events and metrics that a service adds to the game (docs/own-rules.md).
#pragma once

#include "common/model/own_rules.h"

// The nth has the `kind` POLICE_CRIMES + n, or likewise from SIM_CRIMES or PLAYERS_CRIMES.
typedef struct {
    const char *name;
    const char *words; // what the player does, such as "robs a bank"; may be NULL
} CrimeDeclaration;

// The nth has the `type` POLICE_OWN_EVENTS + n, or SIM_OWN_EVENTS + n.
typedef struct {
    const char *name;
    const char *words;                   // a sentence for the story, which may hold {player}; may be NULL
    const char *fields[MOST_OWN_FIELDS]; // the names of the columns a to d, as far as it uses them
} EventDeclaration;

typedef struct {
    const char *name;
    const char *count, *sum; // one of them: an event, or EVENT.FIELD
    struct {
        const char *field, *value;
    } where[MOST_CONDITIONS];
} MetricDeclaration;

// Each list is NULL, or ends with one that has no name.
typedef struct {
    const CrimeDeclaration *crimes;
    const EventDeclaration *events;
    const MetricDeclaration *metrics;
} Declarations;
