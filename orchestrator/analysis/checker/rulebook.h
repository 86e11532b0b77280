// The numbers of the rules, as the checker reads them from a run's settings.
#pragma once

#include "common/model/ladder.h"
#include "common/public/events.h"

#define RULEBOOK_NUMBERS(X)                                                               \
    X(heat_max, 875)                                                                      \
    X(crime_repeat, 10)                                                                   \
    X(crime_reveals, 0)                                                                   \
    X(crash_speed, 3)                                                                     \
    X(ram_grace, 1)                                                                       \
    X(speeding_margin, 9)                                                                 \
    X(heat_decay, 1)                                                                      \
    X(blame_time, 0)                                                                      \
    X(resist_time, 0)                                                                     \
    X(hearing_reach, 0)                                                                   \
    X(response_time, 0)                                                                   \
    X(haul_time, NAN) /* the NPC service hauls, whether or not the police declare this */ \
    X(strip_memory, 0)                                                                    \
    X(death_fine, 0)                                                                      \
    X(sight_reach, 80)                                                                    \
    X(sight_cone, 180)                                                                    \
    X(sight_near, 25)                                                                     \
    X(player_sight, 200)                                                                  \
    X(cool_delay, 10)                                                                     \
    X(cool_rate, 20)                                                                      \
    X(dispatch_delay, 2)                                                                  \
    X(dispatch_interval, 5)                                                               \
    X(spawn_min, 150)                                                                     \
    X(spawn_max, 250)                                                                     \
    X(search_time, INFINITY)                                                              \
    X(leave_time, 20)                                                                     \
    X(leave_distance, 300)                                                                \
    X(leave_time_max, 60)                                                                 \
    X(recruit_patrols, 1)                                                                 \
    X(strip_speed, 0)                                                                     \
    X(strip_interval, 0)                                                                  \
    X(strip_nearest, 60)                                                                  \
    X(strip_farthest, 250)                                                                \
    X(roadblock_interval, 0)                                                              \
    X(roadblock_time, INFINITY)                                                           \
    X(helicopter_delay, INFINITY)                                                         \
    X(helicopter_reach, 60)                                                               \
    X(helicopter_speed, INFINITY)                                                         \
    X(helicopter_turn_rate, INFINITY)                                                     \
    X(arrest_time, 3)                                                                     \
    X(arrest_reach, 6)                                                                    \
    X(arrest_speed, 0.5F)                                                                 \
    X(arrest_in_car, 0)

// A number that each police may tune for itself defaults to one that allows anything.
typedef struct {
#define RULEBOOK_FIELD(name, initial) float name;
    RULEBOOK_NUMBERS(RULEBOOK_FIELD)
    Ladder ladder;
    bool may_ram[MOST_STARS + 1], may_shoot[MOST_STARS + 1];
    float crimes[CRIME_KIND_COUNT];
} Rulebook;

Rulebook rulebook_from(const Settings *settings);
uint32_t rulebook_stars(const Rulebook *rules, double heat);
