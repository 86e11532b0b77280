// Poses between frames, and lines of sight with a margin of doubt. The city is asked only which walls are
// near.
#include "orchestrator/analysis/checker/evidence.h"

#include "common/city/roads.h"
#include "common/city/walls.h"

// What storing a frame rounds away, and more.
#define ROUNDING 0.03F
#define HEADING_ROUNDING 0.002F
// Bounds on what a body can do unnoticed between two frames.
#define HARDEST_ACCELERATION 40.0F
#define FASTEST_TURN 3.0F
#define LONGEST_GAP 1.0F
#define LINE_LENGTH 20.0F
#define RAMP_REACH 15.0F
enum { MOST_WALLS = 4096, MOST_RAMP_ROADS = 32 };

static Answer answer(bool holds) {
    return holds ? SURELY : SURELY_NOT;
}

static Answer agreed(Answer a, Answer b) {
    return a == b ? a : UNSURE;
}

static float angle_between(Vec2 a, Vec2 b) {
    return fabsf(atan2f(vec_cross(a, b), vec_dot(a, b)));
}

static JudgedPose unknown_pose(void) {
    return (JudgedPose){.slack = INFINITY,
                        .heading_slack = INFINITY,
                        .speed_slack = INFINITY,
                        .is_down = UNSURE,
                        .is_aboard = UNSURE,
                        .is_driving = UNSURE};
}

static JudgedPose pose_in(const Bodies *bodies, uint32_t row) {
    uint32_t car = body_is_aboard(bodies, row) ? body_row(bodies, bodies->link[row]) : NO_ROW;
    return (JudgedPose){.position = body_position(bodies, row),
                        .heading = body_heading(bodies, row),
                        .velocity = body_velocity(bodies, row),
                        .speed = body_speed(bodies, row),
                        .slack = ROUNDING,
                        .heading_slack = HEADING_ROUNDING,
                        .speed_slack = ROUNDING,
                        .layer = bodies->layer[row],
                        .is_down = answer(body_is_down(bodies, row)),
                        .is_aboard = answer(car != NO_ROW),
                        .is_driving = answer(car != NO_ROW && bodies->link[car] == bodies->id[row])};
}

static float gap_seconds(const Checker *checker) {
    return (float)(checker->after->tick - checker->before.tick) / (float)checker->tick_rate;
}

bool frames_are_close(const Checker *checker) {
    return checker->after && checker->before.present && gap_seconds(checker) <= LONGEST_GAP;
}

// Where layers meet, a body's layer follows its heading. One on foot can turn, and turn back, between frames.
static bool is_where_layers_meet(const City *city, JudgedPose pose) {
    uint32_t roads[MOST_RAMP_ROADS];
    uint32_t count = roads_near(city, pose.position, RAMP_REACH, roads, MOST_RAMP_ROADS);
    for (uint32_t i = 0; i < count; i++) {
        for (int end = 0; end < 2 && city->roads.layer[roads[i]] != pose.layer; end++) {
            if (vec_distance(road_spot(city, roads[i], end ? INFINITY : 0).position, pose.position) <
                RAMP_REACH) {
                return true;
            }
        }
    }
    return false;
}

// A crash or a teleport shows as a chord that fits neither velocity, and widens the slack.
static JudgedPose pose_between(const Checker *checker, uint32_t first_row, uint32_t last_row, uint32_t tick) {
    const Bodies *early = &checker->before.bodies, *late = &checker->after->bodies;
    JudgedPose first = pose_in(early, first_row), last = pose_in(late, last_row);
    Id body = early->id[first_row];
    bool changed_seat = id_is_person(body) && (early->link[first_row] != late->link[last_row] ||
                                               table_find(&checker->reseated.table, body) != NO_ROW);
    if (first.layer != last.layer || changed_seat) {
        return unknown_pose();
    }
    float gap = gap_seconds(checker);
    float share = (float)(tick - checker->before.tick) / (float)(checker->after->tick - checker->before.tick);
    Vec2 chord = vec_scale(vec_sub(last.position, first.position), 1 / gap);
    float misfit = float_max(vec_distance(chord, body_velocity(early, first_row)),
                             vec_distance(chord, body_velocity(late, last_row)));
    bool turns_at_once = id_is_person(body) && both(first.is_aboard, last.is_aboard) != SURELY;
    if (turns_at_once && is_where_layers_meet(checker->city, first)) {
        return unknown_pose();
    }
    return (JudgedPose){.position = vec_mix(first.position, last.position, share),
                        .heading = first.heading,
                        .velocity = vec_mix(first.velocity, last.velocity, share),
                        .speed = first.speed + (last.speed - first.speed) * share,
                        .slack = ROUNDING + misfit * gap + HARDEST_ACCELERATION * gap * gap / 8,
                        .heading_slack = turns_at_once ? INFINITY
                                                       : angle_between(first.heading, last.heading) +
                                                             FASTEST_TURN * gap / 2,
                        .speed_slack = 2 * misfit + HARDEST_ACCELERATION * gap / 4,
                        .layer = first.layer,
                        .is_down = agreed(first.is_down, last.is_down),
                        .is_aboard = agreed(first.is_aboard, last.is_aboard),
                        .is_driving = agreed(first.is_driving, last.is_driving)};
}

