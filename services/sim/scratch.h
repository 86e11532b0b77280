// What the worlds on one city share: indexes of the city, and memory that holds nothing between ticks.
#pragma once

#include "services/sim/islands.h"
#include "services/sim/layers.h"
#include "services/sim/neighbours.h"
#include "services/sim/places.h"
#include "services/sim/roster.h"

// Rows are worked on in pieces whose columns fit the processor's first caches.
enum { MOST_WORKERS = 64, PIECE_ROWS = 1024 };

// A body's `mode` has its flags in the lowest byte, then its actions, then its brake, then these.
enum { MODE_ACTIONS_SHIFT = 8, MODE_BRAKE_SHIFT = 16, MODE_HELD = 1 << 24, MODE_ABOARD = 1 << 25 };

// A step of each body: its controls, where it began, and the box that it sweeps if nothing is in its way.
#define STEP_COLUMNS(X)    \
    X(f32, stick_x)        \
    X(f32, stick_y)        \
    X(u32, mode)           \
    X(f32, from_x)         \
    X(f32, from_y)         \
    X(f32, from_heading_x) \
    X(f32, from_heading_y) \
    X(f32, swept_x)        \
    X(f32, swept_y)        \
    X(f32, half_length)    \
    X(f32, half_width)     \
    X(u32, member) /* 1 + its place among the islands' members, or 0 */
DECLARE_TABLE(Steps, steps, STEP_COLUMNS);

// What one thread has found in a step.
struct ImpactFindings {
    _Alignas(64) KeyList meetings; // see meeting_of
    KeyList unlevel;               // rows whose layer needs a look
    bool out_of_bounds;            // a body has left its bounds
    float widest;                  // of the new bounds, along either axis
    KeyList pairs;                 // whose new bounds overlap
};

struct SimScratch {
    LayerIndex levels;
    Cells garages;

    float step; // seconds: a slow tick takes several steps
    uint32_t threads;
    Rows cars[ROLE_COUNT], people[ROLE_COUNT]; // once the requests are applied
    Steps steps;
    KeyList order, found;
    KeyList held; // the ids of bodies that were placed in this tick, and do not move in it
    Roster roster;
    Places places;
    GridScratch grid;
    Islands islands;
    ImpactFindings findings[MOST_WORKERS];
};

static inline Box swept_box(const SimWorld *world, uint32_t row) {
    const Steps *steps = &world->shop->steps;
    return (Box){vec(steps->swept_x[row], steps->swept_y[row]), body_heading(&world->bodies, row),
                 steps->half_length[row], steps->half_width[row]};
}

// Two rows whose swept boxes touch. A row twice is a body and a wall.
static inline uint64_t meeting_of(uint32_t one, uint32_t other) {
    return (uint64_t)one << 32 | other;
}

SimScratch *sim_scratch_open(const City *city);
void sim_scratch_close(SimScratch *shop);

typedef void Turn(SimWorld *world, uint32_t thread, void *context);
void sim_scratch_each_thread(SimWorld *world, Turn *turn, void *context);

typedef void Chore(SimWorld *world, Rows rows, ImpactFindings *findings);
// Runs the chore over `count` rows, piece by piece, on the sim's threads.
void sim_scratch_share(SimWorld *world, uint32_t count, Chore *chore);
