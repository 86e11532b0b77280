// Routes along roads, from distance fields that grow outward from a goal.
//
// A route is a pure function of the map and the question. The router keeps recent fields, so that the
// units after one suspect share one, but what it keeps never changes an answer. A question costs a
// bounded amount of work however large the map is.
#pragma once

#include "common/driving/ways.h"

typedef enum {
    ROUTE_LAWFUL, // at the limits, and never the wrong way unless there is no other
    ROUTE_URGENT, // as fast as the roads allow, and the wrong way at a cost
    ROUTE_MODES,
} RouteMode;

typedef struct {
    RouteMode mode;
    WayPlace from;
    float turn_round_seconds; // what it costs to set off in the other direction
    RoadSpot goal;
    bool has_closed_road; // a road that is blocked: the route may leave it, but avoids entering it
    uint32_t closed_road;
} RouteQuestion;

enum { ROUTE_WAYS = 17 };

// The start of the way to a goal. The first way is the one asked from, or its reverse.
typedef struct {
    Way ways[ROUTE_WAYS];
    uint32_t count; // 0 if the roads do not lead there
    bool arrives;   // the last way holds the goal; otherwise ask again further on
    float seconds;  // to the goal; a guess if that lies beyond the field
} Route;

// One a city, shared by its worlds, for one thread.
typedef struct Router Router;

// How many fields it keeps: drivers come back to their goals, and one who only weighs a goal does not.
enum { FIELDS_FOR_DRIVERS = 128, FIELDS_FOR_ONE_GOAL = 4 };

Router *router_open(const City *city, uint32_t fields);
void router_close(Router *router);
// The goal itself, unless barriers shut it off from that way: then the barrier from which to walk to it.
RoadSpot router_goal(const Router *router, Way from, RoadSpot goal);
Route router_find(Router *router, const RouteQuestion *question);
