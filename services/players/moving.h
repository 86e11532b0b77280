// A player's use of the shared walker and driver, whose memories are rows of this service's tables.
#pragma once

#include "services/players/players.h"

static inline ControlsRow moving_walk(const Player *player, Vec2 goal, float speed) {
    PlayersWorld *world = player->world;
    WalkersRow walker = walkers_get(&world->walkers, player->number);
    ControlsRow controls = walker_walk(&world->driving, &walker, player->body, goal, speed);
    walkers_set(&world->walkers, player->number, walker);
    return controls;
}

static inline ControlsRow moving_drive(const Player *player, DriveOrder order) {
    PlayersWorld *world = player->world;
    DriversRow driver = drivers_get(&world->drivers, player->number);
    order.group = player->roster.id;
    ControlsRow controls = driver_drive(&world->driving, &driver, player->car, &order);
    drivers_set(&world->drivers, player->number, driver);
    return controls;
}

// For when the player is suddenly somewhere else, or in another car.
static inline void moving_forget(const Player *player) {
    drivers_set(&player->world->drivers, player->number, (DriversRow){.id = player->roster.id});
    walkers_set(&player->world->walkers, player->number, (WalkersRow){.id = player->roster.id});
}
