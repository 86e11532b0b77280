// Judges helicopters: R2, and S4 for them. It also says what they can have seen.
#include "common/city/roads.h"
#include "orchestrator/analysis/checker/evidence.h"

#define ROUNDING 0.05F
#define ANGLE_ROUNDING 0.5F
#define HARDEST_ACCELERATION 60.0F
#define PATIENCE 1.0F
enum { MOST_ROADS = 256 };

static float distance_to_road(const City *city, uint32_t road, Vec2 point) {
    float least = INFINITY;
    uint32_t first = city->roads.first_point[road];
    for (uint32_t row = first; row + 1 < first + city->roads.point_count[road]; row++) {
        Vec2 from = road_point_position(&city->points, row), to = road_point_position(&city->points, row + 1);
        least =
            float_min(least, vec_distance(vec_mix(from, to, segment_nearest_share(from, to, point)), point));
    }
    return least;
}

static Answer is_covered(const City *city, JudgedPose pose) {
    Answer covered = pose.layer < 0 ? SURELY : SURELY_NOT;
    const Garages *garages = &city->garages;
    for (uint32_t row = 0; pose.layer == 0 && row < garages->count; row++) {
        covered = either(covered, at_most(vec_distance(vec(garages->x[row], garages->y[row]), pose.position),
                                          pose.slack, garages->radius[row]));
    }
    uint32_t roads[MOST_ROADS];
    uint32_t count = roads_near(city, pose.position, MAX_LANES * LANE_WIDTH + pose.slack, roads, MOST_ROADS);
    for (uint32_t i = 0; i < count; i++) {
        if (city->roads.layer[roads[i]] > pose.layer) {
            covered = either(covered, at_most(distance_to_road(city, roads[i], pose.position), pose.slack,
                                              city->roads.half_width[roads[i]]));
        }
    }
    return covered;
}

// The police of a tick look from where the helicopter was in the tick before, ahead of any release.
static Answer is_overhead(const Checker *checker, AirUnitsRow unit, JudgedPose target) {
    if (unit.task == TASK_LEAVE && unit.task_tick < checker->tick) {
        return SURELY_NOT;
    }
    float step = 1 / (float)checker->tick_rate;
    Vec2 place = vec_along(vec(unit.x, unit.y), vec(unit.heading_x, unit.heading_y), -unit.speed * step);
    float slack = target.slack + ROUNDING + HARDEST_ACCELERATION * step * step;
    bool was_there = table_find(&checker->before.air_units.table, unit.id) != NO_ROW;
    return both(was_there && unit.task != TASK_LEAVE ? SURELY : UNSURE,
                at_most(vec_distance(place, target.position), slack, checker->rules.helicopter_reach));
}

Answer any_helicopter_sees(const Checker *checker, JudgedPose target) {
    const AirUnits *air = &checker->after->air_units;
    Answer overhead = SURELY_NOT;
    for (uint32_t row = 0; row < air->count; row++) {
        overhead = either(overhead, is_overhead(checker, air_units_get(air, row), target));
    }
    return overhead == SURELY_NOT || isinf(target.slack)
               ? overhead
               : both(overhead, opposite(is_covered(checker->city, target)));
}

// No building hides what is in the air.
static bool is_surely_in_sight(const Checker *checker, Vec2 place, float slack) {
    for (int32_t player = 0; player < checker->player_end; player++) {
        JudgedPose pose = pose_for_police(checker, checker->accounts[player].body);
        if (at_most(vec_distance(pose.position, place), pose.slack + slack, checker->rules.player_sight) ==
            SURELY) {
            return true;
        }
    }
    return false;
}

