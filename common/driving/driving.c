// Finding a driver's neighbours, without those that it may not know of.
#include "common/driving/driving.h"

// A few looks cost less as passes over all the bodies than a grid costs to build.
enum { LOOKS_WITHOUT_GRID = 10 };
#define GRID_CELL 32.0F

void driving_begin(Driving *driving, const Frame *frame) {
    driving->frame = frame;
    driving->looks = 0;
}

void driving_free(Driving *driving) {
    grid_free(&driving->grid);
}

static bool is_unseen_suspect(const Frame *frame, Id person) {
    if (id_player(person) == NO_PLAYER) {
        return false;
    }
    uint32_t row = table_find(&frame->suspects.table, person);
    return row == NO_ROW || (frame->suspects.stars[row] > 0 && !frame->suspects.seen[row]);
}

static bool is_unseen(const Frame *frame, uint32_t row) {
    const Bodies *bodies = &frame->bodies;
    if (!(bodies->flags[row] & BODY_OCCUPIED)) {
        return is_unseen_suspect(frame, bodies->id[row]);
    }
    if (id_player(bodies->link[row]) != NO_PLAYER) {
        return is_unseen_suspect(frame, bodies->link[row]);
    }
    Rows players = bodies_people_of(bodies, ROLE_PLAYERS);
    for (uint32_t player = players.first; player < players.end; player++) {
        if (bodies->link[player] == bodies->id[row] && is_unseen_suspect(frame, bodies->id[player])) {
            return true;
        }
    }
    return false;
}

static uint32_t scan(const Bodies *bodies, Vec2 point, float reach, uint32_t rows[NEIGHBOUR_ROOM]) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < bodies->count && count < NEIGHBOUR_ROOM; row++) {
        rows[count] = row;
        count += vec_distance_squared(body_position(bodies, row), point) <= reach * reach;
    }
    return count;
}

uint32_t driving_look(Driving *driving, Vec2 point, int layer, float reach, uint32_t rows[NEIGHBOUR_ROOM]) {
    const Bodies *bodies = &driving->frame->bodies;
    if (driving->looks == LOOKS_WITHOUT_GRID) {
        grid_build(&driving->grid, bodies, (Rows){0, bodies->count}, GRID_CELL);
    }
    uint32_t found = driving->looks++ < LOOKS_WITHOUT_GRID
                         ? scan(bodies, point, reach, rows)
                         : grid_near(&driving->grid, point, reach, rows, NEIGHBOUR_ROOM);
    uint32_t count = 0;
    for (uint32_t i = 0; i < found; i++) {
        uint32_t row = rows[i];
        if (bodies->layer[row] == layer && !body_is_aboard(bodies, row) &&
            !(driving->blind_to_the_unseen && is_unseen(driving->frame, row))) {
            rows[count++] = row;
        }
    }
    return count;
}
