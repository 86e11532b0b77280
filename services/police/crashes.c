// Fault in collisions, and the police's own rams: H4.
#include "services/police/crashes.h"

#include "services/police/scratch.h"

Crash crash_from_side(const EventsRow *collision, int side) {
    return side == 0 ? (Crash){collision->actor, collision->target, collision->a, collision->b}
                     : (Crash){collision->target, collision->actor, collision->b, collision->a};
}

// The sum is how fast the gap closed: to brush a car that goes the same way is no crash.
bool crash_was_caused(const Book *book, Crash crash) {
    float least = book->settings.crash_speed;
    return crash.closing > crash.other_closing && crash.closing > least &&
           crash.closing + crash.other_closing > least;
}

Id crash_driver_of(const Frame *frame, Id car) {
    uint32_t row = id_is_person(car) ? NO_ROW : body_row(&frame->bodies, car);
    if (row == NO_ROW) {
        return NO_ID;
    }
    // A car that was wrecked in the step has put its people out, the driver first.
    const Events *events = &frame->sim_events;
    for (uint32_t i = 0; body_is_down(&frame->bodies, row) && i < events->count; i++) {
        if (events->type[i] == EVENT_EXITED && events->target[i] == car) {
            return events->actor[i];
        }
    }
    return frame->bodies.link[row];
}

static bool was_in(const Frame *frame, Id player, Id car) {
    uint32_t row = body_row(&frame->bodies, player);
    return (row != NO_ROW && frame->bodies.link[row] == car) || crash_driver_of(frame, car) == player;
}

static bool is_out_to_ram(const Book *book, const Frame *frame, uint32_t unit, Id car) {
    return book->scratch->units.at[unit].suspect != NO_ROW && book->profile_rams[book->units.profile[unit]] &&
           was_in(frame, book->duties.suspect[unit], car);
}

// A unit that drives at its player head on has rammed them, whichever of the two was the faster.
static void note_ram(Book *book, const Frame *frame, Crash crash, Vec2 place) {
    uint32_t unit = unit_of_officer(book, frame, crash_driver_of(frame, crash.car));
    if (unit == NO_ROW || crash.other == NO_ID || crash.closing <= book->settings.crash_speed) {
        return;
    }
    bool is_ram = is_out_to_ram(book, frame, unit, crash.other) &&
                  crash.closing + crash.other_closing > book->settings.crash_speed;
    uint32_t hit = suspect_row(book, crash_driver_of(frame, crash.other));
    if (hit != NO_ROW && (is_ram || crash.closing > crash.other_closing)) {
        book->files.excused_until[hit] =
            frame->tick + frame_ticks(frame, float_max(book->settings.ram_grace, frame->step));
    }
    if (is_ram) {
        book_report(book, book->duties.suspect[unit], place,
                    (EventsRow){.type = EVENT_RAM, .actor = book->units.id[unit]});
    }
}

void crashes_note_rams(Book *book, const Frame *frame) {
    const Events *events = &frame->sim_events;
    for (uint32_t i = 0; i < events->count; i++) {
        for (int side = 0; events->type[i] == EVENT_COLLISION && side < 2; side++) {
            EventsRow collision = events_get(events, i);
            note_ram(book, frame, crash_from_side(&collision, side), vec(collision.x, collision.y));
        }
    }
}
