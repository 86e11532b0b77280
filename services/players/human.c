// A player at a keyboard. Keys are either down or up, so the wheel is eased and the pistol finds its mark.
#include "services/players/human.h"

#include "services/players/boarding.h"

// Full locks a second. A tap is a small correction, and letting go straightens up at once.
#define WHEEL_TURNING 3.5F
#define WHEEL_CENTRING 8.0F
// Full lock is at the very limit of the tyres, which is no place to be for a key held a moment too long.
#define FAST_LOCK 0.9F
#define FAST 8.0F
// With no pedal down, a car this slow is held on its brakes.
#define CREEPING 1.0F
// The cosine of how far from straight ahead the pistol looks for a mark.
#define AIM_CONE 0.8F
// A car counts as this much further away than a person.
#define CAR_AIM_FACTOR 2.0F

enum { MOVE_KEYS = KEY_UP | KEY_DOWN | KEY_LEFT | KEY_RIGHT };

static float axis(uint32_t keys, uint32_t plus, uint32_t minus) {
    return (float)((keys & plus) != 0) - (float)((keys & minus) != 0);
}

// The view has north up, so the keys are points of the compass.
static ControlsRow walk(const Player *player, uint32_t keys) {
    Vec2 way = vec(axis(keys, KEY_RIGHT, KEY_LEFT), axis(keys, KEY_UP, KEY_DOWN));
    if (vec_dot(way, way) == 0) {
        return player_halt(player, 0);
    }
    float speed = keys & KEY_WALK ? player->model->walk_speed : player->model->run_speed;
    Vec2 stick = person_stick_for_velocity(player->model, vec_scale(vec_unit(way), speed));
    return (ControlsRow){.id = player->roster.id, .stick_x = stick.x, .stick_y = stick.y};
}

static ControlsRow drive(Player *player, uint32_t keys) {
    float speed = player_speed(player), wheel = player->roster.wheel;
    float wanted = axis(keys, KEY_LEFT, KEY_RIGHT) * (speed > FAST ? FAST_LOCK : 1);
    float most = (wanted * wheel < 0 || wanted == 0 ? WHEEL_CENTRING : WHEEL_TURNING) * player->frame->step;
    player->roster.wheel = wheel + float_clamp(wanted - wheel, -most, most);
    float throttle = axis(keys, KEY_UP, KEY_DOWN);
    bool brakes = throttle == 0 && (speed < CREEPING || keys & KEY_DOWN);
    return (ControlsRow){.id = player->roster.id,
                         .stick_x = player->roster.wheel,
                         .stick_y = throttle,
                         .brake = brakes ? UINT8_MAX : 0,
                         .actions = keys & KEY_HANDBRAKE ? ACTION_HANDBRAKE : 0};
}

// The nearest thing that is roughly ahead and in the clear, or NO_ID.
static Id find_mark(const Player *player) {
    const Bodies *bodies = player->bodies;
    uint32_t near[NEIGHBOUR_ROOM];
    uint32_t count = driving_look(&player->world->driving, player->position, player->layer,
                                  player->model->pistol_range, near);
    Id mark = NO_ID;
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = near[i];
        Vec2 offset = vec_sub(body_position(bodies, row), player->position);
        float cost = vec_length(offset) * (body_is_car(bodies, row) ? CAR_AIM_FACTOR : 1);
        if (row != player->body && row != player->car && !body_is_down(bodies, row) && cost < least &&
            vec_dot(vec_unit(offset), body_heading(bodies, player->body)) > AIM_CONE &&
            player_can_see(player, row)) {
            least = cost;
            mark = bodies->id[row];
        }
    }
    return mark;
}

static uint32_t keys_held(const Player *player) {
    const Inputs *inputs = &player->frame->inputs;
    uint32_t row = table_find(&inputs->table, player->number);
    return row == NO_ROW ? 0 : inputs->keys[row];
}

ControlsRow human_play(Player *player) {
    uint32_t keys = keys_held(player), pressed = keys & ~player->roster.keys;
    player->roster.keys = keys;
    if (pressed & KEY_USE && player->car != NO_ROW) {
        player->roster.wheel = 0;
        return player_halt(player, ACTION_EXIT);
    }
    if (pressed & KEY_USE) {
        boarding_begin(player);
    } else if (pressed & MOVE_KEYS) {
        player->roster.boarding = NO_ID;
    }
    ControlsRow controls;
    if (boarding_continue(player, &controls)) {
        return controls;
    }
    controls = player->drives ? drive(player, keys) : walk(player, player->car == NO_ROW ? keys : 0);
    if (keys & KEY_SHOOT) {
        controls.actions |= ACTION_SHOOT;
        controls.target = find_mark(player);
    } else if (keys & KEY_PUNCH) {
        controls.actions |= ACTION_PUNCH;
    }
    return controls;
}
