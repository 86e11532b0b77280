// Strips are tried against the ground that a car has covered, so none is jumped.
#include "services/sim/strips.h"

#include "services/sim/scratch.h"

// How far, in metres, a crash may put a car from the path by which it was filed in the grid.
#define STRAY_REACH 3.0F

static void report(SimWorld *world, EventType type, uint32_t row) {
    StripsRow strip = strips_get(&world->strips, row);
    events_add(&world->events,
               (EventsRow){.type = type,
                           .player = world->quarries.player[row],
                           .actor = strip.id,
                           .x = strip.x,
                           .y = strip.y,
                           .a = vec_angle(vec(strip.heading_x, strip.heading_y)) / RADIANS_PER_DEGREE});
}

bool strips_lay(SimWorld *world, StripsRow strip, int32_t player) {
    if (table_find(&world->strips.table, strip.id) != NO_ROW) {
        return false;
    }
    uint32_t row = table_lower_bound(&world->strips.table, strip.id);
    strips_insert(&world->strips, row, strip);
    quarries_insert(&world->quarries, row, (QuarriesRow){player});
    report(world, EVENT_STRIP_LAID, row);
    return true;
}

bool strips_lift(SimWorld *world, uint32_t id) {
    uint32_t row = table_find(&world->strips.table, id);
    if (row == NO_ROW) {
        return false;
    }
    report(world, EVENT_STRIP_REMOVED, row);
    table_remove(&world->strips.table, row);
    table_remove(&world->quarries.table, row);
    return true;
}

static bool has_crossed(const SimWorld *world, uint32_t car, Box strip) {
    const Steps *steps = &world->shop->steps;
    Vec2 moved = vec_sub(body_position(&world->bodies, car), vec(steps->from_x[car], steps->from_y[car]));
    return vec_dot(moved, moved) > 0 && boxes_touch(box_swept(world_box(world, car), moved, 0), strip);
}

static void puncture_on(SimWorld *world, StripsRow strip) {
    Bodies *bodies = &world->bodies;
    Box line = {vec(strip.x, strip.y), vec(strip.heading_x, strip.heading_y), 0, strip.half_length};
    const KeyList *near =
        neighbours_in(world, (Box){line.centre, line.heading, STRAY_REACH, line.half_width + STRAY_REACH});
    for (size_t index = 0; index < near->count; index++) {
        uint32_t car = (uint32_t)near->items[index];
        if (body_is_car(bodies, car) && !(bodies->flags[car] & BODY_PUNCTURED) &&
            bodies->layer[car] == strip.layer && has_crossed(world, car, line)) {
            bodies->flags[car] |= BODY_PUNCTURED;
            world_report(world, car,
                         (EventsRow){.type = EVENT_PUNCTURE,
                                     .player = id_player(bodies->link[car]),
                                     .actor = strip.id,
                                     .target = bodies->id[car]});
        }
    }
}

void strips_puncture(SimWorld *world) {
    for (uint32_t row = 0; row < world->strips.count; row++) {
        puncture_on(world, strips_get(&world->strips, row));
    }
}
