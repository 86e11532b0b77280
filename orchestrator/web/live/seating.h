// How browsers get their players in a served match, where they join and leave as any client does.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A page is known by its number. The calls are made one at a time, from any thread, and must not wait.
typedef struct {
    void *context;
    // The page's player. If it has none, it is given one if it `joins` and one is free; or else NO_PLAYER.
    int32_t (*player_of)(void *context, uint32_t page, bool joins);
    // Keeps the seat too. False if the page no longer has one.
    bool (*hold_keys)(void *context, uint32_t page, uint32_t keys);
    void (*leave)(void *context, uint32_t page);
} Seating;
