// Takes a server's matches up where an earlier server on its folder left them.
#include "common/memory.h"
#include "orchestrator/path.h"
#include "orchestrator/runs/runner.h"
#include "orchestrator/runs/serve/state.h"

#include <stdlib.h>

static bool bundles_match(Bundle *a, Bundle *b) {
    bool same = bundle_hash(a) == bundle_hash(b);
    bundle_free(a);
    bundle_free(b);
    return same;
}

static bool is_resumable(const MatchServer *server, const Match *match, Store *store, Error *cause) {
    const City *city = store_city(store, cause);
    if (!city) {
        return false;
    }
    // A match's seed rises by this much at each new start.
    if ((store_facts(store)->seed - match->seed) % MOST_MATCHES != 0 ||
        !bundles_match(bundle_of_city(city), bundle_of_city(&server->city)) ||
        !bundles_match(bundle_of(store_setup(store), SETUP_TABLES, SETUP_TABLE_COUNT),
                       bundle_of(&server->setup, SETUP_TABLES, SETUP_TABLE_COUNT))) {
        return fail(cause, EXIT_USAGE, "it has another map, seed, traffic or players");
    }
    return store_progress(store)->state != RUN_FAILED || fail(cause, EXIT_USAGE, "it ended in a fault");
}

// The run's own values, as far as today's services take them.
static void take_stored_settings(Settings *settings, const Store *store) {
    for (Setting *setting = settings->items; setting != settings->items + settings->count; setting++) {
        const Setting *stored = settings_find(store_settings(store), setting->name);
        if (stored && stored->value >= setting->minimum && stored->value <= setting->maximum) {
            setting->value = stored->value;
        }
    }
}

// Leaves the cluster with no world, and fit for use.
static bool clear_cluster(Cluster *cluster, World *world, bool has_failed, Error *error) {
    return (!has_failed || cluster_find_faults(cluster, false, error)) &&
           (!world || cluster_unload(cluster, world, error));
}

// Moves `state` on from the run's last checkpoint to its last tick, if the services still give its hashes.
// `is_usable` is false if they cannot even take the checkpoint.
static bool run_to_end(MatchServer *server, Store *store, StoredCheckpoint *state, bool *is_usable,
                       Error *cause, Error *error) {
    Runner runner = {.cluster = server->cluster, .source = store, .checked = true};
    table_init(&runner.inputs.table, inputs_schema());
    settings_add_all(&runner.settings, &server->settings);
    take_stored_settings(&runner.settings, store);
    bool ran = *is_usable = runner_load(&runner, &server->setup, store_facts(store)->seed, state, cause);
    while (ran && world_next_tick(runner.played.world) < store_progress(store)->ticks) {
        ran = runner_step(&runner, NULL, cause);
    }
    StoredCheckpoint end;
    if (ran && world_next_tick(runner.played.world) > 0 && (ran = runner_save(&runner, &end, cause))) {
        stored_checkpoint_free(state);
        *state = end;
    }
    bool ok = clear_cluster(server->cluster, runner.played.world, !ran, error);
    runner.cluster = NULL;
    runner_close(&runner);
    return ok;
}

// Leaves `state` zeroed if the match must start afresh.
static bool find_state(MatchServer *server, Match *match, StoredCheckpoint *state, Error *error) {
    Error cause;
    Store *store = NULL;
    // A kill may leave a run that was never committed.
    for (size_t skipped = 0; !store && skipped < 2; skipped++) {
        free(match->run);
        match->run = archive_latest_run(server->archive, match->number, skipped);
        store = match->run ? store_open(match->run, &cause) : NULL;
    }
    bool is_usable = store && is_resumable(server, match, store, &cause) &&
                     store_checkpoint(store, store_progress(store)->ticks, state, &cause);
    bool ok = !is_usable || run_to_end(server, store, state, &is_usable, &cause, error);
    if (ok && is_usable) {
        match->seed = store_facts(store)->seed;
        match->next_tick = state->checkpoint.next_tick;
        bool is_whole = match->next_tick == store_progress(store)->ticks;
        serve_log(is_whole ? LOG_INFO : LOG_WARNING, "match_resumed", match_fields(match),
                  "The match goes on from the %s of %s%s%s.", is_whole ? "end" : "last checkpoint",
                  match->run, is_whole ? "" : ", after ", is_whole ? "" : cause.message);
    } else if (ok && match->run) {
        stored_checkpoint_free(state);
        serve_log(LOG_WARNING, "match_not_resumed", match_fields(match),
                  "The match starts afresh, and not from %s: %s.", match->run, cause.message);
    }
    store_close(store);
    return ok;
}

static void restore_seats(MatchServer *server, uint32_t match) {
    json_t *saved = archive_load(server->archive, path_of(SEATS_FILE, match).text);
    seats_restore(server->served.seats, match, saved);
    json_decref(saved);
}

// A step is of all loaded worlds, so each is run to its end alone before any is loaded to stay.
bool resume_matches(MatchServer *server, Error *error) {
    uint32_t count = server->options->matches;
    StoredCheckpoint *states = memory_zeroed(count, sizeof *states);
    bool ok = true;
    for (uint32_t number = 0; ok && number < count; number++) {
        ok = find_state(server, &server->matches[number], &states[number], error);
    }
    for (uint32_t number = 0; number < count; number++) {
        ok = ok && match_load(server, &server->matches[number], &states[number], error);
        stored_checkpoint_free(&states[number]);
        restore_seats(server, number);
    }
    free(states);
    return ok;
}
