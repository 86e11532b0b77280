// Arrests: A1 to A5.
#include "services/police/blame.h"
#include "services/police/scratch.h"
#include "services/police/sight.h"
#include "services/police/steps.h"
#include "services/police/wanted.h"

static Placing nearest_spawn(const Book *book, const Frame *frame, uint32_t suspect) {
    const CityPoints *spawns = &frame->city->spawns;
    Vec2 position = suspect_true_position(book, frame, suspect);
    Placing nearest = {vec(book->files.start_x[suspect], book->files.start_y[suspect]), vec(1, 0), 0};
    float least = INFINITY;
    for (uint32_t row = 0; row < spawns->count; row++) {
        Vec2 spawn = vec(spawns->x[row], spawns->y[row]);
        if (vec_distance_squared(spawn, position) < least) {
            least = vec_distance_squared(spawn, position);
            nearest.position = spawn;
        }
    }
    return nearest;
}

void police_arrest(Police *police, const Frame *frame, uint32_t suspect, ArrestCause cause) {
    Book *book = book_of(police);
    uint8_t stars = book->suspects.stars[suspect];
    // The first arrest takes the stars, which is what makes it the only one (A4).
    if (stars == 0) {
        return;
    }
    book_request_at(book, nearest_spawn(book, frame, suspect),
                    (RequestsRow){.type = REQUEST_ARREST,
                                  .id = book->suspects.id[suspect],
                                  .kind = cause,
                                  .flags = stars,
                                  .amount = (float)suspect_ladder_row(book, suspect)->fine});
    wanted_clear(book, frame, suspect, STARS_ARREST);
}

static bool fired_in_this_step(const Events *events, Id officer) {
    for (uint32_t i = 0; i < events->count; i++) {
        if (events->type[i] == EVENT_SHOT && events->actor[i] == officer) {
            return true;
        }
    }
    return false;
}

static bool was_rammed_in_this_step(const Book *book, Id player) {
    for (uint32_t i = 0; i < book->events.count; i++) {
        if (book->events.type[i] == EVENT_RAM && book->events.player[i] == id_player(player)) {
            return true;
        }
    }
    return false;
}

// The sim blames a wreck on the faster car, which in a ram from ahead may be the player's own.
static bool is_police_work(const Book *book, const Frame *frame, const EventsRow *down) {
    return (id_is_officer(down->actor) && down->kind != HARM_PUNCH) ||
           blame_is_on_police(book, frame, down) ||
           (down->kind == HARM_WRECK && was_rammed_in_this_step(book, down->target));
}

static void arrest_if_knocked_down(Book *book, const Frame *frame, uint32_t suspect) {
    const Events *events = &frame->sim_events;
    for (uint32_t i = 0; i < events->count; i++) {
        EventsRow event = events_get(events, i);
        if (event.type != EVENT_DOWN || event.target != book->suspects.id[suspect] ||
            !is_police_work(book, frame, &event)) {
            continue;
        }
        bool shot = event.kind == HARM_SHOT || (event.kind == HARM_WRECK && id_is_officer(event.actor) &&
                                                fired_in_this_step(events, event.actor));
        police_arrest(&book->police, frame, suspect, shot ? ARREST_SHOT : ARREST_CAR);
    }
}

// One who sees the player from within arrest_reach, or NO_ID.
static Id officer_at_hand(const Book *book, const Frame *frame, uint32_t suspect) {
    Vec2 position = suspect_true_position(book, frame, suspect);
    Rows sightings = sight_sightings_of(book, suspect);
    for (uint32_t row = sightings.first; row < sightings.end; row++) {
        Id officer = book->sightings.officer[row];
        Vec2 at = body_position(&frame->bodies, body_row(&frame->bodies, officer));
        if (vec_distance(at, position) <= book->settings.arrest_reach) {
            return officer;
        }
    }
    return NO_ID;
}

static void arrest_if_standing(Book *book, const Frame *frame, uint32_t suspect) {
    const PoliceSettings *settings = &book->settings;
    uint32_t body = suspect_body(book, suspect);
    Id officer = officer_at_hand(book, frame, suspect);
    float speed = body_speed(&frame->bodies, body);
    uint32_t stood = book->files.standing_ticks[suspect];
    book->files.standing_ticks[suspect] = 0;
    if (body_is_aboard(&frame->bodies, body) && !settings->arrest_in_car) {
        book_explain(book, suspect, REASON_ARREST_IN_CAR, NO_ID, 0, 0);
    } else if (officer == NO_ID) {
        book_explain(book, suspect, REASON_ARREST_NO_OFFICER, NO_ID, 0, 0);
    } else if (speed >= settings->arrest_speed) {
        book_explain(book, suspect, REASON_ARREST_MOVING, officer, speed, 0);
    } else if (stood < frame_ticks(frame, settings->arrest_time)) {
        book->files.standing_ticks[suspect] = stood + 1;
        book_explain(book, suspect, REASON_ARREST_TIMER, officer, ticks_in_seconds(frame, stood),
                     settings->arrest_time);
    } else {
        police_arrest(&book->police, frame, suspect, ARREST_STANDING);
    }
}

void police_stock_arrests(Police *police, const Frame *frame) {
    Book *book = book_of(police);
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        if (body_is_down(&frame->bodies, suspect_body(book, suspect))) {
            arrest_if_knocked_down(book, frame, suspect);
        } else if (book->suspects.stars[suspect] == 1) {
            arrest_if_standing(book, frame, suspect);
        } else {
            book->files.standing_ticks[suspect] = 0;
        }
    }
}

static bool is_being_arrested(const Requests *requests, Id player) {
    for (uint32_t row = 0; row < requests->count; row++) {
        if (requests->type[row] == REQUEST_ARREST && requests->id[row] == player) {
            return true;
        }
    }
    return false;
}

void arrests_respawn_the_rest(Book *book, const Frame *frame) {
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        Id player = book->suspects.id[suspect];
        if (body_is_down(&frame->bodies, suspect_body(book, suspect)) &&
            !is_being_arrested(&book->requests, player)) {
            book_request_at(book, nearest_spawn(book, frame, suspect),
                            (RequestsRow){.type = REQUEST_RESPAWN,
                                          .id = player,
                                          .amount = roundf((float)suspect_ladder_row(book, suspect)->fine *
                                                           book->settings.death_fine)});
            wanted_clear(book, frame, suspect, STARS_DEATH);
        }
    }
}
