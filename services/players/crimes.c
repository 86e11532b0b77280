// How a bot earns Heat: by ordinary controls, on whoever is at hand.
#include "services/players/crimes.h"

#include "services/players/moving.h"
#include "services/players/wander.h"

#define LOOK_SECONDS 0.5F
#define HUNTING_REACH 45.0F
#define BRAWLING_REACH 15.0F
// A driver goes only for what lies within this cosine of straight ahead, and has room behind it.
#define AHEAD 0.85F
#define RUN_OFF 7.0F
// Fast enough to knock someone down, and slow enough to spare the car.
#define HITTING_SPEED 9.0F
#define ROAMING_SPEED 14.0F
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

static bool can_be_run_over(const Player *player, uint32_t row) {
    Vec2 position = body_position(player->bodies, row),
         toward = vec_unit(vec_sub(position, player->position));
    return !body_is_car(player->bodies, row) &&
           vec_dot(toward, body_heading(player->bodies, player->car)) > AHEAD &&
           city_can_see(player->frame->city, player->position, player->layer,
                        vec_along(position, toward, RUN_OFF), player->layer);
}

static ControlsRow brawl(Player *player, uint32_t victim) {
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

static ControlsRow run_over(Player *player, uint32_t victim) {
    DriveOrder order = wander_by_car(player);
    order.mode = ROUTE_URGENT;
    order.flags = 0;
    order.daring = ROAMING_DARING;
    order.top_speed = float_min(order.top_speed, ROAMING_SPEED);
    if (victim != NO_ROW) {
        order.goal = body_position(player->bodies, victim);
        order.goal_layer = player->layer;
        order.top_speed = ROAMING_SPEED;
        order.arrive_speed = HITTING_SPEED;
        order.direct_reach = HUNTING_REACH;
        order.touch = player->mind.victim;
    }
    return moving_drive(player, order);
}

ControlsRow crimes_assault(Player *player) {
    if (player_is_due(player, LOOK_SECONDS)) {
        player->mind.victim = player->drives ? nearest_victim(player, HUNTING_REACH, can_be_run_over)
                                             : nearest_victim(player, BRAWLING_REACH, can_be_punched);
    }
    uint32_t victim = player->mind.victim == NO_ID ? NO_ROW : body_row(player->bodies, player->mind.victim);
    return player->drives ? run_over(player, victim) : brawl(player, victim);
}

void crimes_shoot(const Player *player, float period, ControlsRow *controls) {
    if (controls->actions == 0 && player_is_due(player, period)) {
        controls->actions = ACTION_SHOOT;
        controls->target = nearest_victim(player, player->model->pistol_range, player_can_see);
    }
}
