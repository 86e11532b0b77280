// The tables of a world's setup, and their check.
#include "common/model/setup.h"

#include "common/base/ids.h"
#include "common/model/ladder.h"
#include "common/model/sanity.h"

#include <stdlib.h>

enum { FASTEST_TICK_RATE = 1000 };

const TableSlot SETUP_TABLES[SETUP_TABLE_COUNT] = {
    TABLE_SLOT(Setup, world, setup_world), TABLE_SLOT(Setup, players, setup_players),
    TABLE_SLOT(Setup, steps, setup_steps), TABLE_SLOT(Setup, points, setup_points),
    TABLE_SLOT(Setup, posts, setup_posts), TABLE_SLOT(Setup, crimes, setup_crimes),
};

void setup_init(Setup *setup) {
    tables_init(setup, SETUP_TABLES, SETUP_TABLE_COUNT);
    setup->own = NULL;
}

void setup_free(Setup *setup) {
    tables_free(setup, SETUP_TABLES, SETUP_TABLE_COUNT);
    free(setup->own);
    setup->own = NULL;
}

static bool spans(uint32_t first, uint32_t count, uint32_t rows) {
    return (uint64_t)first + count <= rows;
}

static bool counts_fit(const Setup *setup) {
    if (setup->world.count != 1) {
        return false;
    }
    SetupWorldRow world = setup_world_get(&setup->world, 0);
    uint64_t bodies = (uint64_t)world.cars + world.pedestrians + world.patrols + setup->posts.count;
    return world.tick_rate >= 1 && world.tick_rate <= FASTEST_TICK_RATE && bodies <= MAX_BODIES &&
           setup->players.count <= MAX_PLAYERS;
}

bool setup_check(const Setup *setup, Error *error) {
    if (!counts_fit(setup)) {
        return fail(error, EXIT_USAGE, "the setup's tick rate or counts are out of range");
    }
    for (uint32_t row = 0; row < setup->players.count; row++) {
        SetupPlayersRow player = setup_players_get(&setup->players, row);
        if (player.bot > BOT_SCRIPT || player.stars > MOST_STARS ||
            !spans(player.first_step, player.step_count, setup->steps.count)) {
            return fail(error, EXIT_USAGE, "the setup's player %u has no such bot, stars or script", row);
        }
    }
    for (uint32_t row = 0; row < setup->steps.count; row++) {
        SetupStepsRow step = setup_steps_get(&setup->steps, row);
        bool needs_point = step.action == STEP_GO || step.action == STEP_TELEPORT;
        if (step.action > STEP_LEAVE || !spans(step.first_point, step.point_count, setup->points.count) ||
            (needs_point && !step.point_count)) {
            return fail(error, EXIT_USAGE, "the setup's step %u has no such action or points", row);
        }
    }
    for (size_t slot = 0; slot < SETUP_TABLE_COUNT; slot++) {
        if (!sanity_check_floats(table_at(setup, &SETUP_TABLES[slot]), error)) {
            error->code = EXIT_USAGE;
            error_prefix(error, "the setup's %s: ", SETUP_TABLES[slot].name);
            return false;
        }
    }
    return true;
}
