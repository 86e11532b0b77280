// Events: one table form for all, and each type declared once.
//
// A type is listed with its name and its fields in JSON, each with the column that holds it: ID (null
// for none), NUMBER, INTEGER, FLAG, WORD (the column `kind`, from a list) and PLACE (x and y).
#pragma once

#include "common/base/table.h"
#include "common/public/police_events.h"
#include "common/public/sim_events.h"

#define EVENT_ENUM(type, ...) EVENT_##type,
typedef enum {
    SIM_EVENTS(EVENT_ENUM) SIM_EVENTS_END,
    POLICE_EVENTS_BASE = 63,
    POLICE_EVENTS(EVENT_ENUM) POLICE_EVENTS_END,
} EventType;

#define WORD_ENUM(constant, ...) constant,
typedef enum { ARREST_CAUSES(WORD_ENUM) } ArrestCause;
typedef enum { HARM_CAUSES(WORD_ENUM) } HarmCause;
typedef enum { REFUSAL_CAUSES(WORD_ENUM) } RefusalCause;
typedef enum { CRIME_KINDS(WORD_ENUM) CRIME_KIND_COUNT } CrimeKind;
typedef enum { STARS_CAUSES(WORD_ENUM) } StarsCause;

// This tick's events, in the order in which they happened.
#define EVENT_COLUMNS(X)                                    \
    X(u8, type)                                             \
    X(u8, kind)                                             \
    X(i32, player) /* the player concerned, or NO_PLAYER */ \
    X(u32, actor)                                           \
    X(u32, target)                                          \
    X(f32, x)                                               \
    X(f32, y)                                               \
    X(f32, a)                                               \
    X(f32, b)                                               \
    X(f32, c)                                               \
    X(f32, d)
DECLARE_TABLE(Events, events, EVENT_COLUMNS);

typedef struct {
    uint32_t tick;
    EventsRow row;
} TimedEvent;

typedef enum { FIELD_ID, FIELD_NUMBER, FIELD_INTEGER, FIELD_FLAG, FIELD_WORD } EventFieldKind;

typedef struct {
    const char *name;
    EventFieldKind kind;
    size_t offset;            // in EventsRow
    const char *const *words; // for FIELD_WORD; ends with NULL
} EventField;

typedef struct {
    const char *name;
    const EventField *fields; // ends with one that has no name
} EventSpec;

// NULL for a number that is no type.
const EventSpec *event_spec(uint32_t type);
double event_value(const EventsRow *event, const EventField *field);
// The word for the event's `kind`, or NULL if its type has none or the number is none of them.
const char *event_word(const EventsRow *event);
