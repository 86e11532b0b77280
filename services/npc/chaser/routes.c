// A route as a few points: enough to draw, and cheap to hash and send.
#include "services/npc/chaser/routes.h"

#define ROUTE_SECONDS 0.5F
#define POINT_GAP 20.0F // along a road that bends
enum { MOST_POINTS = 12 };

bool routes_are_due(const Frame *frame) {
    uint32_t ticks = frame_ticks(frame, ROUTE_SECONDS);
    return ticks <= 1 || frame->tick % ticks == 0;
}

static void add_point(const Officer *officer, Vec2 point) {
    route_points_add(&officer->chase->routes, (RoutePointsRow){officer->brief.unit, point.x, point.y});
}

static void add_way(const Officer *officer, Way way, float from, float to, uint32_t end_row) {
    const City *city = officer->frame->city;
    bool bends = city->roads.point_count[way_road(way)] > 2;
    while (from < to && officer->chase->routes.count < end_row) {
        from = bends ? float_min(from + POINT_GAP, to) : to;
        add_point(officer, way_spot(city, way, from).position);
    }
}

void routes_add(const Officer *officer) {
    const City *city = officer->frame->city;
    const DriversRow *driver = &officer->driver;
    Route route = driver_route(city, driver, INFINITY);
    if (driver->mode != DRIVE_ROAD || route.count == 0) {
        if (driver->speed > 0) {
            add_point(officer, vec(driver->aim_x, driver->aim_y));
        }
        return;
    }
    uint32_t end_row = officer->chase->routes.count + MOST_POINTS;
    for (uint32_t i = 0; i < route.count; i++) {
        Way way = route.ways[i];
        bool is_last = route.arrives && i + 1 == route.count;
        add_way(officer, way, i == 0 ? driver->travelled : 0,
                is_last ? way_travelled(city, way, driver->goal_along) : way_length(city, way), end_row);
    }
}
