// A frame: one world's public tables at one tick. Services and the orchestrator read the same struct.
#pragma once

#include "common/city/city.h"
#include "common/model/setup.h"
#include "common/public/air_units.h"
#include "common/public/bodies.h"
#include "common/public/briefs.h"
#include "common/public/controls.h"
#include "common/public/events.h"
#include "common/public/inputs.h"
#include "common/public/roadblock_cars.h"
#include "common/public/routes.h"
#include "common/public/suspects.h"

// The writer of `inputs`.
#define ROLE_ORCHESTRATOR ROLE_COUNT

// Constant, writer, name there, member of Frame, type, prefix, and whether it is part of the output hash.
#define PUBLIC_TABLES(X)                                                                              \
    X(BODIES, SIM, "bodies", bodies, Bodies, bodies, true)                                            \
    X(POCKETS, SIM, "pockets", pockets, Pockets, pockets, true)                                       \
    X(STRIPS, SIM, "strips", strips, Strips, strips, true)                                            \
    X(SIM_EVENTS, SIM, "events", sim_events, Events, events, true)                                    \
    X(PLAYER_CONTROLS, PLAYERS, "controls", player_controls, Controls, controls, true)                \
    X(PLAYER_REQUESTS, PLAYERS, "requests", player_requests, Requests, requests, true)                \
    X(SUSPECTS, POLICE, "suspects", suspects, Suspects, suspects, true)                               \
    X(UNITS, POLICE, "units", units, Units, units, true)                                              \
    X(BRIEFS, POLICE, "briefs", briefs, Briefs, briefs, true)                                         \
    X(SIGHTINGS, POLICE, "sightings", sightings, Sightings, sightings, true)                          \
    X(REASONS, POLICE, "reasons", reasons, Reasons, reasons, false)                                   \
    X(POLICE_REQUESTS, POLICE, "requests", police_requests, Requests, requests, true)                 \
    X(POLICE_EVENTS, POLICE, "events", police_events, Events, events, true)                           \
    X(NPC_CONTROLS, NPC, "controls", npc_controls, Controls, controls, true)                          \
    X(NPC_REQUESTS, NPC, "requests", npc_requests, Requests, requests, true)                          \
    X(ROUTES, NPC, "routes", routes, RoutePoints, route_points, false)                                \
    X(INPUTS, ORCHESTRATOR, "inputs", inputs, Inputs, inputs, false)                                  \
    X(ROADBLOCK_CARS, POLICE, "roadblock_cars", roadblock_cars, RoadblockCars, roadblock_cars, false) \
    X(AIR_UNITS, POLICE, "air_units", air_units, AirUnits, air_units, false)

#define PUBLIC_ENUM(constant, ...) PUBLIC_##constant,
typedef enum { PUBLIC_TABLES(PUBLIC_ENUM) PUBLIC_COUNT } PublicTable;

// A set of public tables: `TABLE_BIT(BODIES) | TABLE_BIT(SIM_EVENTS)`.
typedef uint32_t TableSet;
#define TABLE_BIT(constant) (1U << PUBLIC_##constant)

// In a service, each table is the latest that was written: the police and the players see the sim's
// frame of the tick before, the NPCs see that and this tick's police tables, and the sim sees this
// tick's controls and requests. At tick 0 the sim's tables are empty. Only the tables in a service's
// `reads` are filled. All are views that last until the tick returns.
typedef struct {
    uint32_t tick; // from 0; the frame that it makes is at tick / tick_rate seconds
    uint32_t tick_rate;
    float step; // seconds a tick
    uint32_t threads;
    uint64_t seed;
    const City *city;
    const Setup *setup;
    TableSet present; // what is not published is unavailable, which is not the same as empty
#define PUBLIC_MEMBER(constant, role, name, member, Type, ...) Type member;
    PUBLIC_TABLES(PUBLIC_MEMBER)
} Frame;

typedef struct {
    TableSlot slot; // its name at the writer, and its place in a Frame
    Role writer;
    bool in_output_hash;
} PublicSpec;

extern const PublicSpec PUBLIC_SPECS[PUBLIC_COUNT];

// Makes a frame whose tables are all empty.
void frame_init(Frame *frame, const City *city, const Setup *setup, uint64_t seed);

static inline Table *frame_table(const Frame *frame, PublicTable table) {
    return table_at(frame, &PUBLIC_SPECS[table].slot);
}

// The nearest whole number of ticks.
static inline uint32_t frame_ticks(const Frame *frame, float seconds) {
    return (uint32_t)(seconds * (float)frame->tick_rate + 0.5F);
}

// PUBLIC_COUNT if the role has no public table of this name.
PublicTable public_table_named(Role writer, const char *name);
// Such as "sim.bodies".
const char *public_table_title(PublicTable table);
