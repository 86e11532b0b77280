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
    "posts: [{at: [-700, -8], heading: 180}]\n"                                                           \
    "police: {player_sight: 20}\n"                                                                        \
    "players:\n"                                                                                          \
    "  - {at: [-850, -2], car: true, speed: 20, script: [{time: 0, do: go, to: [[-700, -8], [800, -2]], " \
    "speed: 20}, {time: 0.1, do: heat, amount: 800}]}\n"                                                  \
    "  - {bot: outlaw}\n"                                                                                 \
    "  - {bot: citizen}\n"

typedef struct {
    Scene *scene; // gives the city and the setup, and the same world stepped in one process
    Cluster *cluster;
    Error error;
} Rig;

static void ignore_notice(void *context, uint32_t tick, const char *text) {
    (void)context, (void)tick, (void)text;
}

static Rig rig_start(ClusterOptions options) {
    Rig rig = {.scene = scene_from(BUSY_SCENE)};
    options.notice = ignore_notice;
    rig.cluster = cluster_start(&options, &rig.error);
    cr_assert(rig.cluster && cluster_set_city(rig.cluster, scene_frame(rig.scene)->city, &rig.error), "%s",
              rig.error.message);
    return rig;
}

static World *rig_load(Rig *rig, uint64_t seed) {
    Settings settings = {0};
    settings_add_all(&settings, cluster_settings(rig->cluster));
    settings_find(&settings, "police.player_sight")->value = 20;
    World *world = cluster_load(rig->cluster, scene_frame(rig->scene)->setup, &settings, seed, &rig->error);
    settings_free(&settings);
    cr_assert_not_null(world, "%s", rig->error.message);
    return world;
}

static void rig_step(Rig *rig, uint32_t ticks) {
    while (ticks && cluster_step(rig->cluster, &rig->error)) {
        ticks--;
    }
    cr_assert_eq(ticks, 0, "%s", rig->error.message);
}

static void rig_stop(Rig *rig) {
    cluster_stop(rig->cluster);
    scene_free(rig->scene);
}

Test(lockstep, the_police_finish_before_the_npcs_start) {
    Rig rig = rig_start((ClusterOptions){0});
    World *world = rig_load(&rig, 1);
    for (uint32_t tick = 0; tick < 200; tick++) {
        rig_step(&rig, 1);
        scene_step(rig.scene);
        // By the services' own clocks.
        const StepTiming *timing = cluster_timing(rig.cluster);
        cr_assert_lt(timing->services[ROLE_POLICE].started + timing->services[ROLE_POLICE].total,
                     timing->services[ROLE_NPC].started);
        cr_assert_lt(timing->services[ROLE_NPC].started + timing->services[ROLE_NPC].total,
                     timing->services[ROLE_SIM].started);
        cr_assert_eq(world_hashes(world)->state[ROLE_NPC], scene_hash(rig.scene, ROLE_NPC),
                     "tick %u: the NPCs must act on this tick's briefs", tick);
    }
    cr_assert_gt(world_frame(world)->briefs.count, 2);
    rig_stop(&rig);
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
    Rig rig = rig_start((ClusterOptions){0});
    World *world = rig_load(&rig, seed);
    rig_step(&rig, ticks);
    TickHashes hashes = *world_hashes(world);
    rig_stop(&rig);
    return hashes;
}

static void expect_as_alone(const World *world, uint64_t seed) {
    TickHashes alone = hashes_alone(seed, world_next_tick(world));
    cr_expect_arr_eq(world_hashes(world), &alone, sizeof alone, "seed %u", (unsigned)seed);
}

Test(lockstep, worlds_join_and_leave_a_batch_and_reused_processes_remember_nothing) {
    Rig rig = rig_start((ClusterOptions){0});
    World *first = rig_load(&rig, 1);
    rig_step(&rig, 100);
    World *second = rig_load(&rig, 2);
    rig_step(&rig, 100);
    cr_assert(cluster_unload(rig.cluster, first, &rig.error));
    World *third = rig_load(&rig, 3);
    rig_step(&rig, 100);
    expect_as_alone(second, 2);
    expect_as_alone(third, 3);
    rig_stop(&rig);
}

Test(lockstep, a_batch_recovers_with_each_world_at_its_own_tick) {
    Rig rig = rig_start((ClusterOptions){.deadline = 60});
    World *old = rig_load(&rig, 1);
    rig_step(&rig, 60);
    World *young = rig_load(&rig, 2), *restored = rig_load(&rig, 1);
    rig_step(&rig, 30);
    const Checkpoint *checkpoint = cluster_checkpoint(rig.cluster, old, &rig.error);
    cr_assert(checkpoint && cluster_restore(rig.cluster, restored, checkpoint, &rig.error), "%s",
              rig.error.message);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        kill(cluster_service(rig.cluster, role)->pid, SIGKILL);
        rig_step(&rig, 20);
    }
    cr_expect_eq(cluster_restarts(rig.cluster), ROLE_COUNT);
    expect_as_alone(old, 1);
    expect_as_alone(restored, 1);
    expect_as_alone(young, 2);
    rig_stop(&rig);
}

static void expect_planted_change(Rig *rig, const Checkpoint *checkpoint, const Service *service,
                                  size_t index, uint32_t column) {
    const Table *table = table_at(scene_world(rig->scene, service->role), &service->tables[index]);
    uint32_t tick = checkpoint->next_tick + 1, row = table->count - 1;
    char text[256];
    snprintf(text, sizeof text, "%u %zu %u %u\n", tick, index, column, row);
    scratch_write("plant", text);
    World *world = rig_load(rig, 1);
    cr_assert(cluster_restore(rig->cluster, world, checkpoint, &rig->error), "%s", rig->error.message);
    rig_step(rig, 1);
    cr_assert_not(cluster_step(rig->cluster, &rig->error));
    const char *message = rig->error.message;

    snprintf(text, sizeof text, "desync at tick %u in the %s service", tick, role_name(service->role));
    cr_assert(rig->error.code == EXIT_DESYNC && contains(message, text), "%s", message);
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
    cr_assert(cluster_unload(rig->cluster, world, &rig->error));
}

static Checkpoint checkpoint_of(const Rig *rig, uint32_t next_tick) {
    const Service *const all[] = {&SIM_SERVICE, &PLAYERS_SERVICE, &POLICE_SERVICE, &NPC_SERVICE};
    Checkpoint checkpoint = {.next_tick = next_tick};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        checkpoint.fingerprints[role] = cluster_service(rig->cluster, role)->fingerprint;
        checkpoint.snapshots[role] =
            bundle_of(scene_world(rig->scene, role), all[role]->tables, all[role]->table_count);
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
    Rig rig = rig_start(options);
    bool planted[MAX_TABLES] = {0};
    size_t left = service->table_count;
    scene_step(rig.scene);
    for (uint32_t tick = 1; left && tick < 9000; tick++) {
        Checkpoint before = checkpoint_of(&rig, tick);
        scene_step(rig.scene);
        for (size_t index = 0; index < service->table_count; index++) {
            const Table *table = table_at(scene_world(rig.scene, service->role), &service->tables[index]);
            if (!planted[index] && table->count) {
                for (uint32_t column = 0; column < table->schema->column_count; column++) {
                    expect_planted_change(&rig, &before, service, index, column);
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
    rig_stop(&rig);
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
