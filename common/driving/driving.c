// Finding a driver's neighbours, without those that it may not know of.
#include "common/driving/driving.h"

#include "common/base/table_guess.h"
#include "common/base/vectors.h"

// For a few drivers, passes over all the bodies cost less than a grid costs to build.
enum { MOST_WITHOUT_GRID = 48, MOST_SCANS = 24, SCAN_ROWS = 32 };
#define GRID_CELL 64.0F
#define STRIP_CELL 128.0F

void driving_begin(Driving *driving, const Frame *frame, uint32_t drivers) {
    driving->frame = frame;
    driving->due_phases = 0;
    uint32_t period = driving_think_ticks(frame);
    for (uint32_t phase = (period - frame->tick % period) % period; phase < THINK_PHASES; phase += period) {
        driving->due_phases |= 1U << phase;
    }
    driving->scans_left = drivers > MOST_WITHOUT_GRID ? 0 : MOST_SCANS;
    driving->has_grid = false;
}

void driving_free(Driving *driving) {
    grid_free(&driving->grid);
    grid_free(&driving->strip_grid);
}

static bool is_unseen_suspect(const Frame *frame, Id person) {
    if (id_player(person) == NO_PLAYER) {
        return false;
    }
    uint32_t row = table_find_guessing(&frame->suspects.table, frame->suspects.id, person, id_slot(person));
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

// A bit for each of at most SCAN_ROWS rows that is within reach.
VECTORISED static uint32_t rows_in_reach(const float *x, const float *y, uint32_t count, Vec2 point,
                                         float reach) {
    uint32_t bits = 0;
    for (uint32_t row = 0; row < count; row++) {
        bits |= (uint32_t)(vec_distance_squared(vec(x[row], y[row]), point) <= reach * reach) << row;
    }
    return bits;
}

static uint32_t scan(const Bodies *bodies, Vec2 point, float reach, uint32_t rows[NEIGHBOUR_ROOM]) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < bodies->count; first += SCAN_ROWS) {
        uint32_t length = bodies->count - first < SCAN_ROWS ? bodies->count - first : SCAN_ROWS;
        uint32_t bits = rows_in_reach(bodies->x + first, bodies->y + first, length, point, reach);
        for (; bits != 0 && count < NEIGHBOUR_ROOM; bits &= bits - 1) {
            rows[count++] = first + (uint32_t)__builtin_ctz(bits);
        }
    }
    return count;
}

static void build_grid(Driving *driving) {
    const Bodies *bodies = &driving->frame->bodies;
    if (!driving->has_grid) {
        grid_build_unseated(&driving->grid, bodies, (Rows){0, bodies->count}, GRID_CELL);
        const Strips *strips = &driving->frame->strips;
        grid_build(&driving->strip_grid, &(Bodies){.x = strips->x, .y = strips->y}, (Rows){0, strips->count},
                   STRIP_CELL);
        driving->has_grid = true;
    }
}

bool driving_prepare_for_threads(Driving *driving) {
    if (driving->scans_left == 0) {
        build_grid(driving);
    }
    return driving->has_grid;
}

uint32_t driving_look(Driving *driving, Vec2 point, int layer, float reach, uint32_t rows[NEIGHBOUR_ROOM]) {
    const Bodies *bodies = &driving->frame->bodies;
    if (driving->scans_left > 0) {
        driving->scans_left--;
    } else {
        build_grid(driving);
    }
    uint32_t found = driving->has_grid ? grid_near(&driving->grid, point, reach, rows, NEIGHBOUR_ROOM)
                                       : scan(bodies, point, reach, rows);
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

uint32_t driving_next_strip(const Driving *driving, uint32_t from, Vec2 point, int layer, float reach) {
    const Strips *strips = &driving->frame->strips;
    uint32_t row = from;
    if (driving->has_grid && grid_near(&driving->strip_grid, point, reach, &(uint32_t){0}, 1) == 0) {
        return NO_ROW;
    }
    while ((row = rows_first_near(strips->x, strips->y, (Rows){row, strips->count}, point, reach)) <
           strips->count) {
        if (strips->layer[row] == layer) {
            return row;
        }
        row++;
    }
    return NO_ROW;
}
