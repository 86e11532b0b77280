// Levels of load, and the lists on the command line that give them.
#pragma once

#include "common/base/error.h"

#include <jansson.h>
#include <stdint.h>

typedef enum { LOAD_PLAYERS, LOAD_CARS, LOAD_PEDESTRIANS, LOAD_KINDS } LoadKind;

typedef struct {
    uint32_t counts[LOAD_KINDS];
} Level;

enum { MOST_LEVELS = 100 };

typedef struct {
    Level items[MOST_LEVELS];
    size_t count;
    LoadKind varied; // what a capacity is counted in
} Levels;

// "players", "cars" or "pedestrians": the flag, and the field in results.
const char *load_kind_name(LoadKind kind);
bool load_kind_read(const char *name, const char *flag, LoadKind *kind, Error *error);

// Reads lists such as "25,100,250", by kind. A kind whose list is NULL has its count from `usual`.
bool levels_read(const char *const lists[LOAD_KINDS], Level usual, Levels *levels, Error *error);

// An object with a field for each kind.
json_t *level_json(Level level);
Level level_in(const json_t *object);
bool levels_equal(Level a, Level b);
