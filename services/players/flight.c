// Getting away from the police: when to race, lie low, make for a garage, change cars, run, or give up.
#include "services/players/flight.h"

#include "services/players/footwork.h"
#include "services/players/getaway.h"
#include "services/players/moving.h"
#include "services/players/wander.h"

// What skill changes: each has its value at skill 0, then at skill 1.
typedef struct {
    float worst, best;
} Talent;

static const Talent THINKING_SECONDS = {1.2F, 0.6F};
static const Talent LINGERING_SECONDS = {55, 4};
static const Talent LINGERING_SPEED = {4, 9};
static const Talent NERVE_SECONDS = {10, 70}; // for which it bears being tailed at one star
static const Talent GARAGE_REACH = {0, 300};
static const Talent STRIP_SENSE = {0.1F, 1};  // the chance that it minds the strips in a chase
static const Talent FEARED_HEALTH = {10, 45}; // a car is given up below this
static const Talent STUCK_SECONDS = {3, 7};   // before it runs from a car that the police have stopped
static const Talent BREATH_SECONDS = {6, 40}; // for which it can run from the police

#define AT_ITS_HEELS 25.0F
#define HOPELESSLY_STUCK_SECONDS 12.0F
// With no police about, it keeps to a speed that no patrol would mind.
#define QUIET_SPEED 17.0F

#define FALTERING_SPEED 5.0F
#define AWAY_FROM_SCENE (-0.6F)
#define BACK_TO_SCENE 1.0F
#define SAFE_EXIT_SPEED 6.0F
// How long it will spend on getting to a car: with the police near, and without.
#define HURRIED_THEFT_SECONDS 3.5F
#define CALM_THEFT_SECONDS 9.0F
#define GARAGE_SECONDS 25.0F
#define WINDED_SHARE 0.5F
#define BREATH_REGAINED 0.5F

enum { NERVE_LINGERING, NERVE_STRIPS, NERVE_GARAGE, NERVE_TAILED, NERVES };

static float talent(const Player *player, Talent range) {
    return range.worst + (range.best - range.worst) * player->setup.skill;
}

// A draw that holds for the whole of one chase.
static float nerve(const Player *player, uint32_t which) {
    return player_draw(player, DRAW_NERVE, player->mind.phase_tick * NERVES + which);
}

static bool minds_strips(const Player *player) {
    return nerve(player, NERVE_STRIPS) < talent(player, STRIP_SENSE);
}

// A poor outlaw hangs about the scene until the police turn up.
static bool lingers(const Player *player) {
    float seconds = talent(player, LINGERING_SECONDS) * (0.5F + nerve(player, NERVE_LINGERING));
    return player->mind.threat_tick < player->mind.phase_tick &&
           player_seconds_since(player, player->mind.phase_tick) < seconds;
}

// H6: a respray is no use if the police see the car go in.
static bool plan_garage(Player *player, Standing standing, const Threats *threats) {
    const Garages *garages = &player->frame->city->garages;
    if (standing.seen || standing.stars == 0 || player->layer != 0 ||
        player->bodies->flags[player->car] & BODY_IN_GARAGE) {
        return false;
    }
    float reach = talent(player, GARAGE_REACH) * player->setup.skill * (0.5F + nerve(player, NERVE_GARAGE));
    bool found = false;
    for (uint32_t row = 0; row < garages->count; row++) {
        Vec2 garage = vec(garages->x[row], garages->y[row]);
        float distance = vec_distance(garage, player->position);
        if (distance < reach && threats_distance(threats, garage) > distance + AT_ITS_HEELS) {
            player_set_goal(player, GOAL_GARAGE, garage, 0);
            reach = distance;
            found = true;
        }
    }
    return found;
}

static bool keeps_to_garage(const Player *player, Standing standing) {
    bool is_inside = player->bodies->flags[player->car] & BODY_IN_GARAGE;
    return player->mind.goal_kind == GOAL_GARAGE && (!standing.seen || is_inside) &&
           player->mind.stuck < 2 + player->model->respray_time &&
           player_seconds_since(player, player->mind.goal_tick) < GARAGE_SECONDS;
}

static bool is_failing(const Player *player) {
    return player->bodies->flags[player->car] & BODY_PUNCTURED ||
           player->bodies->health[player->car] < talent(player, FEARED_HEALTH);
}

