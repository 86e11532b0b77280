// The police's events: what they made of the step. See events.h for the notation.
#pragma once

// Constant; name; its words in the story, and in `why`; and its Heat. That is SET by police.crimes.NAME,
// whose default and meaning follow, or VARIES. A new one goes at the end, as runs store the numbers.
#define CRIME_KINDS(X)                                                                                     \
    X(CRIME_HIT_CAR, "hit_car", "hits a car", "hitting a car", SET, 2, "Heat for driving into a car")      \
    X(CRIME_PUNCH, "punch", "punches someone", "a punch", SET, 5, "Heat for a punch")                      \
    X(CRIME_STEAL_CAR, "steal_car", "steals a car", "stealing a car", SET, 15, "Heat for stealing a car")  \
    X(CRIME_SPEEDING, "speeding", "is caught speeding", "speeding", SET, 15,                               \
      "Heat for speeding past an officer")                                                                 \
    X(CRIME_RUN_OVER, "run_over", "runs someone over", "running someone over", SET, 18,                    \
      "Heat for driving into a person")                                                                    \
    X(CRIME_SHOOT, "shoot", "opens fire", "shooting", SET, 30, "Heat for each shot")                       \
    X(CRIME_PUNCH_OFFICER, "punch_officer", "punches an officer", "punching an officer", SET, 45,          \
      "Heat for punching an officer")                                                                      \
    X(CRIME_RAM_POLICE, "ram_police", "rams a police car", "ramming the police", SET, 45,                  \
      "Heat for driving into a police car")                                                                \
    X(CRIME_KILL, "kill", "kills someone", "a killing", SET, 50, "Heat for a kill, on top of the act")     \
    X(CRIME_WRECK_CAR, "wreck_car", "wrecks a car", "wrecking a car", SET, 70,                             \
      "Heat for wrecking a car, on top of the act")                                                        \
    X(CRIME_SHOOT_OFFICER, "shoot_officer", "shoots an officer", "shooting an officer", SET, 80,           \
      "Heat for each shot that hits an officer, or the car that one drives")                               \
    X(CRIME_RUN_OVER_OFFICER, "run_over_officer", "runs an officer over", "running an officer over", SET,  \
      80, "Heat for driving into an officer")                                                              \
    X(CRIME_STEAL_POLICE_CAR, "steal_police_car", "steals a police car", "stealing a police car", SET, 80, \
      "Heat for stealing a police car")                                                                    \
    X(CRIME_KILL_OFFICER, "kill_officer", "kills an officer", "killing an officer", SET, 200,              \
      "Heat for killing an officer, on top of the act")                                                    \
    X(CRIME_SCRIPTED, "scripted", "commits a scripted crime", "a scripted crime", VARIES, 0, "")           \
    X(CRIME_RESISTING, "resisting", "resists arrest", "resisting arrest", VARIES, 0, "")

#define STARS_CAUSES(X)         \
    X(STARS_CRIME, "crime")     \
    X(STARS_COOLING, "cooling") \
    X(STARS_ESCAPE, "escape")   \
    X(STARS_RESPRAY, "respray") \
    X(STARS_ARREST, "arrest")   \
    X(STARS_DEATH, "death")     \
    X(STARS_LEAVE, "leave")

#define POLICE_EVENTS(X)                                                                                  \
    X(CRIME, "crime", WORD("kind", CRIME_KINDS), NUMBER("amount", a), NUMBER("heat", b), FLAG("seen", c), \
      ID("victim", target), PLACE)                                                                        \
    X(STARS, "stars", INTEGER("from", a), INTEGER("to", b), WORD("cause", STARS_CAUSES), PLACE)           \
    X(SEEN, "seen", ID("officer", actor), PLACE)                                                          \
    X(UNSEEN, "unseen", PLACE)                                                                            \
    X(DISPATCH, "dispatch", ID("unit", actor), PLACE, NUMBER("goal_x", a), NUMBER("goal_y", b),           \
      INTEGER("crew", c))                                                                                 \
    X(RECRUIT, "recruit", ID("unit", actor), PLACE)                                                       \
    X(SEARCH, "search", ID("unit", actor), PLACE)                                                         \
    X(RELEASE, "release", ID("unit", actor), PLACE)                                                       \
    X(UNIT_REMOVED, "unit_removed", ID("unit", actor), PLACE)                                             \
    X(RAM, "ram", ID("unit", actor), PLACE)                                                               \
    X(RESPRAY, "respray", FLAG("cleared", a), ID("officer", actor), PLACE)                                \
    X(HEARD, "heard", ID("officer", actor), PLACE)                                                        \
    X(ARRIVED, "arrived", ID("officer", actor), PLACE)                                                    \
    X(ROADBLOCK, "roadblock", ID("roadblock", actor), PLACE, NUMBER("heading", a), INTEGER("cars", b))    \
    X(HELICOPTER, "helicopter", ID("helicopter", actor), PLACE)
