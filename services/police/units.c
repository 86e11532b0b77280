// Units join a chase, follow its stars and leave it: U1, U3, U4, and release under U6 and U7.
#include "services/police/units.h"

#include "services/police/scratch.h"

// A unit that has moved this far has made headway.
#define HEADWAY 12.0F
// A unit this near a player in sight has no need to move.
#define AT_THE_SCENE 40.0F
// A patrol may have to queue in traffic, and so has this many times stuck_time.
enum { PATROL_PATIENCE = 6 };
// Each unit takes one slot for its car and MOST_CREW for its officers.
enum { UNIT_SLOTS = ID_SLOTS / MOST_CREW };

uint32_t units_called_for(const Book *book, uint32_t suspect) {
    return suspect_ladder_row(book, suspect)->units;
}

// A step of a user's own may send a unit after a player with no stars.
static uint8_t profile_for(const Book *book, uint32_t stars) {
    return (uint8_t)book->ladder.at[stars > 0 ? stars : 1].profile;
}

static Id car_of_number(uint32_t number) {
    return car_id(ROLE_POLICE, number % UNIT_SLOTS, number / UNIT_SLOTS);
}

static Id officer_of_number(uint32_t number, uint32_t seat) {
    return person_id(ROLE_POLICE, number % UNIT_SLOTS * MOST_CREW + seat, number / UNIT_SLOTS);
}

// Bodies taken over from another police may hold any id.
static uint32_t next_free_number(Book *book, const Bodies *bodies) {
    uint32_t number;
    do {
        number = ++book->serials.unit[0];
    } while (body_row(bodies, car_of_number(number)) != NO_ROW ||
             body_row(bodies, officer_of_number(number, 0)) != NO_ROW ||
             body_row(bodies, officer_of_number(number, 1)) != NO_ROW ||
             table_find(&book->air_units.table, officer_of_number(number, 0)) != NO_ROW);
    return number;
}

Id units_spare_officer(Book *book, const Frame *frame) {
    return officer_of_number(next_free_number(book, &frame->bodies), 0);
}

typedef struct {
    float speed;
    bool is_tuned;
    uint32_t crew;
    const Placing *stands; // where each officer stands, or NULL if they are in the car
} Outfit;

static uint32_t add_unit(Book *book, const Frame *frame, Placing placing, Outfit outfit) {
    uint32_t number = next_free_number(book, &frame->bodies);
    Id car = car_of_number(number);
    uint8_t crew = (uint8_t)outfit.crew;
    book_request_at(book, placing,
                    (RequestsRow){.type = REQUEST_ADD,
                                  .id = car,
                                  .kind = BODY_POLICE_CAR,
                                  .amount = outfit.speed,
                                  .flags = outfit.is_tuned ? BODY_TUNED : 0});
    for (uint32_t seat = 0; seat < crew; seat++) {
        book_request_at(book, outfit.stands ? outfit.stands[seat] : placing,
                        (RequestsRow){.type = REQUEST_ADD,
                                      .id = officer_of_number(number, seat),
                                      .other = outfit.stands ? NO_ID : car,
                                      .kind = BODY_OFFICER});
    }
    Vec2 at = placing.position;
    uint32_t unit = units_add(&book->units, (UnitsRow){.id = number,
                                                       .car = car,
                                                       .player = NO_PLAYER,
                                                       .goal_x = at.x,
                                                       .goal_y = at.y,
                                                       .task = TASK_PATROL,
                                                       .profile = PROFILE_PATROL,
                                                       .crew = crew});
    duties_add(&book->duties, (DutiesRow){.id = number,
                                          .driver = officer_of_number(number, 0),
                                          .partner = crew > 1 ? officer_of_number(number, 1) : NO_ID,
                                          .post = NO_POST,
                                          .anchor_x = at.x,
                                          .anchor_y = at.y,
                                          .anchor_tick = frame->tick});
    plans_add(&book->plans, (PlansRow){.id = number});
    SCRATCH_RESERVE(book->scratch->units, book->units.count)
    [unit] = (UnitRows){NO_ROW, {NO_ROW, NO_ROW}, NO_ROW};
    return unit;
}

uint32_t units_commission(Book *book, const Frame *frame, Placing placing, float speed, uint32_t stars) {
    const LadderRow *row = &book->ladder.at[stars];
    return add_unit(book, frame, placing, (Outfit){speed, row->pursuit_tune, row->crew, NULL});
}

