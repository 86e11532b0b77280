// The street: what the traffic and the pedestrians of one world share in a tick.
#pragma once

#include "common/base/fetch.h"
#include "common/driving/driving.h"
#include "common/random.h"
#include "services/npc/network/pavements.h"
#include "services/npc/street/body_list.h"
#include "services/npc/street/body_rows.h"
#include "services/npc/street/occupancy.h"

#define TRAFFIC_SETTINGS(X)                                                                          \
    X(acceleration, ACCELERATION, 2.6, 0.1, 10, "How briskly traffic pulls away")                    \
    X(headway, SECONDS, 1.1, 0.5, 10, "The time gap that traffic keeps to the car ahead")            \
    X(speed_spread, FACTOR, 0.12, 0, 0.9, "The slowest driver keeps this share under the limit")     \
    X(siren_reach, METRES, 45, 0, 200, "From how far traffic makes way for a siren")                 \
    X(patience, SECONDS, 2, 0, 600, "How long a driver waits behind an obstacle before going round") \
    X(stuck_time, SECONDS, 90, 1, 3600,                                                              \
      "A car or pedestrian that is stuck for this long is replaced, out of sight")
DECLARE_SETTINGS(TrafficSettings, traffic_settings, TRAFFIC_SETTINGS);

#define PEDESTRIAN_SETTINGS(X)                                                \
    X(flee_reach, METRES, 40, 0, 200, "From how far pedestrians flee a shot") \
    X(flee_time, SECONDS, 8, 0, 600, "For how long they run")
DECLARE_SETTINGS(PedestrianSettings, pedestrian_settings, PEDESTRIAN_SETTINGS);

// With fewer bodies than this due in a tick, threads cost more than they save.
enum { THOUGHTS_FOR_THREADS = 1024 };

// In a large city a thought is mostly a wait for memory, so what it needs is fetched this many thoughts
// ahead.
enum { FETCH_LEAD = 4 };

enum { DRAW_CAR_PLACE = DRAWS_TRAFFIC, DRAW_PEDESTRIAN_PLACE, DRAW_ROUTE, DRAW_WALK, DRAW_ENTRY };

// It holds no state: only settings and caches.
typedef struct {
    TrafficSettings traffic;
    PedestrianSettings pedestrians;
    const Network *network;
    const Pavements *pavements;

    const Frame *frame;
    Driving driving; // for the car model, and to look at all bodies, which only one thread may do
    // The bodies that do not keep to lanes or walks, and so must be looked for by position: players, officers
    // in pursuit, wrecks, and anyone who has been knocked off course.
    BodyList obstacles;
    Occupancy occupancy;
} Street;

// A fixed trait of a body, from 0 up to 1.
static inline float street_temper(Id id) {
    return (float)(id_slot(id) * 0x9E3779B1U >> 8) / 16777216.0F;
}
