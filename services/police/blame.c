// Follows the cars that someone set moving, and the police cars that players took: H4 and A2.
#include "services/police/blame.h"

#include "services/police/crashes.h"

#define AT_REST 0.5F
// A driver who has gained this much speed since a knock is driving again, unless still being pushed.
#define DRIVING_OFF 2.0F
#define TOUCHING (2 * CAR_HALF_LENGTH + 1)

// Who set the car moving, or NO_ID.
static Id pusher_of(const Book *book, Id car) {
    uint32_t row = table_find(&book->pushes.table, car);
    return row == NO_ROW ? NO_ID : book->pushes.by[row];
}

static void forget(Table *table, Id car) {
    uint32_t row = table_find(table, car);
    if (row != NO_ROW) {
        table_remove(table, row);
    }
}

static void note_push(Book *book, const Frame *frame, Id car, Id by, Id pusher) {
    uint32_t body = body_row(&frame->bodies, car);
    forget(&book->pushes.table, car);
    if (body != NO_ROW && (id_is_officer(by) || id_player(by) != NO_PLAYER)) {
        pushes_insert(&book->pushes, table_lower_bound(&book->pushes.table, car),
                      (PushesRow){car, by, pusher, frame->tick, body_speed(&frame->bodies, body)});
    }
}

static bool is_over(const Book *book, const Frame *frame, PushesRow push) {
    const Bodies *bodies = &frame->bodies;
    uint32_t car = body_row(bodies, push.id), pusher = body_row(bodies, push.pusher);
    if (car == NO_ROW || frame->tick - push.tick > frame_ticks(frame, book->settings.blame_time)) {
        return true;
    }
    if (pusher != NO_ROW &&
        vec_distance(body_position(bodies, car), body_position(bodies, pusher)) < TOUCHING) {
        return false;
    }
    bool has_driver = bodies->link[car] != NO_ID || (bodies->flags[car] & BODY_CIVILIAN);
    return push.slowest < AT_REST || (has_driver && body_speed(bodies, car) > push.slowest + DRIVING_OFF);
}

static void forget_old_pushes(Book *book, const Frame *frame) {
    Pushes *pushes = &book->pushes;
    for (uint32_t row = pushes->count; row-- > 0;) {
        if (is_over(book, frame, pushes_get(pushes, row))) {
            table_remove(&pushes->table, row);
        } else {
            float speed = body_speed(&frame->bodies, body_row(&frame->bodies, pushes->id[row]));
            pushes->slowest[row] = float_min(pushes->slowest[row], speed);
        }
    }
}

static void note_exit(Book *book, const Frame *frame, Id person, Id car) {
    const Bodies *bodies = &frame->bodies;
    uint32_t row = body_row(bodies, car);
    if (row != NO_ROW && bodies->link[row] == NO_ID && !(bodies->flags[row] & (BODY_CIVILIAN | BODY_DOWN)) &&
        body_speed(bodies, row) >= AT_REST && pusher_of(book, car) == NO_ID) {
        note_push(book, frame, car, person, NO_ID);
    }
}

static bool is_excused(const Book *book, const Frame *frame, Id person) {
    uint32_t suspect = suspect_row(book, person);
    return suspect != NO_ROW && frame->tick < book->files.excused_until[suspect];
}

// A player whom the police have just sent flying passes on the police's push, and none of their own.
static void note_knock(Book *book, const Frame *frame, Crash crash) {
    if (crash.other == NO_ID || id_is_person(crash.other) || id_is_person(crash.car) ||
        !crash_was_caused(book, crash)) {
        return;
    }
    Id by = blame_for_car(book, frame, crash.car), pusher = pusher_of(book, crash.car);
    if (is_excused(book, frame, by)) {
        by = id_is_officer(pusher) ? pusher : NO_ID;
    }
    if (by != crash_driver_of(frame, crash.other)) {
        note_push(book, frame, crash.other, by, crash.car);
    }
}

