// Where two stored runs part: the tick, the service, the field, and the first event that differs.
#pragma once

#include "orchestrator/store/store.h"

enum { SIDE_A, SIDE_B, SIDES };

typedef struct {
    bool exists;
    uint32_t tick;
    EventsRow row;
} DiffEvent;

typedef struct {
    uint32_t shared_ticks;
    bool parted; // if not, the rest is zero
    uint32_t tick;
    Role role;
    bool by_state; // false for two implementations, of which only the public tables compare
    // The first events that are not the same. Neither exists if all are, and one does not if its run has no
    // more.
    DiffEvent events[SIDES];

    bool has_field;
    uint32_t
        field_tick; // after `tick` if the runs could not be made again, and stored checkpoints were compared
    Difference field;
} Diff;

// All but the field, from what is stored.
bool diff_stored(Store *runs[SIDES], Diff *diff, Error *error);
// Finds the field, by running both from their checkpoints. A run that needs a service which is not given is
// EXIT_USAGE. Any other reason why one cannot be made again goes to standard error.
bool diff_field(Store *runs[SIDES], const ClusterOptions options[SIDES], Diff *diff, Error *error);