uint32_t units_park(Book *book, const Frame *frame, Placing placing, const Placing *stands, uint32_t crew) {
    uint32_t unit = add_unit(book, frame, placing, (Outfit){.crew = crew, .stands = stands});
    book->units.task[unit] = TASK_PARK;
    book->duties.goal_layer[unit] = (int8_t)placing.layer;
    return unit;
}

void police_order(Police *police, const Frame *frame, uint32_t unit, Order order) {
    Book *book = book_of(police);
    uint32_t leader = police_leader(police, unit);
    if (order.task == TASK_SEARCH && book->units.task[unit] != TASK_SEARCH) {
        book_report(book, book->duties.suspect[unit],
                    leader == NO_ROW ? order.goal : body_position(&frame->bodies, leader),
                    (EventsRow){.type = EVENT_SEARCH, .actor = book->units.id[unit]});
    }
    book->units.task[unit] = order.task;
    book->units.goal_x[unit] = order.goal.x;
    book->units.goal_y[unit] = order.goal.y;
    book->duties.goal_layer[unit] = (int8_t)order.layer;
    book->duties.place[unit] = order.place;
}

void units_assign(Book *book, const Frame *frame, uint32_t unit, uint32_t suspect) {
    Id player = book->suspects.id[suspect];
    book->units.player[unit] = id_player(player);
    book->units.profile[unit] = profile_for(book, book->suspects.stars[suspect]);
    book->duties.suspect[unit] = player;
    book->duties.since_tick[unit] = frame->tick;
    book->duties.anchor_tick[unit] = frame->tick;
    book->duties.post[unit] = NO_POST;
    plans_set(&book->plans, unit, (PlansRow){.id = book->units.id[unit]});
    police_order(&book->police, frame, unit,
                 (Order){TASK_RESPOND, suspect_known_position(book, suspect),
                         book->suspects.known_layer[suspect], PLACE_REAR});
    book->scratch->units.at[unit].suspect = suspect;
    book->scratch->squads_stale = true;

    uint32_t interval = frame_ticks(frame, book->settings.dispatch_interval);
    book->files.dispatch_tick[suspect] = frame->tick + (interval > 0 ? interval : 1);
    book->files.waited_ticks[suspect] = 0;
    book->files.had_unit[suspect] = true;
}

Vec2 units_position(const Book *book, const Frame *frame, uint32_t unit) {
    uint32_t car = book->scratch->units.at[unit].car;
    return car != NO_ROW ? body_position(&frame->bodies, car)
                         : vec(book->duties.anchor_x[unit], book->duties.anchor_y[unit]);
}

// It keeps its last goal, which is what it drives away from. A patrol goes without a word, as traffic does.
void units_release(Book *book, const Frame *frame, uint32_t unit) {
    if (!unit_is_patrol(book, unit)) {
        book_report(book, book->duties.suspect[unit], units_position(book, frame, unit),
                    (EventsRow){.type = EVENT_RELEASE, .actor = book->units.id[unit]});
    }
    book->units.player[unit] = NO_PLAYER;
    book->units.profile[unit] = PROFILE_LEAVE;
    book->units.task[unit] = TASK_LEAVE;
    book->duties.since_tick[unit] = frame->tick;
    book->duties.post[unit] = NO_POST;
    book->scratch->units.at[unit].suspect = NO_ROW;
    book->scratch->squads_stale = true;
}

void units_release_the_idle(Book *book, const Frame *frame) {
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        if (!unit_is_patrol(book, unit) && !unit_is_released(book, unit) &&
            book->scratch->units.at[unit].suspect == NO_ROW) {
            units_release(book, frame, unit);
        }
    }
}

static bool is_alive(const Bodies *bodies, uint32_t officer) {
    return officer != NO_ROW && bodies->health[officer] > 0;
}

// Strikes off an officer whom the sim does not have, and has the partner take over from a dead driver.
static void call_the_roll(Book *book, const Frame *frame, uint32_t unit) {
    const Bodies *bodies = &frame->bodies;
    uint32_t *crew = book->scratch->units.at[unit].crew;
    if (!is_alive(bodies, crew[0]) && crew[1] != NO_ROW && (crew[0] == NO_ROW || is_alive(bodies, crew[1]))) {
        uint32_t partner = crew[1];
        crew[1] = crew[0];
        crew[0] = partner;
    }
    book->duties.driver[unit] = crew[0] == NO_ROW ? NO_ID : bodies->id[crew[0]];
    book->duties.partner[unit] = crew[1] == NO_ROW ? NO_ID : bodies->id[crew[1]];
    book->units.crew[unit] = (crew[0] != NO_ROW) + (crew[1] != NO_ROW);
}

