// What one player is shown of a tick.
#pragma once

#include "common/wire/envelope.h"
#include "orchestrator/runs/serve/seats.h"
#include "proto/client.pb-c.h"

#define VIEW_REACH 150.0F // metres

// A copy of the part of a frame that views are made from, which outlasts the tick.
typedef struct {
    uint32_t tick;
    Bodies bodies;
    Strips strips;
    Pockets pockets;
    Suspects suspects;
} ViewSource;

void view_source_init(ViewSource *source);
void view_source_free(ViewSource *source);
void view_source_copy(ViewSource *source, const Frame *frame);

// The view's lists are in the arena.
Client__View view_make(const ViewSource *source, uint32_t player, const SeatNews *news, Arena *arena);
