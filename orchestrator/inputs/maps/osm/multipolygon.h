// Joins the ways of a multipolygon into outlines and holes.
#pragma once

#include "orchestrator/inputs/maps/shape.h"

// Finding which ring is in which takes time by the square of their number. Real shapes have a few hundred.
enum { MOST_RINGS = 2000 };

// A straight piece of a member, which is known by its place in the relation.
typedef struct {
    Vec2 ends[2];
    uint32_t member;
} MemberEdge;

// Fills an empty shape with what lies inside an odd number of rings, so an edge that two rings share is no
// wall. Marks the members that are part of an outline. False if a ring stays open, or past MOST_RINGS.
bool multipolygon_join(const MemberEdge *edges, size_t count, Shape *shape, bool *is_on_outline);
