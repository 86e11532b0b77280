// Judges what was called a crime, and what was not: H1, H2, H4 and H5.
#include "common/city/roads.h"
#include "orchestrator/analysis/checker/shoves.h"

// A car this near a road's centre line may be held to its limit.
#define ROAD_REACH (MAX_LANES * LANE_WIDTH + 5)
enum { MOST_ROADS = 256 };

static const char *crime_word(CrimeKind kind) {
    return event_word(&(EventsRow){.type = EVENT_CRIME, .kind = kind});
}

static bool is_on_record(const Checker *checker, uint32_t player, CrimeKind kind, Id victim, int64_t ticks) {
    const CrimeRecords *crimes = &checker->crimes;
    for (uint32_t row = table_lower_bound(&crimes->table, player);
         row < crimes->count && crimes->player[row] == player; row++) {
        bool same_victim = crimes->victim[row] == victim || (ticks > 0 && crimes->victim[row] == NO_ID);
        if (crimes->kind[row] == kind && same_victim && checker->tick - crimes->tick[row] < ticks) {
            return true;
        }
    }
    return false;
}

static bool is_shot(CrimeKind kind) {
    return kind == CRIME_SHOOT || kind == CRIME_SHOOT_OFFICER;
}

static void judge_repeat(Checker *checker, const EventsRow *crime) {
    int64_t repeat = ticks_in(checker, checker->rules.crime_repeat);
    CrimeRecords *crimes = &checker->crimes;
    for (uint32_t row = crimes->count; row-- > 0;) {
        if (checker->tick - crimes->tick[row] > repeat + TICK_SLACK) {
            table_remove(&crimes->table, row);
        }
    }
    uint32_t player = (uint32_t)crime->player;
    // A police need not name the victim.
    if (!is_shot(crime->kind) && (crime->target != NO_ID || crime->kind == CRIME_SPEEDING)) {
        judge(checker, RULE_H1, crime->player,
              !is_on_record(checker, player, crime->kind, crime->target, repeat - TICK_SLACK),
              "%s counts twice on one victim in %g s", crime_word(crime->kind), checker->rules.crime_repeat);
    }
    crime_records_insert(crimes, table_lower_bound(&crimes->table, player + 1),
                         (CrimeRecordsRow){player, checker->tick, crime->target, crime->kind});
}

// The crime that the act is, whatever else it leads to; CRIME_KIND_COUNT if none.
static CrimeKind crime_in(const EventsRow *act) {
    bool on_police = id_owner(act->target) == ROLE_POLICE;
    if (act->type == EVENT_PUNCH && act->target != NO_ID) {
        return on_police ? CRIME_PUNCH_OFFICER : CRIME_PUNCH;
    }
    if (act->type == EVENT_ENTERED && act->a != 0) {
        return on_police ? CRIME_STEAL_POLICE_CAR : CRIME_STEAL_CAR;
    }
    if (act->type == EVENT_DOWN && act->a != 0) {
        return on_police ? CRIME_KILL_OFFICER : CRIME_KILL;
    }
    if (act->type == EVENT_SHOT) {
        return id_is_officer(act->target) ? CRIME_SHOOT_OFFICER : CRIME_SHOOT;
    }
    if (act->type == EVENT_WRECKED) {
        return CRIME_WRECK_CAR;
    }
    return act->type == EVENT_SCRIPTED_HEAT ? CRIME_SCRIPTED : CRIME_KIND_COUNT;
}

// A police car that a player has taken is a car like any other. This is the crime on it, if it may be one.
static CrimeKind crime_if_taken(const Checker *checker, CrimeKind kind, Id victim) {
    if (checker->rules.blame_time == 0 || !was_borrowed(checker, victim)) {
        return kind;
    }
    return kind == CRIME_RAM_POLICE ? CRIME_HIT_CAR : kind == CRIME_STEAL_POLICE_CAR ? CRIME_STEAL_CAR : kind;
}

static bool may_be_by_a_shoved_car(const Checker *checker, const EventsRow *act, int32_t player) {
    bool is_by_car = act->type == EVENT_WRECKED ||
                     (act->type == EVENT_DOWN && (act->kind == HARM_CAR || act->kind == HARM_WRECK));
    return is_by_car &&
           was_shoved_by(checker, id_is_person(act->actor) ? NO_ID : act->actor, player) != SURELY_NOT;
}

static bool has_act_behind_it(const Checker *checker, const EventsRow *crime) {
    for (uint32_t row = 0; row < checker->acts.count; row++) {
        EventsRow act = events_get(&checker->acts, row);
        bool at_police_car = act.type == EVENT_SHOT &&
                             (id_owner(act.target) == ROLE_POLICE || was_borrowed(checker, act.target));
        if ((id_player(act.actor) == crime->player || may_be_by_a_shoved_car(checker, &act, crime->player)) &&
            (crime_in(&act) == crime->kind ||
             crime_if_taken(checker, crime_in(&act), act.target) == crime->kind ||
             (at_police_car && is_shot(crime->kind)))) {
            return true;
        }
    }
    return false;
}

