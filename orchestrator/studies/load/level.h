// Levels of load, and the lists on the command line that give them.
#pragma once

#include "common/base/error.h"

#include <jansson.h>
#include <stdint.h>

// The first three are of each match. A level with no matches is one world, with no server.
typedef enum { LOAD_PLAYERS, LOAD_CARS, LOAD_PEDESTRIANS, LOAD_MATCHES, LOAD_CLIENTS, LOAD_KINDS } LoadKind;
enum { MOST_CLIENTS = 16384 };

typedef struct {
    uint32_t counts[LOAD_KINDS];
} Level;

enum { MOST_LEVELS = 100 };

typedef struct {
    Level items[MOST_LEVELS];
    size_t count;
    LoadKind varied; // what a capacity is counted in
} Levels;

// Such as "players": the flag, and the field in results.
const char *load_kind_name(LoadKind kind);
bool load_kind_read(const char *name, const char *flag, LoadKind *kind, Error *error);

// Reads lists such as "25,100,250", by kind. A kind whose list is NULL has its count from `usual`.
bool levels_read(const char *const lists[LOAD_KINDS], Level usual, Levels *levels, Error *error);

// For the clients of its fullest match.
uint32_t level_seats(Level level);
// Whether it has a count of this kind.
bool level_has(Level level, LoadKind kind);
// An object with a field for each kind that it has.
json_t *level_json(Level level);
Level level_in(const json_t *object);
bool levels_equal(Level a, Level b);
