// What the checker's files share: its own account of each player and unit, and the evidence in hand.
//
// The police of tick t act on the bodies and the sim's events of tick t - 1. A tick is judged once the
// stored frames on both sides of it are in hand.
#pragma once

#include "orchestrator/analysis/checker/checker.h"
#include "orchestrator/analysis/checker/rulebook.h"
#include "orchestrator/analysis/stalemate.h"

// Another police may count a time from the tick before, or the tick after.
enum { TICK_SLACK = 1 };
#define NEVER INT32_MIN

typedef struct {
    Id body;         // NO_ID while not in the game
    bool inherited;  // the chase began before the first tick that is judged
    bool lacks_past; // and the run does not hold its beginning
    double heat, heat_slack;
    uint32_t stars, lose_stars;
    bool seen;
    int64_t clock_tick;            // when the clocks last started
    int64_t held_ticks;            // for which they have waited since (S5)
    int64_t response_end;          // the last tick in which they may wait
    int64_t seen_ticks;            // since the stars last changed (H8)
    int64_t moving_tick;           // the last frame at which the player was surely moving
    int64_t chase_tick, turn_tick; // of the first star, and of the last unit's turn in this chase
    int64_t ram_stars_tick;        // the last with stars at which units may ram
    int64_t swerve_tick;           // the last frame at which the player was turning, braking or speeding up
    int64_t speeding_tick, strip_tick, roadblock_tick, rammed_tick;
    int64_t helicopter_due; // since then
    int64_t standing_since; // surely fit for a standing arrest since then
    int64_t unfit_tick;     // surely not fit then
    int64_t spot_since;     // due a unit, with a spot for it, since then
    uint32_t units, strips;
    double fines; // since the last frame
} Account;

#define UNIT_RECORD_COLUMNS(X)                                              \
    X(u32, id)                                                              \
    X(i32, player)                                                          \
    X(u32, turn_tick)                                                       \
    X(u32, release_tick)                                                    \
    X(u32, search_tick)                                                     \
    X(u8, released)                                                         \
    X(u8, was_lost)    /* wrecked or stolen in the last frame */            \
    X(u8, was_held)    /* a player has been in its car since its release */ \
    X(u32, free_since) /* the frame since which it could have been removed, or 0 */
DECLARE_TABLE(UnitRecords, unit_records, UNIT_RECORD_COLUMNS);

#define CRIME_RECORD_COLUMNS(X) \
    X(u32, player)              \
    X(u32, tick)                \
    X(u32, victim)              \
    X(u8, kind)
DECLARE_TABLE(CrimeRecords, crime_records, CRIME_RECORD_COLUMNS);

// Whether the police saw each car go in, at its last visit to a garage: an Answer.
#define ENTRY_COLUMNS(X) \
    X(u32, id)           \
    X(u8, seen)
DECLARE_TABLE(Entries, entries, ENTRY_COLUMNS);

#define STRIP_RECORD_COLUMNS(X) \
    X(u32, id)                  \
    X(i32, player)
DECLARE_TABLE(StripRecords, strip_records, STRIP_RECORD_COLUMNS);

// Where each pursuing unit was, once a second, by unit and then time.
#define TRAIL_COLUMNS(X) \
    X(u32, unit)         \
    X(u32, tick)         \
    X(f32, x)            \
    X(f32, y)
DECLARE_TABLE(Trails, trails, TRAIL_COLUMNS);

// The traffic's speed, once a second.
#define PACE_COLUMNS(X) \
    X(u32, tick)        \
    X(u32, cars)        \
    X(f32, speed_sum)
DECLARE_TABLE(Paces, paces, PACE_COLUMNS);

// Who has got into or out of a car since the last frame. Two frames alone would miss one who did both.
#define RESEATED_COLUMNS(X) X(u32, id)
DECLARE_TABLE(Reseated, reseated, RESEATED_COLUMNS);

// Who may have set each car moving within blame_time, by car and then time (H4, A2).
enum { BY_POLICE = -2 };
#define SHOVE_COLUMNS(X)                                               \
    X(u32, car)                                                        \
    X(i32, by) /* a player, BY_POLICE, or NO_PLAYER for anyone else */ \
    X(u32, tick)                                                       \
    X(u8, is_sure) /* it was they, and no one else since */
