// What all the drivers and walkers of one world share: the car model, the router and this tick's frame.
#pragma once

#include "common/car_model.h"
#include "common/driving/router.h"
#include "common/model/frame.h"
#include "common/model/grid.h"

// Drivers think this often. Each has one of so many phases, which spreads their thoughts over the ticks.
#define THINK_SECONDS 0.1F
enum { THINK_PHASES = 31 };

static inline uint32_t driving_think_ticks(const Frame *frame) {
    uint32_t ticks = frame_ticks(frame, THINK_SECONDS);
    return ticks > 0 ? ticks : 1;
}

// Embed it, zeroed, in a world. It holds no state: only settings and caches.
typedef struct {
    CarModel model; // borrow it: {"sim.", car_model_specs, offsetof(World, driving.model)}
    Router *router; // the city's; set it when the world opens
    // S4: wanted players whom the police do not see, and their cars, are as if they were not there.
    // This reads the frame's suspects.
    bool blind_to_the_unseen;

    const Frame *frame;
    uint32_t due_phases; // a bit for each that thinks in this tick
    uint32_t scans_left; // in this tick, before it builds the grid
    bool has_grid;
    Grid grid, strip_grid;
} Driving;

// Call it each tick before anyone drives or walks, with how many are sure to. They read the frame's
// bodies and strips.
void driving_begin(Driving *driving, const Frame *frame, uint32_t drivers);
// If this gives true, threads may each use a copy of it in this tick, with a router of their own.
bool driving_prepare_for_threads(Driving *driving);
void driving_free(Driving *driving);

// Lists the rows of the cars, and of the people on foot, within `reach` on `layer`. Returns how many.
enum { NEIGHBOUR_ROOM = 256 };
uint32_t driving_look(Driving *driving, Vec2 point, int layer, float reach, uint32_t rows[NEIGHBOUR_ROOM]);
// The first row of the strips, from `from` on, that is within `reach` on `layer`; or NO_ROW.
uint32_t driving_next_strip(const Driving *driving, uint32_t from, Vec2 point, int layer, float reach);
