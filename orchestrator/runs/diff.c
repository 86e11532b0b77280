// Compares two stored runs.
#include "orchestrator/runs/diff.h"

#include "common/memory.h"
#include "orchestrator/runs/rerun.h"

#include <stdio.h>
#include <stdlib.h>

// What a fork copied may be the work of other services than those that it names.
static bool states_compare(Store *runs[SIDES], Role role, uint32_t tick) {
    const RunFacts *a = store_facts(runs[SIDE_A]), *b = store_facts(runs[SIDE_B]);
    return a->services[role].fingerprint == b->services[role].fingerprint && tick >= a->fork_tick &&
           tick >= b->fork_tick;
}

static bool compare_hashes(Store *runs[SIDES], Diff *diff, Error *error) {
    uint32_t first_a = store_facts(runs[SIDE_A])->first_tick, first_b = store_facts(runs[SIDE_B])->first_tick;
    uint32_t first = first_a > first_b ? first_a : first_b;
    if (first > 0 && first >= diff->shared_ticks) {
        return fail(error, EXIT_USAGE, "%s and %s have no tick in common", store_folder(runs[SIDE_A]),
                    store_folder(runs[SIDE_B]));
    }
    for (uint32_t tick = first; tick < diff->shared_ticks && !diff->parted; tick++) {
        TickHashes a, b;
        if (!store_hashes(runs[SIDE_A], tick, &a, error) || !store_hashes(runs[SIDE_B], tick, &b, error)) {
            return false;
        }
        bool by_state[ROLE_COUNT];
        for (Role role = 0; role < ROLE_COUNT; role++) {
            by_state[role] = states_compare(runs, role, tick);
        }
        Role role = hashes_first_difference(&a, &b, by_state);
        if (role != ROLE_COUNT) {
            *diff = (Diff){.shared_ticks = diff->shared_ticks,
                           .parted = true,
                           .tick = tick,
                           .role = role,
                           .by_state = by_state[role]};
        }
    }
    return true;
}

// Run A's events are gathered, and run B's then walk along them.
typedef struct {
    Diff *diff;
    DiffEvent *items;
    size_t count, capacity, matched;
} EventWalk;

static bool gather_event(void *context, uint32_t tick, const EventsRow *event) {
    EventWalk *walk = context;
    if (tick >= walk->diff->shared_ticks) {
        return false;
    }
    MEMORY_APPEND(walk->items, walk->count, walk->capacity, (DiffEvent){true, tick, *event});
    return true;
}

static bool events_equal(const EventsRow *a, const EventsRow *b) {
#define AND_EQUAL(type, name) &&a->name == b->name
    return true EVENT_COLUMNS(AND_EQUAL);
}

static bool match_event(void *context, uint32_t tick, const EventsRow *event) {
    EventWalk *walk = context;
    if (walk->matched < walk->count && walk->items[walk->matched].tick == tick &&
        events_equal(&walk->items[walk->matched].row, event)) {
        walk->matched++;
        return true;
    }
    walk->diff->events[SIDE_B] = (DiffEvent){tick < walk->diff->shared_ticks, tick, *event};
    return false;
}

static bool compare_events(Store *runs[SIDES], Diff *diff, Error *error) {
    EventWalk walk = {.diff = diff};
    bool ok = store_visit_events(runs[SIDE_A], diff->tick, gather_event, &walk, error) &&
              store_visit_events(runs[SIDE_B], diff->tick, match_event, &walk, error);
    if (walk.matched < walk.count) {
        diff->events[SIDE_A] = walk.items[walk.matched];
    }
    free(walk.items);
    return ok;
}

bool diff_stored(Store *runs[SIDES], Diff *diff, Error *error) {
    uint32_t a = store_progress(runs[SIDE_A])->ticks, b = store_progress(runs[SIDE_B])->ticks;
    *diff = (Diff){.shared_ticks = a < b ? a : b};
    return compare_hashes(runs, diff, error) && (!diff->parted || compare_events(runs, diff, error));
}

// Leaves `state` zeroed, and says why, if the run does not come out as it was stored.
static bool remake_state(Store *run, const ClusterOptions *options, const char *flag, uint32_t tick,
                         StoredCheckpoint *state, Error *error) {
    Runner runner = {0};
    bool started = rerun_open(&runner, run, options, flag, error);
    bool made = started && rerun_seek(&runner, tick + 1, error) && runner_inspect(&runner, state, error);
    if (runner.parted) {
        fprintf(stderr, "%s does not come out the same when run again: its %s service differs at tick %u.\n",
                store_folder(run), role_name(runner.parted_role), world_frame(runner.played.world)->tick);
    } else if (started && !made && error->code != EXIT_INTERRUPTED) {
        fprintf(stderr, "%s cannot be run again: %s\n", store_folder(run), error->message);
    }
    runner_close(&runner);
    return made || (started && error->code != EXIT_INTERRUPTED);
}

// The first checkpoint from `next_tick` on that both runs have. Either is left zeroed if there is none.
static bool find_shared_checkpoint(Store *runs[SIDES], uint32_t next_tick, StoredCheckpoint states[SIDES],
                                   Error *error) {
    for (int side = SIDE_A;; side = !side) {
        stored_checkpoint_free(&states[side]);
        if (!store_later_checkpoint(runs[side], next_tick, &states[side], error)) {
            return false;
        }
        next_tick = states[side].checkpoint.next_tick;
        if (next_tick == 0 || next_tick == states[!side].checkpoint.next_tick) {
            return true;
        }
    }
}

bool diff_field(Store *runs[SIDES], const ClusterOptions options[SIDES], Diff *diff, Error *error) {
    StoredCheckpoint states[SIDES] = {0};
    const Checkpoint *a = &states[SIDE_A].checkpoint, *b = &states[SIDE_B].checkpoint;
    bool ok =
        remake_state(runs[SIDE_A], &options[SIDE_A], "--a-service", diff->tick, &states[SIDE_A], error) &&
        remake_state(runs[SIDE_B], &options[SIDE_B], "--b-service", diff->tick, &states[SIDE_B], error);
    if (ok && (a->next_tick == 0 || b->next_tick == 0)) {
        ok = find_shared_checkpoint(runs, diff->tick + 1, states, error);
    }
    if (ok && a->next_tick > 0 && a->next_tick == b->next_tick) {
        diff->field_tick = a->next_tick - 1;
        diff->has_field = snapshots_differ(a->snapshots[diff->role], b->snapshots[diff->role], diff->role,
                                           !diff->by_state, &diff->field);
    }
    stored_checkpoint_free(&states[SIDE_A]);
    stored_checkpoint_free(&states[SIDE_B]);
    return ok;
}
