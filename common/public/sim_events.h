// The sim's events: what happened to bodies in a step. See events.h for the notation.
#pragma once

#define ARREST_CAUSES(X)           \
    X(ARREST_STANDING, "standing") \
    X(ARREST_SHOT, "shot")         \
    X(ARREST_CAR, "car")
#define HARM_CAUSES(X)     \
    X(HARM_SHOT, "shot")   \
    X(HARM_CAR, "car")     \
    X(HARM_PUNCH, "punch") \
    X(HARM_WRECK, "wreck")
#define REFUSAL_CAUSES(X)           \
    X(REFUSED_BLOCKED, "blocked")   \
    X(REFUSED_OCCUPIED, "occupied") \
    X(REFUSED_UNKNOWN, "unknown")   \
    X(REFUSED_FORBIDDEN, "forbidden")

// `by` is whoever did it: a person (for a car, its driver), or a car with no driver's body, or none.
#define SIM_EVENTS(X)                                                                                        \
    X(JOINED, "joined", ID("body", actor), PLACE)                                                            \
    X(LEFT, "left", ID("body", actor))                                                                       \
    X(REFUSED, "refused", ID("body", actor), NUMBER("request", a), WORD("cause", REFUSAL_CAUSES))            \
    /* Once a contact, if a player or the police are in it. a and b: the speed of each toward the other. */  \
    X(COLLISION, "collision", ID("car", actor), ID("other", target), PLACE, NUMBER("closing", a),            \
      NUMBER("other_closing", b))                                                                            \
    X(PUNCH, "punch", ID("by", actor), ID("victim", target), PLACE)                                          \
    /* A police shot's player is its target, any other's the shooter. `victim` is whom or what it hit. */    \
    X(SHOT, "shot", ID("by", actor), FLAG("police", c), FLAG("hit", d), ID("victim", target), PLACE,         \
      NUMBER("to_x", a), NUMBER("to_y", b))                                                                  \
    X(DOWN, "down", ID("by", actor), ID("victim", target), WORD("cause", HARM_CAUSES), FLAG("dead", a),      \
      PLACE)                                                                                                 \
    X(WRECKED, "wrecked", ID("by", actor), ID("car", target), PLACE)                                         \
    /* `stolen`: the car is not this player's own, nor one that they took before. `hijacked`: it had a       \
     * driver. When an officer takes it from a player, it is about that player. */                           \
    X(ENTERED, "entered", ID("by", actor), ID("car", target), FLAG("stolen", a), FLAG("hijacked", b), PLACE) \
    X(EXITED, "exited", ID("by", actor), ID("car", target), PLACE)                                           \
    X(SCRIPTED_HEAT, "scripted_heat", ID("body", actor), NUMBER("amount", a))                                \
    X(TELEPORTED, "teleported", ID("body", actor), PLACE)                                                    \
    X(GARAGE_ENTERED, "garage_entered", ID("car", target), INTEGER("garage", a), PLACE)                      \
    X(REPAINTED, "repainted", ID("car", target), INTEGER("garage", a), PLACE)                                \
    X(STRIP_LAID, "strip_laid", ID("strip", actor), PLACE, NUMBER("heading", a))                             \
    X(STRIP_REMOVED, "strip_removed", ID("strip", actor), PLACE, NUMBER("heading", a))                       \
    X(PUNCTURE, "puncture", ID("car", target), ID("strip", actor), PLACE)                                    \
    X(ARREST, "arrest", WORD("cause", ARREST_CAUSES), INTEGER("stars", c), INTEGER("fine", d), PLACE,        \
      NUMBER("spawn_x", a), NUMBER("spawn_y", b))                                                            \
    X(RESPAWNED, "respawned", ID("body", actor), PLACE, INTEGER("fine", d))
