// Asks for the memory that drivers' thoughts will need. On a large map a thought otherwise spends most of its
// time waiting for roads and walls. None of this changes a result.
#pragma once

#include "common/driving/driver.h"

// With fewer drivers than this, what they need is in the cache already.
enum { DRIVERS_WORTH_FETCHING = 200, FETCH_STEPS = 4 };

typedef struct {
    Way way;       // NO_ROW if it follows no route
    uint32_t exit; // that it takes next
} FetchedDriver;

// The last few drivers, each a step further on. Zero it before a pass over the drivers.
typedef struct {
    FetchedDriver drivers[FETCH_STEPS];
    uint32_t count;
} DriverFetch;

// Call it for each row, about FETCH_STEPS thoughts before that driver's turn. `body` is the driver's or its
// car's. Returns whether it is due to think.
bool driver_fetch(DriverFetch *fetch, const Driving *driving, const Drivers *drivers, uint32_t row,
                  uint32_t body);
// Every column of a table at one row, which may be past its end. The processor cannot follow so many by
// itself.
void table_fetch_row(const Table *table, uint32_t row);
