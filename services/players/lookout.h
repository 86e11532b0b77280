// What a bot knows of the police: those that it sees or hears, and where it last saw any.
#pragma once

#include "services/players/players.h"

enum { MOST_THREATS = 5 };

// Nearest first.
typedef struct {
    Vec2 positions[MOST_THREATS], velocities[MOST_THREATS];
    uint32_t count;
} Threats;

// Looks round, and remembers the nearest in the mind. With none in sight, it gives the one that it remembers.
Threats lookout_scan(Player *player);
// Whether a scan in this tick noticed any.
bool lookout_sees_police(const Player *player);
// How far off the police were when last noticed, or infinity if that was not within the last few seconds.
float lookout_gap(const Player *player);
// Whether a helicopter is near enough to be heard, which it is through any cover.
bool lookout_hears_helicopter(const Player *player);
// Infinity if there are none.
float threats_distance(const Threats *threats, Vec2 point);
