// The front end for people with a browser: the live view, whose pages take seats as clients do.
#pragma once

#include "orchestrator/runs/serve/front_end.h"
#include "orchestrator/web/live/live.h"

// Start with a zeroed one.
typedef struct {
    Live *live;
    uint32_t match_count;
    struct PageSeats *matches;
    Seating *seatings;
} Browsers;

// It adds the address `play`, and borrows `browsers`.
FrontEnd browsers_front_end(Browsers *browsers);
