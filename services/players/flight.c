// Getting away from the police: when to race, make for a garage, hide, change cars or run. It always tries
// to.
#include "services/players/flight.h"

#include "common/city/walls.h"
#include "services/players/footwork.h"
#include "services/players/getaway.h"
#include "services/players/moving.h"
#include "services/players/refuge.h"
#include "services/players/wander.h"

static const Talent REACTION_SECONDS = {2, 0}; // to its stars, during which it goes on as before
static const Talent THINKING_SECONDS = {2, 0.6F};
static const Talent SCENE_PULL = {0, -0.6F};  // how much it minds where the police will search
static const Talent FEARED_HEALTH = {10, 40}; // a car is given up below this
static const Talent BOXED_SECONDS = {8, 5};   // before it runs from a car that the police have stopped
// The chances that it thinks of these in a chase.
static const Talent STRIP_SENSE = {0.1F, 1};
static const Talent LEAD_SENSE = {0, 1.6F};
static const Talent HIDING_SENSE = {0, 1};
static const Talent BARRIER_SENSE = {-0.5F, 1};

// At skill 1 it knows the garages this far off, on average.
#define GARAGE_REACH 400.0F
#define AT_ITS_HEELS 25.0F
// With this lead it can turn off before the police are near enough to see where.
#define SAFE_LEAD 130.0F
// A poor driver takes corners for as long as it is this near to where it was last seen.
#define PANIC_REACH 150.0F
#define HOPELESSLY_STUCK_SECONDS 12.0F
// It hides only this far from where the police last saw it, and leaves a hideout that they come this near to.
#define CLEAR_OF_SCENE 250.0F
#define TOO_NEAR_HIDEOUT 90.0F
#define PARKED_WITHIN 10.0F
// How long it will spend on getting to a car: with the police near, and without.
#define HURRIED_THEFT_SECONDS 3.5F
#define CALM_THEFT_SECONDS 9.0F
#define SMASHING_SPEED 10.0F
#define SURVIVABLE_SPEED 24.0F
#define SMASHING_SECONDS 3.0F
#define SMASHING_STEER 1.0F
#define REFUGE_SECONDS 35.0F

enum { KNOWS_STRIPS, KNOWS_GARAGES, KNOWS_LEAD, KNOWS_HIDING, KNOWS_BARRIERS, KNOWLEDGE_KINDS };

// A draw that holds for the whole of one chase.
static float knowledge(const Player *player, uint32_t kind) {
    return player_draw(player, DRAW_KNOWLEDGE, player->mind.phase_tick * KNOWLEDGE_KINDS + kind);
}

static bool thinks_of(const Player *player, uint32_t kind, Talent sense) {
    return knowledge(player, kind) < player_talent(player, sense);
}

static float distance_from_scene(const Player *player) {
    return vec_distance(player->position, vec(player->mind.scene_x, player->mind.scene_y));
}

// To brake or turn off with the police close behind is worse than a puncture, so a good driver then runs a
// strip.
static bool minds_strips(const Player *player) {
    bool is_pressed = player->mind.threat_tick != 0 && distance_from_scene(player) < CLEAR_OF_SCENE;
    return thinks_of(player, KNOWS_STRIPS, STRIP_SENSE) &&
           !(is_pressed && thinks_of(player, KNOWS_LEAD, LEAD_SENSE));
}

static bool is_in_garage(const Player *player) {
    return player->bodies->flags[player->car] & BODY_IN_GARAGE;
}

static bool is_at_goal(const Player *player, GoalKind kind) {
    return player->mind.goal_kind == kind &&
           vec_distance(player->position, player_goal(player)) < PARKED_WITHIN;
}

bool flight_car_is_failing(const Player *player) {
    return player->bodies->flags[player->car] & BODY_PUNCTURED ||
           player->bodies->health[player->car] < player_talent(player, FEARED_HEALTH);
}

