// The outlaw: commits crimes until it has its stars, gets away if it can, lies low, and starts again.
#include "services/players/bots.h"
#include "services/players/crimes.h"
#include "services/players/flight.h"
#include "services/players/footwork.h"
#include "services/players/wander.h"

typedef enum { PHASE_PROWLING, PHASE_OFFENDING, PHASE_FLEEING, PHASE_LYING_LOW } Phase;

#define LOOK_SECONDS 0.5F
// For how long it looks for a car before it does without, at middling skill, and how long it will spend on
// getting to one.
#define PROWLING_SECONDS 32.0F
#define THEFT_SECONDS 14.0F
// For how long it uses the car or its fists before it draws the pistol.
#define UNARMED_SECONDS 3.0F
#define SHOT_SECONDS 0.6F
#define LYING_LOW_SECONDS 6.0F
#define STUCK_SECONDS 10.0F

static void begin(Player *player, Phase phase) {
    player->mind.phase = phase;
    player->mind.phase_tick = player->frame->tick;
    player->mind.scene_x = player->position.x;
    player->mind.scene_y = player->position.y;
    player->mind.winded = 0;
    player->mind.tailed = 0;
    bots_forget(player);
}

static Phase next_phase(const Player *player, Standing standing) {
    Phase phase = player->mind.phase;
    uint32_t began =
        player->mind.phase_tick > player->setup.join_tick ? player->mind.phase_tick : player->setup.join_tick;
    float seconds = player_seconds_since(player, began);
    if (standing.stars > 0 && standing.stars >= player->setup.stars) {
        return PHASE_FLEEING;
    }
    switch (phase) {
    case PHASE_PROWLING:
        return player->drives || standing.stars > 0 ||
                       seconds > PROWLING_SECONDS * (0.5F + player->setup.skill)
                   ? PHASE_OFFENDING
                   : phase;
    case PHASE_FLEEING:
        return standing.stars == 0 ? PHASE_LYING_LOW : phase;
    case PHASE_LYING_LOW:
        return seconds > LYING_LOW_SECONDS ? PHASE_PROWLING : phase;
    default:
        return phase;
    }
}

static bool steal_car(Player *player, ControlsRow *controls) {
    if (player_is_due(player, LOOK_SECONDS)) {
        player->mind.target = footwork_find_car(player, THEFT_SECONDS);
    }
    return footwork_take_car(player, controls);
}

static ControlsRow prowl(Player *player) {
    ControlsRow controls;
    return steal_car(player, &controls) ? controls : wander_on_foot(player, player->model->run_speed);
}

static ControlsRow go_on_spree(Player *player) {
    ControlsRow controls;
    if (!player->drives) {
        return steal_car(player, &controls) ? controls : crimes_assault(player);
    }
    bots_note_headway(player);
    return player->mind.stuck > STUCK_SECONDS ? player_halt(player, ACTION_EXIT) : crimes_assault(player);
}

// If the police come before it has all its stars, it earns the rest on the run.
static ControlsRow offend(Player *player, Standing standing) {
    if (standing.stars > 0 && player_is_due(player, LOOK_SECONDS)) {
        lookout_scan(player);
    }
    bool is_chased = standing.stars > 0 && lookout_gap(player) < INFINITY;
    ControlsRow controls = is_chased ? flight_continue(player, standing) : go_on_spree(player);
    if (standing.stars > 0 || player_seconds_since(player, player->mind.phase_tick) > UNARMED_SECONDS) {
        crimes_shoot(player, SHOT_SECONDS, &controls);
    }
    return controls;
}

ControlsRow outlaw_play(Player *player) {
    Standing standing = bots_standing(player);
    Phase phase = next_phase(player, standing);
    if (phase != player->mind.phase) {
        begin(player, phase);
    }
    switch (phase) {
    case PHASE_PROWLING:
        return prowl(player);
    case PHASE_OFFENDING:
        return offend(player, standing);
    case PHASE_FLEEING:
        return flight_continue(player, standing);
    default:
        return citizen_play(player);
    }
}
