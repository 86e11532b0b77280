// Each step reads what the one before asked for, and asks for what that points to.
#include "common/driving/fetch.h"

#include "common/city/walls.h"

#define LOOK_SECONDS 2.0F

// GCC drops the call of a function that only prefetches, unless it is inlined.
static inline __attribute__((always_inline)) void fetch_road(const Roads *roads, uint32_t road) {
    __builtin_prefetch(&roads->from[road]);
    __builtin_prefetch(&roads->to[road]);
    __builtin_prefetch(&roads->first_point[road]);
    __builtin_prefetch(&roads->point_count[road]);
    __builtin_prefetch(&roads->length[road]);
    __builtin_prefetch(&roads->half_width[road]);
    __builtin_prefetch(&roads->lanes_forward[road]);
    __builtin_prefetch(&roads->lanes_backward[road]);
    __builtin_prefetch(&roads->layer[road]);
    __builtin_prefetch(&roads->flags[road]);
}

static inline __attribute__((always_inline)) void take_step(const City *city, FetchedDriver *driver,
                                                            uint32_t step) {
    if (driver->way == NO_ROW) {
        return;
    }
    if (step == 0) {
        fetch_road(&city->roads, way_road(driver->way));
    } else if (step == 1) {
        uint32_t point = city->roads.first_point[way_road(driver->way)];
        __builtin_prefetch(&city->points.x[point]);
        __builtin_prefetch(&city->points.y[point]);
        __builtin_prefetch(&city->points.along[point]);
        __builtin_prefetch(&city->first_exit[way_end(city, driver->way)]);
    } else if (step == 2) {
        __builtin_prefetch(&city->exits[city->first_exit[way_end(city, driver->way)]]);
    } else {
        fetch_road(&city->roads,
                   way_road(city->exits[city->first_exit[way_end(city, driver->way)] + driver->exit]));
    }
}

bool driver_fetch(DriverFetch *fetch, const Driving *driving, const Drivers *drivers, uint32_t row,
                  uint32_t body) {
    if (!driver_is_due(driving, &(DriversRow){.id = drivers->id[row], .flags = drivers->flags[row]})) {
        return false;
    }
    const Bodies *bodies = &driving->frame->bodies;
    Vec2 position = body_position(bodies, body);
    city_fetch_line(driving->frame->city, position,
                    vec_along(position, body_velocity(bodies, body), LOOK_SECONDS));
    fetch->drivers[fetch->count++ % FETCH_STEPS] =
        (FetchedDriver){drivers->flags[row] & DRIVER_ROUTED ? drivers->way[row] : NO_ROW,
                        drivers->turn_count[row] > 0 ? drivers->near_turns[row] & TURN_MASK : 0};
    for (uint32_t step = 0; step < FETCH_STEPS && step < fetch->count; step++) {
        take_step(driving->frame->city, &fetch->drivers[(fetch->count - 1 - step) % FETCH_STEPS], step);
    }
    return true;
}

void table_fetch_row(const Table *table, uint32_t row) {
    for (uint32_t column = 0; row < table->count && column < table->schema->column_count; column++) {
        __builtin_prefetch((const char *)table_column(table, column) +
                           row * column_width(table->schema->columns[column].type));
    }
}
