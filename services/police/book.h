// The book: all that the police remember.
#pragma once

#include "common/base/table_guess.h"
#include "common/model/ladder.h"
#include "common/random.h"
#include "common/sight.h"
#include "services/police/goals.h"
#include "services/police/police.h"
#include "services/police/settings.h"

enum { NO_POST = -1, NO_STRIP = 0 };

// A row for each player, beside their row in `suspects`.
#define FILE_COLUMNS(X)                                                                                      \
    X(u32, id)                                                                                               \
    X(f32, start_x) /* the spawn of a map that has none */                                                   \
    X(f32, start_y)                                                                                          \
    X(f32, peak_heat)     /* Heat falls from this, so that no rounding builds up */                          \
    X(u32, falling_ticks) /* for so long */                                                                  \
    X(u32, clock_tick)    /* when the clocks last started, which is when the police last had news */         \
    X(u32,                                                                                                   \
      excused_until)     /* the player's car was hit by the police, and is not answerable until this tick */ \
    X(u32, response_end) /* the clocks may wait for the police before this tick (S5) */                      \
    X(u32, held_ticks)   /* for which they have waited since clock_tick */                                   \
    X(u32, seen_ticks)   /* in all, since the stars last changed (H8) */                                     \
    X(u32, standing_ticks)   /* A1's timer */                                                                \
    X(u32, dispatch_tick)    /* the earliest for the next unit */                                            \
    X(u32, waited_ticks)     /* for a spot for it */                                                         \
    X(u32, retry_ticks)      /* what waited_ticks must reach for the next search */                          \
    X(u32, strip)            /* its id, or NO_STRIP */                                                       \
    X(u32, strip_tick)       /* when the last one was laid */                                                \
    X(u32, strip_watcher)    /* if the last look for its place found all in sight: who saw one */            \
    X(u32, roadblock_tick)   /* the earliest for the next */                                                 \
    X(u32, helicopter_ticks) /* for which one has been due */                                                \
    X(u32, snag_watcher)     /* the last search for a spot: who saw one, and its ReasonCode */               \
    X(u8, snag)                                                                                              \
    X(u8, had_strip)                                                                                         \
    X(u8, strip_misses) /* looks in a row at which the player was not heading for it */                      \
    X(u8, had_unit)     /* in this chase */                                                                  \
    X(u8, lose_stars)   /* by which the losing clock goes */                                                 \
    X(u8, known_on_foot)
DECLARE_TABLE(Files, files, FILE_COLUMNS);

// A row for each unit, beside its row in `units`.
#define DUTY_COLUMNS(X)                                                                        \
    X(u32, id)                                                                                 \
    X(u32, driver) /* the first of the crew who lives; NO_ID once the crew is removed */       \
    X(u32, partner)                                                                            \
    X(u32, suspect)    /* the body of the player whom it is after, or was until its release */ \
    X(u32, since_tick) /* when it was given to the player, or released */                      \
    X(i32, post)       /* the one that it mans, or NO_POST */                                  \
    X(f32, anchor_x)   /* where it was when it last made headway */                            \
    X(f32, anchor_y)                                                                           \
    X(u32, anchor_tick)                                                                        \
    X(u8, was_armed) /* its crew has had rounds */                                             \
    X(i8, goal_layer)                                                                          \
    X(u8, place)
DECLARE_TABLE(Duties, duties, DUTY_COLUMNS);

// The crimes that would not count again yet (H1), by player and then time.
#define OFFENCE_COLUMNS(X) \
    X(u32, player)         \
    X(u32, victim)         \
    X(u32, tick)           \
    X(u8, kind)
DECLARE_TABLE(Offences, offences, OFFENCE_COLUMNS);

// The cars that are in a garage, and the officer who saw each go in, or NO_ID (H6).
#define VISIT_COLUMNS(X) \
    X(u32, id)           \
    X(u32, garage)       \
    X(u32, witness)
DECLARE_TABLE(Visits, visits, VISIT_COLUMNS);

// The cars that are moving through someone else's doing, or with no driver (H4, A2).
#define PUSH_COLUMNS(X)                                                             \
    X(u32, id)                                                                      \
    X(u32, by)     /* a player or an officer */                                     \
    X(u32, pusher) /* the car that knocked it, or NO_ID if its driver jumped out */ \
    X(u32, tick)                                                                    \
    X(f32, slowest) /* its least speed since then */
DECLARE_TABLE(Pushes, pushes, PUSH_COLUMNS);

// The police cars that a player has taken (H4).
#define TAKEN_CAR_COLUMNS(X) X(u32, id)
DECLARE_TABLE(TakenCars, taken_cars, TAKEN_CAR_COLUMNS);

