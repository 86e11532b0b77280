// Questions about what stops a car: barriers, and on the ground the walls of buildings too.
#pragma once

#include "common/city/walls.h"

// A barrier comes as two walls back to back, whose `building` is NO_ROW.

// As city_first_wall, city_walls_near and city_visit_walls, for a car on `layer`.
bool city_first_obstacle(const City *city, Vec2 from, Vec2 to, int layer, WallHit *hit);
uint32_t city_obstacles_near(const City *city, Vec2 point, int layer, float reach, Wall *walls,
                             uint32_t room);
void city_visit_obstacles(const City *city, Vec2 from, Vec2 to, int layer, float reach, WallVisitor *visit,
                          void *context);

// The first barrier on the line, if there is one. The wall is the side that faces `from`.
bool city_first_barrier(const City *city, Vec2 from, Vec2 to, int layer, WallHit *hit);
// The distance to the nearest barrier, or `reach` if none is nearer.
float city_barrier_clearance(const City *city, Vec2 point, int layer, float reach);