JudgedPose pose_at(const Checker *checker, Id body, uint32_t tick) {
    uint32_t first = body_row(&checker->before.bodies, body);
    uint32_t last = checker->after ? body_row(&checker->after->bodies, body) : NO_ROW;
    if (first != NO_ROW && tick == checker->before.tick) {
        return pose_in(&checker->before.bodies, first);
    }
    if (last != NO_ROW && tick == checker->after->tick) {
        return pose_in(&checker->after->bodies, last);
    }
    return first != NO_ROW && last != NO_ROW && frames_are_close(checker)
               ? pose_between(checker, first, last, tick)
               : unknown_pose();
}

// Whether `a` and `b` lie on opposite sides of the line through `from` and `to`.
static Answer straddle(Vec2 from, Vec2 to, Vec2 a, Vec2 b, float slack) {
    Vec2 along = vec_unit(vec_sub(to, from));
    float side_a = vec_cross(along, vec_sub(a, from)), side_b = vec_cross(along, vec_sub(b, from));
    return both(at_most(float_min(side_a, side_b), slack, 0), at_most(-float_max(side_a, side_b), slack, 0));
}

// The line is taken a length at a time, as a long one has many walls near it and one is enough to cover it.
static Answer line_is_clear(const City *city, Vec2 from, Vec2 to, float slack) {
    float distance = vec_distance(from, to), lengths = floorf(distance / (LINE_LENGTH + 2 * slack)) + 1;
    Answer covered = SURELY_NOT;
    for (uint32_t length = 0; (float)length < lengths && covered != SURELY; length++) {
        Wall walls[MOST_WALLS];
        uint32_t count = city_walls_near(city, vec_mix(from, to, ((float)length + 0.5F) / lengths),
                                         distance / lengths / 2 + slack, walls, MOST_WALLS);
        covered = either(covered, count < MOST_WALLS ? SURELY_NOT : UNSURE);
        for (uint32_t i = 0; i < count && covered != SURELY; i++) {
            covered = either(covered, both(straddle(from, to, walls[i].from, walls[i].to, slack),
                                           straddle(walls[i].from, walls[i].to, from, to, slack)));
        }
    }
    return opposite(covered);
}

// Sight comes before releases in a tick, so an officer who is released in it may still have seen.
static Answer is_on_duty(const Checker *checker, Id officer) {
    const Briefs *early = &checker->before.briefs, *late = &checker->after->briefs;
    uint32_t first = table_find(&early->table, officer), last = table_find(&late->table, officer);
    if (first != NO_ROW && early->profile[first] == PROFILE_LEAVE) {
        return SURELY_NOT;
    }
    return first != NO_ROW && last != NO_ROW && late->profile[last] != PROFILE_LEAVE ? SURELY : UNSURE;
}

static Answer faces(const Rulebook *rules, JudgedPose eyes, JudgedPose target) {
    Vec2 offset = vec_sub(target.position, eyes.position);
    float distance = vec_length(offset), slack = eyes.slack + target.slack;
    float angle_slack = slack < distance ? eyes.heading_slack + asinf(slack / distance) : INFINITY;
    return either(at_most(distance, slack, rules->sight_near),
                  at_most(angle_between(eyes.heading, offset), angle_slack,
                          rules->sight_cone / 2 * RADIANS_PER_DEGREE));
}