static CrimeKind crime_of_hitting(Id victim) {
    if (id_owner(victim) == ROLE_POLICE) {
        return id_is_person(victim) ? CRIME_RUN_OVER_OFFICER : CRIME_RAM_POLICE;
    }
    return id_is_person(victim) ? CRIME_RUN_OVER : CRIME_HIT_CAR;
}

static bool is_surely_driven_by_a_player(const Checker *checker, Id car) {
    uint32_t row = id_is_person(car) ? NO_ROW : body_row(&checker->before.bodies, car);
    Id driver = row == NO_ROW ? NO_ID : checker->before.bodies.link[row];
    return id_player(driver) != NO_PLAYER && drove(checker, driver, car) == SURELY;
}

static bool is_crime_of_hitting(const Checker *checker, CrimeKind kind, Id victim) {
    CrimeKind if_taken = crime_if_taken(checker, crime_of_hitting(victim), victim);
    return kind == if_taken ||
           (kind == crime_of_hitting(victim) && !is_surely_driven_by_a_player(checker, victim));
}

static bool may_answer_for(const Checker *checker, int32_t player, Id car) {
    return was_shoved_by(checker, car, player) != SURELY_NOT ||
           (drove(checker, checker->accounts[player].body, car) != SURELY_NOT &&
            sure_shover_of(checker, car) < 0);
}

static bool has_impact_behind_it(const Checker *checker, const EventsRow *crime) {
    const Events *acts = &checker->acts;
    for (uint32_t row = 0; row < acts->count; row++) {
        EventsRow act = events_get(acts, row);
        // A sim need not report a collision among the traffic.
        if (act.type == EVENT_DOWN && crime_of_hitting(act.target) == crime->kind &&
            id_player(act.actor) != crime->player && may_be_by_a_shoved_car(checker, &act, crime->player)) {
            return true;
        }
        for (int side = 0; side < 2 && act.type == EVENT_COLLISION; side++) {
            Impact impact = impact_of(acts, row, side);
            if (impact.other != NO_ID && is_crime_of_hitting(checker, crime->kind, impact.other) &&
                impact.closing > impact.other_closing && impact.closing > checker->rules.crash_speed &&
                may_answer_for(checker, crime->player, impact.car)) {
                return true;
            }
        }
    }
    return false;
}

typedef struct {
    float lowest, highest;
} LimitRange;

// Whether the car may be going in the way's direction, on some stretch of it nearby.
static bool may_be_taking(const City *city, JudgedPose pose, Way way) {
    uint32_t first = city->roads.first_point[way_road(way)];
    for (uint32_t point = first + 1; point < first + city->roads.point_count[way_road(way)]; point++) {
        Vec2 from = road_point_position(&city->points, point - 1),
             to = road_point_position(&city->points, point);
        Vec2 nearest = vec_mix(from, to, segment_nearest_share(from, to, pose.position));
        float forward = vec_dot(vec_unit(vec_sub(to, from)), pose.velocity);
        if (vec_distance(nearest, pose.position) <= ROAD_REACH + pose.slack &&
            (way_is_backward(way) ? -forward : forward) >= -pose.speed_slack) {
            return true;
        }
    }
    return false;
}

// Of the ways that the car might be said to be on.
static LimitRange limits_near(const City *city, JudgedPose pose) {
    uint32_t roads[MOST_ROADS];
    uint32_t count = roads_near(city, pose.position, ROAD_REACH + pose.slack, roads, MOST_ROADS);
    LimitRange limits = {INFINITY, count < MOST_ROADS ? 0 : INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        for (Way way = 2 * roads[i]; way <= 2 * roads[i] + 1; way++) {
            float limit = way_limit(city, way);
            if (limit == way_limit(city, way_reversed(way)) || may_be_taking(city, pose, way)) {
                limits.lowest = float_min(limits.lowest, limit);
                limits.highest = float_max(limits.highest, limit);
            }
        }
    }
    return limits;
}

static void judge_speeding(Checker *checker, int32_t player) {
    JudgedPose pose = pose_for_police(checker, checker->accounts[player].body);
    checker->accounts[player].speeding_tick = checker->tick;
    if (isinf(pose.slack)) {
        return;
    }
    float allowed = limits_near(checker->city, pose).lowest + checker->rules.speeding_margin;
    judge(checker, RULE_H5, player, pose.is_driving != SURELY_NOT && pose.speed + pose.speed_slack > allowed,
          "speeding is charged at %.1f m/s, where a driver is allowed %.1f", pose.speed, allowed);
    judge(checker, RULE_H5, player, any_officer_sees(checker, pose, LOOKING_AROUND, INFINITY) != SURELY_NOT,
          "speeding is charged with no officer to notice it");
}

