// Judges nail strips: N1 to N3.
#include "common/city/roads.h"
#include "orchestrator/analysis/checker/evidence.h"

#define OFF_CENTRE 2.0F
// The cosine of the angle by which a strip may be askew.
#define SQUARE 0.99F
// How far a car may be from the centre line along which the distance to its strip is measured.
#define OFF_LINE 20.0F
// A car this far beyond a strip has plainly passed it.
#define PLAINLY_PAST 30.0F
// No tyre fits between the kerb and a strip that is this much too short.
#define SHORT_BY 0.1F
enum { MOST_ROADS = 256 };

static bool lies_square_on(const City *city, uint32_t road, Vec2 middle, Vec2 heading) {
    uint32_t first = city->roads.first_point[road];
    for (uint32_t point = first; point + 1 < first + city->roads.point_count[road]; point++) {
        Vec2 from = road_point_position(&city->points, point),
             to = road_point_position(&city->points, point + 1);
        if (vec_distance(vec_mix(from, to, segment_nearest_share(from, to, middle)), middle) <= OFF_CENTRE &&
            fabsf(vec_dot(vec_unit(vec_sub(to, from)), heading)) >= SQUARE) {
            return true;
        }
    }
    return false;
}

static bool lies_square(const City *city, Vec2 middle, Vec2 heading) {
    uint32_t roads[MOST_ROADS];
    uint32_t count = roads_near(city, middle, OFF_CENTRE, roads, MOST_ROADS);
    for (uint32_t i = 0; i < count; i++) {
        if (lies_square_on(city, roads[i], middle, heading)) {
            return true;
        }
    }
    return false;
}

// The way along the road is no shorter than the straight line, and equals it if the strip is dead ahead on
// a road that has no bend.
static void judge_lead(Checker *checker, Rule rule, const char *what, const EventsRow *laid, Vec2 heading,
                       JudgedPose pose) {
    const Rulebook *rules = &checker->rules;
    Vec2 offset = vec_sub(event_place(laid), pose.position);
    float distance = vec_length(offset);
    RoadSpot near, far;
    bool is_straight = road_nearest(checker->city, pose.position, pose.layer, LANE_WIDTH, &near) &&
                       road_nearest(checker->city, event_place(laid), pose.layer, OFF_CENTRE, &far) &&
                       near.road == far.road && checker->city->roads.point_count[far.road] == 2 &&
                       fabsf(vec_dot(pose.heading, heading)) > SQUARE;
    judge(checker, rule, laid->player,
          distance - pose.slack <= rules->strip_farthest + OFF_LINE &&
              (!is_straight ||
               distance + pose.slack + 1 >= float_min(rules->strip_nearest, rules->strip_farthest)),
          "a %s is placed %.1f m from the player", what, distance);
}

void judge_place_ahead(Checker *checker, Rule rule, const char *what, const EventsRow *placed) {
    const Rulebook *rules = &checker->rules;
    int32_t player = placed->player;
    const Account *account = &checker->accounts[player];
    Vec2 heading = vec_from_angle(placed->a * RADIANS_PER_DEGREE);
    judge(checker, rule, player, lies_square(checker->city, event_place(placed), heading),
          "the %s at [%.1f, %.1f] is not square across a road", what, placed->x, placed->y);
    if (rules->strip_memory > 0) {
        judge(checker, rule, player, is_within(checker, account->clock_tick, rules->strip_memory),
              "a %s is placed %.1f s after the last news of the player", what,
              seconds_since(checker, account->clock_tick));
    }
    if (rules->strip_memory > 0 || rule == RULE_R1) {
        judge(checker, rule, player, any_player_sees(checker, event_place(placed), 0, NULL) != SURELY,
              "a %s is placed at [%.1f, %.1f], in a player's sight", what, placed->x, placed->y);
    }
    JudgedPose pose = pose_for_police(checker, account->body);
    if (!isinf(pose.slack)) {
        judge(checker, rule, player,
              pose.is_driving != SURELY_NOT && pose.speed + pose.speed_slack > rules->strip_speed,
              "a %s is placed for a player who is not driving faster than %g m/s", what, rules->strip_speed);
        judge_lead(checker, rule, what, placed, heading, pose);
    }
}

static void note_laid(Checker *checker, const EventsRow *laid) {
    const Rulebook *rules = &checker->rules;
    int32_t player = laid->player;
    Account *account = &checker->accounts[player];
    judge(checker, RULE_N1, player, rules->ladder.at[account->stars].strips, "a strip is laid at %u stars",
          account->stars);
    judge(checker, RULE_N1, player, has_waited(checker, account->strip_tick, rules->strip_interval),
          "a strip is laid %.1f s after the last", seconds_since(checker, account->strip_tick));
    judge_place_ahead(checker, RULE_N1, "strip", laid);
    account->strip_tick = checker->tick;
    if (table_find(&checker->strips.table, laid->actor) == NO_ROW) {
        strip_records_insert(&checker->strips, table_lower_bound(&checker->strips.table, laid->actor),
                             (StripRecordsRow){laid->actor, player});
        account->strips++;
    }
}

