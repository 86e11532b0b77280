// The places that a map's geometry proposes for a probe. A player can reach every one.
#pragma once

#include "orchestrator/studies/probe/reach.h"

#include <stddef.h>

#define PLACE_KINDS(X)                                    \
    X(STREET, "street", "in a street")                    \
    X(DEAD_END, "dead_end", "at a dead end")              \
    X(BARRIER, "barrier", "at a barrier")                 \
    X(RAMP, "ramp", "on a ramp")                          \
    X(OTHER_LAYER, "layer", "on a bridge or in a tunnel") \
    X(GARAGE, "garage", "at a garage")                    \
    X(OPEN, "open_ground", "on open ground")              \
    X(WALL, "wall", "by a wall")                          \
    X(GAP, "gap", "in a gap between walls")               \
    X(YARD, "yard", "behind buildings")
#define PLACE_KIND_ENUM(constant, name, words) AT_##constant,
typedef enum { PLACE_KINDS(PLACE_KIND_ENUM) PLACE_KIND_COUNT } PlaceKind;

const char *place_kind_name(PlaceKind kind);
// Such as "at a dead end".
const char *place_kind_words(PlaceKind kind);

typedef struct {
    PlaceKind kind;
    Vec2 position;
    Vec2 direction; // along its road or wall
    uint32_t ring;  // of its wall, or NO_ROW
    bool is_on_road, is_drivable;
    Way way; // the road that it is on, toward its dead end, barrier or bridge; or that it is reached from
    float travelled; // along that way
    ProbeTrack path; // from there, if it is off the road; by car for a garage, and otherwise on foot
    float seclusion; // from 0 to 1: how hard the geometry makes it for a police to get there
} ProbePlace;

typedef struct {
    ProbePlace *items; // the caller frees them
    size_t count, capacity;
} ProbePlaces;

// On a large map, `seed` chooses which of each kind are kept.
ProbePlaces places_propose(const Reach *reach, uint64_t seed);
