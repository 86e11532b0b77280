// Who stands where, and where there is room: for rules that act between steps.
#pragma once

#include "services/sim/keys.h"
#include "services/sim/world.h"

typedef struct {
    uint32_t row, next;
} PlaceLink;

// The first few questions of a tick go through all the bodies. Further ones build a grid of chains.
typedef struct {
    uint32_t questions;
    bool gridded;
    uint32_t mask, *heads;
    PlaceLink *links;
    size_t head_capacity, link_count, link_capacity;
    KeyList near;
} Places;

// To be called when rows or positions have changed wholesale, and when one body has been put somewhere.
void places_forget(SimWorld *world);
void places_note(SimWorld *world, uint32_t row);

// The rows within `reach`, in rising order, on any layer. The list lasts until the next question.
const KeyList *places_near(SimWorld *world, Vec2 point, float reach);
typedef bool Suits(const SimWorld *world, uint32_t seeker, uint32_t row);
// The nearest other body within `reach` that suits the seeker, or NO_ROW. The lowest id wins a tie.
uint32_t places_nearest(SimWorld *world, uint32_t seeker, float reach, Suits *suits);
// Whether a body of this box would be clear of buildings.
// Of buildings, and for a car of barriers too.
bool places_clear_of_obstacles(const City *city, Box box, int layer);
// Whether it would overlap a body that it collides with, apart from the row `self`.
bool places_touch_body(SimWorld *world, Box box, int layer, uint32_t self);
// Whether it would be clear of both.
bool places_have_room(SimWorld *world, Box box, int layer, uint32_t self);
// Moves the box to the nearest place with room, or nearly the nearest. False if there is none for 500 m.
bool places_find_room(SimWorld *world, Box *box, int layer, uint32_t self);
void places_free(Places *places);
