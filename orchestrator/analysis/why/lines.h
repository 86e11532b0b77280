// All that `why` can say. An explanation is a table of lines, which the command and the page put in words.
#pragma once

#include "common/base/table.h"

// Topic, code, the settings behind it (under `police.`), and its sentence. Each {name} or {name:kind} takes
// the line's next value. A plain value is in tenths; a `count` is whole; an `id` is a body, shown by its
// slot; and any other kind is one of the lists of words in wording.c.
//
// The lines from `no_stars` to `eight_stars` are in order, and have behind them the Heat of their star and of
// the next.
#define WHY_LINES(X)                                                                                         \
    X(stars, absent, "", "The player is not in the game.")                                                   \
    X(stars, frame_unavailable, "", "Heat, sight, clocks and units are unavailable: no frame is stored.")    \
    X(stars, stars_unavailable, "", "Heat, stars and clocks are unavailable: the police publish none.")      \
    X(stars, no_stars, "", "No stars, because Heat is {heat}.")                                              \
    X(stars, one_star, "", "One star, because Heat is {heat}.")                                              \
    X(stars, two_stars, "", "Two stars, because Heat is {heat}.")                                            \
    X(stars, three_stars, "", "Three stars, because Heat is {heat}.")                                        \
    X(stars, four_stars, "", "Four stars, because Heat is {heat}.")                                          \
    X(stars, five_stars, "", "Five stars, because Heat is {heat}.")                                          \
    X(stars, six_stars, "", "Six stars, because Heat is {heat}.")                                            \
    X(stars, seven_stars, "", "Seven stars, because Heat is {heat}.")                                        \
    X(stars, eight_stars, "", "Eight stars, because Heat is {heat}.")                                        \
    X(stars, crime, "", "+{amount} Heat for {kind:crime}, at {time} s.")                                     \
    X(stars, crimes, "", "+{amount} Heat for {kind:crime}, {times:count} times, last at {time} s.")          \
    X(stars, lifted, "one_star", "An officer saw {kind:crime} at {time} s, which lifted Heat to one star.")  \
    X(stars, lost, "heat_decay cool_rate", "{amount} of that has worn off, or was over the cap.")            \
    X(stars, capped, "heat_max", "Heat can rise no further.")                                                \
    X(stars, decaying, "heat_decay", "Below one star, Heat falls by itself.")                                \
    X(stars, changed, "",                                                                                    \
      "The stars went from {from:count} to {to:count} at {time} s, through {cause:cause}.")                  \
    X(stars, stars_at_arrest, "", "Stars at the arrest: {stars:count}. It clears all Heat.")                 \
    X(stars, went_down, "", "The player went down at {time} s, at ({x}, {y}).")                              \
    X(stars, respawned, "",                                                                                  \
      "The player starts again at ({x}, {y}) at {time} s, with no Heat. It is no arrest.")                   \
    X(sight, just_moved, "",                                                                                 \
      "The player was teleported in this tick, and the police go by the tick before.")                       \
    X(sight, sight_unavailable, "", "Who sees the player is unavailable: the police do not publish it.")     \
    X(sight, sight_rules_unavailable, "",                                                                    \
      "What each officer can see is unavailable: the police declare no settings of sight.")                  \
    X(sight, no_officers, "", "There is no officer in the world.")                                           \
    X(sight, seen, "sight_reach",                                                                            \
      "Officer {officer:id} of unit {unit:count} sees the player from "                                      \
      "{distance} m.")                                                                                       \
    X(sight, more_see, "", "Other officers who see the player: {officers:count}.")                           \
    X(sight, unseen, "", "No officer sees the player.")                                                      \
    X(sight, in_view, "sight_reach",                                                                         \
      "Officer {officer:id} of unit {unit:count}, {distance} m away, has the player in view and would see "  \
      "a crime.")                                                                                            \
    X(sight, not_yet_seen, "",                                                                               \
      "Officer {officer:id} of unit {unit:count}, {distance} m away, has a clear view, but the police go "   \
      "by the tick before.")                                                                                 \
    X(sight, too_far, "sight_reach",                                                                         \
      "Officer {officer:id} of unit {unit:count} is out of range, {distance} m away.")                       \
    X(sight, outside_cone, "sight_cone sight_near",                                                          \
      "Officer {officer:id} of unit {unit:count}, {distance} m away, faces {angle} degrees from the "        \
      "player, who is outside its cone.")                                                                    \
    X(sight, covered, "",                                                                                    \
      "Officer {officer:id} of unit {unit:count}, {distance} m away, has building {building:count} in the "  \
      "way.")                                                                                                \
    X(sight, other_layer, "",                                                                                \
      "Officer {officer:id} of unit {unit:count}, {distance} m away, is on another level: layer "            \
      "{layer:count}.")                                                                                      \
    X(sight, officer_down, "", "Officer {officer:id} of unit {unit:count}, {distance} m away, is down.")     \
    X(sight, officer_released, "",                                                                           \
      "Officer {officer:id} of unit {unit:count}, {distance} m away, is released and looks for no one.")     \
    X(sight, belief, "", "The police think that the player is at ({x}, {y}), which is {error} m out.")       \
    X(clocks, clocks_held, "", "Being seen holds both clocks at 0.")                                         \
    X(clocks, cooling_waits, "cool_delay cool_rate", "Heat starts to fall in {left} s, if unseen.")          \
    X(clocks, cooling, "cool_rate", "Heat is falling, after {unseen} s unseen.")                             \
    X(clocks, cooled, "one_star", "Heat has stopped falling: cooling never takes the last star.")            \
    X(clocks, losing, "", "Escape in {left} s: unseen for {unseen} of the {needed} s that it takes.")        \
    X(units, units_unavailable, "", "The units are unavailable: the police do not publish them.")            \
    X(units, reasons_unavailable, "",                                                                        \
      "The reasons for dispatch, arrests and strips are unavailable: the police do not publish them.")       \
    X(units, dispatch_full, "", "Dispatch has sent all that the stars call for: {due:count}.")               \
    X(units, dispatch_delay, "dispatch_delay", "Dispatch waits {left} s more before the first car.")         \
    X(units, dispatch_interval, "dispatch_interval", "Dispatch waits {left} s more before the next car.")    \
    X(units, dispatch_no_road, "spawn_min", "Dispatch has waited {waited} s: no road lies far enough away.") \
    X(units, dispatch_in_sight, "spawn_min spawn_max player_sight",                                          \
      "Dispatch has waited {waited} s: all road at the right distance is in sight, some of it of player "    \
      "{watcher:id}.")                                                                                       \
    X(units, dispatch_blocked, "spawn_min spawn_max",                                                        \
      "Dispatch has waited {waited} s: the spots that are out of sight are taken.")                          \
    X(units, unit, "", "Unit {unit:count} ({profile:profile}) is {task:task}, {distance} m away.")           \
    X(respray, garage_unseen, "", "In garage {garage:count}, and no officer saw the car go in.")             \
    X(respray, garage_watched, "",                                                                           \
      "In garage {garage:count}, but officer {officer:id} saw the car go in: only the paint will change.")   \
    X(respray, respray_failed, "",                                                                           \
      "The respray at {time} s failed, because officer {officer:id} saw the car go in.")                     \
    X(respray, respray_failed_unnamed, "", "The respray at {time} s failed; who saw it is unavailable.")     \
    X(respray, respray_cleared, "", "The respray at {time} s cleared the Heat: the car went in unseen.")     \
    X(arrest, arrest_timer, "arrest_time arrest_reach",                                                      \
      "Has stood still by officer {officer:id} for {stood} of the {needed} s that an arrest takes.")         \
    X(arrest, arrest_in_car, "arrest_in_car", "A player in a car is not arrested for standing still.")       \
    X(arrest, arrest_no_officer, "arrest_reach", "No officer who sees the player is near enough.")           \
    X(arrest, arrest_moving, "arrest_speed",                                                                 \
      "Officer {officer:id} is in reach, but the player is moving, at {speed} m/s.")                         \
    X(arrest, arrested, "", "Arrested at {time} s, {cause:arrest}, and fined {fine:count}.")                 \
    X(arrest, arrested_standing, "arrest_time arrest_reach arrest_speed",                                    \
      "The player had stood still by an officer for as long as an arrest takes.")                            \
    X(arrest, arrested_down, "", "Being knocked down by the police is an arrest, whatever the stars.")       \
    X(arrest, downed_by, "", "Officer {officer:id} knocked the player down at {time} s.")                    \
    X(arrest, arrest_place, "",                                                                              \
      "That was at ({x}, {y}). The player starts again at ({spawn_x}, {spawn_y}).")                          \
    X(strips, strip_laid, "strip_lead", "A strip lies {distance} m away.")                                   \
    X(strips, strip_no_car, "", "No strip is laid for a player who is not driving.")                         \
    X(strips, strip_slow, "strip_speed", "No strip is laid: {speed} m/s is too slow.")                       \
    X(strips, strip_interval, "strip_interval", "The next strip may be laid in {left} s.")                   \
    X(strips, strip_no_road, "strip_nearest", "No strip is laid: there is not enough road ahead.")           \
    X(strips, strip_in_the_way, "strip_lead",                                                                \
      "No strip is laid yet: a police car is about to cross the place.")                                     \
    X(strips, strip_no_news, "strip_memory",                                                                 \
      "No strip is laid: the last news of the player is {age} s old.")                                       \
    X(strips, strip_in_sight, "strip_farthest player_sight",                                                 \
      "No strip is laid yet: all the road ahead is in sight, some of it of player {watcher:id}.")            \
    X(clocks, clocks_wait, "response_time",                                                                  \
      "Both clocks wait until the police have come, for at most {left} s more.")                             \
    X(clocks, resisting, "resist_time",                                                                      \
      "Seen for {seen} of the {needed} s that earn the next star, for resisting.")                           \
    X(sight, heard, "hearing_reach",                                                                         \
      "Officer {officer:id} heard the player shoot at {time} s, which gave them away.")                      \
    X(arrest, hauled_out, "haul_time",                                                                       \
      "Officer {officer:id} hauled the player out of a standing car at {time} s. That is no arrest.")        \
    X(stars, death_fined, "death_fine", "Going down while wanted cost a fine of {fine:count}.")              \
    X(roadblocks, roadblock_stands, "roadblock_time",                                                        \
      "Roadblock {roadblock:count} stands {distance} m away.")                                               \
    X(roadblocks, roadblock_slow, "strip_speed",                                                             \
      "No roadblock is set up for a player who is not driving fast.")                                        \
    X(roadblocks, roadblock_interval, "roadblock_interval", "The next roadblock may be set up in {left} s.") \
    X(roadblocks, roadblock_no_news, "strip_memory",                                                         \
      "No roadblock is set up: the last news of the player is {age} s old.")                                 \
    X(roadblocks, roadblock_no_place, "strip_farthest player_sight",                                         \
      "No roadblock is set up yet: no place on the road ahead is both free and out of sight.")               \
    X(units, helicopter_delay, "helicopter_delay", "A helicopter sets out in {left} s.")                     \
    X(units, helicopter, "", "Helicopter {helicopter:id} is {task:task}, {distance} m away.")                \
    X(sight, seen_from_the_air, "helicopter_reach",                                                          \
      "Helicopter {helicopter:id} sees the player from {distance} m.")                                       \
    X(sight, helicopter_too_far, "helicopter_reach",                                                         \
      "Helicopter {helicopter:id} is out of range, {distance} m away.")                                      \
    X(sight, hidden_from_the_air, "",                                                                        \
      "Helicopter {helicopter:id}, {distance} m away, cannot see the player {cover:cover}.")

#define WHY_LINE_ENUM(topic, code, ...) WHY_##code,
typedef enum { WHY_LINES(WHY_LINE_ENUM) WHY_CODE_COUNT } WhyCode;

enum { WHY_VALUE_COUNT = 4, NO_SETTING = -1 };

#define WHY_LINE_COLUMNS(X)                                                    \
    X(i32, a)                                                                  \
    X(i32, b)                                                                  \
    X(i32, c)                                                                  \
    X(i32, d)                                                                  \
    X(u8, code)                                                                \
    X(i32, setting) /* one more behind it, by its index, or else NO_SETTING */ \
    X(u32, player)
DECLARE_TABLE(WhyLines, why_lines, WHY_LINE_COLUMNS);
