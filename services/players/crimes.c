// How a bot earns Heat: by ordinary controls, on whoever is at hand.
#include "services/players/crimes.h"

#include "services/players/moving.h"
#include "services/players/wander.h"

#define LOOK_SECONDS 0.5F
#define HUNTING_REACH 60.0F
#define BRAWLING_REACH 15.0F
// A driver goes only for what lies within this cosine of straight ahead, and has room behind it.
#define AHEAD 0.85F
#define RUN_OFF 12.0F
#define RAMMING_SPEED 14.0F
#define RUNNING_OVER_SPEED 24.0F
#define ROAMING_SPEED 24.0F
#define ROAMING_DARING 0.6F
// A car counts as this much further away than a person.
#define CAR_FACTOR 2.0F

typedef bool Suits(const Player *player, uint32_t row);

// Players and the police are left alone: the one spoils another's chase, and the other overshoots the stars.
static Id nearest_victim(const Player *player, float reach, Suits *suits) {
    const Bodies *bodies = player->bodies;
    uint32_t near[NEIGHBOUR_ROOM];
    uint32_t count = driving_look(&player->world->driving, player->position, player->layer, reach, near);
    Id victim = NO_ID;
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = near[i];
        float cost = vec_distance(player->position, body_position(bodies, row)) *
                     (body_is_car(bodies, row) ? CAR_FACTOR : 1);
        if (cost < least && id_owner(bodies->id[row]) == ROLE_NPC &&
            !(bodies->flags[row] & (BODY_DOWN | BODY_OCCUPIED)) && suits(player, row)) {
            victim = bodies->id[row];
            least = cost;
        }
    }
    return victim;
}

static bool can_be_punched(const Player *player, uint32_t row) {
    return !body_is_car(player->bodies, row) && player_can_see(player, row);
}

static bool can_be_hit(const Player *player, uint32_t row) {
    Vec2 position = body_position(player->bodies, row),
         toward = vec_unit(vec_sub(position, player->position));
    return vec_dot(toward, body_heading(player->bodies, player->car)) > AHEAD &&
           city_can_see(player->frame->city, player->position, player->layer,
                        vec_along(position, toward, RUN_OFF), player->layer);
}

static bool can_be_run_over(const Player *player, uint32_t row) {
    return !body_is_car(player->bodies, row) && can_be_hit(player, row);
}

static uint32_t pick_victim(Player *player, float reach, Suits *suits) {
    if (player_is_due(player, LOOK_SECONDS)) {
        player->mind.victim = nearest_victim(player, reach, suits);
    }
    return player->mind.victim == NO_ID ? NO_ROW : body_row(player->bodies, player->mind.victim);
}

ControlsRow crimes_brawl(Player *player) {
    uint32_t victim = pick_victim(player, BRAWLING_REACH, can_be_punched);
    if (victim == NO_ROW) {
        return wander_on_foot(player, player->model->run_speed);
    }
    Vec2 position = body_position(player->bodies, victim);
    ControlsRow controls = moving_walk(player, position, player->model->run_speed);
    if (vec_distance(position, player->position) < player->model->punch_reach) {
        controls.actions |= ACTION_PUNCH;
        controls.target = player->mind.victim;
    }
    return controls;
}

bool crimes_hit(Player *player, bool cars_too, ControlsRow *controls) {
    uint32_t victim = pick_victim(player, HUNTING_REACH, cars_too ? can_be_hit : can_be_run_over);
    if (victim == NO_ROW) {
        return false;
    }
    float speed = body_is_car(player->bodies, victim) ? RAMMING_SPEED : RUNNING_OVER_SPEED;
    *controls = moving_drive(player, (DriveOrder){.goal = body_position(player->bodies, victim),
                                                  .goal_layer = player->layer,
                                                  .mode = ROUTE_URGENT,
                                                  .top_speed = speed,
                                                  .arrive_speed = speed,
                                                  .daring = ROAMING_DARING,
                                                  .direct_reach = HUNTING_REACH,
                                                  .touch = player->mind.victim});
    return true;
}

ControlsRow crimes_roam(Player *player) {
    DriveOrder order = wander_by_car(player);
    order.mode = ROUTE_URGENT;
    order.flags = 0;
    order.daring = ROAMING_DARING;
    order.top_speed = float_min(order.top_speed, ROAMING_SPEED);
    return moving_drive(player, order);
}

void crimes_shoot(const Player *player, float period, ControlsRow *controls) {
    if (controls->actions == 0 && player_is_due(player, period)) {
        controls->actions = ACTION_SHOOT;
        controls->target = nearest_victim(player, player->model->pistol_range, player_can_see);
    }
}
