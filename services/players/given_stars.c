// The stars come by one crime, worth the Heat that the police declare for them. The police may be anyone's,
// and need declare nothing: then Heat is asked for in rising steps, until the stars show.
#include "services/players/given_stars.h"

#include "services/players/bots.h"

// Heat that is asked for in one tick shows in the suspects this many later.
enum { ANSWER_TICKS = 2 };
#define LEAST_STEP 25.0F
#define STEP_SHARE 0.25F
#define FADING_ROOM 1.0F

void given_stars_begin(Player *player, uint8_t stars) {
    uint32_t top = player->world->ladder.top > 0 ? player->world->ladder.top : MOST_STARS;
    player->roster.stars_owed = top < stars ? (uint8_t)top : stars;
    player->roster.heat_asked = 0;
}

static float next_step(const Ladder *ladder, uint32_t stars, float heat) {
    // Heat short of a star fades while the request is on its way.
    if (ladder->at[stars].heat > heat) {
        return ladder->at[stars].heat - heat + (heat > 0 ? FADING_ROOM : 0);
    }
    return float_max(LEAST_STEP, STEP_SHARE * heat);
}

void given_stars_continue(Player *player) {
    RosterRow *roster = &player->roster;
    if (roster->stars_owed == 0 || player->body == NO_ROW || player->frame->tick % ANSWER_TICKS != 0) {
        return;
    }
    Standing standing = bots_standing(player);
    bool is_capped = standing.heat + LEAST_STEP < roster->heat_asked;
    if (standing.stars >= roster->stars_owed || is_capped) {
        roster->stars_owed = 0;
        return;
    }
    float step = next_step(&player->world->ladder, roster->stars_owed, standing.heat);
    roster->heat_asked += step;
    player_request(player, (RequestsRow){.type = REQUEST_HEAT, .id = roster->id, .amount = step});
}
