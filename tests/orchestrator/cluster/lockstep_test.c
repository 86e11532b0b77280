// The cluster through its own calls: the order of a tick, batches, and a change planted in every column.
#include "common/memory.h"
#include "orchestrator/cluster/cluster.h"
#include "tests/support/scene.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(lockstep, .timeout = 600);

// A scene in which, sooner or later, every table of every service has rows.
#define BUSY_SCENE                                                                                        \
    "map:\n"                                                                                              \
    "  roads: [{points: [[-900, 0], [0, 0], [900, 0]]}, {points: [[0, -400], [0, 0], [0, 400]]}]\n"       \
    "  buildings: [[[20, 10], [60, 10], [60, 40], [20, 40]]]\n"                                           \
    "  garages: [{at: [-800, -2], radius: 8}]\n"                                                          \
    "  spawns: [[-500, 8]]\n"                                                                             \
    "traffic: {cars: 6, pedestrians: 6, patrols: 1}\n"                                                    \
    "posts: [{at: [-700, -8], heading: 180}, {at: [8, 300], heading: 90}]\n"                              \
    "police: {player_sight: 20, ladder.2.roadblocks: 1, ladder.2.helicopters: 1}\n"                       \
    "players:\n"                                                                                          \
    "  - {at: [-850, -2], car: true, speed: 20, script: [{time: 0, do: go, to: [[-700, -8], [800, -2]], " \
    "speed: 20}, {time: 0.1, do: heat, amount: 800}]}\n"                                                  \
    "  - {bot: outlaw}\n"                                                                                 \
    "  - {bot: citizen}\n"                                                                                \
    "  - {at: [11, 300], script: [{time: 0, do: enter}]}\n"

typedef struct {
    Scene *scene; // gives the city and the setup, and the same world stepped in one process
    Cluster *cluster;
    Error error;
} TestCluster;

static void ignore_notice(void *context, uint32_t tick, const char *text) {
    (void)context, (void)tick, (void)text;
}

static TestCluster test_cluster_start(ClusterOptions options) {
    TestCluster test = {.scene = scene_from(BUSY_SCENE)};
    options.notice = ignore_notice;
    test.cluster = cluster_start(&options, &test.error);
    cr_assert(test.cluster && cluster_set_city(test.cluster, scene_frame(test.scene)->city, &test.error),
              "%s", test.error.message);
    return test;
}

static World *test_cluster_load(TestCluster *test, uint64_t seed) {
    Settings settings = {0};
    settings_add_all(&settings, cluster_settings(test->cluster));
    settings_find(&settings, "police.player_sight")->value = 20;
    settings_find(&settings, "police.ladder.2.roadblocks")->value = 1;
    settings_find(&settings, "police.ladder.2.helicopters")->value = 1;
    World *world =
        cluster_load(test->cluster, scene_frame(test->scene)->setup, &settings, seed, &test->error);
    settings_free(&settings);
    cr_assert_not_null(world, "%s", test->error.message);
    return world;
}

static void test_cluster_step(TestCluster *test, uint32_t ticks) {
    while (ticks && cluster_step(test->cluster, &test->error)) {
        ticks--;
    }
    cr_assert_eq(ticks, 0, "%s", test->error.message);
}

static void test_cluster_stop(TestCluster *test) {
    cluster_stop(test->cluster);
    scene_free(test->scene);
}

Test(lockstep, the_police_finish_before_the_npcs_start) {
    TestCluster test = test_cluster_start((ClusterOptions){0});
    World *world = test_cluster_load(&test, 1);
    for (uint32_t tick = 0; tick < 200; tick++) {
        test_cluster_step(&test, 1);
        scene_step(test.scene);
        // By the services' own clocks.
        const StepTiming *timing = cluster_timing(test.cluster);
        cr_assert_lt(timing->services[ROLE_POLICE].started + timing->services[ROLE_POLICE].total,
                     timing->services[ROLE_NPC].started);
        cr_assert_lt(timing->services[ROLE_NPC].started + timing->services[ROLE_NPC].total,
                     timing->services[ROLE_SIM].started);
        cr_assert_eq(world_hashes(world)->state[ROLE_NPC], scene_hash(test.scene, ROLE_NPC),
                     "tick %u: the NPCs must act on this tick's briefs", tick);
    }
    cr_assert_gt(world_frame(world)->briefs.count, 2);
    test_cluster_stop(&test);
}

Test(lockstep, D1_the_ai_hash_takes_in_the_book_and_the_npcs) {
    TickHashes hashes = {.state = {1, 2, 3, 4}};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        TickHashes changed = hashes;
        changed.state[role]++;
        cr_expect_eq(tick_hashes_ai(&changed) != tick_hashes_ai(&hashes),
                     role == ROLE_POLICE || role == ROLE_NPC);
        cr_expect_neq(digest_add(0, &changed), digest_add(0, &hashes));
    }
}

static TickHashes hashes_alone(uint64_t seed, uint32_t ticks) {
    TestCluster test = test_cluster_start((ClusterOptions){0});
    World *world = test_cluster_load(&test, seed);
    test_cluster_step(&test, ticks);
    TickHashes hashes = *world_hashes(world);
    test_cluster_stop(&test);
    return hashes;
}

static void expect_as_alone(const World *world, uint64_t seed) {
    TickHashes alone = hashes_alone(seed, world_next_tick(world));
    cr_expect_arr_eq(world_hashes(world), &alone, sizeof alone, "seed %u", (unsigned)seed);
}

