// What all bots share: whose turn it is, and what they know of themselves.
#include "services/players/bots.h"

#include "services/players/moving.h"

// A car that is slower than this is getting nowhere. One that is faster makes up for lost time at this rate.
#define HEADWAY 3.0F
#define RECOVERY 2.0F

void bots_forget(Player *player) {
    player->mind.goal_kind = GOAL_NONE;
    player->mind.target = NO_ID;
    player->mind.victim = NO_ID;
    player->mind.stuck = 0;
}

static void note_change_of_car(Player *player) {
    Id car = player->drives ? player->bodies->id[player->car] : NO_ID;
    if (car != player->mind.car) {
        player->mind.last_car = player->mind.car != NO_ID ? player->mind.car : player->mind.last_car;
        player->mind.car = car;
        player->mind.car_tick = player->frame->tick;
        moving_forget(player);
        bots_forget(player);
    }
}

ControlsRow bots_play(Player *player) {
    if (body_is_down(player->bodies, player->body) || (player->car != NO_ROW && !player->drives)) {
        return player_halt(player, 0);
    }
    note_change_of_car(player);
    switch (player->setup.bot) {
    case BOT_CITIZEN:
        return citizen_play(player);
    case BOT_OUTLAW:
        return outlaw_play(player);
    case BOT_RAMPAGE:
        return rampage_play(player);
    default:
        return player_halt(player, 0);
    }
}

Standing bots_standing(const Player *player) {
    const Suspects *suspects = &player->frame->suspects;
    uint32_t row = player->number;
    if (row >= suspects->count || suspects->id[row] != player->roster.id) {
        row = table_find(&suspects->table, player->roster.id);
    }
    return row == NO_ROW ? (Standing){0}
                         : (Standing){suspects->heat[row], suspects->stars[row], suspects->seen[row]};
}

void bots_note_headway(Player *player) {
    float change = player_speed(player) < HEADWAY ? player->frame->step : -RECOVERY * player->frame->step;
    player->mind.stuck = float_max(player->mind.stuck + change, 0);
}