// In the tick of a ram, only a bullet or a fist makes a wreck or a death the player's doing.
static void judge_harm_in_a_ram(Checker *checker, const EventsRow *crime) {
    const Events *acts = &checker->acts;
    bool is_own = false;
    for (uint32_t row = 0; row < acts->count; row++) {
        is_own |= (acts->type[row] == EVENT_SHOT || acts->type[row] == EVENT_PUNCH) &&
                  id_player(acts->actor[row]) == crime->player && acts->target[row] != NO_ID &&
                  (crime->target == NO_ID || crime->target == acts->target[row]);
    }
    judge(checker, RULE_H4, crime->player, is_own, "%s is charged for what a ram did",
          crime_word(crime->kind));
}

// What counts as a crime that the police declared is theirs to say. Any other is asked for, with its Heat.
static void judge_declared_crime(Checker *checker, const EventsRow *crime) {
    if (crime->kind >= POLICE_CRIMES && crime->kind < POLICE_CRIMES + MOST_OWN) {
        return;
    }
    bool is_asked = false, has_its_heat = false;
    for (uint32_t row = 0; row < checker->acts.count; row++) {
        EventsRow act = events_get(&checker->acts, row);
        if (act.type == EVENT_SCRIPTED_HEAT && act.kind == crime->kind &&
            id_player(act.actor) == crime->player) {
            is_asked = true;
            has_its_heat |= crime->a == float_max(act.a, 0);
        }
    }
    const OwnCrime *declared = checker->after ? own_crime(checker->after->setup->own, crime->kind) : NULL;
    const char *name = declared ? declared->name : "a declared crime";
    if (judge(checker, RULE_H1, crime->player, is_asked, "%s is charged with no such act by the player",
              name)) {
        judge(checker, RULE_H2, crime->player, has_its_heat, "%s gives %g Heat, which is not its own", name,
              crime->a);
    }
}

static void judge_crime(Checker *checker, const EventsRow *crime) {
    if (crime->kind >= CRIME_KIND_COUNT) {
        judge_declared_crime(checker, crime);
        return;
    }
    CrimeKind kind = crime->kind;
    if (kind == CRIME_RESISTING) {
        judge_resisting(checker, crime);
        return;
    }
    if (kind != CRIME_SCRIPTED) {
        judge(checker, RULE_H2, crime->player, crime->a == checker->rules.crimes[kind],
              "%s gives %g Heat, not %g", crime_word(kind), crime->a, checker->rules.crimes[kind]);
        judge_repeat(checker, crime);
    }
    if ((kind == CRIME_WRECK_CAR || kind == CRIME_KILL || kind == CRIME_KILL_OFFICER) &&
        event_about(&checker->police, EVENT_RAM, crime->player) != NO_ROW) {
        judge_harm_in_a_ram(checker, crime);
    }
    if (kind == CRIME_SPEEDING) {
        judge_speeding(checker, crime->player);
    } else if (kind == CRIME_HIT_CAR || kind == CRIME_RAM_POLICE || kind == CRIME_RUN_OVER ||
               kind == CRIME_RUN_OVER_OFFICER) {
        judge(checker, RULE_H4, crime->player, has_impact_behind_it(checker, crime),
              "%s is charged with no collision in which the player's car closed faster, at over %g m/s",
              crime_word(kind), checker->rules.crash_speed);
    } else if (kind <= CRIME_SCRIPTED) { // a later kind has no act until crime_in gives it one
        judge(checker, RULE_H1, crime->player, has_act_behind_it(checker, crime),
              "%s is charged with no such act by the player", crime_word(kind));
    }
}

static bool is_charged(const Checker *checker, int32_t player, CrimeKind kind, Id victim) {
    if (kind == CRIME_SCRIPTED || is_shot(kind)) {
        return event_about(&checker->police, EVENT_CRIME, player) != NO_ROW;
    }
    int64_t ticks = ticks_in(checker, checker->rules.crime_repeat) + TICK_SLACK + 1;
    return is_on_record(checker, (uint32_t)player, kind, victim, ticks) ||
           is_on_record(checker, (uint32_t)player, crime_if_taken(checker, kind, victim), victim, ticks);
}

// Whatever the police have just sent flying is not the player's doing (H4).
static bool is_free_to_act(const Checker *checker, int32_t player) {
    return checker->accounts[player].body != NO_ID && !may_be_excused(checker, player);
}