static void plan_drive(Player *player, Standing standing) {
    Getaway getaway = {.threats = lookout_scan(player), .avoids_strips = minds_strips(player)};
    player->mind.target = is_failing(player) ? footwork_find_car(player, HURRIED_THEFT_SECONDS) : NO_ID;
    if (lingers(player)) {
        getaway.scene_pull = BACK_TO_SCENE;
    } else if (keeps_to_garage(player, standing) || plan_garage(player, standing, &getaway.threats)) {
        return;
    } else {
        getaway.scene_pull = AWAY_FROM_SCENE;
    }
    getaway_plan(player, &getaway);
}

// A box at one star is left on foot soon. With more stars the car is the safer place, and it keeps trying.
static bool should_bail_out(const Player *player, Standing standing) {
    bool is_boxed = standing.stars == 1 && lookout_gap(player) < AT_ITS_HEELS;
    return player->mind.target != NO_ID ||
           player->mind.stuck > (is_boxed ? talent(player, STUCK_SECONDS) : HOPELESSLY_STUCK_SECONDS);
}

// One who cannot shake off a tail loses heart, and slows until it is boxed in.
static bool falters(Player *player, Standing standing) {
    float step = player->frame->step;
    player->mind.tailed =
        float_max(player->mind.tailed + (standing.stars == 1 && standing.seen ? step : -step), 0);
    return player->mind.tailed > talent(player, NERVE_SECONDS) * (0.5F + nerve(player, NERVE_TAILED));
}

static ControlsRow drive_away(Player *player, Standing standing) {
    bots_note_headway(player);
    bool has_plan = player->mind.goal_kind == GOAL_GETAWAY || player->mind.goal_kind == GOAL_GARAGE;
    bool is_turning = player->world->drivers.near_steps[player->number] != 0;
    if (!has_plan || (!is_turning && player_is_due(player, talent(player, THINKING_SECONDS)))) {
        plan_drive(player, standing);
    }
    if (should_bail_out(player, standing)) {
        return player_halt(player, player_speed(player) < SAFE_EXIT_SPEED ? ACTION_EXIT : 0);
    }
    DriveOrder order = getaway_order(player);
    order.flags = minds_strips(player) ? 0 : ORDER_OVER_STRIPS;
    if (player->mind.goal_kind == GOAL_GARAGE) {
        order.arrive_speed = 0;
    }
    if (!standing.seen && lookout_gap(player) == INFINITY) {
        order.top_speed =
            float_min(order.top_speed, lingers(player) ? talent(player, LINGERING_SPEED) : QUIET_SPEED);
    }
    if (falters(player, standing)) {
        order.top_speed = FALTERING_SPEED;
        order.flags |= ORDER_NO_PASSING;
    }
    return moving_drive(player, order);
}

static void plan_run(Player *player) {
    Threats threats = lookout_scan(player);
    player->mind.target =
        footwork_find_car(player, threats.count > 0 ? HURRIED_THEFT_SECONDS : CALM_THEFT_SECONDS);
    if (threats.count > 0 && player->mind.target == NO_ID) {
        footwork_plan_cover(player, &threats);
    }
}

static ControlsRow run_away(Player *player, Standing standing) {
    MindsRow *mind = &player->mind;
    float step = player->frame->step;
    mind->winded = float_max(mind->winded + (standing.seen ? step : -BREATH_REGAINED * step), 0);
    bool is_winded = mind->winded > talent(player, BREATH_SECONDS);
    if (player_is_due(player, talent(player, THINKING_SECONDS) / 2)) {
        plan_run(player);
    }
    ControlsRow controls;
    if (footwork_take_car(player, &controls)) {
        return controls;
    }
    if (is_winded && standing.seen && lookout_gap(player) < AT_ITS_HEELS) {
        return player_halt(player, 0);
    }
    float speed = player->model->run_speed * (is_winded ? WINDED_SHARE : 1);
    if (mind->goal_kind == GOAL_COVER && lookout_gap(player) < INFINITY) {
        return moving_walk(player, player_goal(player), speed);
    }
    return wander_on_foot(player, speed);
}

ControlsRow flight_continue(Player *player, Standing standing) {
    if (standing.seen) {
        player->mind.scene_x = player->position.x;
        player->mind.scene_y = player->position.y;
    }
    return player->drives ? drive_away(player, standing) : run_away(player, standing);
}