void blame_follow_cars(Book *book, const Frame *frame) {
    forget_old_pushes(book, frame);
    const Events *events = &frame->sim_events;
    for (uint32_t i = 0; book->settings.blame_time > 0 && i < events->count; i++) {
        EventsRow event = events_get(events, i);
        if (event.type == EVENT_EXITED) {
            note_exit(book, frame, event.actor, event.target);
        } else if (event.type == EVENT_ENTERED && crash_driver_of(frame, event.target) == event.actor) {
            forget(&book->pushes.table, event.target);
        } else if (event.type == EVENT_COLLISION) {
            note_knock(book, frame, crash_from_side(&event, 0));
            note_knock(book, frame, crash_from_side(&event, 1));
        }
    }
}

void blame_note_taken_cars(Book *book, const Frame *frame) {
    TakenCars *taken = &book->taken_cars;
    for (uint32_t row = taken->count; row-- > 0;) {
        uint32_t car = body_row(&frame->bodies, taken->id[row]);
        if (car == NO_ROW || id_is_officer(frame->bodies.link[car]) || book->settings.blame_time == 0) {
            table_remove(&taken->table, row);
        }
    }
    const Events *events = &frame->sim_events;
    for (uint32_t i = 0; book->settings.blame_time > 0 && i < events->count; i++) {
        Id car = events->target[i];
        if (events->type[i] == EVENT_ENTERED && blame_is_police_body(book, car) &&
            id_player(crash_driver_of(frame, car)) != NO_PLAYER) {
            taken_cars_insert(taken, table_lower_bound(&taken->table, car), (TakenCarsRow){car});
        }
    }
}

// What the police do to a car with a player at the wheel excuses that player for ram_grace alone.
Id blame_for_car(const Book *book, const Frame *frame, Id car) {
    Id driver = crash_driver_of(frame, car), pusher = pusher_of(book, car);
    return pusher == NO_ID || (id_is_officer(pusher) && id_player(driver) != NO_PLAYER) ? driver : pusher;
}

// The car with which the act's actor did harm, or NO_ID.
static Id car_behind(const Frame *frame, const EventsRow *act) {
    if (act->type != EVENT_WRECKED &&
        !(act->type == EVENT_DOWN && (act->kind == HARM_CAR || act->kind == HARM_WRECK))) {
        return NO_ID;
    }
    if (!id_is_person(act->actor)) {
        return act->actor;
    }
    const Events *events = &frame->sim_events;
    uint32_t person = body_row(&frame->bodies, act->actor);
    Id car = person == NO_ROW ? NO_ID : frame->bodies.link[person];
    for (uint32_t i = 0; i < events->count; i++) {
        if (events->actor[i] == act->actor && events->type[i] == EVENT_SHOT) {
            return NO_ID;
        }
        car = events->actor[i] == act->actor && events->type[i] == EVENT_EXITED ? events->target[i] : car;
    }
    return car;
}

Id blame_for_act(const Book *book, const Frame *frame, const EventsRow *act) {
    Id car = book->pushes.count == 0 ? NO_ID : car_behind(frame, act);
    return pusher_of(book, car) == NO_ID ? act->actor : blame_for_car(book, frame, car);
}

bool blame_is_on_police(const Book *book, const Frame *frame, const EventsRow *down) {
    return down->actor != down->target && id_is_officer(pusher_of(book, car_behind(frame, down)));
}

bool blame_is_among_police(const Book *book, Id car, Id other) {
    return id_is_officer(pusher_of(book, car)) && !id_is_person(other) && blame_is_police_body(book, other);
}

bool blame_is_own_car(const Book *book, const Frame *frame, Id player, Id car) {
    uint32_t row = table_find(&book->pushes.table, car);
    return crash_driver_of(frame, car) == player ||
           (row != NO_ROW && book->pushes.by[row] == player && book->pushes.pusher[row] == NO_ID);
}

bool blame_is_police_body(const Book *book, Id body) {
    return id_owner(body) == ROLE_POLICE && table_find(&book->taken_cars.table, body) == NO_ROW;
}
