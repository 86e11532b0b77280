// Getting into a car: walking up to it, and taking the wheel or a passenger's seat.
#include "services/players/boarding.h"

#include "services/players/moving.h"

#define FEW_STEPS 10.0F
#define PATIENCE 3.0F

void boarding_begin(Player *player) {
    const Bodies *bodies = player->bodies;
    uint32_t near[NEIGHBOUR_ROOM];
    float reach = float_max(FEW_STEPS, player->model->enter_reach), nearest = INFINITY;
    uint32_t count = driving_look(&player->world->driving, player->position, player->layer, reach, near);
    player->roster.boarding = NO_ID;
    player->roster.boarding_until = player->frame->tick + frame_ticks(player->frame, PATIENCE);
    for (uint32_t i = 0; i < count; i++) {
        float distance = vec_distance(body_position(bodies, near[i]), player->position);
        if (body_is_car(bodies, near[i]) && !body_is_down(bodies, near[i]) && distance < nearest &&
            player_can_see(player, near[i])) {
            nearest = distance;
            player->roster.boarding = bodies->id[near[i]];
        }
    }
}

bool boarding_continue(Player *player, ControlsRow *controls) {
    if (player->roster.boarding == NO_ID) {
        return false;
    }
    uint32_t car = body_row(player->bodies, player->roster.boarding);
    if (car == NO_ROW || player->car != NO_ROW || player->frame->tick > player->roster.boarding_until) {
        player->roster.boarding = NO_ID;
        return false;
    }
    *controls = boarding_approach(player, car);
    return true;
}

// A car that comes on too fast to get into is stopped by standing in its way, and while it is far off
// the player runs to meet it.
static Vec2 meeting_point(const Player *player, uint32_t car) {
    const Bodies *bodies = player->bodies;
    Vec2 position = body_position(bodies, car), heading = body_heading(bodies, car);
    Vec2 offset = vec_sub(player->position, position);
    if (body_speed(bodies, car) > player->model->enter_speed && vec_dot(offset, heading) > 0) {
        float ahead = vec_dot(offset, heading), speed = body_speed(bodies, car);
        bool has_time = ahead > speed * speed / (2 * TRUSTED_BRAKING) + 2 * speed;
        return vec_along(position, heading, has_time ? ahead - FEW_STEPS : ahead);
    }
    return position;
}

ControlsRow boarding_approach(const Player *player, uint32_t car) {
    const Bodies *bodies = player->bodies;
    const CarModel *model = player->model;
    if (vec_distance(body_position(bodies, car), player->position) > model->enter_reach ||
        body_speed(bodies, car) > model->enter_speed) {
        return moving_walk(player, meeting_point(player, car), model->run_speed);
    }
    ControlsRow controls =
        player_halt(player, id_player(bodies->link[car]) != NO_PLAYER ? ACTION_RIDE : ACTION_ENTER);
    controls.target = bodies->id[car];
    return controls;
}
