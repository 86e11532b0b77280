// A stage: the real police over a puppet sim, in which a test puts bodies and events just where it wants.
//
// Bodies keep their velocity and pass through everything. The police's requests are carried out, but nobody
// drives, so an officer stays where it was added or put. What a test does shows in the next frame, and the
// police act on it in the tick after that.
#pragma once

#include "tests/support/scene.h"

#include <criterion/criterion.h>

#define PLAYER(number) person_id(ROLE_PLAYERS, number, 0)

// An east-west road along y = 0, and a house from (20, 10) to (60, 40). The rest of a map may follow.
#define ROAD_AND_HOUSE                                                                                       \
    "map:\n  roads: [{points: [[-3000, 0], [3000, 0]]}]\n  buildings: [[[20, 10], [60, 10], [60, 40], [20, " \
    "40]]]\n"
// One officer at the origin, facing east.
#define ONE_POST "posts: [{at: [0, 0], heading: 0}]\n"
#define NO_UNITS "units_one: 0, units_two: 0, units_three: 0"
// Stars that stay as they are, and units that are not replaced for standing still.
#define STEADY \
    "resist_time: 0, cool_rate: 0, lose_one: 9999, lose_two: 9999, lose_three: 9999, stuck_time: 9999"

// Player 0 stands at (x, y), and there is room for three more. The stage lasts until the next is set.
void stage_set(float x, float y, const char *yaml_format, ...) __attribute__((format(printf, 3, 4)));
void stage_strike(void);
Scene *stage(void);
const Frame *stage_frame(void);

// Each of these changes the world and does not step it.
void stage_add(Id id, float x, float y);
void stage_seat(Id person, Id car);
// Gives the person a car of their own, and returns it.
Id stage_give_car(Id person);
void stage_unseat(Id person);
// A person in a car takes it along.
void stage_put(Id id, float x, float y);
void stage_push(Id id, float vx, float vy);
void stage_flag(Id id, uint8_t flag, bool on);
void stage_kill(Id person);
void stage_remove(Id id);
void stage_happen(EventsRow event);
void stage_refuse(RequestType type, bool refuse);

// Steps until the police have acted on what was done.
void stage_settle(void);
void stage_wait(double seconds);
// stage_happen, and then stage_settle.
void stage_act(EventsRow event);
void stage_heat(Id player, float amount);

SuspectsRow suspect_of(int player);
size_t count_of(EventType type);
SceneEvent last_of(EventType type);
// Waits for the next event of the type, which must come.
SceneEvent await(EventType type, double seconds);
uint32_t units_after(int player);
// Of the last tick; the row must be there.
UnitsRow unit_numbered(uint32_t number);
BriefsRow first_brief(void);
BodiesRow body_of(Id id);
ReasonsRow reason_of(ReasonCode code);
uint32_t police_bodies(void);
