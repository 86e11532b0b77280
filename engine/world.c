// The library's calls that make, change and end a world.
#include "common/memory.h"
#include "engine/call.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#define SAME_KEY(name) ((int)DRAGNET_KEY_##name == (int)KEY_##name)
_Static_assert(SAME_KEY(UP) && SAME_KEY(DOWN) && SAME_KEY(LEFT) && SAME_KEY(RIGHT) && SAME_KEY(USE) &&
                   SAME_KEY(PUNCH) && SAME_KEY(SHOOT) && SAME_KEY(HANDBRAKE) && SAME_KEY(WALK),
               "keys are passed on as they are");
enum { ALL_KEYS = 2 * KEY_WALK - 1 };

const char *dragnet_version(void) {
    return DRAGNET_VERSION;
}

static Scenario *scenario_of(const dragnet_options *options, Error *error) {
    Scenario *scenario = options->text ? scenario_parse(options->text, strlen(options->text), "text", error)
                                       : scenario_open(options->scenario, error);
    for (const char *const *each = options->overrides; scenario && each && *each; each++) {
        if (!scenario_override(scenario, *each, "override", error)) {
            scenario_free(scenario);
            return NULL;
        }
    }
    return scenario;
}

static bool load(dragnet_world *world, void *options, Error *error) {
    Scenario *scenario = scenario_of(options, error);
    if (!scenario || !engine_load(&world->engine, scenario, error) || !engine_start(&world->engine, error)) {
        return false;
    }
    world->label.fingerprint = snapshot_fingerprint(&world->engine);
    world->player_sight = (float)settings_find(&world->engine.settings, "police.player_sight")->value;
    return true;
}

// Numbers in scenarios and maps have a decimal point, whatever the caller's language.
static dragnet_status load_in_c_locale(dragnet_world *world, dragnet_options options, dragnet_error *error) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return call_fail(error, DRAGNET_OUT_OF_MEMORY, "out of memory");
    }
    locale_t callers = uselocale(plain);
    dragnet_status status = call_guarded(world, load, &options, error);
    uselocale(callers);
    freelocale(plain);
    return status;
}

dragnet_status dragnet_open(const dragnet_options *options, dragnet_world **world, dragnet_error *error) {
    *world = NULL;
    if (!options || !options->scenario == !options->text) {
        return call_fail(error, DRAGNET_BAD_INPUT, "give either `scenario` or `text`");
    }
    dragnet_world *made = calloc(1, sizeof *made);
    if (!made || !(made->warning_stream = open_memstream(&made->warnings, &made->warnings_size))) {
        free(made);
        return call_fail(error, DRAGNET_OUT_OF_MEMORY, "out of memory");
    }
    made->skips_digest = options->skip_digest;
    dragnet_status status = load_in_c_locale(made, *options, error);
    if (status) {
        dragnet_close(made);
        return status;
    }
    fflush(made->warning_stream);
    *world = made;
    return DRAGNET_OK;
}

void dragnet_close(dragnet_world *world) {
    if (!world) {
        return;
    }
    // Work that was abandoned may have left pointers that are not safe to follow.
    if (!world->broken) {
        engine_free(&world->engine);
    }
    fclose(world->warning_stream);
    free(world->warnings);
    free(world->events);
    free(world);
}

const char *dragnet_warnings(const dragnet_world *world) {
    return world && world->warnings ? world->warnings : "";
}

static bool reset(dragnet_world *world, void *seed, Error *error) {
    (void)error;
    engine_reset(&world->engine, *(uint64_t *)seed);
    world->label.digest = 0;
    return true;
}

dragnet_status dragnet_reset(dragnet_world *world, uint64_t seed, dragnet_error *error) {
    return call_guarded(world, reset, &seed, error);
}

