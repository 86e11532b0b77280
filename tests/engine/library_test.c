// The library's calls, through its one header.
#include "engine/dragnet.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

TestSuite(library, .timeout = 120);

#define MUST(call) cr_assert_eq(call, DRAGNET_OK)

static dragnet_world *open_with(const char *scenario, const char *override) {
    dragnet_world *world;
    dragnet_error error;
    dragnet_options options = {.scenario = scenario, .overrides = (const char *[]){override, NULL}};
    cr_assert_eq(dragnet_open(&options, &world, &error), DRAGNET_OK, "%s", error.message);
    return world;
}

// 0 after a failure.
static uint64_t digest_after(dragnet_world *world, uint32_t ticks) {
    dragnet_info info;
    return dragnet_step(world, ticks, NULL) || dragnet_read_info(world, &info, NULL) ? 0 : info.digest;
}

Test(library, gives_the_clusters_digest_for_downtown_whatever_the_callers_rounding) {
    json_t *run = shell_json("dragnet run downtown --set duration=20 --json");
    fesetround(FE_UPWARD);
    dragnet_world *world = open_with("downtown", "duration=20");
    dragnet_info info;
    MUST(dragnet_read_info(world, &info, NULL));
    cr_assert_eq(digest_after(world, info.duration),
                 strtoull(json_string_value(json_object_get(run, "digest")), NULL, 16));
    cr_assert_eq(fegetround(), FE_UPWARD);
    dragnet_close(world);
}

static void *play_seed(void *seed_then_digest) {
    uint64_t *value = seed_then_digest;
    dragnet_world *world;
    bool ready = !dragnet_open(&(dragnet_options){.scenario = "chase"}, &world, NULL) &&
                 !dragnet_reset(world, *value, NULL);
    *value = ready ? digest_after(world, 600) : 0;
    dragnet_close(world);
    return NULL;
}

Test(library, two_worlds_in_two_threads_do_not_disturb_each_other) {
    uint64_t alone[] = {1, 2}, together[] = {1, 2};
    pthread_t other;
    play_seed(&alone[0]);
    play_seed(&alone[1]);
    cr_assert_eq(pthread_create(&other, NULL, play_seed, &together[0]), 0);
    play_seed(&together[1]);
    pthread_join(other, NULL);
    cr_assert(alone[0] && alone[1] && alone[0] != alone[1]);
    cr_assert_arr_eq(alone, together, sizeof alone);
}

Test(library, a_reset_is_the_same_as_opening_with_the_seed) {
    dragnet_world *used = open_with("chase", "seed=1"), *fresh = open_with("chase", "seed=7");
    MUST(dragnet_step(used, 400, NULL));
    MUST(dragnet_reset(used, 7, NULL));
    cr_assert_eq(digest_after(used, 400), digest_after(fresh, 400));
    dragnet_close(used);
    dragnet_close(fresh);
}

Test(library, a_snapshot_carries_a_world_and_its_keys_into_another) {
    for (uint32_t ticks = 0; ticks <= 90; ticks += 90) {
        dragnet_world *first = open_with("play", "seed=3"), *second = open_with("play", "seed=4");
        void *bytes;
        size_t size;
        MUST(dragnet_set_keys(first, 0, DRAGNET_KEY_UP | DRAGNET_KEY_SHOOT, NULL));
        MUST(dragnet_step(first, ticks, NULL));
        MUST(dragnet_step(second, 5, NULL));
        MUST(dragnet_snapshot(first, &bytes, &size, NULL));
        MUST(dragnet_restore(second, bytes, size, NULL));
        cr_assert_eq(digest_after(first, 90), digest_after(second, 90));
        dragnet_free(bytes);
        dragnet_close(first);
        dragnet_close(second);
    }
}

Test(library, bad_input_is_refused_and_changes_nothing) {
    dragnet_world *world = open_with("chase", NULL), *other = open_with("chase", "police.sight_reach=50"),
                  *none;
    dragnet_error error;
    dragnet_table table;
    void *bytes;
    size_t size;
    cr_assert_eq(dragnet_open(&(dragnet_options){.text = "duraton: 1"}, &none, &error), DRAGNET_BAD_INPUT);
    cr_assert(!none && contains(error.message, "duraton"), "%s", error.message);
    cr_assert_eq(dragnet_open(&(dragnet_options){.text = "map: absent.osm"}, &none, NULL), DRAGNET_BAD_INPUT);
    cr_assert_eq(dragnet_set_keys(world, 0, DRAGNET_KEY_UP, NULL), DRAGNET_BAD_INPUT, "the player is a bot");
    cr_assert_eq(dragnet_read_table(world, "bodies", &table, NULL), DRAGNET_BAD_INPUT);
    MUST(dragnet_snapshot(world, &bytes, &size, NULL));
    cr_assert_eq(dragnet_restore(other, bytes, size, NULL), DRAGNET_BAD_INPUT);
    cr_assert_eq(dragnet_restore(world, bytes, size - 1, NULL), DRAGNET_BAD_INPUT);
    dragnet_close(other);
    other = open_with("chase", NULL);
    cr_assert_eq(digest_after(world, 30), digest_after(other, 30));
    dragnet_free(bytes);
    dragnet_close(world);
    dragnet_close(other);
}

Test(library, tables_and_events_tell_of_the_chase) {
    dragnet_world *world = open_with("chase", NULL);
    dragnet_player player;
    dragnet_table table;
    const dragnet_event *events;
    size_t count, rises = 0;
    MUST(dragnet_step(world, 300, NULL));
    MUST(dragnet_read_player(world, 0, &player, NULL));
    MUST(dragnet_read_table(world, "police.suspects", &table, NULL));
    const uint8_t *stars = dragnet_column_values(&table, "stars", DRAGNET_U8);
    cr_assert(table.rows == 1 && player.stars > 0 && stars[0] == player.stars);
    cr_assert_null(dragnet_column_values(&table, "stars", DRAGNET_F32));
    MUST(dragnet_read_events(world, &events, &count, NULL));
    for (size_t index = 0; index < count; index++) {
        rises += strcmp(events[index].type, "stars") == 0 && events[index].player == 0;
    }
    cr_assert_gt(rises, 0);
    MUST(dragnet_read_table(world, "city.roads", &table, NULL));
    cr_assert_gt(table.rows, 0);
    dragnet_close(world);
}

Test(library, warnings_are_kept_for_the_caller) {
    dragnet_world *world = open_with(scratch_write("empty.yaml", ""), NULL);
    cr_assert(contains(dragnet_warnings(world), "is empty"));
    dragnet_close(world);
}
