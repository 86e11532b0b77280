// What the officers see: S1 and S2.
#pragma once

#include "services/police/book.h"

typedef enum { LOOK_AHEAD, LOOK_ALL_AROUND } SightLook;

// The first officer who sees the body in this row, or NO_ID.
Id sight_witness(Book *book, const Frame *frame, uint32_t body, SightLook look);
// Lists who sees each wanted player, and puts what they see on the radio.
void sight_look(Book *book, const Frame *frame);
// Gives away each wanted player whose shot an officer heard, unless the police have news already (H9).
void sight_listen(Book *book, const Frame *frame);
// The first officer on duty within `reach` of the point, on its layer and with a clear line to it, or NO_ID.
// With ANY_LAYER, only the distance counts.
Id sight_officer_within(Book *book, const Frame *frame, Vec2 point, int layer, float reach);
// The player is seen no longer.
void sight_lose(Book *book, uint32_t suspect, Vec2 place);
// The rows of `sightings` that are of this player.
Rows sight_sightings_of(const Book *book, uint32_t suspect);