Test(lockstep, worlds_join_and_leave_a_batch_and_reused_processes_remember_nothing) {
    TestCluster test = test_cluster_start((ClusterOptions){0});
    World *first = test_cluster_load(&test, 1);
    test_cluster_step(&test, 100);
    World *second = test_cluster_load(&test, 2);
    test_cluster_step(&test, 100);
    cr_assert(cluster_unload(test.cluster, first, &test.error));
    World *third = test_cluster_load(&test, 3);
    test_cluster_step(&test, 100);
    expect_as_alone(second, 2);
    expect_as_alone(third, 3);
    test_cluster_stop(&test);
}

Test(lockstep, a_batch_recovers_with_each_world_at_its_own_tick) {
    TestCluster test = test_cluster_start((ClusterOptions){.deadline = 60});
    World *old = test_cluster_load(&test, 1);
    test_cluster_step(&test, 60);
    World *young = test_cluster_load(&test, 2), *restored = test_cluster_load(&test, 1);
    test_cluster_step(&test, 30);
    const Checkpoint *checkpoint = cluster_checkpoint(test.cluster, old, &test.error);
    cr_assert(checkpoint && cluster_restore(test.cluster, restored, checkpoint, &test.error), "%s",
              test.error.message);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        kill(cluster_service(test.cluster, role)->pid, SIGKILL);
        test_cluster_step(&test, 20);
    }
    cr_expect_eq(cluster_restarts(test.cluster), ROLE_COUNT);
    expect_as_alone(old, 1);
    expect_as_alone(restored, 1);
    expect_as_alone(young, 2);
    test_cluster_stop(&test);
}

static void expect_planted_change(TestCluster *test, const Checkpoint *checkpoint, const Service *service,
                                  size_t index, uint32_t column) {
    const Table *table = table_at(scene_world(test->scene, service->role), &service->tables[index]);
    uint32_t tick = checkpoint->next_tick + 1, row = table->count - 1;
    char text[256];
    snprintf(text, sizeof text, "%u %zu %u %u\n", tick, index, column, row);
    scratch_write("plant", text);
    World *world = test_cluster_load(test, 1);
    cr_assert(cluster_restore(test->cluster, world, checkpoint, &test->error), "%s", test->error.message);
    test_cluster_step(test, 1);
    cr_assert_not(cluster_step(test->cluster, &test->error));
    const char *message = test->error.message;

    snprintf(text, sizeof text, "desync at tick %u in the %s service", tick, role_name(service->role));
    cr_assert(test->error.code == EXIT_DESYNC && contains(message, text), "%s", message);
    uint32_t ids = 0;
    while (ids < table->schema->column_count && strcmp(table->schema->columns[ids].name, "id") != 0) {
        ids++;
    }
    bool has_id = ids < table->schema->column_count;
    snprintf(text, sizeof text, "table %s, %s %.0f", service->tables[index].name, has_id ? "id" : "row",
             has_id ? table_value(table, ids, row) : row);
    cr_assert(contains(message, text), "'%s' is not in: %s", text, message);
    snprintf(text, sizeof text, "field %s: ", table->schema->columns[column].name);
    cr_assert(contains(message, text), "'%s' is not in: %s", text, message);
    snprintf(text, sizeof text, "now, %.*g as", table->schema->columns[column].type == COLUMN_f32 ? 9 : 10,
             table_value(table, column, row));
    cr_assert(contains(message, text), "'%s' is not in: %s", text, message);
    cr_assert(cluster_unload(test->cluster, world, &test->error));
}

static Checkpoint checkpoint_of(const TestCluster *test, uint32_t next_tick) {
    const Service *const all[] = {&SIM_SERVICE, &PLAYERS_SERVICE, &POLICE_SERVICE, &NPC_SERVICE};
    Checkpoint checkpoint = {.next_tick = next_tick};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        checkpoint.fingerprints[role] = cluster_service(test->cluster, role)->fingerprint;
        checkpoint.snapshots[role] =
            bundle_of(scene_world(test->scene, role), all[role]->tables, all[role]->table_count);
    }
    return checkpoint;
}

// Each table gets its changes on the first tick on which it has a row.
static void plant_in_every_column(const Service *service) {
    cr_assert_eq(chdir(scratch_path("")), 0);
    char command[32];
    snprintf(command, sizeof command, "faulty %s", role_name(service->role));
    ClusterOptions options = {0};
    options.commands[service->role] = command;
    TestCluster test = test_cluster_start(options);
    bool planted[MAX_TABLES] = {0};
    size_t left = service->table_count;
    scene_step(test.scene);
    for (uint32_t tick = 1; left && tick < 9000; tick++) {
        Checkpoint before = checkpoint_of(&test, tick);
        scene_step(test.scene);
        for (size_t index = 0; index < service->table_count; index++) {
            const Table *table = table_at(scene_world(test.scene, service->role), &service->tables[index]);
            if (!planted[index] && table->count) {
                for (uint32_t column = 0; column < table->schema->column_count; column++) {
                    expect_planted_change(&test, &before, service, index, column);
                }
                planted[index] = true;
                left--;
            }
        }
        checkpoint_free(&before);
    }
    for (size_t index = 0; index < service->table_count; index++) {
        cr_expect(planted[index], "the scene must give the table %s a row", service->tables[index].name);
    }
    test_cluster_stop(&test);
}

Test(lockstep, a_change_in_any_column_of_the_sim_is_named) {
    plant_in_every_column(&SIM_SERVICE);
}

Test(lockstep, a_change_in_any_column_of_the_police_is_named) {
    plant_in_every_column(&POLICE_SERVICE);
}

Test(lockstep, a_change_in_any_column_of_the_npcs_is_named) {
    plant_in_every_column(&NPC_SERVICE);
}

Test(lockstep, a_change_in_any_column_of_the_players_is_named) {
    plant_in_every_column(&PLAYERS_SERVICE);
}
