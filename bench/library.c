// Plays from C the episodes that gym_steps.py plays, and prints their steps and seconds of processor time.
#include "engine/dragnet.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TICKS_PER_STEP = 6, SEEDS = 40 };

static void must(dragnet_status status, const dragnet_error *error) {
    if (status) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

// Holds the throttle down until the chase or the time is over. Gives the number of steps.
static unsigned play(dragnet_world *world, uint64_t seed) {
    dragnet_error error;
    dragnet_info info;
    must(dragnet_reset(world, seed, &error), &error);
    must(dragnet_read_info(world, &info, &error), &error);
    unsigned steps = 0;
    for (bool was_wanted = false; steps * TICKS_PER_STEP < info.duration;) {
        dragnet_player player;
        must(dragnet_step(world, TICKS_PER_STEP, &error), &error);
        must(dragnet_set_keys(world, 0, DRAGNET_KEY_UP, &error), &error);
        must(dragnet_read_player(world, 0, &player, &error), &error);
        steps++;
        if (was_wanted && player.stars == 0) {
            break;
        }
        was_wanted = player.stars > 0;
    }
    return steps;
}

int main(void) {
    dragnet_error error;
    dragnet_world *world;
    must(dragnet_open(&(dragnet_options){.scenario = "chase", .skip_digest = true}, &world, &error), &error);
    must(dragnet_take_over(world, 0, &error), &error);
    clock_t started = clock();
    unsigned steps = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        steps += play(world, seed);
    }
    printf("%u %f\n", steps, (double)(clock() - started) / CLOCKS_PER_SEC);
    dragnet_close(world);
    return 0;
}
