// The futures of one moment: the same state under many seeds, and how its chases end in each.
#pragma once

#include "orchestrator/runs/fork.h"

#include <jansson.h>
#include <stdio.h>

// Beside the outcomes of a chase: none began.
enum { ENDING_NO_CHASE = CHASE_OUTCOME_COUNT, ENDING_COUNT };

// The chases that are followed are those that are on at the moment or, if none is, the next to begin.
typedef struct {
    uint32_t count, tick, end_tick, tick_rate;
    uint64_t first_seed, ticks;
    double wall_seconds;
    uint32_t chase_count;
    uint32_t *rows;   // by chase, its row in a world's list
    int32_t *players; // by chase; NO_PLAYER for the next to begin
    uint8_t *endings; // by future, then by chase
} Futures;

// Seeds count up from the fork's. Free `futures` after a failure too.
bool futures_run(Futures *futures, Fork *fork, uint32_t count, Error *error);
void futures_free(Futures *futures);

// The caller owns it.
json_t *futures_json(const Futures *futures, const char *folder);
void futures_print(FILE *out, const Futures *futures);
