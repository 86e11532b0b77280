// An attempt on the police is a trick at some stars. This lists them, writes them into scenarios, and judges
// their chases.
#pragma once

#include "orchestrator/studies/batches/study.h"
#include "orchestrator/studies/probe/tactics.h"

typedef struct {
    const Trick *trick;
    uint32_t stars;
} Attempt;

typedef struct {
    ProbePlaces places;
    Trick *tricks;
    size_t trick_count;
    Attempt *items;
    size_t count;
    uint32_t most_stars;
} Attempts;

// Every tactic at every place that allows it, at each star, in the world of the study's one base arm.
Attempts attempts_list(const Design *design);
void attempts_free(Attempts *attempts);

// New texts: the YAML of a player, and of a list of posts with those of `setup`, unless it is NULL.
char *attempt_player(Attempt attempt);
char *attempt_posts(Attempt attempt, const Setup *setup);
bool attempt_arm(Study *study, Attempt attempt, uint32_t *arm, Error *error);

// A respray is a weakness only if the police saw all of it: otherwise it is rule H6.
typedef enum { WEAKNESS_NONE, WEAKNESS_STALEMATE, WEAKNESS_ESCAPE, WEAKNESS_WATCHED_RESPRAY } Weakness;

// Of a run with one chase.
Weakness weakness_in(const Tally *tally);
// "stalemate" or "free_escape".
const char *weakness_kind(Weakness weakness);
// What holds of a run without it, such as "stalemates == 0".
const char *weakness_expectation(Weakness weakness);
// Such as "and the chase is a stalemate".
const char *weakness_words(Weakness weakness);
