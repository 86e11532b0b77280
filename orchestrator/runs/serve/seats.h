// The seats of a server's matches: who has joined, the keys that they hold, and their arrests.
//
// A front end may call from any thread, and no call waits for a tick. What it asks for takes effect in the
// next tick, whose stored inputs have a row for each seat that is taken.
#pragma once

#include "common/model/frame.h"

#include <jansson.h>

#define ANY_MATCH UINT32_MAX
// With no call for its ticket, a seat's keys are let go after the first, and its player leaves after the
// second.
#define SEAT_KEYS_SECONDS 2.0
#define SEAT_HOLD_SECONDS 30.0

// A seat with more arrests than this that are not acknowledged is given up.
enum { MOST_PENDING_ARRESTS = 64 };

// The right to one seat. It outlasts a connection, a restart of the match, and a restart of the server.
typedef struct {
    uint32_t match, player;
    uint64_t secret[2];
} Ticket;

typedef struct {
    uint32_t number; // from 1, for each ticket
    uint32_t tick, stars, fine;
    ArrestCause cause;
    bool died; // it is no arrest, but a fine for going down while wanted: `stars` and `cause` are 0
} SeatArrest;

typedef struct {
    bool has_left;     // no arrest will follow these
    uint64_t sequence; // of the last controls that the latest frame shows
    uint32_t arrest_count;
    SeatArrest arrests[MOST_PENDING_ARRESTS]; // all that are not acknowledged, oldest first
} SeatNews;

typedef struct Seats Seats;

// ANY_MATCH is the first with a free seat. Fails, with a cause for the client, if there is none.
bool seats_join(Seats *seats, uint32_t match, Ticket *ticket, Error *error);
// These are false for a ticket that is not good, or no longer.
//
// Holds `keys` from the next tick on. One that is let go again before that tick still counts in it.
bool seats_control(Seats *seats, const Ticket *ticket, uint32_t keys, uint64_t sequence);
// Forgets the arrests up to number `received`, and keeps the seat. So a client that reconnects, and says how
// many it has had, gets each once.
bool seats_acknowledge(Seats *seats, const Ticket *ticket, uint32_t received);
// It does not count as a sign of the client's life.
bool seats_news(Seats *seats, const Ticket *ticket, SeatNews *news);
// The ticket stays good until the player has gone and their last arrest is acknowledged, and for a second.
bool seats_leave(Seats *seats, const Ticket *ticket);

// The rest is for the server, on the thread of its ticks.

// Each match has a seat for each player of the setup who joins by input.
Seats *seats_new(const Setup *setup, uint32_t match_count);
void seats_free(Seats *seats);
// No one may join from now on.
void seats_close(Seats *seats);
uint32_t seats_taken(Seats *seats, uint32_t match);
// Gives the match's inputs for its next tick. `now` is by clock_seconds.
void seats_fill_inputs(Seats *seats, uint32_t match, double now, Inputs *inputs);
// Takes in the frame that came of them. True if it has an arrest, which is news only after seats_announce.
bool seats_note_frame(Seats *seats, uint32_t match, const Frame *frame);
void seats_announce(Seats *seats, uint32_t match);
// The tickets and their arrests, which the caller owns; NULL if they have not changed since the last call.
json_t *seats_changes(Seats *seats, uint32_t match);
// Takes those back, and skips what makes no sense.
void seats_restore(Seats *seats, uint32_t match, json_t *saved);
