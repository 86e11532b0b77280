// What the NPC service may publish for the viewer: the way that each unit means to take.
#pragma once

#include "common/base/table.h"

// A unit's points are consecutive rows, nearest first.
#define ROUTE_POINT_COLUMNS(X) \
    X(u32, unit)               \
    X(f32, x)                  \
    X(f32, y)
DECLARE_TABLE(RoutePoints, route_points, ROUTE_POINT_COLUMNS);
