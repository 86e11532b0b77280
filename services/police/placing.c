// Whether a place is hidden and free: U2.
#include "services/police/placing.h"

#include "common/city/barriers.h"
#include "common/city/walls.h"
#include "services/police/scratch.h"

#define FASTEST_BODY 60.0F
// So many passes over all the bodies cost about as much as a grid does to build.
enum { MOST_SCANS = 32 };

static Id respawning_watcher(const Book *book, Vec2 point, float radius) {
    const Requests *requests = &book->requests;
    float reach = book->sight.player_sight;
    // Arrests and respawns are the first requests of a tick.
    for (uint32_t row = 0; row < requests->count && reach > 0 &&
                           (requests->type[row] == REQUEST_ARREST || requests->type[row] == REQUEST_RESPAWN);
         row++) {
        if (vec_distance(vec(requests->x[row], requests->y[row]), point) <= reach + radius) {
            return requests->id[row];
        }
    }
    return NO_ID;
}

Id placing_watcher(Book *book, Vec2 point, int layer, float radius) {
    Id watcher = respawning_watcher(book, point, radius);
    return watcher != NO_ID ? watcher : player_view_watcher(&book->scratch->view, point, layer, radius);
}

bool placing_is_watched(Book *book, Vec2 point, int layer, float radius) {
    return respawning_watcher(book, point, radius) != NO_ID ||
           player_view_is_watched(&book->scratch->view, point, layer, radius);
}

bool placing_is_watched_on(Book *book, SightWalk *walk, Placing placing, float onward, float radius) {
    Vec2 point = placing.position, end = vec_along(point, placing.heading, onward);
    return player_view_is_watched_on(&book->scratch->view, walk, point, end, placing.layer, radius) ||
           respawning_watcher(book, point, radius) != NO_ID;
}

static bool is_clear_of_obstacles(const City *city, Placing placing) {
    const float room = CAR_HALF_WIDTH * 1.5F, turning_room = 3 * CAR_HALF_LENGTH;
    if (city_barrier_clearance(city, placing.position, placing.layer, turning_room) < turning_room) {
        return false;
    }
    for (int part = -1; part <= 1 && placing.layer == 0; part++) {
        Vec2 point =
            vec_along(placing.position, placing.heading, (float)part * (CAR_HALF_LENGTH - CAR_HALF_WIDTH));
        if (city_clearance(city, point, room) < room) {
            return false;
        }
    }
    return placing.layer != 0 || city_building_at(city, placing.position) == NO_ROW;
}

// Lists in `near_bodies` those within `reach`, in any order.
static uint32_t list_bodies_near(PoliceScratch *scratch, const Bodies *bodies, Vec2 point, float reach) {
    uint32_t *near = SCRATCH_RESERVE(scratch->near_bodies, bodies->count);
    if (scratch->places_tested++ == MOST_SCANS) {
        grid_build(&scratch->body_grid, bodies, (Rows){0, bodies->count}, FASTEST_BODY);
    }
    if (scratch->places_tested > MOST_SCANS) {
        return grid_near(&scratch->body_grid, point, reach, near, bodies->count);
    }
    uint32_t count = 0;
    for (uint32_t row = 0; (row = rows_first_near(bodies->x, bodies->y, (Rows){row, bodies->count}, point,
                                                  reach)) < bodies->count;
         row++) {
        near[count++] = row;
    }
    return count;
}

static bool is_clear_of_bodies(PoliceScratch *scratch, const Bodies *bodies, Placing placing, float room) {
    float reach = float_max(room, CAR_RADIUS + PERSON_RADIUS) + FASTEST_BODY;
    uint32_t count = list_bodies_near(scratch, bodies, placing.position, reach);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = scratch->near_bodies.at[i];
        Vec2 now = body_position(bodies, row);
        Vec2 soon = vec_add(now, body_velocity(bodies, row));
        Vec2 nearest = vec_mix(now, soon, segment_nearest_share(now, soon, placing.position));
        // People on the pavement are no reason to wait.
        float needed = body_is_car(bodies, row) ? room : CAR_RADIUS + PERSON_RADIUS;
        if (bodies->layer[row] == placing.layer &&
            vec_distance_squared(nearest, placing.position) < needed * needed) {
            return false;
        }
    }
    return true;
}

static bool is_clear_of_strips(const Strips *strips, Placing placing) {
    for (uint32_t row = 0; row < strips->count; row++) {
        if (vec_distance(vec(strips->x[row], strips->y[row]), placing.position) <
            strips->half_length[row] + RUN_UP) {
            return false;
        }
    }
    return true;
}

bool placing_is_free(const Book *book, const Frame *frame, Placing placing, float room) {
    const Requests *requests = &book->requests;
    for (uint32_t row = 0; row < requests->count; row++) {
        if (requests->type[row] == REQUEST_ADD &&
            vec_distance_squared(vec(requests->x[row], requests->y[row]), placing.position) < room * room) {
            return false;
        }
    }
    return is_clear_of_obstacles(frame->city, placing) && is_clear_of_strips(&frame->strips, placing) &&
           is_clear_of_bodies(book->scratch, &frame->bodies, placing, room);
}

bool police_may_appear(Police *police, const Frame *frame, Placing placing) {
    Book *book = book_of(police);
    return !placing_is_watched(book, placing.position, placing.layer, CAR_RADIUS) &&
           placing_is_free(book, frame, placing, ELBOW_ROOM);
}
