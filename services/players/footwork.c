// What an outlaw does on foot: finding a car to take, and running for cover.
#include "services/players/footwork.h"

#include "common/city/barriers.h"
#include "services/players/boarding.h"

#define CAR_SIGHT_PACE 12.0F // it looks this far for each second that it has to spare
#define STOPPING_ROOM 4.0F
#define STOPPING_SECONDS 1.5F
#define WIDEST_STEP_OUT 12.0F
// Changing its mind costs this many seconds, so that it does not dither between two cars.
#define SECOND_THOUGHTS 1.5F
enum { SOUND_HEALTH = 45, DIRECTIONS = 12 };

#define SAFE_EXIT_SPEED 6.0F
// After this it will take back a car that it left.
#define SECOND_CHANCE_SECONDS 6.0F

#define DASH 35.0F
#define WALL_GAP 1.0F
// Scores are in metres gained on the police.
#define HIDDEN 30.0F
#define PAST_BARRIER 60.0F
#define RUN_DOWN 250.0F
#define DODGE_SECONDS 2.0F
#define DODGE_ROOM 6.0F
#define OPEN_GROUND 3.0F // for each metre from the nearest wall
#define KEEPING_ON 10.0F
#define SCENE_SHARE 0.5F
#define FAR_ENOUGH 120.0F

static bool is_worth_taking(const Player *player, uint32_t row) {
    const Bodies *bodies = player->bodies;
    return body_is_car(bodies, row) && !(bodies->flags[row] & (BODY_DOWN | BODY_OCCUPIED | BODY_PUNCTURED)) &&
           bodies->health[row] >= SOUND_HEALTH && !id_is_officer(bodies->link[row]) &&
           (bodies->id[row] != player->mind.last_car ||
            player_seconds_since(player, player->mind.car_tick) > SECOND_CHANCE_SECONDS);
}

static float seconds_to_take(const Player *player, uint32_t car) {
    const Bodies *bodies = player->bodies;
    const CarModel *model = player->model;
    Vec2 offset = vec_sub(player->position, body_position(bodies, car)), heading = body_heading(bodies, car);
    float speed = body_speed(bodies, car), ahead = vec_dot(offset, heading);
    if (speed <= model->enter_speed) {
        float closing = model->run_speed + vec_dot(body_velocity(bodies, car), vec_unit(offset));
        return closing > 1 ? float_max(vec_length(offset) - model->enter_reach, 0) / closing : INFINITY;
    }
    float aside = fabsf(vec_cross(heading, offset));
    float needed = speed * aside / model->run_speed + speed * speed / (2 * TRUSTED_BRAKING) + STOPPING_ROOM;
    bool is_stopping = bodies->id[car] == player->mind.target && aside < CAR_HALF_WIDTH &&
                       ahead > car_stopping_distance(model, speed) + STOPPING_ROOM;
    return aside < WIDEST_STEP_OUT && (ahead > needed || is_stopping) ? ahead / speed + STOPPING_SECONDS
                                                                      : INFINITY;
}

Id footwork_find_car(const Player *player, float seconds) {
    uint32_t near[NEIGHBOUR_ROOM];
    uint32_t count = driving_look(&player->world->driving, player->position, player->layer,
                                  CAR_SIGHT_PACE * seconds, near);
    Id best = NO_ID;
    for (uint32_t i = 0; i < count; i++) {
        if (is_worth_taking(player, near[i])) {
            Id id = player->bodies->id[near[i]];
            float needed =
                seconds_to_take(player, near[i]) - (id == player->mind.target ? SECOND_THOUGHTS : 0);
            if (needed < seconds && player_can_see(player, near[i])) {
                best = id;
                seconds = needed;
            }
        }
    }
    return best;
}

bool footwork_take_car(Player *player, ControlsRow *controls) {
    uint32_t car = player->mind.target == NO_ID ? NO_ROW : body_row(player->bodies, player->mind.target);
    if (car == NO_ROW || !is_worth_taking(player, car)) {
        player->mind.target = NO_ID;
        return false;
    }
    player->mind.goal_kind = GOAL_NONE;
    *controls = boarding_approach(player, car);
    return true;
}

ControlsRow footwork_leave_car(const Player *player) {
    return player_halt(player, player_speed(player) < SAFE_EXIT_SPEED ? ACTION_EXIT : 0);
}

// As far as one can run that way before a wall.
static Vec2 end_of_dash(const Player *player, Vec2 direction) {
    WallHit hit;
    bool is_walled =
        player->layer == 0 && city_first_wall(player->frame->city, player->position,
                                              vec_along(player->position, direction, DASH), &hit);
    return vec_along(player->position, direction,
                     is_walled ? float_max(hit.share * DASH - WALL_GAP, 0) : DASH);
}

// From 0 to 1: how squarely one who runs this way would be hit by a car that keeps its course.
static float danger_of(const Player *player, const Threats *threats, Vec2 direction, Vec2 end) {
    float danger = 0,
          pace = float_min(vec_distance(player->position, end) / DODGE_SECONDS, player->model->run_speed);
    for (uint32_t i = 0; i < threats->count; i++) {
        Vec2 now = vec_sub(threats->positions[i], player->position);
        Vec2 later = vec_along(now, vec_along(threats->velocities[i], direction, -pace), DODGE_SECONDS);
        float miss = vec_length(vec_mix(now, later, segment_nearest_share(now, later, vec(0, 0))));
        danger = float_max(danger, 1 - miss / DODGE_ROOM);
    }
    return danger;
}

static float score_of(const Player *player, const Threats *threats, Vec2 direction, Vec2 end) {
    const Vec2 scene = vec(player->mind.scene_x, player->mind.scene_y);
    float score = vec_distance(player->position, end) + SCENE_SHARE * vec_distance(end, scene) +
                  KEEPING_ON * vec_dot(direction, body_heading(player->bodies, player->body));
    score -= OPEN_GROUND * player->setup.skill * city_clearance(player->frame->city, end, DASH / 2);
    if (threats->count == 0) {
        return score;
    }
    bool is_hidden =
        !city_can_see(player->frame->city, threats->positions[0], player->layer, end, player->layer);
    WallHit hit;
    bool is_past_barrier =
        city_first_barrier(player->frame->city, threats->positions[0], end, player->layer, &hit);
    return score + float_min(threats_distance(threats, end), FAR_ENOUGH) +
           float_min(threats_distance(threats, vec_mix(player->position, end, 0.25F)), FAR_ENOUGH) +
           player->setup.skill * ((is_hidden ? HIDDEN : 0) + (is_past_barrier ? PAST_BARRIER : 0) -
                                  RUN_DOWN * danger_of(player, threats, direction, end));
}

void footwork_plan_cover(Player *player, const Threats *threats) {
    const Vec2 turn = vec_from_angle((float)(2 * PI / DIRECTIONS));
    Vec2 direction = body_heading(player->bodies, player->body), best = player->position;
    float best_score = -INFINITY;
    for (int i = 0; i < DIRECTIONS; i++, direction = vec_rotate(direction, turn)) {
        Vec2 end = end_of_dash(player, direction);
        float score = score_of(player, threats, direction, end);
        if (score > best_score) {
            best = end;
            best_score = score;
        }
    }
    player_set_goal(player, GOAL_COVER, best, player->layer);
}
