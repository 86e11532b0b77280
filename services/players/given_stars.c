// Only the police know what Heat a star takes, and they may be anyone's. So Heat is asked for in rising steps
// until the stars show.
#include "services/players/given_stars.h"

#include "services/players/bots.h"

// Heat that is asked for in one tick shows in the suspects this many later.
enum { ANSWER_TICKS = 2 };
#define LEAST_STEP 25.0F
#define STEP_SHARE 0.25F

void given_stars_begin(Player *player, uint8_t stars) {
    uint32_t top = player->world->ladder.top;
    player->roster.stars_owed = top > 0 && top < stars ? (uint8_t)top : stars;
    player->roster.heat_asked = 0;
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
    float step = float_max(LEAST_STEP, STEP_SHARE * standing.heat);
    const Ladder *ladder = &player->world->ladder;
    // Where the rows are close, a whole step would earn a star too many.
    if (roster->stars_owed < ladder->top && standing.heat + step >= ladder->at[roster->stars_owed + 1].heat) {
        float middle = (ladder->at[roster->stars_owed].heat + ladder->at[roster->stars_owed + 1].heat) / 2;
        step = float_max(middle - standing.heat, 1);
    }
    roster->heat_asked += step;
    player_request(player, (RequestsRow){.type = REQUEST_HEAT, .id = roster->id, .amount = step});
}