// H6: a respray is no use if the police see the car go in. A helicopter cannot, so with only that about it
// tries.
static bool makes_for_garage(Player *player, Standing standing, const Threats *threats) {
    standing.seen = standing.seen && (lookout_sees_police(player) || !lookout_hears_helicopter(player));
    if (player->mind.goal_kind == GOAL_GARAGE) {
        return (!standing.seen || is_in_garage(player)) &&
               player->mind.stuck < 2 + player->model->respray_time &&
               player_seconds_since(player, player->mind.goal_tick) < REFUGE_SECONDS;
    }
    float skill = player->setup.skill;
    return !standing.seen && !lookout_sees_police(player) && standing.stars > 0 && player->layer == 0 &&
           !is_in_garage(player) &&
           refuge_plan_garage(player, threats,
                              GARAGE_REACH * skill * skill * (0.5F + knowledge(player, KNOWS_GARAGES)));
}

static bool hides(Player *player, Standing standing, const Threats *threats) {
    if (standing.seen || threats_distance(threats, player->position) < TOO_NEAR_HIDEOUT ||
        (player->layer >= 0 && lookout_hears_helicopter(player))) {
        return false;
    }
    if (player->mind.goal_kind == GOAL_HIDEOUT) {
        return is_at_goal(player, GOAL_HIDEOUT) ||
               player_seconds_since(player, player->mind.goal_tick) < REFUGE_SECONDS;
    }
    return threats->count == 0 && distance_from_scene(player) > CLEAR_OF_SCENE &&
           thinks_of(player, KNOWS_HIDING, HIDING_SENSE) && refuge_plan_hideout(player);
}

// A good driver builds a lead on the straight, and turns off once the police are too far back to see where.
// A poor one throws the lead away at the first corner.
static bool wants_corner(const Player *player, Standing standing) {
    if (!thinks_of(player, KNOWS_LEAD, LEAD_SENSE)) {
        return distance_from_scene(player) < PANIC_REACH;
    }
    return !standing.seen && lookout_sees_police(player) && lookout_gap(player) > SAFE_LEAD;
}

static void plan_drive(Player *player, Standing standing) {
    Getaway getaway = {.threats = lookout_scan(player),
                       .scene_pull = player_talent(player, SCENE_PULL),
                       .avoids_strips = minds_strips(player)};
    bool is_failing = flight_car_is_failing(player);
    // To stop with the police just behind is to be run down.
    bool can_stop = lookout_gap(player) > AT_ITS_HEELS || player->mind.stuck > 0;
    player->mind.target = is_failing && can_stop ? footwork_find_car(player, HURRIED_THEFT_SECONDS) : NO_ID;
    getaway.seeks_tunnels = lookout_hears_helicopter(player);
    getaway.seeks_corners = wants_corner(player, standing);
    getaway.seeks_barrier = is_failing && standing.seen && thinks_of(player, KNOWS_BARRIERS, BARRIER_SENSE);
    if (!makes_for_garage(player, standing, &getaway.threats) && !hides(player, standing, &getaway.threats)) {
        getaway_plan(player, &getaway);
    }
}

// A box at one star is left on foot soon. With more stars the car is the safer place, and it keeps trying.
static bool should_bail_out(const Player *player, Standing standing) {
    bool is_boxed = standing.stars == 1 && lookout_gap(player) < AT_ITS_HEELS;
    return player->mind.target != NO_ID || is_at_goal(player, GOAL_BARRIER) ||
           player->mind.stuck > (is_boxed ? player_talent(player, BOXED_SECONDS) : HOPELESSLY_STUCK_SECONDS);
}

// The row of a roadblock that lies just ahead, on the way that it has chosen, or NO_ROW.
static uint32_t roadblock_ahead(const Player *player) {
    const RoadblockCars *cars = &player->frame->roadblock_cars;
    Vec2 heading = body_heading(player->bodies, player->car);
    float speed = player_speed(player);
    for (uint32_t row = 0; speed > SMASHING_SPEED && row < cars->count; row++) {
        Vec2 middle = vec(cars->x[row], cars->y[row]), offset = vec_sub(middle, player->position);
        float ahead = vec_dot(offset, heading);
        if (cars->layer[row] == player->layer && ahead > 0 && ahead < SMASHING_SECONDS * speed &&
            fabsf(vec_cross(heading, offset)) < cars->half_length[row] &&
            vec_dot(vec_sub(player_goal(player), middle), heading) > 0 &&
            city_can_see(player->frame->city, player->position, player->layer, middle, player->layer)) {
            return row;
        }
    }
    return NO_ROW;
}

