// The outlaw: commits crimes until it has its stars, gets away if it can, lies low, and starts again.
#include "services/players/bots.h"
#include "services/players/flight.h"
#include "services/players/spree.h"

typedef enum { PHASE_OFFENDING, PHASE_FLEEING, PHASE_LYING_LOW } Phase;

#define LYING_LOW_SECONDS 6.0F

static void begin(Player *player, Phase phase) {
    player->mind.phase = phase;
    player->mind.phase_tick = player->frame->tick;
    player->mind.scene_x = player->position.x;
    player->mind.scene_y = player->position.y;
    bots_forget(player);
}

static Phase next_phase(const Player *player, Standing standing) {
    Phase phase = player->mind.phase;
    if (player->roster.stars_owed > 0 || (standing.stars > 0 && standing.stars >= player->setup.stars)) {
        return PHASE_FLEEING;
    }
    switch (phase) {
    case PHASE_FLEEING:
        return standing.stars == 0 ? PHASE_LYING_LOW : phase;
    case PHASE_LYING_LOW:
        return player_seconds_since(player, player->mind.phase_tick) > LYING_LOW_SECONDS ? PHASE_OFFENDING
                                                                                         : phase;
    default:
        return phase;
    }
}

ControlsRow outlaw_play(Player *player) {
    Standing standing = bots_standing(player);
    Phase phase = next_phase(player, standing);
    if (phase != player->mind.phase) {
        begin(player, phase);
    }
    switch (phase) {
    case PHASE_OFFENDING:
        return spree_continue(player, standing);
    case PHASE_FLEEING:
        return flight_continue(player, standing);
    default:
        return citizen_play(player);
    }
}
