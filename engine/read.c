// The library's calls that read a world. None copies a table or allocates.
#include "engine/call.h"
#include "engine/observation.h"

#include <inttypes.h>
#include <string.h>

#define CITY_PREFIX "city."

static const dragnet_type TYPES[COLUMN_TYPES] = {
    [COLUMN_u8] = DRAGNET_U8,   [COLUMN_i8] = DRAGNET_I8,   [COLUMN_u16] = DRAGNET_U16,
    [COLUMN_u32] = DRAGNET_U32, [COLUMN_i32] = DRAGNET_I32, [COLUMN_f32] = DRAGNET_F32};
_Static_assert((int)DRAGNET_MAX_COLUMNS >= (int)MAX_COLUMNS, "any table fits");

dragnet_status dragnet_read_info(dragnet_world *world, dragnet_info *info, dragnet_error *error) {
    dragnet_status status = call_check(world, error);
    if (!status) {
        const Engine *engine = &world->engine;
        *info = (dragnet_info){.seed = engine->frame.seed,
                               .digest = world->skips_digest ? 0 : world->label.digest,
                               .ticks = engine->next_tick,
                               .duration = engine->plan.ticks,
                               .tick_rate = engine->frame.tick_rate,
                               .players = engine->setup.players.count};
    }
    return status;
}

static dragnet_player player_in(const Frame *frame, uint32_t number) {
    uint32_t row = row_of_player(&frame->bodies.table, number);
    if (row == NO_ROW) {
        return (dragnet_player){0};
    }
    BodiesRow body = bodies_get(&frame->bodies, row);
    row = row_of_player(&frame->suspects.table, number);
    SuspectsRow suspect = row == NO_ROW ? (SuspectsRow){0} : suspects_get(&frame->suspects, row);
    return (dragnet_player){.body = body.id,
                            .car = body.link,
                            .x = body.x,
                            .y = body.y,
                            .heading_x = body.heading_x,
                            .heading_y = body.heading_y,
                            .vx = body.vx,
                            .vy = body.vy,
                            .heat = suspect.heat,
                            .layer = body.layer,
                            .health = body.health,
                            .stars = suspect.stars,
                            .seen = suspect.seen};
}

dragnet_status dragnet_read_player(dragnet_world *world, uint32_t number, dragnet_player *player,
                                   dragnet_error *error) {
    dragnet_status status = call_check(world, error);
    if (status) {
        return status;
    }
    if (number >= world->engine.setup.players.count) {
        return call_fail(error, DRAGNET_BAD_INPUT, "the scenario has no player %" PRIu32, number);
    }
    *player = player_in(&world->engine.frame, number);
    return DRAGNET_OK;
}

typedef struct {
    uint32_t number;
    dragnet_observation *observation;
} Observing;

static bool observe(dragnet_world *world, void *arguments, Error *error) {
    const Observing *asked = arguments;
    if (asked->number >= world->engine.setup.players.count) {
        return fail(error, EXIT_USAGE, "the scenario has no player %" PRIu32, asked->number);
    }
    observation_make(&world->engine.frame, asked->number, world->player_sight, asked->observation);
    return true;
}

dragnet_status dragnet_observe(dragnet_world *world, uint32_t number, dragnet_observation *observation,
                               dragnet_error *error) {
    return call_guarded(world, observe, &(Observing){number, observation}, error);
}

static dragnet_status lend(const Table *from, dragnet_table *table) {
    table->rows = from->count;
    table->column_count = from->schema->column_count;
    for (uint32_t index = 0; index < table->column_count; index++) {
        const Column *column = &from->schema->columns[index];
        // A column that exists is never NULL, even with no rows.
        const void *values = from->count ? table_column(from, index) : table;
        table->columns[index] = (dragnet_column){column->name, values, TYPES[column->type]};
    }
    return DRAGNET_OK;
}

dragnet_status dragnet_read_table(dragnet_world *world, const char *name, dragnet_table *table,
                                  dragnet_error *error) {
    dragnet_status status = call_check(world, error);
    if (status) {
        return status;
    }
    for (PublicTable each = 0; each < PUBLIC_COUNT; each++) {
        if (strcmp(name, public_table_title(each)) == 0) {
            return lend(frame_table(&world->engine.frame, each), table);
        }
    }
    bool of_city = strncmp(name, CITY_PREFIX, strlen(CITY_PREFIX)) == 0;
    for (size_t each = 0; of_city && each < CITY_TABLE_COUNT; each++) {
        if (strcmp(name + strlen(CITY_PREFIX), CITY_TABLES[each].name) == 0) {
            return lend(table_at(&world->engine.city, &CITY_TABLES[each]), table);
        }
    }
    return call_fail(error, DRAGNET_BAD_INPUT,
                     "there is no table '%.100s'; names are like sim.bodies, police.suspects and city.roads",
                     name);
}

const void *dragnet_column_values(const dragnet_table *table, const char *name, dragnet_type type) {
    for (uint32_t index = 0; index < table->column_count; index++) {
        if (table->columns[index].type == type && strcmp(table->columns[index].name, name) == 0) {
            return table->columns[index].values;
        }
    }
    return NULL;
}

dragnet_status dragnet_read_events(dragnet_world *world, const dragnet_event **events, size_t *count,
                                   dragnet_error *error) {
    dragnet_status status = call_check(world, error);
    *events = status ? NULL : world->events;
    *count = status ? 0 : world->engine.event_count;
    return status;
}
