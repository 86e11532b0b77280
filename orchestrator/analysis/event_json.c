// Writes an event's fields from the declaration of its type.
#include "orchestrator/analysis/event_json.h"

#include "common/base/ids.h"
#include "orchestrator/json.h"

#include <math.h>

static json_t *field_json(const OwnRules *own, const EventsRow *event, const EventField *field) {
    double value = event_value(event, field);
    switch (field->kind) {
    case FIELD_ID:
        return value == NO_ID ? json_null() : json_integer((json_int_t)value);
    case FIELD_INTEGER:
        return json_integer((json_int_t)value);
    case FIELD_FLAG:
        return json_boolean(value != 0);
    case FIELD_WORD:
        return json_string(event_kind_name(own, event));
    default:
        return rounded_json(value, 1e3);
    }
}

json_t *tick_time_json(uint32_t tick, uint32_t tick_rate) {
    return number_json(round(tick * 1e6 / tick_rate) / 1e6);
}

json_t *event_json(const OwnRules *own, uint32_t tick, uint32_t tick_rate, const EventsRow *event) {
    EventFields fields = event_fields(own, event->type);
    json_t *json = json_pack("{sI so ss}", "tick", (json_int_t)tick, "time", tick_time_json(tick, tick_rate),
                             "type", event_type_name(own, event->type));
    if (event->player != NO_PLAYER) {
        json_object_set_new(json, "player", json_integer(event->player));
    }
    for (const EventField *field = fields.list; field->name; field++) {
        json_object_set_new(json, field->name, field_json(own, event, field));
    }
    return json;
}
