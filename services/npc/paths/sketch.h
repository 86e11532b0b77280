// A sketch: the corners of a path that is being laid along roads, before they are rounded.
#pragma once

#include "common/city/city.h"
#include "services/npc/paths/path.h"

// A little wider than the tightest turn of a car with the default settings.
#define PATH_RADIUS 4.7F
// How hard traffic plans to brake for a bend or a stop line, in m/s2.
#define PLANNED_BRAKING 2.2F

typedef struct {
    Vec2 position;
    float radius; // that it should be rounded to, at the least
} SketchCorner;

// Zero it, use it for any number of paths, and free `corners`.
typedef struct {
    SketchCorner *corners;
    size_t count, capacity;
    Vec2 direction; // of the last segment
    float limit;    // the lowest of the roads so far
    int8_t low_layer, high_layer;
} Sketch;

// Goes on along a way, `offset` to the left of its centre line. `from` and `to` count from the way's start.
void sketch_along(Sketch *sketch, const City *city, Way way, float from, float to, float offset);
// Goes straight on to a point. The sketch must have been started along a way.
void sketch_to(Sketch *sketch, Vec2 position);

// Both add the path to `store` and empty the sketch. The first rounds the corners for a car, and gives the
// tightest radius that is left.
Path sketch_finish_for_cars(Sketch *sketch, PathPoints *store, float *tightest);
Path sketch_finish_for_people(Sketch *sketch, PathPoints *store);
