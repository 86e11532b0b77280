// Follows each unit from its turn to its removal: U1 and U3 to U7.
#include "orchestrator/analysis/checker/evidence.h"

// A ram that was begun at stars that allow it cannot be called off at once.
#define BRAKING_TIME 3.0F
// A car that has changed its velocity no faster than this for BRAKING_TIME leaves no excuse for hitting it.
#define STEADY_ACCELERATION 1.0F
// A removal is overdue when it could have been made for this long, with this much to spare.
#define PATIENCE 1.0F
#define PLAIN_MARGIN 10.0F

static uint32_t record_of(const Checker *checker, uint32_t unit) {
    return table_find(&checker->units.table, unit);
}

// The row of the unit's car in the frame before, or NO_ROW.
static uint32_t earlier_car(const Checker *checker, uint32_t unit) {
    uint32_t row = table_find(&checker->before.units.table, unit);
    return row == NO_ROW ? NO_ROW : body_row(&checker->before.bodies, checker->before.units.car[row]);
}

static void note_turn(Checker *checker, const EventsRow *event) {
    UnitRecords *records = &checker->units;
    judge_turn(checker, event);
    if (judge(checker, RULE_U6, event->player, record_of(checker, event->actor) == NO_ROW,
              "unit %u is called again", event->actor)) {
        unit_records_insert(
            records, table_lower_bound(&records->table, event->actor),
            (UnitRecordsRow){.id = event->actor, .player = event->player, .turn_tick = checker->tick});
        checker->accounts[event->player].units++;
    }
}

static bool is_released_now(const Checker *checker, uint32_t unit) {
    const Events *events = &checker->police;
    for (uint32_t row = 0; row < events->count; row++) {
        if (events->type[row] == EVENT_RELEASE && events->actor[row] == unit) {
            return true;
        }
    }
    return false;
}

// Only a release as the stars drop is judged, and not of a unit that may have been lost in that same tick.
static void judge_order_of_release(Checker *checker, uint32_t record) {
    const UnitRecords *records = &checker->units;
    int32_t player = records->player[record];
    uint32_t car = earlier_car(checker, records->id[record]);
    if (event_about(&checker->police, EVENT_STARS, player) == NO_ROW ||
        event_about(&checker->police, EVENT_CRIME, player) != NO_ROW || car == NO_ROW ||
        body_is_down(&checker->before.bodies, car) ||
        event_about(&checker->acts, EVENT_COLLISION, player) != NO_ROW) {
        return;
    }
    bool is_newest = true;
    for (uint32_t other = 0; other < records->count; other++) {
        is_newest &= records->player[other] != player || records->released[other] ||
                     records->turn_tick[other] <= records->turn_tick[record] ||
                     is_released_now(checker, records->id[other]);
    }
    judge(checker, RULE_U6, player, is_newest, "unit %u is released before a newer one", records->id[record]);
}

static void note_release(Checker *checker, const EventsRow *event) {
    uint32_t record = record_of(checker, event->actor);
    if (record == NO_ROW || checker->units.released[record]) {
        return;
    }
    judge_order_of_release(checker, record);
    checker->units.released[record] = true;
    checker->units.release_tick[record] = checker->tick;
    checker->accounts[checker->units.player[record]].units--;
}

static Answer is_far_from_all(const Checker *checker, Vec2 point, float slack) {
    Answer far = SURELY;
    for (int32_t player = 0; player < checker->player_end && far != SURELY_NOT; player++) {
        if (checker->accounts[player].body != NO_ID) {
            JudgedPose pose = pose_for_police(checker, checker->accounts[player].body);
            far = both(far, opposite(at_most(vec_distance(point, pose.position), slack + pose.slack,
                                             checker->rules.leave_distance)));
        }
    }
    return far;
}

