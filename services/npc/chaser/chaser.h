// The chaser brain: carries out the briefs of all officers but those on patrol.
#pragma once

#include "common/driving/driver.h"
#include "common/driving/walker.h"
#include "services/npc/chaser/profiles.h"

typedef enum {
    MOVE_DRIVE,     // to the brief's goal
    MOVE_FOLLOW,    // behind a car, or up beside a player on foot
    MOVE_BOX,       // to its place round a slow car
    MOVE_RAM,       // at a car, or at a player on foot
    MOVE_DROP_BACK, // from a moving car, to hit it harder
    MOVE_PULL_UP,   // to a halt, in order to get out
    MOVE_ON_FOOT,   // after the player
    MOVE_RETURN,    // to its car, and waiting in it for the rest of the crew
    MOVE_LEAVE,     // to (away_x, away_y)
} Move;

// What an officer remembers besides its driving and walking.
#define CHASER_COLUMNS(X)                                                                             \
    X(u32, id)                                                                                        \
    X(u16, idle_ticks) /* since its clocks last ran: in a crowd, a driver runs them as it thinks */   \
    X(f32, timer)      /* seconds in this move */                                                     \
    X(f32, still_time) /* for which the target has been seen to stand */                              \
    X(f32, slow_time)  /* and to be slower than box_speed */                                          \
    X(f32, push_time)  /* for which it has been at the bumper of a car that it rams */                \
    X(f32, halt_time)  /* for which its own car has stood */                                          \
    X(f32, course_x)   /* the way that the target went at the last thought: see trail.h */            \
    X(f32, course_y)                                                                                  \
    X(f32, turn_rate) /* the target's, in radians a second to the left */                             \
    X(f32, mark_x)    /* a place that the target has passed */                                        \
    X(f32, mark_y)                                                                                    \
    X(f32, mark_time) /* since it did */                                                              \
    X(f32, mark_wait) /* after which the mark is moved up */                                          \
    X(f32, lap_time)  /* that it took to come back there, or 0 */                                     \
    X(f32, lap_reach) /* the furthest from the mark that it went before it came back */               \
    X(u8, laps)                                                                                       \
    X(u8, has_left_mark)                                                                              \
    X(f32, parked_time)  /* for which the target has been seen in a car at rest */                    \
    X(f32, stall_time)   /* for which its car has crawled, less twice the time that it has not */     \
    X(f32, nearest)      /* that its car has come to its destination */                               \
    X(f32, no_gain_time) /* since then */                                                             \
    X(f32, place_x)      /* a place that the target has stayed near */                                \
    X(f32, place_y)                                                                                   \
    X(f32, circled)    /* the metres that the target has gone there */                                \
    X(f32, unseen_run) /* that a runner would have gone since it lost them */                         \
    X(f32, run_x)      /* where a runner was last seen, and which way they went */                    \
    X(f32, run_y)                                                                                     \
    X(f32, run_way_x)                                                                                 \
    X(f32, run_way_y)                                                                                 \
    X(f32, shuttle_time) /* for which they are still taken to run to and fro, and not round */        \
    X(f32, track_x)      /* two places that the target has been at, some way apart: see laps.h */     \
    X(f32, track_y)                                                                                   \
    X(f32, older_track_x)                                                                             \
    X(f32, older_track_y)                                                                             \
    X(u32, building)          /* that a runner goes round */                                          \
    X(f32, round_time)        /* for which the officer will go round it too */                        \
    X(i8, round_side)         /* 1 to keep it on the left, -1 on the right, and 0 if there is none */ \
    X(u8, follows)            /* whether that is the way that they go */                              \
    X(u8, went_round_in_vain) /* at this place */                                                     \
    X(u8, had_contact)        /* at its last turn */                                                  \
    X(u8, saw)                /* and whether it saw the target itself */                              \
    X(f32, mouth_time)        /* for which it is taken to be with the target at a ramp's mouth */     \
    X(f32, out_distance)      /* to the target when it got out */                                     \
    X(f32, sought_x)          /* the destination to which it last sought an entrance */               \
    X(f32, sought_y)                                                                                  \
    X(f32, entrance_x) /* the place on the roads from which to walk there */                          \
    X(f32, entrance_y)                                                                                \
    X(u8, has_entrance)                                                                               \
    X(f32, backing_time) /* for which it is still to reverse a car that plugs its way */              \
    X(u8, backings)      /* how often it has done so at this place */                                 \
    X(u8, walks_in)      /* it got out because the car could get no nearer */                         \
    X(f32, weigh_wait)   /* before it next weighs the walk against the drive */                       \
    X(f32, away_x)                                                                                    \
    X(f32, away_y)                                                                                    \
    X(i8, away_layer)                                                                                 \
    X(u8, move)                                                                                       \
    X(i8, side) /* of the target that it goes for: 1 is left */