// To stop at a roadblock is to be shot, so it goes for the middle, as fast as its car will bear.
static ControlsRow smash_through(const Player *player, uint32_t row) {
    const RoadblockCars *cars = &player->frame->roadblock_cars;
    Vec2 toward = vec_unit(vec_sub(vec(cars->x[row], cars->y[row]), player->position));
    bool is_too_fast = player_speed(player) > SURVIVABLE_SPEED;
    float steering = SMASHING_STEER * vec_cross(body_heading(player->bodies, player->car), toward);
    return (ControlsRow){.id = player->roster.id,
                         .stick_x = float_clamp(steering, -1, 1),
                         .stick_y = is_too_fast ? 0 : 1,
                         .brake = is_too_fast ? UINT8_MAX : 0};
}

static ControlsRow drive_away(Player *player, Standing standing) {
    GoalKind kind = player->mind.goal_kind;
    bool has_plan =
        kind == GOAL_GETAWAY || kind == GOAL_GARAGE || kind == GOAL_HIDEOUT || kind == GOAL_BARRIER;
    bool is_turning = player->world->drivers.near_steps[player->number] != 0;
    if (!has_plan || (!is_turning && player_is_due(player, player_talent(player, THINKING_SECONDS)))) {
        plan_drive(player, standing);
    }
    if (should_bail_out(player, standing)) {
        return footwork_leave_car(player);
    }
    if (is_at_goal(player, GOAL_HIDEOUT)) {
        player->mind.stuck = 0;
        moving_forget(player);
        return player_halt(player, 0);
    }
    bots_note_headway(player);
    uint32_t roadblock = roadblock_ahead(player);
    if (roadblock != NO_ROW) {
        return smash_through(player, roadblock);
    }
    DriveOrder order = getaway_order(player);
    order.flags = minds_strips(player) ? 0 : ORDER_OVER_STRIPS;
    order.arrive_speed = player->mind.goal_kind == GOAL_GETAWAY ? order.arrive_speed : 0;
    return moving_drive(player, order);
}

static void plan_run(Player *player) {
    Threats threats = lookout_scan(player);
    player->mind.target =
        footwork_find_car(player, threats.count > 0 ? HURRIED_THEFT_SECONDS : CALM_THEFT_SECONDS);
    bool is_pressed = threats.count > 0 || distance_from_scene(player) < CLEAR_OF_SCENE;
    if (is_pressed && player->mind.target == NO_ID) {
        footwork_plan_cover(player, &threats);
    } else if (player->mind.goal_kind == GOAL_COVER) {
        player->mind.goal_kind = GOAL_NONE;
    }
}

static ControlsRow run_away(Player *player) {
    if (player->mind.car_tick == player->frame->tick ||
        player_is_due(player, player_talent(player, THINKING_SECONDS) / 2)) {
        plan_run(player);
    }
    ControlsRow controls;
    if (footwork_take_car(player, &controls)) {
        return controls;
    }
    float speed = player->model->run_speed;
    return player->mind.goal_kind == GOAL_COVER ? moving_walk(player, player_goal(player), speed)
                                                : wander_on_foot(player, speed);
}

ControlsRow flight_continue(Player *player, Standing standing) {
    if (player_seconds_since(player, player->mind.phase_tick) < player_talent(player, REACTION_SECONDS)) {
        return citizen_play(player);
    }
    if (standing.seen) {
        player->mind.scene_x = player->position.x;
        player->mind.scene_y = player->position.y;
    }
    return player->drives ? drive_away(player, standing) : run_away(player);
}
