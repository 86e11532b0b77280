// Questions about a city's buildings: sight, shelter and collisions.
#pragma once

#include "common/city/city.h"

// The building is to the left of a wall, going from `from` to `to`.
typedef struct {
    Vec2 from, to;
    uint32_t building;
} Wall;

typedef struct {
    Vec2 from, to;
} WallEnds;

typedef struct {
    Wall wall;
    float share; // of the way along the line, 0 to 1
} WallHit;

// True only if no wall is within `reach` of the line. It is quick, but may be false with none that near.
bool city_is_surely_clear(const City *city, Vec2 from, Vec2 to, float reach);
// Whether no wall crosses the line.
bool city_line_is_clear(const City *city, Vec2 from, Vec2 to);
// The same for one of several lines that lie close together. `cover` is tried first, and becomes the wall
// that crosses the line, if any does. It is zero or any wall of this city, and has no effect on the answer.
bool city_line_is_clear_of(const City *city, Vec2 from, Vec2 to, WallEnds *cover);
// Whether it is sure that no wall is in the triangle, or within `margin` of it. It is quick for a thin one.
bool city_triangle_is_clear(const City *city, Vec2 apex, Vec2 near, Vec2 far, float margin);
// The first wall on the line, if there is one.
bool city_first_wall(const City *city, Vec2 from, Vec2 to, WallHit *hit);
// Sight: layers hide each other, and buildings give cover on every layer but a tunnel's (below 0).
bool city_can_see(const City *city, Vec2 from, int from_layer, Vec2 to, int to_layer);
// The building that holds the point, or NO_ROW.
uint32_t city_building_at(const City *city, Vec2 point);
// Lists the walls that come within `reach`, each once, in a fixed order. Returns how many, at most `room`.
uint32_t city_walls_near(const City *city, Vec2 point, float reach, Wall *walls, uint32_t room);
// The distance to the nearest wall, or `reach` if none is nearer.
float city_clearance(const City *city, Vec2 point, float reach);
// The same for a whole line: a body of radius `reach` can pass along it if this gives `reach`.
float city_line_clearance(const City *city, Vec2 from, Vec2 to, float reach);

// Asks for the memory that a question about the line will need, if it is clear. It changes no result.
void city_fetch_line(const City *city, Vec2 from, Vec2 to);

typedef void WallVisitor(Wall wall, void *context);
// Visits every wall within `reach` of the line, some more than once, and some that lie farther off.
void city_visit_walls(const City *city, Vec2 from, Vec2 to, float reach, WallVisitor *visit, void *context);