static void judge_puncture(Checker *checker, const EventsRow *puncture) {
    uint32_t car = body_row(&checker->before.bodies, puncture->target);
    // A respray mends tyres.
    bool was_flat = car != NO_ROW && frames_are_close(checker) &&
                    (checker->before.bodies.flags[car] & (BODY_PUNCTURED | BODY_IN_GARAGE)) == BODY_PUNCTURED;
    judge(checker, RULE_N3, NO_PLAYER, !was_flat, "car %u is punctured twice", puncture->target);
}

void judge_strips(Checker *checker) {
    for (uint32_t row = 0; row < checker->sim.count; row++) {
        EventsRow event = events_get(&checker->sim, row);
        uint32_t record = table_find(&checker->strips.table, event.actor);
        if (event.type == EVENT_STRIP_LAID && event.player != NO_PLAYER) {
            note_laid(checker, &event);
        } else if (event.type == EVENT_STRIP_REMOVED && record != NO_ROW) {
            checker->accounts[checker->strips.player[record]].strips--;
            table_remove(&checker->strips.table, record);
        } else if (event.type == EVENT_PUNCTURE) {
            judge_puncture(checker, &event);
        }
    }
    for (uint32_t record = 0; record < checker->strips.count; record++) {
        int32_t player = checker->strips.player[record];
        const Account *account = &checker->accounts[player];
        judge(checker, RULE_N1, player, account->strips == 1, "%u strips at once", account->strips);
        judge(checker, RULE_N2, player, checker->rules.ladder.at[account->stars].strips,
              "a strip stays at %u stars", account->stars);
    }
}

// Along the strip's heading, and along the strip itself.
static Vec2 in_strip_axes(StripsRow strip, Vec2 point) {
    Vec2 offset = vec_sub(point, vec(strip.x, strip.y)), heading = vec(strip.heading_x, strip.heading_y);
    return vec(vec_dot(offset, heading), vec_cross(heading, offset));
}

static void judge_crossings(Checker *checker, StripsRow strip) {
    const Bodies *early = &checker->before.bodies, *late = &checker->after->bodies;
    for (uint32_t last = 0; last < late->count; last++) {
        Vec2 to = in_strip_axes(strip, body_position(late, last));
        uint32_t first = body_is_car(late, last) && fabsf(to.y) < strip.half_length
                             ? body_row(early, late->id[last])
                             : NO_ROW;
        if (first == NO_ROW || early->layer[first] != strip.layer || late->layer[last] != strip.layer) {
            continue;
        }
        Vec2 from = in_strip_axes(strip, body_position(early, first));
        float driven = (body_speed(early, first) + body_speed(late, last) + 1) *
                       (float)seconds_since(checker, checker->before.tick);
        if (from.x * to.x < 0 && fabsf(from.y) < strip.half_length && vec_distance(from, to) < driven) {
            judge(checker, RULE_N3, NO_PLAYER, late->flags[last] & BODY_PUNCTURED,
                  "car %u crosses strip %u unharmed", late->id[last], strip.id);
        }
    }
}

// A strip is not judged as soon as it is laid, for the road may wind back to it.
static void judge_passing(Checker *checker, StripsRow strip, int32_t player) {
    const Bodies *bodies = &checker->after->bodies;
    uint32_t row = body_row(bodies, checker->accounts[player].body);
    if (row == NO_ROW) {
        return;
    }
    Vec2 place = in_strip_axes(strip, body_position(bodies, row));
    bool has_passed =
        place.x > PLAINLY_PAST && fabsf(place.y) < strip.half_length && bodies->layer[row] == strip.layer &&
        vec_dot(vec_unit(body_velocity(bodies, row)), vec(strip.heading_x, strip.heading_y)) > SQUARE &&
        body_speed(bodies, row) > PLAINLY_PAST / 3 &&
        !is_within(checker, checker->accounts[player].strip_tick, 2);
    judge(checker, RULE_N2, player, !has_passed, "strip %u stays, %.0f m behind the player", strip.id,
          place.x);
}

// At a junction it may be meant for any of the roads.
static void judge_span(Checker *checker, StripsRow strip, int32_t player) {
    const City *city = checker->city;
    uint32_t roads[MOST_ROADS];
    uint32_t count = roads_near(city, vec(strip.x, strip.y), OFF_CENTRE, roads, MOST_ROADS);
    bool spans = count == 0;
    for (uint32_t i = 0; i < count; i++) {
        spans |= strip.half_length + SHORT_BY >= city->roads.half_width[roads[i]];
    }
    judge(checker, RULE_N1, player, spans, "strip %u, of %.1f m, does not span the road", strip.id,
          2 * strip.half_length);
}

void judge_strips_in_frame(Checker *checker) {
    const Strips *strips = &checker->after->strips;
    for (uint32_t row = 0; row < strips->count; row++) {
        StripsRow strip = strips_get(strips, row);
        uint32_t record = table_find(&checker->strips.table, strip.id);
        if (frames_are_close(checker) && table_find(&checker->before.strips.table, strip.id) != NO_ROW) {
            judge_crossings(checker, strip);
        }
        if (record != NO_ROW) {
            judge_passing(checker, strip, checker->strips.player[record]);
        }
        if (record != NO_ROW && checker->rules.strip_memory > 0) {
            judge_span(checker, strip, checker->strips.player[record]);
        }
    }
}
