// The keys that people hold in their browsers, which the orchestrator gives to the players service.
#pragma once

#include "common/base/table.h"

enum {
    KEY_UP = 1,
    KEY_DOWN = 2,
    KEY_LEFT = 4,
    KEY_RIGHT = 8,
    KEY_USE = 16, // enter, steal or leave a car
    KEY_PUNCH = 32,
    KEY_SHOOT = 64,
    KEY_HANDBRAKE = 128,
    KEY_WALK = 256,
};

// A row for each player who holds a key.
#define INPUT_COLUMNS(X)                 \
    X(u32, id) /* the player's number */ \
    X(u32, keys)
DECLARE_TABLE(Inputs, inputs, INPUT_COLUMNS);

// Sets what one player holds.
static inline void inputs_hold(Inputs *inputs, InputsRow held) {
    uint32_t row = table_lower_bound(&inputs->table, held.id);
    if (row < inputs->count && inputs->id[row] == held.id) {
        table_remove(&inputs->table, row);
    }
    if (held.keys) {
        inputs_insert(inputs, row, held);
    }
}
