// What a player could know of a frame. The library and a policy's players service both show agents this.
#pragma once

#include "common/model/frame.h"
#include "engine/dragnet.h"

// Reads the city, the bodies, the strips and the player's own suspect. `reach` is player_sight.
// False, with all zero, for a player who is not in the game.
bool observation_make(const Frame *frame, uint32_t number, float reach, dragnet_observation *observation);

// In a table by the ids of bodies; NO_ROW if the player has none.
static inline uint32_t row_of_player(const Table *table, uint32_t number) {
    uint32_t row = table_lower_bound(table, person_id(ROLE_PLAYERS, number, 0));
    return row < table->count && id_player((Id)table_value(table, 0, row)) == (int32_t)number ? row : NO_ROW;
}
