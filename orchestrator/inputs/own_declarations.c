// Checks the names and words of declarations.
#include "orchestrator/inputs/own_declarations.h"

#include "common/memory.h"

#include <stdio.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// A name like this needs no quoting in an expectation, a flag or a spreadsheet.
static bool take_name(char name[OWN_NAME_SIZE], const char *text, Error *error) {
    size_t length = strlen(text);
    if (strspn(text, LETTERS) == 0 || strspn(text, LETTERS "0123456789_") != length ||
        length >= OWN_NAME_SIZE) {
        return fail(error, EXIT_USAGE,
                    "'%.60s' is no name: that is a letter, then up to %d letters, digits or '_'", text,
                    OWN_NAME_SIZE - 2);
    }
    memcpy(name, text, length + 1);
    return true;
}

static bool take_words(char words[OWN_WORDS_SIZE], const char *text, Error *error) {
    size_t length = 0;
    while ((unsigned char)text[length] >= ' ') {
        length++;
    }
    if (text[length] || length >= OWN_WORDS_SIZE) {
        return fail(error, EXIT_USAGE, "its words must be one line of at most %d bytes", OWN_WORDS_SIZE - 1);
    }
    memcpy(words, text, length + 1);
    return true;
}

static bool is_same(const char *name, const char *other) {
    return other && strcasecmp(name, other) == 0;
}

static bool refuse_taken(const char *name, bool is_built_in, Error *error) {
    return fail(error, EXIT_USAGE, "'%s' is %s", name, is_built_in ? "built in" : "declared twice");
}

bool declare_crime(OwnRules *own, uint32_t kind, const char *name, const char *words, float heat,
                   Error *error) {
    INVARIANT(kind >= SCENARIO_CRIMES && kind < CRIMES_END);
    OwnCrime crime = {.heat = heat};
    if (!take_name(crime.name, name, error) || !take_words(crime.words, words, error)) {
        return false;
    }
    for (uint32_t other = 0; other < kind; other++) {
        bool is_built_in = other < SCENARIO_CRIMES;
        if ((is_built_in || other / MOST_OWN == kind / MOST_OWN) &&
            is_same(name, event_kind_name(own, &(EventsRow){.type = EVENT_CRIME, .kind = (u8)other}))) {
            return refuse_taken(name, is_built_in, error);
        }
    }
    own->crimes[kind - SCENARIO_CRIMES] = crime;
    return true;
}

static bool take_field(OwnEvent *event, size_t index, const char *name, Error *error) {
    static const char *const COMMON[] = {"tick", "time", "type", "player", "actor", "target", "x", "y"};
    for (size_t other = 0; other < COUNT_OF(COMMON); other++) {
        if (is_same(name, COMMON[other])) {
            return fail(error, EXIT_USAGE, "every event has the field '%s' already", name);
        }
    }
    for (size_t other = 0; other < index; other++) {
        if (is_same(name, event->fields[other])) {
            return refuse_taken(name, false, error);
        }
    }
    return take_name(event->fields[index], name, error);
}

bool declare_event(OwnRules *own, uint32_t type, const char *name, const char *words,
                   const char *const *fields, size_t field_count, Error *error) {
    INVARIANT(type >= POLICE_OWN_EVENTS && type < OWN_EVENTS_END);
    OwnEvent event = {0};
    bool ok = take_name(event.name, name, error) && take_words(event.words, words, error) &&
              (field_count <= MOST_OWN_FIELDS ||
               fail(error, EXIT_USAGE, "an event has at most %d fields of its own", MOST_OWN_FIELDS));
    for (size_t index = 0; ok && index < field_count; index++) {
        ok = take_field(&event, index, fields[index], error);
    }
    for (uint32_t other = 0; ok && other < type; other++) {
        bool is_built_in = other < POLICE_OWN_EVENTS;
        if ((is_built_in || event_writer(other) == event_writer(type)) &&
            is_same(name, event_type_name(own, other))) {
            return refuse_taken(name, is_built_in, error);
        }
    }
    if (ok) {
        own->events[type - POLICE_OWN_EVENTS] = event;
    }
    return ok;
}

OwnMetric *declare_metric(OwnRules *own, const char *name, Error *error) {
    bool ok =
        (!own_metric(own, name) || refuse_taken(name, false, error)) &&
        (own->metric_count < MOST_OWN || fail(error, EXIT_USAGE, "the limit is %d metrics", MOST_OWN)) &&
        take_name(own->metrics[own->metric_count].name, name, error);
    return ok ? &own->metrics[own->metric_count++] : NULL;
}

bool declare_measure(OwnMetric *metric, const char *count, const char *sum, Error *error) {
    if (!*count == !*sum) {
        return fail(error, EXIT_USAGE, "a metric has either `count: EVENT` or `sum: EVENT.FIELD`");
    }
    if (*count) {
        return take_name(metric->event, count, error);
    }
    const char *dot = strchr(sum, '.');
    if (!dot) {
        return fail(error, EXIT_USAGE, "'%.60s' is not EVENT.FIELD, such as crime.amount", sum);
    }
    char event[2 * OWN_NAME_SIZE];
    snprintf(event, sizeof event, "%.*s", (int)(dot - sum), sum);
    return take_name(metric->event, event, error) && take_name(metric->summed, dot + 1, error);
}

bool declare_condition(OwnMetric *metric, const char *field, const char *value, Error *error) {
    size_t index = 0, length = strlen(value);
    for (; index < MOST_CONDITIONS && metric->where[index].field[0]; index++) {
        if (is_same(field, metric->where[index].field)) {
            return fail(error, EXIT_USAGE, "'%s' is given twice", field);
        }
    }
    if (index == MOST_CONDITIONS) {
        return fail(error, EXIT_USAGE, "the limit is %d conditions", MOST_CONDITIONS);
    }
    if (length == 0 || length >= OWN_NAME_SIZE || strspn(value, LETTERS "0123456789_.+-") != length) {
        return fail(error, EXIT_USAGE, "'%.60s' is not a name, a number, true or false", value);
    }
    memcpy(metric->where[index].value, value, length + 1);
    return take_name(metric->where[index].field, field, error);
}
