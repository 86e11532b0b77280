// Adding and removing bodies. Rows keep their numbers until roster_close, which moves them all at once.
#pragma once

#include "services/sim/keys.h"
#include "services/sim/world.h"

typedef struct {
    uint32_t newcomers; // the last rows, which are in order among themselves
    uint32_t leavers;
    bool *leaving; // by row, while there are leavers
    size_t leaving_count, leaving_capacity;
    KeyList places;
    char *spare;
    size_t spare_capacity;
} Roster;

// NO_ROW if there is no such body, or it is leaving.
uint32_t roster_find(const SimWorld *world, Id id);
bool roster_is_leaving(const SimWorld *world, uint32_t row);
// The id must be in use by no body, and no lower than any added since the last roster_close.
uint32_t roster_add(SimWorld *world, BodiesRow body);
void roster_remove(SimWorld *world, uint32_t row);
// Puts the rows back in order of id.
void roster_close(SimWorld *world);
void roster_free(Roster *roster);
