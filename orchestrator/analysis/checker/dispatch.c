// Judges when and where units come: U1, U2 and U8.
#include "common/city/roads.h"
#include "orchestrator/analysis/checker/evidence.h"

#define WIDEST_HALF_ROAD (MAX_LANES * LANE_WIDTH)
// A police need not find every spot. It is late only when one with this much to spare has lasted this long.
#define PLAIN_MARGIN 15.0F
#define PATIENCE 5.0F
#define SPOT_SPACING 20.0F
// A spot at this share of the distance is plainly nearer.
#define NEARER_SHARE 0.8F
enum { MOST_ROADS = 1024 };

static bool is_on_a_road(const City *city, Vec2 point) {
    uint32_t roads[MOST_ROADS], near[MOST_ROADS];
    uint32_t count = roads_near(city, point, WIDEST_HALF_ROAD, roads, MOST_ROADS);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t near_count = roads_near(city, point, city->roads.half_width[roads[i]], near, MOST_ROADS);
        for (uint32_t j = 0; j < near_count; j++) {
            if (near[j] == roads[i]) {
                return true;
            }
        }
    }
    return false;
}

static bool is_deserted(const Bodies *bodies, Vec2 spot) {
    for (uint32_t row = 0; row < bodies->count; row++) {
        if (vec_distance(body_position(bodies, row), spot) < PLAIN_MARGIN + body_speed(bodies, row)) {
            return false;
        }
    }
    return true;
}

static bool has_plain_spot(const Checker *checker, JudgedPose pose, float farthest) {
    const Rulebook *rules = &checker->rules;
    const City *city = checker->city;
    uint32_t roads[MOST_ROADS];
    uint32_t count = isinf(pose.slack) ? 0 : roads_near(city, pose.position, farthest, roads, MOST_ROADS);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t step = 1; (float)step * SPOT_SPACING < city->roads.length[roads[i]]; step++) {
            Vec2 spot = road_spot(city, roads[i], (float)step * SPOT_SPACING).position;
            float distance = vec_distance(spot, pose.position);
            if (distance > rules->spawn_min + PLAIN_MARGIN && distance < farthest - PLAIN_MARGIN &&
                is_deserted(&checker->after->bodies, spot) &&
                any_player_sees(checker, spot, PLAIN_MARGIN, NULL) == SURELY_NOT) {
                return true;
            }
        }
    }
    return false;
}

// Whether a car this far beyond spawn_max may be at one of the nearest spots.
static bool may_be_nearest_beyond(const Checker *checker, JudgedPose pose, float distance) {
    return !frames_are_close(checker) ||
           !has_plain_spot(checker, pose, float_max(checker->rules.spawn_max, distance * NEARER_SHARE));
}

static void judge_spot(Checker *checker, const EventsRow *dispatch) {
    const Rulebook *rules = &checker->rules;
    int32_t player = dispatch->player, watcher = NO_PLAYER;
    Vec2 spot = event_place(dispatch);
    judge(checker, RULE_U2, player, is_on_a_road(checker->city, spot),
          "unit %u appears off the road, at [%.1f, %.1f]", dispatch->actor, spot.x, spot.y);
    JudgedPose pose = pose_for_police(checker, checker->accounts[player].body);
    // The police may measure from where the player is when the car shows, one step on.
    float step = (pose.speed + pose.speed_slack) / (float)checker->tick_rate;
    float distance = vec_distance(spot, pose.position);
    if (!isinf(pose.slack)) {
        judge(checker, RULE_U2, player,
              distance + pose.slack + step >= rules->spawn_min &&
                  (distance - pose.slack - step <= rules->spawn_max ||
                   may_be_nearest_beyond(checker, pose, distance)),
              "unit %u appears %.1f m from the player", dispatch->actor, distance);
    }
    Answer seen = any_player_sees(checker, spot, 0, &watcher);
    if (seen != UNSURE) {
        judge(checker, RULE_U2, player, seen == SURELY_NOT,
              "unit %u appears in the sight of player %d, at [%.1f, %.1f]", dispatch->actor, watcher, spot.x,
              spot.y);
    }
}

