// The crimes, events and metrics that a scenario or a service declares (docs/own-rules.md), and how an event
// is read by name whether it is built in or declared. Everywhere, NULL stands for rules that declare nothing.
#pragma once

#include "common/base/ids.h"
#include "common/public/events.h"

enum {
    OWN_NAME_SIZE = 32,
    OWN_WORDS_SIZE = 96,
    OWN_PLACE_SIZE = 256,
    MOST_OWN = 32, // crimes or events of one declarer, and metrics in all
    MOST_OWN_FIELDS = 4,
    MOST_CONDITIONS = 4,
};

// Each declarer's crimes and events are numbered in the order of their declaration, from these.
enum { SCENARIO_CRIMES = 64, POLICE_CRIMES = 96, SIM_CRIMES = 128, PLAYERS_CRIMES = 160, CRIMES_END = 192 };
enum { POLICE_OWN_EVENTS = 128, SIM_OWN_EVENTS = 160, OWN_EVENTS_END = 192 };

typedef struct {
    char name[OWN_NAME_SIZE];   // empty if the number is not in use
    char words[OWN_WORDS_SIZE]; // what the player does, such as "robs a bank"; may be empty
    float heat;                 // of a scenario's; a service gives the Heat each time
} OwnCrime;

typedef struct {
    char name[OWN_NAME_SIZE];
    char words[OWN_WORDS_SIZE];                  // a sentence, which may hold {player}; may be empty
    char fields[MOST_OWN_FIELDS][OWN_NAME_SIZE]; // the names of the columns a to d, as far as they are used
} OwnEvent;

typedef struct {
    char field[OWN_NAME_SIZE], value[OWN_NAME_SIZE];
} OwnCondition;

// A metric is kept by names, as the events that it names may be another declarer's.
typedef struct {
    char name[OWN_NAME_SIZE], event[OWN_NAME_SIZE];
    char summed[OWN_NAME_SIZE];          // a field; empty to count the events
    OwnCondition where[MOST_CONDITIONS]; // as far as they have a field
    bool is_scenarios;
    // Where its parts were written, for messages. They are not stored with a run, and come last.
    struct {
        char name[OWN_PLACE_SIZE], event[OWN_PLACE_SIZE], where[MOST_CONDITIONS][OWN_PLACE_SIZE];
    } places;
} OwnMetric;

// It holds no pointer. A zeroed one is empty.
typedef struct {
    OwnCrime crimes[CRIMES_END - SCENARIO_CRIMES];
    OwnEvent events[OWN_EVENTS_END - POLICE_OWN_EVENTS];
    OwnMetric metrics[MOST_OWN];
    uint32_t metric_count;
} OwnRules;

// Makes `*own` empty rules if it is NULL, and gives it. The caller frees it.
OwnRules *own_rules_made(OwnRules **own);
// Lays `more` over `*own`, but for the metrics that a scenario named. False if there are too many metrics.
bool own_rules_add(OwnRules **own, const OwnRules *more);
// Of all but the places.
uint64_t own_rules_hash(const OwnRules *own);

// Each is NULL if there is none.
const OwnCrime *own_crime(const OwnRules *own, uint32_t kind);
const OwnEvent *own_event(const OwnRules *own, uint32_t type);
const OwnMetric *own_metric(const OwnRules *own, const char *name);

static inline uint32_t own_metric_count(const OwnRules *own) {
    return own ? own->metric_count : 0;
}

static inline Role event_writer(uint32_t type) {
    return type > POLICE_EVENTS_BASE && type < SIM_OWN_EVENTS ? ROLE_POLICE : ROLE_SIM;
}

enum { MOST_EVENT_FIELDS = 11 };

typedef struct {
    EventField list[MOST_EVENT_FIELDS + 1]; // ends with one that has no name
} EventFields;

// NULL for a number that is no type, built in or declared.
const char *event_type_name(const OwnRules *own, uint32_t type);
EventFields event_fields(const OwnRules *own, uint32_t type);
// As event_word, with the declared crimes.
const char *event_kind_name(const OwnRules *own, const EventsRow *event);
