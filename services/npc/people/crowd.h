// The crowd: all of a world's pedestrians.
#pragma once

#include "services/npc/people/pedestrian.h"

// Shots and blows, kept until every pedestrian has had a thought.
#define ALARM_COLUMNS(X) \
    X(u32, tick)         \
    X(f32, x)            \
    X(f32, y)            \
    X(u8, reach)
DECLARE_TABLE(Alarms, alarms, ALARM_COLUMNS);

typedef struct {
    Pedestrians pedestrians;
    Alarms alarms;

    // Caches.
    ThoughtSchedule schedule;
    uint32_t first_body;
    BodyList alarm_index;
    RowList due;
    RowList held; // for each that is due, the link that it held before its thought, or NO_ROW
} Crowd;

void crowd_open(Crowd *crowd);
// Gives each pedestrian a row. Returns whether any came or went.
bool crowd_match_bodies(Crowd *crowd, const Street *street);
// Enters those who are crossing in an occupancy that has just been emptied.
void crowd_occupy(const Crowd *crowd, Street *street);
void crowd_add_obstacles(const Crowd *crowd, Street *street);
void crowd_think(Crowd *crowd, Street *street);
// Appends the controls.
void crowd_write_controls(const Crowd *crowd, Controls *controls);
void crowd_free(Crowd *crowd);
