// What would end a service's process only breaks one world of the library.
#include "common/memory.h"
#include "engine/call.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

// A broken world's memory is given up, which the leak checker must not count.
static Engine abandoned;

static void break_invariant(void *world, const Frame *frame) {
    INVARIANT(!world && !frame);
}

static void expect_broken_by(void (*tick)(void *, const Frame *), dragnet_status status, const char *words) {
    dragnet_world *world;
    dragnet_error error;
    cr_assert_eq(dragnet_open(&(dragnet_options){.scenario = "chase"}, &world, NULL), DRAGNET_OK);
    Service faulty = NPC_SERVICE;
    faulty.tick = tick;
    world->engine.hosts[ROLE_NPC].service = &faulty;
    cr_assert_eq(dragnet_step(world, 1, &error), status);
    cr_assert(contains(error.message, words), "%s", error.message);
    cr_assert_eq(dragnet_reset(world, 1, NULL), status);
    abandoned = world->engine;
    dragnet_close(world);
}

Test(call, a_broken_invariant_is_returned) {
    expect_broken_by(break_invariant, DRAGNET_BUG, "a bug in Dragnet");
}

// The sanitizers end the process themselves at such a request.
#ifndef DRAGNET_SANITIZED
static void ask_too_much(void *world, const Frame *frame) {
    (void)world;
    (void)frame;
    memory_zeroed(SIZE_MAX / 4, 1);
}

Test(call, a_failed_allocation_is_returned) {
    expect_broken_by(ask_too_much, DRAGNET_OUT_OF_MEMORY, "out of memory");
}
#endif
