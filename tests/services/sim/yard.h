// A yard: the sim alone on a scenario's map, with a test in the place of the other three services.
#pragma once

#include "common/service/host.h"
#include "services/sim/world.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>

// A Criterion assertion is too slow to make for every body in every tick.
#define MUST(condition, ...) \
    if (!(condition))        \
    cr_assert_fail(__VA_ARGS__)

typedef struct {
    Scene *scene;
    Host host;
    HostedWorld hosted;
    SimWorld *world;
    Controls player_controls, npc_controls; // they last until changed
    Requests requests[ROLE_COUNT];          // for the next step
    Events events;                          // of all steps
} Yard;

// The scenario is given eight players, who are only numbers until a test adds their bodies.
Yard *yard_open(const char *yaml_format, ...) __attribute__((format(printf, 1, 2)));
void yard_close(Yard *yard);

void yard_step(Yard *yard);
void yard_run(Yard *yard, double seconds);
// Goes on from a snapshot, with cold caches. A foreign one has only the public tables.
void yard_restore(Yard *yard, bool foreign);

static inline Id player(uint32_t number) {
    return person_id(ROLE_PLAYERS, number, 0);
}
static inline Id officer(uint32_t number) {
    return person_id(ROLE_POLICE, number, 0);
}
static inline Id pedestrian(uint32_t number) {
    return person_id(ROLE_NPC, number, 0);
}
static inline Id own_car(uint32_t number) {
    return car_id(ROLE_PLAYERS, number, 0);
}
static inline Id police_car(uint32_t number) {
    return car_id(ROLE_POLICE, number, 0);
}
static inline Id civilian(uint32_t number) {
    return car_id(ROLE_NPC, number, 0);
}

void ask(Yard *yard, Role role, RequestsRow request);
// These ask the body's owner for it. The row is the request, for a test to change.
uint32_t add(Yard *yard, Id id, Vec2 at, float degrees, float speed);
void add_on_layer(Yard *yard, Id id, Vec2 at, float degrees, float speed, int layer);
void add_aboard(Yard *yard, Id person, Id car);

void control(Yard *yard, ControlsRow controls);
void drive(Yard *yard, Id id, float throttle, float wheel);
// Holds the action for one step.
void act(Yard *yard, Id id, uint8_t actions, Id target);

bool exists(const Yard *yard, Id id);
BodiesRow body(const Yard *yard, Id id);
Vec2 place_of(const Yard *yard, Id id);
float speed_of(const Yard *yard, Id id);
float degrees_of(const Yard *yard, Id id);
PocketsRow pockets_of(const Yard *yard, Id id);
uint32_t count_of(const Yard *yard, EventType type);
EventsRow last_of(const Yard *yard, EventType type);

#define OPEN_GROUND "map: {spawns: [[0, -55]], roads: [{points: [[-500, -300], [500, -300]]}]}"
// A building whose west wall is at x = 50. It is only 20 cm thick.
#define THIN_WALL                                                                                         \
    "map: {spawns: [[0, -55]], roads: [{points: [[-500, -300], [500, -300]]}], buildings: [[[50, -200], " \
    "[50.2, -200], [50.2, 200], [50, 200]]]}"