static void judge_removal(Checker *checker, const EventsRow *event, uint32_t release_tick) {
    const Rulebook *rules = &checker->rules;
    Vec2 place = event_place(event);
    int32_t watcher = NO_PLAYER;
    double after = seconds_since(checker, release_tick);
    judge(checker, RULE_U6, event->player,
          has_waited(checker, release_tick, rules->leave_time) ||
              is_far_from_all(checker, place, 0) != SURELY_NOT,
          "unit %u is removed %.1f s after its release, near a player", event->actor, after);
    bool vanishes = !has_waited(checker, release_tick, rules->leave_time_max) &&
                    any_player_sees(checker, place, 0, &watcher) == SURELY;
    judge(checker, RULE_U6, event->player, !vanishes,
          "unit %u vanishes in the sight of player %d, %.1f s after its release", event->actor, watcher,
          after);
}

static void note_removal(Checker *checker, const EventsRow *event) {
    uint32_t record = record_of(checker, event->actor);
    if (record == NO_ROW) {
        return;
    }
    UnitRecordsRow unit = unit_records_get(&checker->units, record);
    // A car that the sim refused to add was never there to be seen.
    if (unit.released && unit.release_tick >= checker->first_tick &&
        earlier_car(checker, unit.id) != NO_ROW) {
        judge_removal(checker, event, unit.release_tick);
    }
    checker->accounts[unit.player].units -= !unit.released;
    table_remove(&checker->units.table, record);
}

static void note_police_event(Checker *checker, const EventsRow *event) {
    const Account *account = &checker->accounts[event->player];
    uint32_t record = record_of(checker, event->actor);
    if (event->type == EVENT_DISPATCH || event->type == EVENT_RECRUIT) {
        note_turn(checker, event);
    } else if (event->type == EVENT_RELEASE) {
        note_release(checker, event);
    } else if (event->type == EVENT_UNIT_REMOVED) {
        note_removal(checker, event);
    } else if (event->type == EVENT_RAM) {
        judge(checker, RULE_U3, event->player, is_within(checker, account->ram_stars_tick, BRAKING_TIME),
              "unit %u rams a player with too few stars for that", event->actor);
    } else if (event->type == EVENT_SEARCH && record != NO_ROW) {
        judge(checker, RULE_U5, event->player, account->stars > 0 && !account->seen,
              "unit %u searches for a player who is clean or seen", event->actor);
        checker->units.search_tick[record] = checker->tick;
    }
}

static bool is_after(const Checker *checker, Id car, int32_t player) {
    const Units *units = &checker->before.units;
    for (uint32_t row = 0; row < units->count; row++) {
        if (units->car[row] == car) {
            return units->player[row] == player;
        }
    }
    return false;
}

static void judge_hit(Checker *checker, int32_t player, Impact impact) {
    const Account *account = &checker->accounts[player];
    const Bodies *bodies = &checker->before.bodies;
    uint32_t row = body_row(bodies, account->body);
    if (row == NO_ROW || bodies->link[row] != impact.other || !impact_is_hard(checker, impact) ||
        !is_after(checker, impact.car, player) || !frames_are_close(checker) ||
        is_within(checker, account->ram_stars_tick, BRAKING_TIME)) {
        return;
    }
    // No unit can spare a player whom none sees (S4).
    bool is_accident = !account->seen || is_within(checker, account->swerve_tick, BRAKING_TIME);
    checker->findings.accidents += is_accident;
    judge(checker, RULE_U3, player, is_accident,
          "a unit that may not ram runs into a car that keeps its course, at %.1f m/s",
          impact.closing + impact.other_closing);
}

static void note_swerves(Checker *checker) {
    const Bodies *early = &checker->before.bodies, *late = &checker->after->bodies;
    float most = STEADY_ACCELERATION * (float)seconds_since(checker, checker->before.tick);
    for (int32_t player = 0; player < checker->player_end; player++) {
        Account *account = &checker->accounts[player];
        uint32_t first = body_row(early, account->body), last = body_row(late, account->body);
        if (first == NO_ROW || last == NO_ROW ||
            vec_distance(body_velocity(early, first), body_velocity(late, last)) > most) {
            account->swerve_tick = checker->tick;
        }
    }
}

