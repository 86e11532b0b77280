// Paths over open ground, round buildings, for a car or a person.
#pragma once

#include "common/city/walls.h"

// Whether a car of this half width could go straight there. It need not fit at the far end.
bool ground_is_clear(const City *city, Vec2 from, Vec2 to, float half_width);
// Whether a car that went straight there would be taken up a bridge or into a tunnel.
bool ground_takes_a_ramp(const City *city, Vec2 from, Vec2 to);

typedef struct {
    Vec2 corner;  // the first place to make for: the goal itself if that is in the clear
    bool arrives; // otherwise the path ends as near to the goal as was found, which may be `from`
    float length; // of a path that arrives
} GroundPath;

// What a path must go round.
typedef struct {
    const City *city; // for its buildings; NULL on a layer that has none
    bool on_foot;     // and so passes barriers
    bool minds_ramps; // goes round their mouths, so as to stay on the ground
} Ground;

// The work is bounded, so it may miss a way through a maze.
GroundPath ground_path(const Ground *ground, Vec2 from, Vec2 to, float half_width);
