// A world's setup: what its scenario says, apart from the map and the settings.
#pragma once

#include "common/base/error.h"
#include "common/base/table.h"
#include "common/model/own_rules.h"

typedef enum { BOT_IDLE, BOT_CITIZEN, BOT_OUTLAW, BOT_RAMPAGE, BOT_HUMAN, BOT_SCRIPT } Bot;
typedef enum {
    STEP_GO,
    STEP_HEAT,
    STEP_TELEPORT,
    STEP_STOP,
    STEP_ENTER,
    STEP_EXIT,
    STEP_PUNCH,
    STEP_SHOOT,
    STEP_LEAVE
} StepAction;

// One row.
#define SETUP_WORLD_COLUMNS(X) \
    X(u32, tick_rate)          \
    X(u32, cars)               \
    X(u32, pedestrians)        \
    X(u32, patrols)
DECLARE_TABLE(SetupWorld, setup_world, SETUP_WORLD_COLUMNS);

// The `join_tick` of a served match's seat. Its player is in the game for as long as `inputs` has their row.
#define JOIN_BY_INPUT UINT32_MAX

// A row for each player, by number.
#define SETUP_PLAYER_COLUMNS(X)                                                           \
    X(u8, bot)                                                                            \
    X(u8, stars)  /* what an outlaw aims for */                                           \
    X(u8, placed) /* x, y and heading are given; otherwise the players service chooses */ \
    X(u8, car)                                                                            \
    X(f32, skill)                                                                         \
    X(f32, x)                                                                             \
    X(f32, y)                                                                             \
    X(f32, heading) /* degrees */                                                         \
    X(f32, speed)                                                                         \
    X(u32, join_tick)                                                                     \
    X(u32, first_step)                                                                    \
    X(u32, step_count)
DECLARE_TABLE(SetupPlayers, setup_players, SETUP_PLAYER_COLUMNS);

// The steps of all scripts, each player's in order of time.
#define SETUP_STEP_COLUMNS(X)                                                \
    X(u32, tick)                                                             \
    X(u8, action)                                                            \
    X(f32, amount) /* Heat (-n: enough for n stars), or the speed of `go` */ \
    X(u32, first_point)                                                      \
    X(u32, point_count)
DECLARE_TABLE(SetupSteps, setup_steps, SETUP_STEP_COLUMNS);

#define SETUP_POINT_COLUMNS(X) \
    X(f32, x)                  \
    X(f32, y)
DECLARE_TABLE(SetupPoints, setup_points, SETUP_POINT_COLUMNS);

#define SETUP_POST_COLUMNS(X) \
    X(f32, x)                 \
    X(f32, y)                 \
    X(f32, heading) /* degrees */
DECLARE_TABLE(SetupPosts, setup_posts, SETUP_POST_COLUMNS);

// The steps of STEP_HEAT that commit one of the scenario's crimes, in order.
#define SETUP_CRIME_COLUMNS(X) \
    X(u32, step)               \
    X(u8, kind)
DECLARE_TABLE(SetupCrimes, setup_crimes, SETUP_CRIME_COLUMNS);

typedef struct {
    SetupWorld world;
    SetupPlayers players;
    SetupSteps steps;
    SetupPoints points;
    SetupPosts posts;
    SetupCrimes crimes;
    OwnRules *own; // what is declared, or NULL. It is not sent to services.
} Setup;

enum { SETUP_TABLE_COUNT = 6 };
extern const TableSlot SETUP_TABLES[SETUP_TABLE_COUNT];

void setup_init(Setup *setup);
void setup_free(Setup *setup);
// Checks a setup that came from a file or a socket: counts, ranges and every index.
bool setup_check(const Setup *setup, Error *error);
