// The rampage bot, for load tests: keeps three stars up, and itself alive and moving.
#include "services/players/bots.h"
#include "services/players/crimes.h"
#include "services/players/footwork.h"
#include "services/players/getaway.h"
#include "services/players/joining.h"
#include "services/players/moving.h"
#include "services/players/wander.h"

ControlsRow rampage_play(Player *player) {
    return outlaw_play(player);
}
