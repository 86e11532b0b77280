// Routes along roads, from distance fields that grow outward from a goal.
//
// A route is a pure function of the map and the question. The router keeps recent fields, so that the
// units after one suspect share one, but what it keeps never changes an answer. A question costs a
// bounded amount of work however large the map is.
#pragma once

#include "common/city/roads.h"

typedef enum {
    ROUTE_LAWFUL, // at the limits, and never the wrong way unless there is no other
    ROUTE_URGENT, // as fast as the roads allow, and the wrong way at a cost
    ROUTE_MODES,
} RouteMode;

// A place on the roads, facing one way.
typedef struct {
    Way way;
    float travelled; // from the way's start
} WayPlace;

typedef struct {
    RouteMode mode;
    WayPlace from;
    float turn_round_seconds; // what it costs to set off in the other direction
    RoadSpot goal;
} RouteQuestion;

enum { ROUTE_WAYS = 17 };

// The start of the way to a goal. The first way is the one asked from, or its reverse.
typedef struct {
    Way ways[ROUTE_WAYS];
    uint32_t count;
    bool arrives;  // the last way holds the goal; otherwise ask again further on
    float seconds; // to the goal; a guess if that lies beyond the field
} Route;

// One a city, shared by its worlds, for one thread.
typedef struct Router Router;

Router *router_open(const City *city);
void router_close(Router *router);
Route router_find(Router *router, const RouteQuestion *question);

// Unit vectors along a way, as it leaves its first junction and as it reaches its last.
Vec2 way_first_direction(const City *city, Way way);
Vec2 way_last_direction(const City *city, Way way);
// The way that bends least from the end of this one, or its reverse at a dead end.
Way way_straight_on(const City *city, Way way);
// Where on the roads a body is, facing as near to `heading` as it can. False if no road is within `reach`.
bool way_place_near(const City *city, Vec2 point, int layer, Vec2 heading, float reach, WayPlace *place);