static bool set_keys(dragnet_world *world, void *arguments, Error *error) {
    const InputsRow *held = arguments;
    const SetupPlayers *players = &world->engine.setup.players;
    if (held->id >= players->count || players->bot[held->id] != BOT_HUMAN) {
        return fail(error, EXIT_USAGE, "the scenario has no player %" PRIu32 " with `bot: human`", held->id);
    }
    if (held->keys > ALL_KEYS) {
        return fail(error, EXIT_USAGE, "%" PRIu32 " is no set of DRAGNET_KEY_ values", held->keys);
    }
    inputs_hold(&world->engine.frame.inputs, *held);
    return true;
}

dragnet_status dragnet_set_keys(dragnet_world *world, uint32_t player, uint32_t keys, dragnet_error *error) {
    return call_guarded(world, set_keys, &(InputsRow){.id = player, .keys = keys}, error);
}

static bool take_over(dragnet_world *world, void *arguments, Error *error) {
    uint32_t player = *(uint32_t *)arguments;
    SetupPlayers *players = &world->engine.setup.players;
    if (player >= players->count) {
        return fail(error, EXIT_USAGE, "the scenario has no player %" PRIu32, player);
    }
    players->bot[player] = BOT_HUMAN;
    world->label.fingerprint = snapshot_fingerprint(&world->engine);
    return true;
}

dragnet_status dragnet_take_over(dragnet_world *world, uint32_t player, dragnet_error *error) {
    return call_guarded(world, take_over, &player, error);
}

static void name_events(dragnet_world *world) {
    const Engine *engine = &world->engine;
    world->events =
        memory_reserve(world->events, &world->event_capacity, engine->event_count, sizeof *world->events);
    for (size_t index = 0; index < engine->event_count; index++) {
        const EventsRow *row = &engine->events[index].row;
        const char *kind = event_kind_name(engine->setup.own, row);
        world->events[index] = (dragnet_event){event_spec(row->type)->name,
                                               kind ? kind : "",
                                               engine->events[index].tick,
                                               row->player,
                                               row->actor,
                                               row->target,
                                               row->x,
                                               row->y,
                                               row->a,
                                               row->b,
                                               row->c,
                                               row->d};
    }
}

static bool step(dragnet_world *world, void *arguments, Error *error) {
    Engine *engine = &world->engine;
    uint32_t ticks = *(uint32_t *)arguments;
    if (ticks > UINT32_MAX - engine->next_tick) {
        return fail(error, EXIT_USAGE, "a world has at most %" PRIu32 " ticks", UINT32_MAX);
    }
    engine->event_count = 0;
    for (; ticks; ticks--) {
        if (!engine_step(engine, error)) {
            return false;
        }
        world->label.digest = world->skips_digest ? 0 : engine_digest_add(engine, world->label.digest);
    }
    name_events(world);
    return true;
}

dragnet_status dragnet_step(dragnet_world *world, uint32_t ticks, dragnet_error *error) {
    return call_guarded(world, step, &ticks, error);
}

typedef struct {
    void *taken;
    const void *given;
    size_t size;
} SnapshotBytes;

static bool take(dragnet_world *world, void *arguments, Error *error) {
    (void)error;
    SnapshotBytes *bytes = arguments;
    bytes->taken = snapshot_take(&world->engine, world->label, &bytes->size);
    return true;
}

dragnet_status dragnet_snapshot(dragnet_world *world, void **bytes, size_t *size, dragnet_error *error) {
    SnapshotBytes snapshot = {0};
    dragnet_status status = call_guarded(world, take, &snapshot, error);
    *bytes = snapshot.taken;
    *size = status ? 0 : snapshot.size;
    return status;
}

static bool restore(dragnet_world *world, void *arguments, Error *error) {
    const SnapshotBytes *bytes = arguments;
    return snapshot_restore(&world->engine, bytes->given, bytes->size, &world->label, error);
}

dragnet_status dragnet_restore(dragnet_world *world, const void *bytes, size_t size, dragnet_error *error) {
    return call_guarded(world, restore, &(SnapshotBytes){.given = bytes, .size = size}, error);
}

void dragnet_free(void *bytes) {
    free(bytes);
}
