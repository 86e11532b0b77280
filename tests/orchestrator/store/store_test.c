// Reading stored runs: the fixture of format 1, sound and damaged.
#include "common/random.h"
#include "orchestrator/store/store.h"
#include "tests/support/small_run.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define FIXTURE "\"$DRAGNET_SOURCE/tests/release/format1/city\""

static void copy_fixture(void) {
    shell_ok("mkdir -p run && cp " FIXTURE "/run.db run");
}

TestSuite(store, .init = copy_fixture, .timeout = 600);

static Store *open_fixture(void) {
    Error error;
    Store *store = store_open_verified(scratch_path("run"), &error);
    cr_assert_not_null(store, "%s", error.message);
    return store;
}

Test(store, the_views_give_sql_what_the_commands_print) {
    shell_ok("dragnet hashes run | jq -r '[.tick, .sim, .police, .npc, .players, .ai] | join(\"|\")' >a && "
             "sqlite3 run/run.db 'SELECT * FROM hashes' | cmp - a");
    shell_ok("dragnet events run | jq -r '[.tick, .type, .player, .cause] | join(\"|\")' >a && grep -q "
             "'stars|0|crime' a && "
             "sqlite3 run/run.db \"SELECT tick, type, player, fields ->> 'cause' FROM events\" | cmp - a");
    cr_expect_str_eq(
        shell_ok("sqlite3 run/run.db \"SELECT value FROM settings WHERE name = 'police.sight_reach'\""),
        "80.0\n");
}

Test(store, a_frame_is_the_same_in_order_and_at_random) {
    enum { TICKS = 200 };
    Store *store = open_fixture();
    uint64_t bodies[TICKS] = {0};
    Error error;
    const Frame *frame = NULL;
    while (store_next_frame(store, &frame, &error) && frame) {
        for (uint32_t tick = frame->tick; tick < TICKS; tick++) {
            bodies[tick] = table_hash(&frame->bodies.table);
        }
    }
    cr_assert_gt(store_progress(store)->frames, 100, "the frames must pass a key frame");
    for (uint32_t trial = 0; trial < 200; trial++) {
        uint32_t tick = random_below(1, 0, 0, trial, TICKS);
        cr_assert(store_frame_at(store, tick, &frame, &error));
        cr_assert_eq(table_hash(&frame->bodies.table), bodies[tick], "tick %u", tick);
    }
    store_close(store);
}

Test(store, a_checkpoint_hashes_to_its_tick) {
    Store *store = open_fixture();
    StoredCheckpoint stored;
    TickHashes hashes;
    Error error;
    cr_assert(store_checkpoint(store, 199, &stored, &error) && store_hashes(store, 99, &hashes, &error));
    cr_assert_eq(stored.checkpoint.next_tick, 100);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        cr_expect_eq(bundle_hash(stored.checkpoint.snapshots[role]), hashes.state[role]);
    }
    stored_checkpoint_free(&stored);
    store_close(store);
}

static void expect_all_refuse(const char *text) {
    static const char *const COMMANDS[] = {"events run",      "trace run",       "hashes run", "replay run",
                                           "report run",      "why run",         "check run",  "diff run run",
                                           "fork run --at 1", "run --resume run"};
    for (size_t index = 0; index < sizeof COMMANDS / sizeof *COMMANDS; index++) {
        Outcome outcome = shell("dragnet %s", COMMANDS[index]);
        EXPECT_FAILURE(outcome, 2, text);
        cr_expect_str_empty(outcome.out, "%s", COMMANDS[index]);
    }
}

Test(store, a_newer_format_is_refused_by_name) {
    shell_ok("sqlite3 run/run.db 'PRAGMA user_version = 99'");
    expect_all_refuse("format 99, which is newer");
}