DECLARE_TABLE(Shoves, shoves, SHOVE_COLUMNS);

// The police cars that a player has got into, and the other cars that an officer has.
#define BORROWED_CAR_COLUMNS(X) X(u32, id)
DECLARE_TABLE(BorrowedCars, borrowed_cars, BORROWED_CAR_COLUMNS);

struct Checker {
    const City *city;
    Rulebook rules;
    uint32_t tick_rate, first_tick;
    bool awaits_first_frame; // of a run that starts later than tick 0
    Findings findings;

    uint32_t tick;       // the one being judged
    Frame before;        // a copy of the last frame before it, with no tables if there is none
    const Frame *after;  // the first frame at or after it, or NULL
    Events police, sim;  // this tick's
    Events acts;         // the sim's of the tick before
    TimedEvent *waiting; // all since `before`
    size_t waiting_count, waiting_capacity;
    Reseated reseated;

    Account accounts[MAX_PLAYERS];
    int32_t player_end; // no account from here on was ever used
    UnitRecords units;
    CrimeRecords crimes;
    Entries entries;
    StripRecords strips;
    Trails trails;
    Paces paces;
    Shoves shoves;
    BorrowedCars borrowed_cars;
    StalemateWatch *watches[MAX_PLAYERS]; // each made at the player's first chase
};

// Counts one judgement, and a breach unless it `holds`, which it gives back.
bool judge(Checker *checker, Rule rule, int32_t player, bool holds, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

static inline int64_t ticks_in(const Checker *checker, float seconds) {
    return llround(fmin(seconds, 1e9) * checker->tick_rate);
}
static inline double seconds_since(const Checker *checker, int64_t tick) {
    return (double)(checker->tick - tick) / checker->tick_rate;
}
// Whether at least, or at most, this long has passed since the tick, give or take TICK_SLACK.
static inline bool has_waited(const Checker *checker, int64_t tick, float seconds) {
    return checker->tick - tick + TICK_SLACK >= ticks_in(checker, seconds);
}
static inline bool is_within(const Checker *checker, int64_t tick, float seconds) {
    return checker->tick - tick - TICK_SLACK <= ticks_in(checker, seconds);
}
static inline Vec2 event_place(const EventsRow *event) {
    return vec(event->x, event->y);
}
// The row of the first event of this type about the player, or NO_ROW.
uint32_t event_about(const Events *events, EventType type, int32_t player);

// Keeps each account's `body`. It comes first in a tick.
void note_comings_and_goings(Checker *checker);
// Whether the next frame, if there is one, lacks the player.
bool is_gone_by_next_frame(const Checker *checker, int32_t player);

// Each file judges some rules: by the events of every tick, and by `after` on the tick of that frame.
void judge_crimes(Checker *checker);
void judge_unnoticed_speeding(Checker *checker);
void judge_heat(Checker *checker);
void judge_resisting(Checker *checker, const EventsRow *crime);
void judge_time_seen(Checker *checker, int32_t player);
void judge_hearing(Checker *checker);
// Whether the clocks wait in this tick, for a player with these stars.
bool judge_response(Checker *checker, int32_t player, uint32_t stars);
void judge_hauls(Checker *checker);
void judge_contact_in_frame(Checker *checker);
void judge_heat_in_frame(Checker *checker);
void judge_sight_in_frame(Checker *checker);
void judge_arrests(Checker *checker);
void judge_arrests_in_frame(Checker *checker);
void judge_turn(Checker *checker, const EventsRow *event);
void judge_dispatch_in_frame(Checker *checker);
void judge_units(Checker *checker);
void judge_units_in_frame(Checker *checker);
void judge_strips(Checker *checker);
void judge_strips_in_frame(Checker *checker);
// N1's conditions, for the event of a strip or a roadblock, which is called `what`.
void judge_place_ahead(Checker *checker, Rule rule, const char *what, const EventsRow *placed);
void judge_roadblocks(Checker *checker);
void judge_roadblocks_in_frame(Checker *checker);
void judge_helicopters(Checker *checker);
void judge_helicopters_in_frame(Checker *checker);
void judge_world_in_frame(Checker *checker);
double traffic_speed_at_end(const Checker *checker);
