// The search for a spot at which a car can be sent after a player (U2).
#pragma once

#include "services/police/book.h"

typedef struct {
    Placing placing;
    float speed;     // at which a car can safely start there
    ReasonCode snag; // if none was found
    Id watcher;      // for REASON_DISPATCH_IN_SIGHT
} SpotSearch;

// Looks between spawn_min and spawn_max from the player. Whether it found a spot.
bool spot_search_near(Book *book, const Frame *frame, uint32_t suspect, SpotSearch *search);
// Carries on a search that failed, outward from spawn_max to the end of the roads.
bool spot_search_beyond(Book *book, const Frame *frame, uint32_t suspect, SpotSearch *search);