DECLARE_TABLE(Chasers, chasers, CHASER_COLUMNS);

#define CHASER_RULE_SETTINGS(X)                                                  \
    X(arrest_reach, METRES, 6, 0, 1000, "How near an officer must be to arrest") \
    X(haul_time, SECONDS, 0, 0, 1e6, "How long a car must stand before an officer pulls the player out")
DECLARE_SETTINGS(ChaserRules, chaser_rules, CHASER_RULE_SETTINGS);

enum { MOST_CHASE_THREADS = 16 };

// An officer who is to act in this tick. It has the same index as its rows in the chase's tables.
typedef struct {
    uint32_t brief, body; // rows of the frame's tables
    uint32_t control;     // its row in the controls
    bool drove;           // set once it has acted
} Turn;

// Embed it in the NPC service's world. The first three tables have the same rows.
typedef struct {
    Chasers chasers;
    Drivers drivers;
    Walkers walkers;
    RoutePoints routes;
    ChaserProfile profiles[PROFILES];
    ChaserRules rules;
    Driving driving;

    Rows players, officers; // in the bodies of this tick

    // Memory that is kept from tick to tick.
    Turn *turns;
    bool *marks;
    size_t turn_capacity, mark_capacity;
    Router *thread_routers[MOST_CHASE_THREADS]; // for the threads after the first, opened when needed
} Chase;

#define CHASER_READS \
    (TABLE_BIT(BODIES) | TABLE_BIT(POCKETS) | TABLE_BIT(STRIPS) | TABLE_BIT(BRIEFS) | TABLE_BIT(SUSPECTS))

// Entries for the service's lists, where `member` of `World` is the Chase.
#define CHASER_SLOTS(World, member)                                            \
    {"chasers", chasers_schema, offsetof(World, member.chasers)},              \
        {"chaser_drivers", drivers_schema, offsetof(World, member.drivers)},   \
        {"chaser_walkers", walkers_schema, offsetof(World, member.walkers)}, { \
        "routes", route_points_schema, offsetof(World, member.routes)          \
    }
#define CHASER_SETTING_GROUPS(World, member)                                                           \
    {"npc.profiles.tail.", tail_profile_specs, offsetof(World, member.profiles[PROFILE_TAIL])},        \
        {"npc.profiles.ram.", ram_profile_specs, offsetof(World, member.profiles[PROFILE_RAM])},       \
        {"npc.profiles.shoot.", shoot_profile_specs, offsetof(World, member.profiles[PROFILE_SHOOT])}, \
        {"police.", chaser_rules_specs, offsetof(World, member.rules)}, {                              \
        "sim.", car_model_specs, offsetof(World, member.driving.model)                                 \
    }

// Fills in the profiles that are no stock ones. Each is as `tail`, unless the scenario has added it.
void chaser_read_profiles(Chase *chase, const Settings *settings);
// `router` is the city's, from router_open.
void chaser_open(Chase *chase, Router *router);
void chaser_close(Chase *chase);

// Appends controls, in id order, for every officer who neither patrols, is parked, nor rides in a moving car.
// It needs nothing to adopt another implementation's world.
void chaser_tick(Chase *chase, const Frame *frame, Controls *controls);