static bool has_reason_to_stand(const Book *book, uint32_t unit, Vec2 position) {
    uint32_t suspect = book->scratch->units.at[unit].suspect;
    if (suspect == NO_ROW) {
        return book->units.task[unit] == TASK_PARK;
    }
    return vec_distance(position, unit_goal(book, unit)) < HEADWAY ||
           (book->suspects.seen[suspect] &&
            vec_distance(position, suspect_known_position(book, suspect)) < AT_THE_SCENE);
}

static bool is_stuck_for_good(Book *book, const Frame *frame, uint32_t unit) {
    Duties *duties = &book->duties;
    Vec2 position = body_position(&frame->bodies, police_leader(&book->police, unit));
    Vec2 anchor = vec(duties->anchor_x[unit], duties->anchor_y[unit]);
    if (vec_distance_squared(position, anchor) > HEADWAY * HEADWAY ||
        has_reason_to_stand(book, unit, position)) {
        duties->anchor_x[unit] = position.x;
        duties->anchor_y[unit] = position.y;
        duties->anchor_tick[unit] = frame->tick;
    }
    uint32_t patience = unit_is_patrol(book, unit) ? PATROL_PATIENCE : 1;
    return (frame->tick - duties->anchor_tick[unit]) / patience >=
           frame_ticks(frame, book->settings.stuck_time);
}

// Where officers are issued no rounds, a fresh crew would be no better.
static bool has_spent_its_rounds(Book *book, const Frame *frame, uint32_t unit) {
    const Pockets *pockets = &frame->pockets;
    for (int seat = 0; seat < MOST_CREW; seat++) {
        uint32_t officer = book->scratch->units.at[unit].crew[seat];
        // The officers' rows come last.
        uint32_t guess = pockets->count - (book->scratch->officers.end - officer);
        uint32_t row =
            is_alive(&frame->bodies, officer)
                ? table_find_guessing(&pockets->table, pockets->id, frame->bodies.id[officer], guess)
                : NO_ROW;
        if (row != NO_ROW && pockets->loaded[row] + pockets->spare[row] > 0) {
            book->duties.was_armed[unit] = true;
            return false;
        }
    }
    return book->duties.was_armed[unit];
}

// A car that is not there is one that the sim refused to add.
static bool is_lost(Book *book, const Frame *frame, uint32_t unit) {
    const Bodies *bodies = &frame->bodies;
    const UnitRows *rows = &book->scratch->units.at[unit];
    return rows->car == NO_ROW || body_is_down(bodies, rows->car) ||
           id_player(bodies->link[rows->car]) != NO_PLAYER || !is_alive(bodies, rows->crew[0]) ||
           has_spent_its_rounds(book, frame, unit) || is_stuck_for_good(book, frame, unit);
}

static void release_newest(Book *book, const Frame *frame, Squad squad) {
    uint32_t newest = NO_ROW;
    for (uint32_t i = 0; i < squad.count; i++) {
        uint32_t unit = squad.units[i];
        if (!unit_is_released(book, unit) &&
            (newest == NO_ROW || book->duties.since_tick[unit] >= book->duties.since_tick[newest])) {
            newest = unit;
        }
    }
    units_release(book, frame, newest);
}

static void follow_the_stars(Book *book, const Frame *frame, uint32_t unit) {
    const UnitRows *rows = &book->scratch->units.at[unit];
    uint32_t stars = rows->suspect == NO_ROW ? 0 : book->suspects.stars[rows->suspect];
    if (stars > 0) {
        book->units.profile[unit] = profile_for(book, stars);
    }
    uint8_t tune = book->ladder.at[stars].pursuit_tune ? BODY_TUNED : 0;
    if (rows->car != NO_ROW && (frame->bodies.flags[rows->car] & BODY_TUNED) != tune) {
        requests_add(&book->requests,
                     (RequestsRow){.type = REQUEST_TUNE, .id = book->units.car[unit], .flags = tune});
    }
}

void units_review(Book *book, const Frame *frame) {
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        call_the_roll(book, frame, unit);
        if (!unit_is_released(book, unit) && is_lost(book, frame, unit)) {
            units_release(book, frame, unit);
        }
    }
    police_scratch_form_squads(book);
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        Squad squad = police_squad(&book->police, suspect);
        for (uint32_t kept = squad.count; kept > units_called_for(book, suspect); kept--) {
            release_newest(book, frame, squad);
        }
    }
}

void units_follow_the_stars(Book *book, const Frame *frame) {
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        follow_the_stars(book, frame, unit);
    }
}