void judge_units(Checker *checker) {
    for (uint32_t row = 0; row < checker->police.count; row++) {
        EventsRow event = events_get(&checker->police, row);
        note_police_event(checker, &event);
    }
    for (uint32_t row = 0; row < checker->sim.count; row++) {
        int32_t player = checker->sim.player[row];
        if (checker->sim.type[row] == EVENT_SHOT && id_is_officer(checker->sim.actor[row])) {
            judge(checker, RULE_U3, player,
                  player == NO_PLAYER || checker->rules.may_shoot[checker->accounts[player].stars],
                  "an officer shoots at a player with too few stars for that");
        } else if (checker->sim.type[row] == EVENT_COLLISION && checker->sim.target[row] != NO_ID &&
                   player != NO_PLAYER) {
            judge_hit(checker, player, impact_of(&checker->sim, row, 0));
            judge_hit(checker, player, impact_of(&checker->sim, row, 1));
        }
    }
    for (int32_t player = 0; player < checker->player_end; player++) {
        const Account *account = &checker->accounts[player];
        if (account->units > 0) {
            judge(checker, RULE_U1, player, account->units <= checker->rules.ladder.at[account->stars].units,
                  "%u units at %u stars", account->units, account->stars);
        }
    }
}

static void judge_unit_on_duty(Checker *checker, uint32_t record, UnitsRow unit, uint32_t car) {
    UnitRecords *records = &checker->units;
    const Bodies *bodies = &checker->after->bodies;
    int32_t player = records->player[record];
    uint32_t stars = checker->accounts[player].stars;
    judge(checker, RULE_U3, player,
          unit.player == player && stars > 0 && unit.profile == checker->rules.ladder.at[stars].profile,
          "unit %u has not the profile for %u stars", unit.id, stars);
    bool is_lost = body_is_down(bodies, car) || id_player(bodies->link[car]) != NO_PLAYER;
    if (!is_lost) {
        judge(checker, RULE_U4, player,
              checker->rules.ladder.at[stars].pursuit_tune == ((bodies->flags[car] & BODY_TUNED) != 0),
              "unit %u has the wrong tune for %u stars", unit.id, stars);
    }
    judge(checker, RULE_U7, player, !is_lost || !records->was_lost[record],
          "unit %u is wrecked or stolen, and still counts", unit.id);
    records->was_lost[record] = is_lost;
    if (unit.task == TASK_SEARCH && records->search_tick[record] > 0) {
        judge(checker, RULE_U5, player,
              is_within(checker, records->search_tick[record], checker->rules.search_time),
              "unit %u has searched for %.1f s", unit.id,
              seconds_since(checker, records->search_tick[record]));
    }
}

static bool is_free_to_go(const Checker *checker, uint32_t record, uint32_t body) {
    Vec2 place = body_position(&checker->after->bodies, body);
    return (!is_within(checker, checker->units.release_tick[record], checker->rules.leave_time) ||
            is_far_from_all(checker, place, PLAIN_MARGIN) == SURELY) &&
           any_player_sees(checker, place, PLAIN_MARGIN, NULL) == SURELY_NOT;
}

static bool crew_is_free_to_go(const Checker *checker, uint32_t record) {
    const Briefs *briefs = &checker->after->briefs;
    for (uint32_t row = 0; row < briefs->count; row++) {
        uint32_t officer = briefs->unit[row] == checker->units.id[record]
                               ? body_row(&checker->after->bodies, briefs->id[row])
                               : NO_ROW;
        if (officer != NO_ROW && !is_free_to_go(checker, record, officer)) {
            return false;
        }
    }
    return true;
}

