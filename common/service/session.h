// A service's side of the protocol: a request goes in and a reply comes out. The socket is the caller's.
#pragma once

#include "common/service/host.h"
#include "common/wire/envelope.h"
#include "common/wire/shared_memory.h"

typedef struct {
    uint32_t number;
    Setup setup;
    HostedWorld hosted;
    uint64_t reported_hash;
    uint64_t input_hashes[PUBLIC_COUNT]; // what the writers said of the tables in its frame
} SessionWorld;

// The blocks of one public table, for the batch that is being answered.
typedef struct {
    char *bytes;
    size_t size, capacity;
    char *shared; // where they are instead, for as long as they fit; or NULL
    size_t shared_room;
} PartBuffer;

typedef struct {
    Host host;
    uint32_t threads;
    City city;
    SessionWorld **worlds; // by number
    size_t world_count, world_capacity;
    PublicTable reads[PUBLIC_COUNT];
    size_t read_count;
    PartBuffer parts[PUBLIC_COUNT];
    SharedMemory shared_memory;
} Session;

void session_open(Session *session, const Service *service);
void session_close(Session *session);

void session_hello(const Session *session, Envelope *reply);
// Fills `reply`, whose frames may borrow the session's memory until the next call. A bad request gets a
// Failure. False when told to stop, with an error unless that is the normal end.
bool session_answer(Session *session, Envelope *request, Envelope *reply, Error *error);

// For session_tick.c: the world with this number, or NULL.
SessionWorld *session_world(const Session *session, uint32_t number);
bool session_tick(Session *session, const Wire__Request *header, Envelope *request, Envelope *reply,
                  Error *error);
// Encodes a reply as the first frame of an empty envelope.
bool session_reply(const Wire__Reply *header, Envelope *reply, Error *error);