Answer officer_sees(const Checker *checker, Id officer, JudgedPose target, Looking looking, float reach) {
    if (!frames_are_close(checker)) {
        return UNSURE;
    }
    JudgedPose eyes = pose_for_police(checker, officer);
    float slack = eyes.slack + target.slack;
    Answer sees = both(both(is_on_duty(checker, officer), opposite(eyes.is_down)),
                       at_most(vec_distance(eyes.position, target.position), slack,
                               float_min(reach, checker->rules.sight_reach)));
    if (sees == SURELY_NOT || isinf(slack)) {
        return sees;
    }
    sees = both(sees, answer(eyes.layer == target.layer));
    if (looking == LOOKING_AHEAD && checker->rules.sight_cone < 360) {
        sees = both(sees, faces(&checker->rules, eyes, target));
    }
    return sees == SURELY_NOT || eyes.layer < 0
               ? sees
               : both(sees, line_is_clear(checker->city, eyes.position, target.position, slack));
}

// Spares the work of a pose for the many bodies that are nowhere near.
static bool is_far_off(const Checker *checker, const Bodies *bodies, uint32_t row, JudgedPose target,
                       float reach) {
    float travel =
        (body_speed(bodies, row) + HARDEST_ACCELERATION * gap_seconds(checker)) * gap_seconds(checker);
    return vec_distance(body_position(bodies, row), target.position) > reach + target.slack + travel + 1;
}

Answer any_officer_sees(const Checker *checker, JudgedPose target, Looking looking, float reach) {
    if (!frames_are_close(checker)) {
        return UNSURE;
    }
    Answer seen = SURELY_NOT;
    const Bodies *frames[] = {&checker->before.bodies, &checker->after->bodies};
    for (int frame = 0; frame < 2; frame++) {
        const Bodies *bodies = frames[frame];
        Rows officers = bodies_people_of(bodies, ROLE_POLICE);
        for (uint32_t row = officers.first; row < officers.end && seen != SURELY; row++) {
            if (!is_far_off(checker, bodies, row, target, reach) &&
                (frame == 0 || body_row(frames[0], bodies->id[row]) == NO_ROW)) {
                seen = either(seen, officer_sees(checker, bodies->id[row], target, looking, reach));
            }
        }
    }
    return seen;
}

Answer any_officer_within(const Checker *checker, Vec2 place, float slack, float reach) {
    if (!frames_are_close(checker)) {
        return UNSURE;
    }
    Answer near = SURELY_NOT;
    const Bodies *frames[] = {&checker->before.bodies, &checker->after->bodies};
    for (int frame = 0; frame < 2; frame++) {
        Rows officers = bodies_people_of(frames[frame], ROLE_POLICE);
        for (uint32_t row = officers.first; row < officers.end && near != SURELY; row++) {
            Id officer = frames[frame]->id[row];
            JudgedPose pose = pose_for_police(checker, officer);
            near = either(near, both(both(is_on_duty(checker, officer), opposite(pose.is_down)),
                                     at_most(vec_distance(pose.position, place), slack + pose.slack, reach)));
        }
    }
    return near;
}

Answer drove(const Checker *checker, Id person, Id car) {
    if (!frames_are_close(checker)) {
        return UNSURE;
    }
    const Bodies *early = &checker->before.bodies, *late = &checker->after->bodies;
    uint32_t first = id_is_person(car) ? NO_ROW : body_row(early, car),
             last = id_is_person(car) ? NO_ROW : body_row(late, car);
    int frames =
        (first != NO_ROW && early->link[first] == person) + (last != NO_ROW && late->link[last] == person);
    if (frames == 0) {
        return last != NO_ROW && body_is_down(late, last) ? UNSURE : SURELY_NOT;
    }
    return frames == 2 ? SURELY : UNSURE;
}

static Answer player_sees(const Checker *checker, JudgedPose eyes, Vec2 spot, float slack) {
    slack += eyes.slack;
    Answer sees = at_most(vec_distance(eyes.position, spot), slack, checker->rules.player_sight);
    if (sees == SURELY_NOT || isinf(slack)) {
        return sees;
    }
    return eyes.layer < 0 ? UNSURE : both(sees, line_is_clear(checker->city, eyes.position, spot, slack));
}

Answer any_player_sees(const Checker *checker, Vec2 spot, float slack, int32_t *watcher) {
    Answer seen = SURELY_NOT;
    for (int32_t player = 0; player < checker->player_end && seen != SURELY; player++) {
        Id body = checker->accounts[player].body;
        if (body != NO_ID) {
            seen = either(seen, player_sees(checker, pose_for_police(checker, body), spot, slack));
        }
        if (watcher) {
            *watcher = player;
        }
    }
    return seen;
}
