// Where the tick loop and the browsers meet: the pace, the keys, and the latest tick.
//
// Any thread may call. The room is locked only to copy, never across a socket or a sleep, and it keeps no
// queue for a browser: one that falls behind gets the latest frame when it next asks.
#pragma once

#include "orchestrator/cluster/cluster.h"
#include "orchestrator/web/live/message.h"
#include "orchestrator/web/live/seating.h"
#include "orchestrator/web/report/frame_packer.h"

enum { ROOM_MOST_GUESTS = 16, ROOM_MESSAGES_A_SECOND = 200 };
// A guest who is silent for this long holds no key.
#define ROOM_SILENT_SECONDS 2.0
// The pause and the speed outlast the last guest by this long, so that a page can reload or reconnect.
#define ROOM_EMPTY_SECONDS 10.0
// How much of the past a guest who joins late is told.
enum { ROOM_KEPT_EVENTS = 20000, ROOM_KEPT_HEAT = 200000 };

typedef struct {
    uint32_t player, tick;
    int32_t heat;
    uint8_t stars, seen;
} HeatChange;

typedef struct Room Room;
typedef struct Guest Guest;

// `setup` is borrowed.
Room *room_new(const Setup *setup);
void room_free(Room *room);
// Makes it a served match's, whose pace no guest can change. `seating` is borrowed.
void room_use_seating(Room *room, const Seating *seating);

// Takes over the data for the page. A page that has earlier data loads itself again.
void room_describe(Room *room, json_t *data);
// A copy, which the caller owns.
json_t *room_description(Room *room);
bool room_has_guests(Room *room);

// NULL if the room is full. Here and below, `now` is clock_seconds().
Guest *room_enter(Room *room, double now);
// Frees the guest's player, unless they have a seat, which waits for their page. After ROOM_EMPTY_SECONDS
// with no guest, the run goes on in real time.
void room_leave(Room *room, Guest *guest, double now);
// False, and no effect, if the guest is sending too many.
bool room_hear(Room *room, Guest *guest, Message message, double now);
// How things stand, with the events and Heat that are new to the guest (viewer/live/connection.js). If there
// is a frame that the guest has not had, it is appended to `frame`.
json_t *room_news(Room *room, Guest *guest, Bytes *frame);

// Returns when the next tick is due, or interrupt_requested().
void room_wait(Room *room);
// Makes `inputs` the keys of the next tick, with a row for each player that is taken. A key that was tapped
// between two ticks counts as held for one.
void room_take_keys(Room *room, Inputs *inputs, double now);
// `packed` is the frame, packed as a key frame.
void room_post(Room *room, const Frame *frame, const Bytes *packed, const TickHashes *hashes,
               const StepTiming *timing);
// Adds to the events that are kept for guests.
void room_post_event(Room *room, uint32_t tick, const EventsRow *event);
// Adds to the Heat chart that is kept for guests.
void room_post_heat(Room *room, HeatChange change);
void room_forget_history(Room *room);
// The seats that are taken, by any kind of client.
void room_post_taken(Room *room, const Inputs *inputs);