// The player who surely answers for what the car hit, or a number below 0.
static int32_t culprit_for(const Checker *checker, Id car) {
    if (sure_shover_of(checker, car) >= 0) {
        return sure_shover_of(checker, car);
    }
    uint32_t row = body_row(&checker->before.bodies, car);
    Id driver = row == NO_ROW ? NO_ID : checker->before.bodies.link[row];
    int32_t player = id_player(driver);
    return player < MAX_PLAYERS && drove(checker, driver, car) == SURELY &&
                   !may_be_shoved_by_another(checker, car, player)
               ? player
               : NO_PLAYER;
}

static void judge_impact(Checker *checker, Impact impact) {
    if (id_is_person(impact.car) || impact.other == NO_ID || !impact_is_hard(checker, impact)) {
        return;
    }
    int32_t player = culprit_for(checker, impact.car);
    bool may_be_among_police = crime_of_hitting(impact.other) == CRIME_RAM_POLICE &&
                               was_shoved_by(checker, impact.car, BY_POLICE) != SURELY_NOT;
    if (player < 0 || !is_free_to_act(checker, player) || may_be_among_police) {
        return;
    }
    Id body = checker->accounts[player].body;
    if (impact.other != body &&
        (drove(checker, body, impact.other) == SURELY_NOT || drove(checker, body, impact.car) == SURELY) &&
        !may_have_left(checker, impact.other, player)) {
        judge(checker, RULE_H4, player,
              is_charged(checker, player, crime_of_hitting(impact.other), impact.other),
              "a collision at %.1f m/s is not charged", impact.closing);
    }
}

static void note_rams(Checker *checker) {
    const Events *acts = &checker->acts;
    for (uint32_t row = 0; row < acts->count; row++) {
        for (int side = 0; side < 2 && acts->type[row] == EVENT_COLLISION && acts->player[row] != NO_PLAYER;
             side++) {
            Impact impact = impact_of(acts, row, side);
            if (id_owner(impact.car) == ROLE_POLICE && !is_surely_driven_by_a_player(checker, impact.car) &&
                impact.closing > float_min(impact.other_closing, checker->rules.crash_speed)) {
                checker->accounts[acts->player[row]].rammed_tick = checker->tick;
            }
        }
    }
}

// A wreck or a death by car may be no one's fault, so those are left to the collision behind them.
static void judge_act(Checker *checker, const EventsRow *act) {
    int32_t player = id_player(act->actor);
    CrimeKind kind = crime_in(act);
    bool may_be_an_accident = act->type == EVENT_WRECKED ||
                              (act->type == EVENT_DOWN && (act->kind == HARM_CAR || act->kind == HARM_WRECK));
    if (player != NO_PLAYER && player < MAX_PLAYERS && checker->accounts[player].body == act->actor &&
        kind != CRIME_KIND_COUNT && !may_be_an_accident) {
        judge(checker, RULE_H1, player, is_charged(checker, player, kind, act->target), "%s is not charged",
              crime_word(kind));
    }
}

void judge_crimes(Checker *checker) {
    note_rams(checker);
    shoves_note(checker);
    for (uint32_t row = 0; row < checker->police.count; row++) {
        EventsRow event = events_get(&checker->police, row);
        if (event.type == EVENT_CRIME) {
            judge_crime(checker, &event);
        }
    }
    for (uint32_t row = 0; row < checker->acts.count; row++) {
        EventsRow act = events_get(&checker->acts, row);
        if (act.type == EVENT_COLLISION) {
            judge_impact(checker, impact_of(&checker->acts, row, 0));
            judge_impact(checker, impact_of(&checker->acts, row, 1));
        } else {
            judge_act(checker, &act);
        }
    }
    shoves_note_borrowed_cars(checker);
}

static bool is_surely_speeding(const Checker *checker, JudgedPose pose) {
    RoadSpot spot;
    return pose.is_driving == SURELY && pose.speed - pose.speed_slack > checker->rules.speeding_margin &&
           road_nearest(checker->city, pose.position, pose.layer, LANE_WIDTH - pose.slack, &spot) &&
           pose.speed - pose.speed_slack >
               limits_near(checker->city, pose).highest + checker->rules.speeding_margin;
}

void judge_unnoticed_speeding(Checker *checker) {
    for (int32_t player = 0; player < checker->player_end; player++) {
        const Account *account = &checker->accounts[player];
        JudgedPose pose = pose_for_police(checker, account->body);
        if (is_free_to_act(checker, player) && is_surely_speeding(checker, pose) &&
            any_officer_sees(checker, pose, LOOKING_AROUND, INFINITY) == SURELY) {
            judge(checker, RULE_H5, player,
                  is_within(checker, account->speeding_tick, checker->rules.crime_repeat),
                  "%.1f m/s past an officer is not charged", pose.speed);
        }
    }
}
