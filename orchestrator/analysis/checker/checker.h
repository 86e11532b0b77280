// The rules' checker: it judges a run by its events and frames alone, and shares no logic with the police.
//
// Frames are rounded and may be some ticks apart, so a question such as "did that officer see?" can have no
// sure answer. The checker reports only what is surely a breach, and counts what it was able to judge.
#pragma once

#include "orchestrator/store/store.h"

// Constant, label, and what is checked.
#define CHECKED_RULES(X)                                                         \
    X(H1, "H1", "a crime has an act behind it, adds its Heat and counts once")   \
    X(H2, "H2", "each crime has its Heat")                                       \
    X(H3, "H3", "stars follow Heat, and a crime that is seen gives one")         \
    X(H4, "H4", "a collision is the crime of the one closing faster")            \
    X(H5, "H5", "speeding is a crime when noticed")                              \
    X(H6, "H6", "a respray works unless the car was seen going in")              \
    X(H7, "H7", "Heat below one star falls")                                     \
    X(H8, "H8", "a player who is seen for long enough gains a star")             \
    X(H9, "H9", "gunfire near an officer gives a wanted player away")            \
    X(S1, "S1", "officers see by reach, cone and cover")                         \
    X(S2, "S2", "a sighting is on the radio in the same tick")                   \
    X(S3, "S3", "Heat cools and the police are lost on time")                    \
    X(S4, "S4", "the police know nothing of an unseen player")                   \
    X(S5, "S5", "the clocks wait for the police to come")                        \
    X(U1, "U1", "the stars give the count of units and their crews")             \
    X(U2, "U2", "cars come on time, on a road in the ring, and out of sight")    \
    X(U3, "U3", "officers ram and shoot only with a profile that does")          \
    X(U4, "U4", "the tune goes by the stars, and a shot spends a round")         \
    X(U5, "U5", "a search is for an unseen player, and ends")                    \
    X(U6, "U6", "the newest are released, for good, and removed on time")        \
    X(U7, "U7", "a lost unit is let go, and a car with a player stays")          \
    X(U8, "U8", "a patrol is recruited only if it sees the player")              \
    X(U10, "U10", "a player is hauled only from a car that has stood, unharmed") \
    X(N1, "N1", "a strip lies square across the road, ahead of a fast driver")   \
    X(N2, "N2", "a strip is picked up")                                          \
    X(N3, "N3", "a strip punctures each car that crosses it, once")              \
    X(R1, "R1", "a roadblock stands across the road, ahead of a fast driver")    \
    X(R2, "R2", "a helicopter comes and goes unseen, and keeps to its limits")   \
    X(A1, "A1", "a player with one star who stands by an officer is arrested")   \
    X(A2, "A2", "a wanted player whom the police knock down is arrested")        \
    X(A3, "A3", "an arrest means the nearest spawn and the fine")                \
    X(A4, "A4", "an arrest is reported once")                                    \
    X(A5, "A5", "a wanted player who goes down pays the fine")                   \
    X(WALLS, "walls", "no body is inside a building")

#define RULE_ENUM(constant, ...) RULE_##constant,
typedef enum { CHECKED_RULES(RULE_ENUM) RULE_COUNT } Rule;

const char *rule_label(Rule rule);
const char *rule_summary(Rule rule);

typedef struct {
    Rule rule;
    uint32_t tick;
    int32_t player; // or NO_PLAYER
    char text[200];
} Breach;

// One fault breaks a rule again and again, so only the first few breaches of each rule are kept.
enum { BREACHES_KEPT_A_RULE = 5 };

// A chase that had become a stalemate by this tick. It is no breach.
typedef struct {
    uint32_t tick;
    int32_t player;
    Vec2 place;
} Stalemate;

enum { STALEMATES_KEPT = MAX_PLAYERS };

typedef struct {
    uint64_t judged[RULE_COUNT], broken[RULE_COUNT];
    uint64_t breach_count;
    Breach kept[RULE_COUNT * BREACHES_KEPT_A_RULE]; // in order of time
    size_t kept_count;
    Stalemate stalemates[STALEMATES_KEPT]; // the first, in order of time
    size_t stalemate_count;                // of them all

    // The time for which pursuing units, with their driver aboard, were over 40 m from their player; and
    // the part of it in which they had made under 3 m in the last 10 s.
    double pursuit_seconds, stuck_seconds;
    // Hard hits on the car of a player with one star who had just swerved or braked. Without that, it is a
    // ram.
    uint32_t accidents;
    double traffic_speed; // the mean over the last minute; NAN with no traffic
} Findings;

// A rule's number that is not among the run's settings, as with another police, has its default.
bool checker_check_run(Store *store, Findings *findings, Error *error);

// The same, for a run that is at hand tick by tick.
typedef struct Checker Checker;

// A chase that began before `first_tick` is followed but not judged: a fork's past had other settings.
Checker *checker_open(const City *city, const Settings *settings, uint32_t tick_rate, uint32_t first_tick);
// For a run that holds nothing from before `tick`: it is judged from its first frame on.
void checker_start_late(Checker *checker, uint32_t tick);
// In order of time, with a tick's events before its frame. A frame's own tables of events are not read.
void checker_take_event(Checker *checker, uint32_t tick, const EventsRow *event);
void checker_take_frame(Checker *checker, const Frame *frame);
// Takes the events in a frame's own tables, and nothing else of it.
void checker_take_events(Checker *checker, const Frame *frame);
// Judges the rest of a run of so many ticks, and frees the checker.
void checker_close(Checker *checker, uint32_t ticks, Findings *findings);