static void judge_released_unit(Checker *checker, uint32_t record, UnitsRow unit, uint32_t car) {
    UnitRecords *records = &checker->units;
    int32_t player = records->player[record];
    uint32_t release_tick = records->release_tick[record];
    judge(checker, RULE_U6, player, unit.player == NO_PLAYER && unit.profile == PROFILE_LEAVE,
          "unit %u was released, and is back on duty", unit.id);
    records->was_held[record] |= (checker->after->bodies.flags[car] & BODY_OCCUPIED) != 0;
    if (records->was_held[record] || release_tick < checker->first_tick) {
        return;
    }
    if (!is_free_to_go(checker, record, car) || !crew_is_free_to_go(checker, record)) {
        records->free_since[record] = 0;
    } else if (records->free_since[record] == 0) {
        records->free_since[record] = checker->tick;
    }
    bool is_overdue =
        !is_within(checker, release_tick,
                   float_max(checker->rules.leave_time_max, checker->rules.leave_time)) ||
        (records->free_since[record] > 0 && !is_within(checker, records->free_since[record], PATIENCE));
    judge(checker, RULE_U6, player, !is_overdue, "unit %u is still there %.1f s after its release", unit.id,
          seconds_since(checker, release_tick));
}

static uint32_t shots_since_frame(const Checker *checker, Id officer) {
    uint32_t shots = 0;
    for (size_t i = 0; i < checker->waiting_count; i++) {
        shots += checker->waiting[i].row.type == EVENT_SHOT && checker->waiting[i].row.actor == officer;
    }
    return shots;
}

static void judge_rounds(Checker *checker) {
    const Pockets *early = &checker->before.pockets, *late = &checker->after->pockets;
    for (uint32_t last = 0; last < late->count; last++) {
        uint32_t first = id_is_officer(late->id[last]) ? table_find(&early->table, late->id[last]) : NO_ROW;
        if (first == NO_ROW) {
            continue;
        }
        int spent = early->loaded[first] + early->spare[first] - late->loaded[last] - late->spare[last];
        int shots = (int)shots_since_frame(checker, late->id[last]);
        if (spent != 0 || shots != 0) {
            judge(checker, RULE_U4, NO_PLAYER, spent == shots,
                  "officer %u fires %d shots and spends %d rounds", late->id[last], shots, spent);
        }
    }
}

static bool anyone_got_out(const Checker *checker, Id car, int32_t player) {
    for (size_t i = 0; i < checker->waiting_count; i++) {
        const EventsRow *event = &checker->waiting[i].row;
        bool is_gone =
            event->type == EVENT_LEFT || event->type == EVENT_ARREST || event->type == EVENT_RESPAWNED;
        if ((event->type == EVENT_EXITED && event->target == car) || (is_gone && event->player == player)) {
            return true;
        }
    }
    return false;
}

static void judge_held_cars(Checker *checker) {
    const Bodies *early = &checker->before.bodies;
    Rows players = bodies_people_of(early, ROLE_PLAYERS);
    for (uint32_t row = players.first; row < players.end; row++) {
        Id car = early->link[row];
        if (id_owner(car) == ROLE_POLICE) {
            judge(checker, RULE_U7, NO_PLAYER,
                  body_row(&checker->after->bodies, car) != NO_ROW ||
                      anyone_got_out(checker, car, id_player(early->id[row])),
                  "a police car is removed with player %d in it", id_player(early->id[row]));
        }
    }
}

void judge_units_in_frame(Checker *checker) {
    const Frame *frame = checker->after;
    for (uint32_t row = 0; row < frame->units.count; row++) {
        UnitsRow unit = units_get(&frame->units, row);
        uint32_t record = record_of(checker, unit.id), car = body_row(&frame->bodies, unit.car);
        if (record == NO_ROW) {
            judge(checker, RULE_U1, NO_PLAYER, unit.player == NO_PLAYER,
                  "unit %u is after player %d, with no dispatch", unit.id, unit.player);
        } else if (car != NO_ROW && checker->units.released[record]) {
            judge_released_unit(checker, record, unit, car);
        } else if (car != NO_ROW) {
            judge_unit_on_duty(checker, record, unit, car);
        }
    }
    note_swerves(checker);
    judge_rounds(checker);
    judge_held_cars(checker);
}
