// The police's events: what they made of the step. See events.h for the notation.
#pragma once

#define CRIME_KINDS(X)                            \
    X(CRIME_HIT_CAR, "hit_car")                   \
    X(CRIME_PUNCH, "punch")                       \
    X(CRIME_STEAL_CAR, "steal_car")               \
    X(CRIME_SPEEDING, "speeding")                 \
    X(CRIME_RUN_OVER, "run_over")                 \
    X(CRIME_SHOOT, "shoot")                       \
    X(CRIME_PUNCH_OFFICER, "punch_officer")       \
    X(CRIME_RAM_POLICE, "ram_police")             \
    X(CRIME_KILL, "kill")                         \
    X(CRIME_WRECK_CAR, "wreck_car")               \
    X(CRIME_SHOOT_OFFICER, "shoot_officer")       \
    X(CRIME_RUN_OVER_OFFICER, "run_over_officer") \
    X(CRIME_STEAL_POLICE_CAR, "steal_police_car") \
    X(CRIME_KILL_OFFICER, "kill_officer")         \
    X(CRIME_SCRIPTED, "scripted")                 \
    X(CRIME_RESISTING, "resisting")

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
