// The library's handle, and how each of its calls is kept from harming the process.
#pragma once

#include "engine/dragnet.h"
#include "engine/snapshot.h"

#include <stdio.h>

struct dragnet_world {
    Engine engine;
    dragnet_status broken; // DRAGNET_OK while it can be used
    bool skips_digest;
    float player_sight;
    SnapshotLabel label;
    dragnet_event *events;
    size_t event_capacity;
    FILE *warning_stream;
    char *warnings;
    size_t warnings_size;
};

// A failure with EXIT_USAGE must leave the world as it was. Any other breaks it.
typedef bool CallWork(dragnet_world *world, void *arguments, Error *error);

// Runs `work` guarded, and with the default floating-point modes, whatever the caller's are.
dragnet_status call_guarded(dragnet_world *world, CallWork *work, void *arguments, dragnet_error *error);
// For a call that cannot allocate: whether the world can be used.
dragnet_status call_check(const dragnet_world *world, dragnet_error *error);
// Writes the message and gives `status`.
dragnet_status call_fail(dragnet_error *error, dragnet_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
