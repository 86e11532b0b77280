// Plays a player's script: each step in its tick, and what a step began until it is done.
#include "services/players/script.h"

#include "services/players/boarding.h"
#include "services/players/given_stars.h"
#include "services/players/go.h"
#include "services/players/joining.h"

// A player who joined at speed has come to rest below this.
#define AT_REST 0.3F
// A punch that has not landed in this time has missed. It is longer than the sim leaves between two.
#define SWING_SECONDS 0.6F

// What this tick's steps ask of the player's hands.
typedef struct {
    uint8_t actions;
    bool teleports;
} ScriptedActs;

static bool next_step(const Player *player, SetupStepsRow *step) {
    if (player->roster.steps_done >= player->setup.step_count) {
        return false;
    }
    *step =
        setup_steps_get(&player->frame->setup->steps, player->setup.first_step + player->roster.steps_done);
    return true;
}

// A player does one thing at a time with their hands, and nothing until they are where they were sent.
static bool must_wait(const Player *player, const ScriptedActs *turn, StepAction action) {
    bool by_hand =
        action == STEP_ENTER || action == STEP_EXIT || action == STEP_PUNCH || action == STEP_SHOOT;
    if (!by_hand) {
        return action == STEP_LEAVE && player->body == NO_ROW;
    }
    return player->body == NO_ROW || turn->teleports || turn->actions != 0;
}

static void teleport(Player *player, uint32_t point) {
    const SetupPoints *points = &player->frame->setup->points;
    Vec2 to = vec(points->x[point], points->y[point]);
    player_request(player, (RequestsRow){.type = REQUEST_TELEPORT,
                                         .id = player->roster.id,
                                         .x = to.x,
                                         .y = to.y,
                                         .layer = (i8)road_layer_at(player->frame->city, to)});
}

// 0 unless the step that is being taken commits one of the scenario's crimes.
static uint8_t crime_of_step(const Player *player) {
    const SetupCrimes *crimes = &player->frame->setup->crimes;
    uint32_t row = table_find(&crimes->table, player->setup.first_step + player->roster.steps_done);
    return row == NO_ROW ? 0 : crimes->kind[row];
}

static void give_heat(Player *player, float amount) {
    if (amount < 0) {
        given_stars_begin(player, (uint8_t)float_min(-amount, UINT8_MAX));
    } else {
        player_request(player, (RequestsRow){.type = REQUEST_HEAT,
                                             .id = player->roster.id,
                                             .amount = amount,
                                             .kind = crime_of_step(player)});
    }
}

static void stand(Player *player) {
    go_end(player);
    player->roster.boarding = NO_ID;
}

static void take_step(Player *player, SetupStepsRow step, ScriptedActs *turn) {
    switch ((StepAction)step.action) {
    case STEP_GO:
        go_begin(player, step);
        break;
    case STEP_HEAT:
        give_heat(player, step.amount);
        break;
    case STEP_TELEPORT:
        stand(player);
        teleport(player, step.first_point);
        turn->teleports = true;
        break;
    case STEP_STOP:
        stand(player);
        break;
    case STEP_ENTER:
        if (player->car == NO_ROW) {
            stand(player);
            boarding_begin(player);
            turn->actions = ACTION_ENTER;
        }
        break;
    case STEP_EXIT:
        if (player->car != NO_ROW) {
            stand(player);
            turn->actions = ACTION_EXIT;
        }
        break;
    case STEP_PUNCH:
        player->roster.punches_owed++;
        player->roster.punching_until = player->frame->tick + frame_ticks(player->frame, SWING_SECONDS);
        break;
    case STEP_SHOOT:
        player->roster.shots_owed++;
        break;
    case STEP_LEAVE:
        joining_leave_game(player);
        break;
    }
}

static ScriptedActs take_due_steps(Player *player) {
    ScriptedActs turn = {0};
    SetupStepsRow step;
    while (player->roster.presence == PRESENCE_JOINED && next_step(player, &step) &&
           step.tick <= player->frame->tick && !must_wait(player, &turn, step.action)) {
        take_step(player, step, &turn);
        player->roster.steps_done++;
    }
    return turn;
}

static bool will_be_steered(const Player *player) {
    const uint8_t *actions = player->frame->setup->steps.action + player->setup.first_step;
    for (uint32_t step = player->roster.steps_done; step < player->setup.step_count; step++) {
        if (actions[step] == STEP_GO || actions[step] == STEP_STOP) {
            return true;
        }
    }
    return false;
}

// A player who joined at speed holds it until a `go` or a `stop` takes over. With none to come, a car coasts.
static bool roll_on(Player *player, ControlsRow *controls) {
    if (player->roster.motion != MOTION_ROLLING) {
        return false;
    }
    bool has_bot = player->setup.bot != BOT_SCRIPT && player->setup.bot != BOT_IDLE;
    if (has_bot || player_speed(player) < AT_REST) {
        player->roster.motion = MOTION_STILL;
        return false;
    }
    *controls = will_be_steered(player) ? go_straight_on(player, player->setup.speed)
                                        : (ControlsRow){.id = player->roster.id};
    return true;
}

void script_note_blow(Player *player, EventType type) {
    RosterRow *roster = &player->roster;
    if (type == EVENT_SHOT && roster->shots_owed > 0) {
        roster->shots_owed--;
    } else if (type == EVENT_PUNCH && roster->punches_owed > 0) {
        roster->punches_owed--;
        roster->punching_until = player->frame->tick + frame_ticks(player->frame, SWING_SECONDS);
    }
}

static uint8_t blows_owed(Player *player) {
    RosterRow *roster = &player->roster;
    roster->shots_owed = roster->shots_owed > 0 && player_has_rounds(player) ? roster->shots_owed : 0;
    roster->punches_owed = player->frame->tick <= roster->punching_until ? roster->punches_owed : 0;
    return roster->punches_owed > 0 ? ACTION_PUNCH : roster->shots_owed > 0 ? ACTION_SHOOT : 0;
}

bool script_play(Player *player, ControlsRow *controls) {
    ScriptedActs turn = take_due_steps(player);
    given_stars_continue(player);
    *controls = player_halt(player, 0);
    if (player->body == NO_ROW || turn.teleports) {
        return true;
    }
    // Boarding opens the door itself, once it is at it.
    uint8_t actions = (turn.actions & ~ACTION_ENTER) | blows_owed(player);
    bool moves = actions & ACTION_EXIT || boarding_continue(player, controls) ||
                 go_continue(player, controls) || roll_on(player, controls);
    if (!moves) {
        *controls = player_halt(player, 0);
    }
    controls->actions |= actions;
    return moves || actions != 0;
}

void script_skip_past(Player *player) {
    SetupStepsRow step;
    player->roster.motion = MOTION_STILL;
    for (; next_step(player, &step) && step.tick < player->frame->tick; player->roster.steps_done++) {
        if (step.action == STEP_LEAVE) {
            player->roster.presence = PRESENCE_LEFT;
        }
    }
}