void judge_helicopters(Checker *checker) {
    for (uint32_t row = 0; row < checker->police.count; row++) {
        EventsRow event = events_get(&checker->police, row);
        if (event.type != EVENT_HELICOPTER) {
            continue;
        }
        Account *account = &checker->accounts[event.player];
        judge(checker, RULE_R2, event.player, checker->rules.ladder.at[account->stars].helicopters > 0,
              "a helicopter is sent at %u stars", account->stars);
        judge(checker, RULE_R2, event.player, !is_surely_in_sight(checker, event_place(&event), 0),
              "a helicopter appears at [%.1f, %.1f], in a player's sight", event.x, event.y);
        account->helicopter_due = NEVER;
    }
}

static void judge_flight(Checker *checker, AirUnitsRow early, AirUnitsRow late) {
    const Rulebook *rules = &checker->rules;
    int32_t player = late.player < checker->player_end ? late.player : NO_PLAYER;
    float seconds = (float)seconds_since(checker, checker->before.tick);
    float flown = vec_distance(vec(early.x, early.y), vec(late.x, late.y));
    judge(checker, RULE_R2, player, flown <= rules->helicopter_speed * seconds + ROUNDING,
          "a helicopter flies at %.1f m/s", flown / seconds);
    Vec2 from = vec(early.heading_x, early.heading_y), to = vec(late.heading_x, late.heading_y);
    float turned = fabsf(atan2f(vec_cross(from, to), vec_dot(from, to))) / RADIANS_PER_DEGREE;
    judge(checker, RULE_R2, player, turned <= rules->helicopter_turn_rate * seconds + ANGLE_ROUNDING,
          "a helicopter turns at %.0f degrees a second", turned / seconds);
    if (player != NO_PLAYER && has_had_no_news(checker, &checker->accounts[player])) {
        judge(checker, RULE_S4, player,
              !is_on_the_player(checker, checker->accounts[player].body, vec(late.goal_x, late.goal_y),
                                vec(early.goal_x, early.goal_y)),
              "the goal of a helicopter follows the unseen player");
    }
}

static void judge_vanishing(Checker *checker, AirUnitsRow early) {
    float travel = checker->rules.helicopter_speed * (float)seconds_since(checker, checker->before.tick);
    bool is_overdue = has_waited(checker, early.task == TASK_LEAVE ? early.task_tick : checker->before.tick,
                                 checker->rules.leave_time_max);
    judge(checker, RULE_R2, NO_PLAYER,
          is_overdue || !is_surely_in_sight(checker, vec(early.x, early.y), 2 * travel),
          "a helicopter vanishes at [%.1f, %.1f], in a player's sight", early.x, early.y);
}

static void judge_count(Checker *checker, int32_t player) {
    const AirUnits *air = &checker->after->air_units;
    Account *account = &checker->accounts[player];
    uint32_t count = 0, due = checker->rules.ladder.at[account->stars].helicopters;
    for (uint32_t row = 0; row < air->count; row++) {
        count += air->player[row] == player;
    }
    if (count > 0) {
        judge(checker, RULE_R2, player, count <= due, "%u helicopters at %u stars", count, account->stars);
    }
    if (count >= due || !frames_are_close(checker) || !(checker->after->present & TABLE_BIT(AIR_UNITS))) {
        account->helicopter_due = NEVER;
        return;
    }
    account->helicopter_due = account->helicopter_due == NEVER ? checker->tick : account->helicopter_due;
    judge(checker, RULE_R2, player,
          is_within(checker, account->helicopter_due, checker->rules.helicopter_delay + PATIENCE),
          "a helicopter has been due for %.1f s", seconds_since(checker, account->helicopter_due));
}

void judge_helicopters_in_frame(Checker *checker) {
    const AirUnits *early = &checker->before.air_units, *late = &checker->after->air_units;
    for (uint32_t first = 0; first < early->count; first++) {
        uint32_t last = table_find(&late->table, early->id[first]);
        if (last != NO_ROW) {
            judge_flight(checker, air_units_get(early, first), air_units_get(late, last));
        } else if (frames_are_close(checker)) {
            judge_vanishing(checker, air_units_get(early, first));
        }
    }
    for (int32_t player = 0; player < checker->player_end; player++) {
        judge_count(checker, player);
    }
}
