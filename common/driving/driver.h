// A driver: takes a car to a goal by ordinary controls, along roads or over open ground.
//
// It plans its speed for bends, steers round cars, people, walls and strips, overtakes, turns round, and
// backs out when it is stuck. It thinks ten times a second and steers every tick.
#pragma once

#include "common/driving/driving.h"

typedef enum {
    DRIVE_ROAD,   // along its route
    DRIVE_DIRECT, // straight at a goal that is in the clear
    DRIVE_GROUND, // round buildings, to a goal that is off the road
    DRIVE_REJOIN, // round buildings, back to the road
} DriveMode;

enum {
    DRIVER_PLACED = 1,        // `way` and `travelled` say where it is
    DRIVER_ROUTED = 2,        // the turns are a route to the goal's place
    DRIVER_ARRIVES = 4,       // and they go all the way
    DRIVER_HAS_CORNER = 8,    // it is making for (corner_x, corner_y)
    DRIVER_NO_WAY = 16,       // for callers: it has found no way for a car to get nearer to the goal
    DRIVER_HELD_UP = 32,      // for callers: something that stands in the way has stopped it
    DRIVER_HAS_THOUGHT = 64,  // the aim and the speed are set
    DRIVER_CANNOT_TURN = 128, // it has just found no way to turn round
};

enum { TURN_BITS = 4, TURN_MASK = (1 << TURN_BITS) - 1 };

// All that a driver remembers. Keep a row for each, and zero all but the id on taking another car.
#define DRIVER_COLUMNS(X)                                                                                 \
    X(u32, id) /* who drives: the controls are in this name */                                            \
    X(u32, way)                                                                                           \
    X(f32, travelled)                                                                                     \
    X(u32, near_turns) /* the exit to take at each junction ahead, four bits each */                      \
    X(u32, far_turns)                                                                                     \
    X(u32, goal_road) /* the place that the turns lead to */                                              \
    X(f32, goal_along)                                                                                    \
    X(f32, corner_x)                                                                                      \
    X(f32, corner_y)                                                                                      \
    X(f32, aim_x) /* what it steers at, or manoeuvres for */                                              \
    X(f32, aim_y)                                                                                         \
    X(f32, speed)      /* what it wants */                                                                \
    X(f32, swerve)     /* how far to the left of its usual line it has chosen to be */                    \
    X(f32, stalled)    /* seconds without the headway that it wants */                                    \
    X(f32, waited)     /* seconds for which it has given way to another officer */                        \
    X(u32, near_steps) /* of its manoeuvre, three bits each; 0 if it is in none */                        \
    X(u32, far_steps)                                                                                     \
    X(f32, stepped)     /* metres of the first of them that are done */                                   \
    X(f32, rest)        /* seconds before it will line up or park again */                                \
    X(f32, detour)      /* seconds for which it will not turn back to a blocked street */                 \
    X(f32, short_cut)   /* seconds for which it will cross open ground; below 0, before it looks again */ \
    X(u32, closed_road) /* that street */                                                                 \
    X(u8, turn_count)                                                                                     \
    X(u8, tries)       /* at backing out, since it last got going */                                      \
    X(u8, short_steps) /* whether its manoeuvre is in those */                                            \
    X(i8, skid)        /* the side of the handbrake turn that it is in: 1 is left, and 0 none */          \
    X(u8, manoeuvre)                                                                                      \
    X(u8, mode)                                                                                           \
    X(u8, flags)
DECLARE_TABLE(Drivers, drivers, DRIVER_COLUMNS);

enum {
    ORDER_OVER_STRIPS = 1,   // does not steer round nail strips
    ORDER_OVER_PEOPLE = 2,   // nor round people
    ORDER_NO_PASSING = 4,    // stays behind what is ahead
    ORDER_NO_SHOVING = 8,    // does not push its way through cars, even when it is stuck
    ORDER_IMPATIENT = 16,    // a lawful driver that goes round what stands in its way, without queueing first
    ORDER_KEEP_TO_ROAD = 64, // does not cut across, however near the goal is
    ORDER_ACROSS = 128,      // stops across the road by a handbrake turn toward the goal, if it has room
    ORDER_PARK = 32,         // near the goal, shunts until it stands there along `line`
};

// What a driver is asked to do. It may change every tick. Zero is a sound value for all but the speed.
typedef struct {
    Vec2 goal;
    int goal_layer;
    RouteMode mode;     // ROUTE_LAWFUL also keeps to its lane and to the limits
    float top_speed;    // 0 stops the car
    float arrive_speed; // at the goal: 0 stops there, and more drives on through it
    float daring;       // 0 to 1: how much of the tyres' grip and the brakes it uses; more overrates them
    float direct_reach; // within this it leaves the road's line and cuts across to a goal in the clear
    float turn_round_seconds; // added to the cost of a route that starts by turning round
    float run_up;             // if not 0, a slow car that is near the goal first lines up on it from this far
    Vec2 line;                // if not zero, a unit vector: when cutting across, pass the goal along it
    Id touch;                 // a body that it does not avoid, or NO_ID
    uint32_t group;           // drivers with one goal that share this number plan together, from one field
    uint32_t flags;
} DriveOrder;

// This tick's controls for the driver of the car in row `car` of the frame's bodies.
ControlsRow driver_drive(Driving *driving, DriversRow *driver, uint32_t car, const DriveOrder *order);

// The same in parts, for a caller whose orders take work: think when it is due, and steer every tick.
static inline bool driver_is_due(const Driving *driving, const DriversRow *driver) {
    return !(driver->flags & DRIVER_HAS_THOUGHT) ||
           (driving->due_phases >> id_slot(driver->id) % THINK_PHASES & 1);
}
void driver_think(Driving *driving, DriversRow *driver, uint32_t car, const DriveOrder *order);
ControlsRow driver_steer(const Driving *driving, DriversRow *driver, uint32_t car);

// From one thought to the next.
float driver_think_seconds(const Frame *frame);

static inline bool driver_is_manoeuvring(const DriversRow *driver) {
    return driver->near_steps != 0;
}

// The ways that it means to take, from the one that it is on, for at least `metres` if it knows that far.
// None unless it follows a route.
Route driver_route(const City *city, const DriversRow *driver, float metres);
