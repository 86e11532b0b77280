// What is really in a world, and whether the police are out in the force that its bots call for.
#pragma once

#include "orchestrator/studies/load/level_setup.h"

// NAN for what the police do not publish.
typedef struct {
    double bodies, wanted, units;
} LoadCounts;

LoadCounts world_counts(const Frame *frame);
// The size of all its public tables, as they travel.
size_t world_table_bytes(const Frame *frame);
// The units that the rampage bots call for at the top star; 0 if the police have no such setting.
double units_due_for(const LevelSetup *level_setup);
// Whether this many are close enough to what is due.
bool units_are_full(double present, double due);
// Why units are lacking in this frame, as a clause.
const char *units_shortage_cause(const Frame *frame, const Settings *settings);
