// Bridges and tunnels. A body changes layer at a ramp, which is a junction of roads on different layers.
// Anywhere else, a parapet keeps a body that is off the ground on its road.
#pragma once

#include "common/city/cells.h"
#include "services/sim/world.h"

typedef struct {
    bool any;     // road off the ground
    float *radii; // by junction: within this a body is on its ramp; 0 if it is none
    Cells ramps;  // of junctions
    Cells decks;  // of the segments of roads off the ground, each by its first point
    const City *city;
    uint32_t *first_exit; // with `exits`, as in a city, but joined across barriers
    Way *exits;
} LayerIndex;

void levels_open(LayerIndex *levels, const City *city);
void levels_close(LayerIndex *levels);

// Finds the rows that have gone far enough to need a look.
void layers_check(SimWorld *world, Rows rows, ImpactFindings *findings);
// The same for one that a collision has put off its path.
void layers_note_jolt(SimWorld *world, uint32_t row);
// Gives those rows their layers, and holds them to their decks.
void layers_settle(SimWorld *world);
// Whether two bodies on different layers are both on one ramp, where they can meet.
bool layers_share_ramp(const SimWorld *world, uint32_t one, uint32_t other);