static void judge_first_goal(Checker *checker, const EventsRow *dispatch) {
    const Account *account = &checker->accounts[dispatch->player];
    const Suspects *suspects = &checker->before.suspects;
    uint32_t row = table_find(&suspects->table, account->body);
    if (row != NO_ROW && account->clock_tick <= checker->before.tick) {
        float miss =
            vec_distance(vec(dispatch->a, dispatch->b), vec(suspects->known_x[row], suspects->known_y[row]));
        judge(checker, RULE_U2, dispatch->player, miss < 1,
              "unit %u heads for a place %.1f m from the last known one", dispatch->actor, miss);
    }
}

static void judge_recruit(Checker *checker, const EventsRow *recruit) {
    const Briefs *briefs = &checker->before.briefs;
    JudgedPose pose = pose_for_police(checker, checker->accounts[recruit->player].body);
    Answer sees = SURELY_NOT;
    bool has_crew = false;
    for (uint32_t row = 0; row < briefs->count; row++) {
        if (briefs->unit[row] == recruit->actor) {
            has_crew = true;
            sees = either(sees, officer_sees(checker, briefs->id[row], pose, LOOKING_AHEAD, INFINITY));
        }
    }
    judge(checker, RULE_U8, recruit->player, checker->rules.recruit_patrols != 0,
          "a patrol is recruited, with recruit_patrols off");
    judge(checker, RULE_U8, recruit->player, !has_crew || sees != SURELY_NOT,
          "unit %u is recruited, and does not see the player", recruit->actor);
}

void judge_turn(Checker *checker, const EventsRow *event) {
    const Rulebook *rules = &checker->rules;
    int32_t player = event->player;
    Account *account = &checker->accounts[player];
    if (account->turn_tick == NEVER) {
        judge(checker, RULE_U2, player, has_waited(checker, account->chase_tick, rules->dispatch_delay),
              "the first unit comes %.2f s after the first star",
              seconds_since(checker, account->chase_tick));
    } else {
        judge(checker, RULE_U2, player, has_waited(checker, account->turn_tick, rules->dispatch_interval),
              "a unit comes %.2f s after the last", seconds_since(checker, account->turn_tick));
    }
    account->turn_tick = checker->tick;
    account->spot_since = NEVER;
    if (event->type == EVENT_RECRUIT) {
        judge_recruit(checker, event);
        return;
    }
    judge(checker, RULE_U1, player, event->c == (float)rules->ladder.at[account->stars].crew,
          "a crew of %g at %u stars", event->c, account->stars);
    judge_spot(checker, event);
    judge_first_goal(checker, event);
}

static void judge_lateness(Checker *checker, int32_t player) {
    const Rulebook *rules = &checker->rules;
    Account *account = &checker->accounts[player];
    bool is_due =
        account->units < rules->ladder.at[account->stars].units &&
        !(account->turn_tick == NEVER ? is_within(checker, account->chase_tick, rules->dispatch_delay)
                                      : is_within(checker, account->turn_tick, rules->dispatch_interval));
    if (!is_due || !has_plain_spot(checker, pose_for_police(checker, account->body), rules->spawn_max)) {
        account->spot_since = NEVER;
        return;
    }
    account->spot_since = account->spot_since == NEVER ? checker->tick : account->spot_since;
    judge(checker, RULE_U2, player, is_within(checker, account->spot_since, PATIENCE),
          "a unit has been due for %.1f s, with a free spot out of sight",
          seconds_since(checker, account->spot_since));
}

// A new patrol has no event, so it takes a frame of every tick to place it.
static void judge_new_patrol(Checker *checker, UnitsRow unit) {
    const Bodies *bodies = &checker->after->bodies;
    uint32_t car = body_row(bodies, unit.car);
    if (car == NO_ROW || checker->before.tick + 1 != checker->tick ||
        body_row(&checker->before.bodies, unit.car) != NO_ROW) {
        return;
    }
    int32_t watcher = NO_PLAYER;
    Answer seen = any_player_sees(checker, body_position(bodies, car), CAR_HALF_WIDTH, &watcher);
    judge(checker, RULE_U8, NO_PLAYER, seen != SURELY, "patrol %u appears in the sight of player %d", unit.id,
          watcher);
}

void judge_dispatch_in_frame(Checker *checker) {
    for (int32_t player = 0; player < checker->player_end; player++) {
        judge_lateness(checker, player);
    }
    const Units *units = &checker->after->units;
    for (uint32_t row = 0; row < units->count && checker->before.present; row++) {
        if (units->profile[row] == PROFILE_PATROL) {
            judge_new_patrol(checker, units_get(units, row));
        }
    }
}
