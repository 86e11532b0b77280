// Takes released units out of the world: U6 and U7.
#include "services/police/placing.h"
#include "services/police/scratch.h"
#include "services/police/units.h"

#define SMALLEST_CELL 50.0F

static bool is_far_from_every_player(Book *book, const Frame *frame, uint32_t body) {
    PoliceScratch *scratch = book->scratch;
    float reach = book->settings.leave_distance;
    if (!scratch->players_gridded) {
        grid_build(&scratch->player_grid, &frame->bodies, scratch->players, float_max(reach, SMALLEST_CELL));
        scratch->players_gridded = true;
    }
    uint32_t near;
    return grid_near(&scratch->player_grid, body_position(&frame->bodies, body), reach, &near, 1) == 0;
}

static bool is_out_of_sight(Book *book, const Frame *frame, uint32_t body) {
    const Bodies *bodies = &frame->bodies;
    float radius = body_is_car(bodies, body) ? CAR_RADIUS : PERSON_RADIUS;
    return !placing_is_watched(book, body_position(bodies, body), bodies->layer[body], radius);
}

static bool is_occupied(const Bodies *bodies, uint32_t body) {
    return body != NO_ROW && (bodies->flags[body] & BODY_OCCUPIED) && body_is_car(bodies, body);
}

typedef bool BodyTest(Book *book, const Frame *frame, uint32_t body);

// A car with a player in it stays in any case, so it has no say.
static bool whole_unit_passes(Book *book, const Frame *frame, uint32_t unit, BodyTest *test) {
    const Bodies *bodies = &frame->bodies;
    const UnitRows *rows = &book->scratch->units.at[unit];
    bool with_car = rows->car != NO_ROW && !is_occupied(bodies, rows->car);
    for (int seat = 0; seat < MOST_CREW; seat++) {
        uint32_t officer = rows->crew[seat];
        if (officer != NO_ROW && !(with_car && bodies->link[officer] == book->units.car[unit]) &&
            !test(book, frame, officer)) {
            return false;
        }
    }
    return !with_car || test(book, frame, rows->car);
}

static bool is_due_to_go(Book *book, const Frame *frame, uint32_t unit) {
    uint32_t since = frame->tick - book->duties.since_tick[unit];
    if (since < frame_ticks(frame, book->settings.leave_time) &&
        !whole_unit_passes(book, frame, unit, is_far_from_every_player)) {
        return false;
    }
    return since >= frame_ticks(frame, book->settings.leave_time_max) ||
           whole_unit_passes(book, frame, unit, is_out_of_sight);
}

static void ask_to_remove(Book *book, const Frame *frame, uint32_t body) {
    if (body != NO_ROW) {
        requests_add(&book->requests, (RequestsRow){.type = REQUEST_REMOVE, .id = frame->bodies.id[body]});
    }
}

// Whether all of it has gone. A car that a player holds outlasts its crew, and waits afresh once left.
static bool remove_if_due(Book *book, const Frame *frame, uint32_t unit) {
    const UnitRows *rows = &book->scratch->units.at[unit];
    if (!is_due_to_go(book, frame, unit)) {
        return false;
    }
    ask_to_remove(book, frame, rows->crew[0]);
    ask_to_remove(book, frame, rows->crew[1]);
    if (is_occupied(&frame->bodies, rows->car)) {
        book->duties.driver[unit] = NO_ID;
        book->duties.partner[unit] = NO_ID;
        book->units.crew[unit] = 0;
        book->duties.since_tick[unit] = frame->tick;
        return false;
    }
    ask_to_remove(book, frame, rows->car);
    if (book->duties.suspect[unit] != NO_ID) {
        book_report(book, book->duties.suspect[unit], units_position(book, frame, unit),
                    (EventsRow){.type = EVENT_UNIT_REMOVED, .actor = book->units.id[unit]});
    }
    return true;
}

// Strays are left by a removal that the sim refused, or by another police before a fork.
static void remove_strays(Book *book, const Frame *frame) {
    PoliceScratch *scratch = book->scratch;
    Rows police = {bodies_cars_of(&frame->bodies, ROLE_POLICE).first, scratch->officers.end};
    if (police.end - police.first == scratch->bodies_in_units) {
        return;
    }
    bool *in_unit = police_scratch_marks(scratch, police.end - police.first);
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        const UnitRows *rows = &scratch->units.at[unit];
        const uint32_t bodies[] = {rows->car, rows->crew[0], rows->crew[1]};
        for (size_t i = 0; i < COUNT_OF(bodies); i++) {
            if (bodies[i] != NO_ROW) {
                in_unit[bodies[i] - police.first] = true;
            }
        }
    }
    for (uint32_t body = police.first; body < police.end; body++) {
        if (!in_unit[body - police.first] && !is_occupied(&frame->bodies, body) &&
            is_out_of_sight(book, frame, body)) {
            ask_to_remove(book, frame, body);
        }
    }
}

void units_remove_the_released(Book *book, const Frame *frame) {
    remove_strays(book, frame);
    bool *gone = police_scratch_marks(book->scratch, book->units.count);
    bool any_gone = false;
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        gone[unit] = unit_is_released(book, unit) && remove_if_due(book, frame, unit);
        any_gone |= gone[unit];
    }
    if (any_gone) {
        table_drop(&book->units.table, gone);
        table_drop(&book->duties.table, gone);
        table_drop(&book->plans.table, gone);
        police_scratch_muster(book, frame);
    }
}