// One row: the last numbers given out.
#define SERIAL_COLUMNS(X) \
    X(u32, unit)          \
    X(u32, strip)
DECLARE_TABLE(Serials, serials, SERIAL_COLUMNS);

typedef struct PoliceScratch PoliceScratch;

typedef struct {
    union {
        Police police;
        struct {
            Suspects suspects;
            Units units;
            Sightings sightings;
        };
    };
    Briefs briefs;
    Reasons reasons;
    RoadblockCars roadblock_cars;
    AirUnits air_units;
    Requests requests;
    Events events;

    Files files;
    Duties duties;
    Plans plans;
    Offences offences;
    Visits visits;
    Pushes pushes;
    TakenCars taken_cars;
    Serials serials;

    PoliceSettings settings;
    CrimeSettings crimes;
    SightSettings sight;
    GoalSettings goals;
    Ladder ladder;
    bool profile_rams[PROFILES]; // without it, a hit by a unit is an accident

    PoliceScratch *scratch; // shared by all worlds, and good for one tick
    Eyesight eyes;          // made from the settings at the first tick that needs them
} Book;

enum {
    DRAW_DISPATCH_SPOT = DRAWS_POLICE,
    DRAW_DISPATCH_PHASE,
    DRAW_PATROL_ROAD,
    DRAW_PATROL_SPOT,
    DRAW_HELICOPTER,
    DRAWS_GOALS = DRAWS_POLICE + 0x80,
};

static inline Book *book_of(const Police *police) {
    return (Book *)police;
}

// The row of the ladder for the player's stars.
static inline const LadderRow *suspect_ladder_row(const Book *book, uint32_t suspect) {
    return &book->ladder.at[book->suspects.stars[suspect]];
}
static inline Vec2 suspect_known_position(const Book *book, uint32_t suspect) {
    return vec(book->suspects.known_x[suspect], book->suspects.known_y[suspect]);
}
static inline Vec2 suspect_known_velocity(const Book *book, uint32_t suspect) {
    return vec(book->suspects.known_vx[suspect], book->suspects.known_vy[suspect]);
}
// The row of the player with this body, or NO_ROW.
static inline uint32_t suspect_row(const Book *book, Id body) {
    return id_player(body) == NO_PLAYER
               ? NO_ROW
               : table_find_guessing(&book->suspects.table, book->suspects.id, body, id_slot(body));
}
// NO_ROW if the player is not in the game.
static inline uint32_t suspect_numbered(const Book *book, int32_t player) {
    uint32_t row =
        table_lower_bound(&book->suspects.table, person_id(ROLE_PLAYERS, (uint32_t)player % ID_SLOTS, 0));
    return row < book->suspects.count && id_player(book->suspects.id[row]) == player ? row : NO_ROW;
}
static inline Vec2 unit_goal(const Book *book, uint32_t unit) {
    return vec(book->units.goal_x[unit], book->units.goal_y[unit]);
}
static inline bool unit_is_released(const Book *book, uint32_t unit) {
    return book->units.profile[unit] == PROFILE_LEAVE;
}
// The row of the unit in `roadblock_cars`, or NO_ROW.
static inline uint32_t unit_roadblock(const Book *book, uint32_t unit) {
    return book->roadblock_cars.count > 0 ? table_find(&book->roadblock_cars.table, book->units.id[unit])
                                          : NO_ROW;
}
// Those at posts and roadblocks are patrols too: they are on duty, and after no one.
static inline bool unit_is_patrol(const Book *book, uint32_t unit) {
    return book->units.profile[unit] == PROFILE_PATROL;
}

// Reports an event about the player with this body.
static inline void book_report(Book *book, Id player, Vec2 place, EventsRow event) {
    event.player = id_player(player);
    event.x = place.x;
    event.y = place.y;
    events_add(&book->events, event);
}

static inline void book_explain(Book *book, uint32_t suspect, ReasonCode code, Id subject, float a, float b) {
    reasons_add(&book->reasons, (ReasonsRow){book->suspects.id[suspect], subject, a, b, code});
}

static inline void book_request_at(Book *book, Placing placing, RequestsRow request) {
    request.x = placing.position.x;
    request.y = placing.position.y;
    request.heading_x = placing.heading.x;
    request.heading_y = placing.heading.y;
    request.layer = (int8_t)placing.layer;
    requests_add(&book->requests, request);
}

static inline float ticks_in_seconds(const Frame *frame, uint32_t ticks) {
    return (float)ticks / (float)frame->tick_rate;
}
