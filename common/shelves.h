// Shelves: memory that a cluster's processes on one machine share, so that large tables need not be copied
// through its socket. Each service writes on a shelf of its own, and reads all. Hashes are checked as ever.
#pragma once

#include "common/envelope.h"
#include "proto/dragnet.pb-c.h"

#include <stdint.h>

// A shelf has two sides, used in turn, so that a reply stays whole while the next is being written.
enum { SHELF_COUNT = 8, SHELF_SIDE_BYTES = 16 << 20, SHELVES_DESCRIPTOR = 4 };

// Zeroed shelves are none: tables then travel in frames.
typedef struct {
    char *memory;
    int descriptor;    // in the orchestrator
    size_t side, used; // in a service: where the side in use starts, and how much of it is taken
} Shelves;

// For the orchestrator, which passes the descriptor on. Makes none if the process's limits forbid it.
void shelves_create(Shelves *shelves);
// For a service: takes up those that it was started with, if any.
void shelves_attach(Shelves *shelves);
void shelves_close(Shelves *shelves);

// Turns the service's shelf to its other side, which is then empty.
void shelves_turn(Shelves *shelves);
// Room on that side, or NULL if there is not so much.
char *shelves_take(Shelves *shelves, size_t size);
// If the part is on a shelf, makes its frame a view of it. False if it says that it is, but cannot be.
bool shelves_view(const Shelves *shelves, const Wire__Part *part, zmq_msg_t *frame);
