// The police's settings. Those of sight are in common/sight.h and the ladder is in
// common/model/ladder.c, as other services borrow them.
#pragma once

#include "common/model/settings.h"
#include "common/public/events.h"

#define POLICE_SETTINGS(X)                                                                                   \
    X(heat_max, HEAT, 875, 0, 1e6, "The most Heat that a player can have")                                   \
    X(crime_repeat, SECONDS, 10, 0, 1e6, "The same crime on the same victim counts once in this time")       \
    X(crime_reveals, FLAG, 0, 0, 1,                                                                          \
      "Every crime, seen or not, gives the player away and restarts the clocks")                             \
    X(crash_speed, SPEED, 3, 0, 1000,                                                                        \
      "A collision is a crime, or a ram, only when closing faster than this")                                \
    X(ram_grace, SECONDS, 1, 0, 1e6,                                                                         \
      "For this long after the police hit a player's car, its speed and collisions are no crime")            \
    X(blame_time, SECONDS, 5, 0, 1e6,                                                                        \
      "How long a car stays the doing of whoever set it moving; 0 for not at all")                           \
    X(resist_time, SECONDS, 12, 0, 1e6, "Time seen, in all, that earns the next star; 0 for never")          \
    X(hearing_reach, METRES, 60, 0, 10000, "How far an officer hears a wanted player's gunfire; 0 for deaf") \
    X(speeding_margin, SPEED, 9, 0, 10000, "How far over the road's limit is speeding")                      \
    X(heat_decay, HEAT_RATE, 1, 0, 1e6, "How fast Heat falls below one star")                                \
    X(response_time, SECONDS, 25, 0, 1e6,                                                                    \
      "The longest that the clocks wait for the first unit; 0 for no wait")                                  \
    X(cool_delay, SECONDS, 10, 0, 1e6, "Time unseen before Heat starts to fall")                             \
    X(cool_rate, HEAT_RATE, 20, 0, 1e6, "How fast Heat then falls, down to one star")                        \
    X(dispatch_delay, SECONDS, 2, 0, 1e6, "Time from the first star to the first car")                       \
    X(dispatch_interval, SECONDS, 5, 0, 1e6, "Time from one car to the next")                                \
    X(spawn_min, METRES, 150, 0, 100000, "The nearest to its player that a car appears")                     \
    X(spawn_max, METRES, 250, 0, 100000,                                                                     \
      "The farthest from its player that a car appears, if there is a spot")                                 \
    X(leave_time, SECONDS, 20, 0, 1e6, "Time from a unit's release to its removal")                          \
    X(leave_distance, METRES, 300, 0, 100000,                                                                \
      "A released unit this far from every player is removed at once")                                       \
    X(leave_time_max, SECONDS, 60, 0, 1e6, "The longest that a player's sight keeps a released unit")        \
    X(stuck_time, SECONDS, 20, 1, 1e6, "A unit that gets nowhere for this long is replaced")                 \
    X(recruit_patrols, FLAG, 1, 0, 1, "A patrol that sees a player who is due a unit becomes that unit")     \
    X(haul_time, SECONDS, 2, 0, 1e6,                                                                         \
      "How long a car must stand for an officer to pull the player out; 0 for never")                        \
    X(strip_memory, SECONDS, 10, 0, 1e6,                                                                     \
      "How fresh news of a player must be for a strip; 0 lays strips without news, and in view")             \
    X(strip_speed, SPEED, 8, 0, 10000, "A nail strip is laid for a player who drives faster than this")      \
    X(strip_lead, SECONDS, 5, 0, 1000, "How far ahead a strip is laid, in time of travel")                   \
    X(strip_nearest, METRES, 60, 0, 10000, "The least distance ahead, along the road, for a strip")          \
    X(strip_farthest, METRES, 250, 0, 10000, "The greatest distance ahead, along the road, for a strip")     \
    X(strip_interval, SECONDS, 15, 0, 1e6, "The least time between two strips for one player")               \
    X(roadblock_interval, SECONDS, 10, 0, 1e6, "The least time between two roadblocks for one player")       \
    X(roadblock_time, SECONDS, 30, 1, 1e6, "The longest that a roadblock stands")                            \
    X(helicopter_delay, SECONDS, 5, 0, 1e6, "Time from the stars that call for a helicopter to its start")   \
    X(helicopter_reach, METRES, 60, 0, 10000, "How far from straight below it a helicopter sees")            \
    X(helicopter_speed, SPEED, 36, 1, 200, "The fastest that a helicopter flies")                            \
    X(helicopter_turn_rate, TURN_RATE, 45, 1, 360, "The fastest that a helicopter turns")                    \
    X(arrest_time, SECONDS, 3, 0, 1e6, "How long a player with one star must stand still to be arrested")    \
    X(arrest_reach, METRES, 6, 0, 10000, "How near the arresting officer must be")                           \
    X(arrest_speed, SPEED, 0.5, 0, 1000, "A player slower than this is standing still")                      \
    X(arrest_in_car, FLAG, 0, 0, 1, "A player in a stopped car can be arrested too")                         \
    X(death_fine, FACTOR, 1, 0, 1000,                                                                        \
      "The share of the fine that a wanted player pays on going down with no arrest")
DECLARE_SETTINGS(PoliceSettings, police_settings, POLICE_SETTINGS);

// The first of each pair may not be over the second.
#define POLICE_SETTING_ORDER(X)   \
    X(spawn_min, spawn_max)       \
    X(leave_time, leave_time_max) \
    X(strip_nearest, strip_farthest)

// The Heat of each kind in CRIME_KINDS.
typedef struct {
    float heat[CRIME_KIND_COUNT];
} CrimeSettings;

#define CRIME_SPEC_SET(kind, name, initial, meaning) \
    {name, UNIT_HEAT(SETTING_LABEL), meaning, initial, 0, 1e6, (kind) * sizeof(float)},
#define CRIME_SPEC_VARIES(...)
#define CRIME_SPEC(kind, name, deed, noun, how, initial, meaning) \
    CRIME_SPEC_##how(kind, name, initial, meaning)

static inline __attribute__((unused)) const SettingSpec *crime_settings_specs(void) {
    static const SettingSpec specs[] = {CRIME_KINDS(CRIME_SPEC){0}};
    return specs;
}
