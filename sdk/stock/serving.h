// The police that this process serves, and the tick that it is in.
#pragma once

#include "proto/dragnet.pb-c.h"
#include "sdk/stock/stock.h"

enum { MOST_OWN_TABLES = 8, MOST_OWN_SETTINGS = 128 };

typedef struct {
    uint64_t number; // 0 until its first tick
    AnyTable tables[MOST_OWN_TABLES];
    float settings[MOST_OWN_SETTINGS]; // a count or a flag has its own type, in the same place
} OwnWorld;

typedef struct {
    Police *police;
    const Frame *frame;
} Serving;

// Neither a tick nor a call from Python has an argument that could carry it.
extern Serving serving;

// They borrow from the hello. Call it once.
Declarations stock_declarations(const Wire__Hello *hello);
