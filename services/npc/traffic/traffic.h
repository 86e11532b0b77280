// The traffic: civilian cars, and the patrols that cruise among them.
#pragma once

#include "services/npc/traffic/motorist.h"

// What a thought leaves to be settled on one thread.
typedef enum { PENDING_NOTHING, PENDING_HOLDING, PENDING_CLAIM, PENDING_MANOEUVRE } Pending;

typedef struct {
    Motorists motorists; // a row for each car of the NPC service
    Motorists patrols;   // a row for each police car whose driver is on patrol

    // Caches.
    ThoughtSchedule schedule;
    uint32_t first_body; // of the motorists
    RowList patrol_cars; // ids, rising
    RowList due;         // motorists
    RowList awake;       // scratch: places in `due`
    u8 *pending;         // for each that is due
    size_t pending_capacity;
} Traffic;

// Gives each car a row. Returns whether the occupancy must be filled anew.
bool traffic_match_bodies(Traffic *traffic, Street *street);
// Enters every car in an occupancy that has just been emptied.
void traffic_occupy(const Traffic *traffic, Street *street);
// Adds the cars that are in trouble.
void traffic_add_obstacles(const Traffic *traffic, Street *street);
void traffic_think(Traffic *traffic, Street *street);
// Inserts the patrols' controls among the officers', and appends the civilians'.
void traffic_write_controls(const Traffic *traffic, const Street *street, Controls *controls);
void traffic_free(Traffic *traffic);
