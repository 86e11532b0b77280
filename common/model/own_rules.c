// Looks up and merges declared crimes, events and metrics.
#include "common/model/own_rules.h"

#include "common/base/error.h"
#include "common/memory.h"

#include <string.h>
#include <strings.h>

OwnRules *own_rules_made(OwnRules **own) {
    *own = *own ? *own : memory_zeroed(1, sizeof **own);
    return *own;
}

const OwnCrime *own_crime(const OwnRules *own, uint32_t kind) {
    uint32_t index = kind - SCENARIO_CRIMES;
    return own && index < COUNT_OF(own->crimes) && own->crimes[index].name[0] ? &own->crimes[index] : NULL;
}

const OwnEvent *own_event(const OwnRules *own, uint32_t type) {
    uint32_t index = type - POLICE_OWN_EVENTS;
    return own && index < COUNT_OF(own->events) && own->events[index].name[0] ? &own->events[index] : NULL;
}

const OwnMetric *own_metric(const OwnRules *own, const char *name) {
    for (uint32_t index = 0; index < own_metric_count(own); index++) {
        if (strcasecmp(own->metrics[index].name, name) == 0) {
            return &own->metrics[index];
        }
    }
    return NULL;
}

static bool add_metric(OwnRules *own, const OwnMetric *metric) {
    const OwnMetric *earlier = own_metric(own, metric->name);
    if (!earlier && own->metric_count == MOST_OWN) {
        return false;
    }
    if (!earlier || !earlier->is_scenarios) {
        own->metrics[earlier ? (size_t)(earlier - own->metrics) : own->metric_count++] = *metric;
    }
    return true;
}

bool own_rules_add(OwnRules **own, const OwnRules *more) {
    if (!more) {
        return true;
    }
    OwnRules *all = own_rules_made(own);
    for (size_t index = 0; index < COUNT_OF(all->crimes); index++) {
        all->crimes[index] = more->crimes[index].name[0] ? more->crimes[index] : all->crimes[index];
    }
    for (size_t index = 0; index < COUNT_OF(all->events); index++) {
        all->events[index] = more->events[index].name[0] ? more->events[index] : all->events[index];
    }
    bool fits = true;
    for (uint32_t index = 0; index < more->metric_count; index++) {
        fits &= add_metric(all, &more->metrics[index]);
    }
    return fits;
}

uint64_t own_rules_hash(const OwnRules *own) {
    uint64_t hash = own ? block_hash(own, offsetof(OwnRules, metrics), 0) : 0;
    for (uint32_t index = 0; index < own_metric_count(own); index++) {
        uint64_t metric = block_hash(&own->metrics[index], offsetof(OwnMetric, places), 0);
        hash = hash_combine((uint64_t[]){hash, metric}, 2);
    }
    return hash;
}

const char *event_type_name(const OwnRules *own, uint32_t type) {
    if (event_spec(type)) {
        return event_spec(type)->name;
    }
    return own_event(own, type) ? own_event(own, type)->name : NULL;
}

static EventFields fields_of_own(const OwnEvent *event) {
    static const size_t COLUMNS[MOST_OWN_FIELDS] = {offsetof(EventsRow, a), offsetof(EventsRow, b),
                                                    offsetof(EventsRow, c), offsetof(EventsRow, d)};
    EventFields fields = {0};
    EventField *next = fields.list;
    for (size_t index = 0; index < MOST_OWN_FIELDS && event->fields[index][0]; index++) {
        *next++ = (EventField){event->fields[index], FIELD_NUMBER, COLUMNS[index], NULL};
    }
    *next++ = (EventField){"actor", FIELD_ID, offsetof(EventsRow, actor), NULL};
    *next++ = (EventField){"target", FIELD_ID, offsetof(EventsRow, target), NULL};
    *next++ = (EventField){"x", FIELD_NUMBER, offsetof(EventsRow, x), NULL};
    *next = (EventField){"y", FIELD_NUMBER, offsetof(EventsRow, y), NULL};
    return fields;
}

EventFields event_fields(const OwnRules *own, uint32_t type) {
    if (own_event(own, type)) {
        return fields_of_own(own_event(own, type));
    }
    EventFields fields = {0};
    const EventSpec *spec = event_spec(type);
    for (size_t index = 0; spec && spec->fields[index].name; index++) {
        INVARIANT(index < MOST_EVENT_FIELDS);
        fields.list[index] = spec->fields[index];
    }
    return fields;
}

const char *event_kind_name(const OwnRules *own, const EventsRow *event) {
    const OwnCrime *crime = event->type == EVENT_CRIME ? own_crime(own, event->kind) : NULL;
    return crime ? crime->name : event_word(event);
}
