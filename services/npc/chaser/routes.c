// A route as a few points: enough to draw, and cheap to hash and send.
#include "services/npc/chaser/routes.h"

#include "common/memory.h"

#define ROUTE_SECONDS 0.5F
#define TURN_SECONDS 2.0F // among many
#define POINT_GAP 20.0F   // along a road that bends
enum { MOST_POINTS = 12 };
// Routes that change together are stored in fewer bytes. But with more officers than this they would make
// one tick long, so the units take turns, and less often.
enum { MOST_AT_ONCE = 1024 };

typedef struct {
    RoutePoints *points;
    const City *city;
    uint32_t unit, end_row;
} RouteOutput;

static void add_point(const RouteOutput *drawing, Vec2 point) {
    route_points_add(drawing->points, (RoutePointsRow){drawing->unit, point.x, point.y});
}

static void add_way(const RouteOutput *drawing, Way way, float from, float to) {
    const City *city = drawing->city;
    bool bends = city->roads.point_count[way_road(way)] > 2;
    while (from < to && drawing->points->count < drawing->end_row) {
        from = bends ? float_min(from + POINT_GAP, to) : to;
        add_point(drawing, way_spot(city, way, from).position);
    }
}

static void add_route(const RouteOutput *drawing, const DriversRow *driver) {
    const City *city = drawing->city;
    Route route = driver_route(city, driver, INFINITY);
    if (driver->mode != DRIVE_ROAD || route.count == 0) {
        if (driver->speed > 0) {
            add_point(drawing, vec(driver->aim_x, driver->aim_y));
        }
        return;
    }
    for (uint32_t i = 0; i < route.count; i++) {
        Way way = route.ways[i];
        bool is_last = route.arrives && i + 1 == route.count;
        add_way(drawing, way, i == 0 ? driver->travelled : 0,
                is_last ? way_travelled(city, way, driver->goal_along) : way_length(city, way));
    }
}

static void drop_routes(Chase *chase, uint32_t period, uint32_t phase) {
    RoutePoints *points = &chase->routes;
    chase->marks = memory_reserve(chase->marks, &chase->mark_capacity, points->count, sizeof(bool));
    for (uint32_t row = 0; row < points->count; row++) {
        bool is_same_unit = row > 0 && points->unit[row] == points->unit[row - 1];
        chase->marks[row] = is_same_unit ? chase->marks[row - 1] : points->unit[row] % period == phase;
    }
    table_drop(&points->table, chase->marks);
}

void routes_renew(Chase *chase, const Frame *frame) {
    bool take_turns = chase->chasers.count > MOST_AT_ONCE;
    uint32_t period = frame_ticks(frame, take_turns ? TURN_SECONDS : ROUTE_SECONDS);
    uint32_t phase = period > 1 ? frame->tick % period : 0;
    if (period > 1 && take_turns) {
        drop_routes(chase, period, phase);
    } else if (phase == 0) {
        period = 1;
        table_resize(&chase->routes.table, 0);
    } else {
        return;
    }
    for (uint32_t row = 0; row < chase->chasers.count; row++) {
        uint32_t unit = frame->briefs.unit[chase->turns[row].brief];
        if (chase->turns[row].drove && unit % period == phase) {
            DriversRow driver = drivers_get(&chase->drivers, row);
            add_route(&(RouteOutput){&chase->routes, frame->city, unit, chase->routes.count + MOST_POINTS},
                      &driver);
        }
    }
}
