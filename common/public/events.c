// The table of event types, made from their declarations.
#include "common/public/events.h"

#include "common/memory.h"

#define FIRST_OF(first, ...) first
#define WORD_TEXT(constant, ...) FIRST_OF(__VA_ARGS__, 0),
#define ID(name, column) \
    { name, FIELD_ID, offsetof(EventsRow, column), NULL }
#define NUMBER(name, column) \
    { name, FIELD_NUMBER, offsetof(EventsRow, column), NULL }
#define INTEGER(name, column) \
    { name, FIELD_INTEGER, offsetof(EventsRow, column), NULL }
#define FLAG(name, column) \
    { name, FIELD_FLAG, offsetof(EventsRow, column), NULL }
#define WORD(name, WORDS)                                                    \
    {                                                                        \
        name, FIELD_WORD, offsetof(EventsRow, kind), (const char *const[]) { \
            WORDS(WORD_TEXT) NULL                                            \
        }                                                                    \
    }
#define PLACE NUMBER("x", x), NUMBER("y", y)
#define EVENT_SPEC(type, name, ...) [EVENT_##type] = {name, (const EventField[]){__VA_ARGS__, {0}}},

static const EventSpec SPECS[] = {SIM_EVENTS(EVENT_SPEC) POLICE_EVENTS(EVENT_SPEC)};

const EventSpec *event_spec(uint32_t type) {
    return type < COUNT_OF(SPECS) && SPECS[type].name ? &SPECS[type] : NULL;
}

double event_value(const EventsRow *event, const EventField *field) {
    const void *cell = (const char *)event + field->offset;
    if (field->kind == FIELD_WORD) {
        return event->kind;
    }
    if (field->kind == FIELD_ID) {
        return *(const u32 *)cell;
    }
    return *(const f32 *)cell;
}

const char *event_word(const EventsRow *event) {
    const EventSpec *spec = event_spec(event->type);
    for (const EventField *field = spec ? spec->fields : NULL; field && field->name; field++) {
        for (uint32_t word = 0; field->words && field->words[word]; word++) {
            if (word == event->kind) {
                return field->words[word];
            }
        }
    }
    return NULL;
}
