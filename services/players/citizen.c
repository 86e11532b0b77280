// The citizen, who obeys the law: walks on pavements, or drives in lane and within the limits.
#include "services/players/bots.h"
#include "services/players/moving.h"
#include "services/players/wander.h"

ControlsRow citizen_play(Player *player) {
    if (!player->drives) {
        return wander_on_foot(player, player->model->walk_speed);
    }
    return moving_drive(player, wander_by_car(player));
}