Test(store, damage_is_called_damage_by_every_command) {
    static const char *const HARMS[] = {
        "truncate -s 0 run/run.db",
        "truncate -s 20000 run/run.db",
        "echo 'not a database, but long enough to be taken for one' >run/run.db",
        "sqlite3 run/run.db 'UPDATE ticks SET police = police + 1 WHERE tick = 50'",
        "sqlite3 run/run.db 'DELETE FROM ticks WHERE tick = 50'",
        "sqlite3 run/run.db 'DELETE FROM event_rows WHERE number = 2'",
        "sqlite3 run/run.db 'DELETE FROM frames WHERE number = 7'",
        "sqlite3 run/run.db 'UPDATE checkpoints SET npc = sim'",
        "sqlite3 run/run.db 'DROP TABLE notices'",
    };
    for (size_t index = 0; index < sizeof HARMS / sizeof *HARMS; index++) {
        copy_fixture();
        shell_ok("%s", HARMS[index]);
        expect_all_refuse("run/run.db is damaged");
    }
}

static bool hash_event(void *context, uint32_t tick, const EventsRow *event) {
    uint64_t *hash = context;
    *hash = hash_combine(
        (uint64_t[]){*hash, tick, event->type, event->actor, (uint64_t)(int64_t)(event->x * 1000)}, 5);
    return true;
}

// False if any of it cannot be read.
static bool hash_run(const char *folder, uint64_t *hash, Error *error) {
    *hash = 0;
    Store *store = store_open_verified(folder, error);
    bool ok = store && store_city(store, error) && store_visit_events(store, 0, hash_event, hash, error);
    for (uint32_t tick = 0; ok && tick < store_progress(store)->ticks; tick++) {
        TickHashes hashes;
        const Frame *frame = NULL;
        ok = store_hashes(store, tick, &hashes, error) && store_next_frame(store, &frame, error);
        *hash = ok ? digest_add(*hash + (frame ? table_hash(&frame->bodies.table) : 0), &hashes) : 0;
    }
    store_close(store);
    return ok;
}

static void flip_bit(FILE *file, long place, uint32_t bit) {
    fseek(file, place, SEEK_SET);
    int byte = fgetc(file);
    fseek(file, place, SEEK_SET);
    fputc(byte ^ 1 << bit, file);
    fflush(file);
}

Test(store, no_flipped_bit_gives_a_wrong_answer) {
    enum { TRIALS = 1000 };
    uint64_t sound, found;
    Error error;
    cr_assert(hash_run(scratch_path("run"), &sound, &error));
    FILE *file = fopen(scratch_path("run/run.db"), "r+");
    fseek(file, 0, SEEK_END);
    uint32_t size = (uint32_t)ftell(file), refusals = 0;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        long place = random_below(1, 0, 0, trial, size);
        flip_bit(file, place, trial % 8);
        bool opened = hash_run(scratch_path("run"), &found, &error);
        refusals += !opened;
        cr_assert(opened ? found == sound : error.code == EXIT_USAGE && contains(error.message, "damaged"),
                  "byte %ld: %s", place, error.message);
        flip_bit(file, place, trial % 8);
    }
    fclose(file);
    cr_expect_gt(refusals, TRIALS / 2);
}

// Root may write anywhere, unless it gives that up.
#define UNPRIVILEGED "$([ $(id -u) != 0 ] || echo setpriv --bounding-set=-dac_override) "

static void kill_a_run(void) {
    small_scenario();
    shell(SHELL_HELPERS "dragnet run small.yaml --realtime --check chain --out cut >/dev/null & run=$!\n"
                        "await 'ticking cut'; kill -KILL $run; wait");
}

Test(store, a_run_opens_in_a_read_only_folder) {
    kill_a_run();
    shell_ok("cp -r cut bare && rm bare/run.db-shm && dragnet hashes run >run.txt && cp -r cut copy && "
             "dragnet hashes copy >cut.txt && cp cut.txt bare.txt && chmod -R a-w run cut bare");
    Outcome outcome = shell("for run in run cut bare; do " UNPRIVILEGED
                            "dragnet hashes $run | cmp - $run.txt || exit; done");
    shell_ok("chmod -R u+w run cut bare");
    cr_expect_eq(outcome.code, 0, "%s", outcome.err);
}

Test(store, a_run_that_was_copied_without_its_log_says_so) {
    kill_a_run();
    Outcome outcome = shell("cp cut/run.db run && dragnet hashes run");
    cr_expect(contains(outcome.err, "run.db-wal"), "%s", outcome.err);
}
