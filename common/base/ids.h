// Roles, and the ids of bodies. An owner chooses its own ids, so one more body renumbers no one.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// As an owner in an id, a role's number also orders the bodies: players, then police, then the rest.
typedef enum { ROLE_SIM, ROLE_PLAYERS, ROLE_POLICE, ROLE_NPC, ROLE_COUNT } Role;

const char *role_name(Role role);
// ROLE_COUNT if there is none.
Role role_named(const char *name);

// From the top: owner (2 bits), person (1), slot (20), generation (9). So in a table of bodies, each
// owner's cars are one run of rows and its people the next. A player's slot is their number.
typedef uint32_t Id;

enum { NO_ID = 0, NO_PLAYER = -1, ID_SLOTS = 1 << 20, ID_GENERATIONS = 1 << 9 };
enum { MAX_PLAYERS = 4096, MAX_BODIES = 1000000 };

static inline Id car_id(Role owner, uint32_t slot, uint32_t generation) {
    return (uint32_t)owner << 30 | slot << 9 | generation % ID_GENERATIONS;
}
static inline Id person_id(Role owner, uint32_t slot, uint32_t generation) {
    return car_id(owner, slot, generation) | 1U << 29;
}
static inline Role id_owner(Id id) {
    return (Role)(id >> 30);
}
static inline bool id_is_person(Id id) {
    return id >> 29 & 1;
}
static inline uint32_t id_slot(Id id) {
    return id >> 9 & (ID_SLOTS - 1);
}
static inline uint32_t id_generation(Id id) {
    return id % ID_GENERATIONS;
}
static inline bool id_is_officer(Id id) {
    return id_owner(id) == ROLE_POLICE && id_is_person(id);
}

// The number of the player whose body this is, or NO_PLAYER.
static inline int32_t id_player(Id id) {
    return id_owner(id) == ROLE_PLAYERS && id_is_person(id) ? (int32_t)id_slot(id) : NO_PLAYER;
}
