// Turns declared crimes, events and metrics into JSON, and back.
#include "orchestrator/store/own_rules.h"

#include "orchestrator/inputs/own_declarations.h"
#include "orchestrator/json.h"

static json_t *event_to_json(const OwnEvent *event, uint32_t type) {
    json_t *fields = json_array();
    for (size_t index = 0; index < MOST_OWN_FIELDS && event->fields[index][0]; index++) {
        json_array_append_new(fields, json_string(event->fields[index]));
    }
    return json_pack("{si ss so so}", "type", type, "name", event->name, "words", text_json(event->words),
                     "fields", fields);
}

static json_t *metric_to_json(const OwnMetric *metric) {
    json_t *where = json_object();
    for (size_t index = 0; index < MOST_CONDITIONS && metric->where[index].field[0]; index++) {
        json_object_set_new(where, metric->where[index].field, json_string(metric->where[index].value));
    }
    bool is_sum = metric->summed[0];
    return json_pack("{ss so so sb}", "name", metric->name, is_sum ? "sum" : "count",
                     json_sprintf("%s%s%s", metric->event, is_sum ? "." : "", metric->summed), "where", where,
                     "of_scenario", metric->is_scenarios);
}

json_t *own_rules_to_json(const OwnRules *own) {
    json_t *crimes = json_array(), *events = json_array(), *metrics = json_array();
    for (uint32_t number = 0; number <= UINT8_MAX; number++) {
        const OwnCrime *crime = own_crime(own, number);
        if (crime) {
            json_array_append_new(crimes, json_pack("{si ss so sf}", "kind", number, "name", crime->name,
                                                    "words", text_json(crime->words), "heat", crime->heat));
        }
        if (own_event(own, number)) {
            json_array_append_new(events, event_to_json(own_event(own, number), number));
        }
    }
    for (uint32_t index = 0; index < own_metric_count(own); index++) {
        json_array_append_new(metrics, metric_to_json(&own->metrics[index]));
    }
    return json_pack("{so so so}", "crimes", crimes, "events", events, "metrics", metrics);
}

static bool crime_from_json(json_t *json, OwnRules *own, Error *error) {
    double kind = number_in(json, "kind"), heat = number_in(json, "heat");
    return kind >= SCENARIO_CRIMES && kind < CRIMES_END && heat >= 0 && heat < 1e7 &&
           declare_crime(own, (uint32_t)kind, text_in(json, "name"), text_in(json, "words"), (float)heat,
                         error);
}

static bool event_from_json(json_t *json, OwnRules *own, Error *error) {
    const json_t *list = json_object_get(json, "fields");
    const char *fields[MOST_OWN_FIELDS];
    for (size_t index = 0; index < MOST_OWN_FIELDS; index++) {
        const char *field = json_string_value(json_array_get(list, index));
        fields[index] = field ? field : "";
    }
    double type = number_in(json, "type");
    return type >= POLICE_OWN_EVENTS && type < OWN_EVENTS_END &&
           declare_event(own, (uint32_t)type, text_in(json, "name"), text_in(json, "words"), fields,
                         json_array_size(list), error);
}

static bool metric_from_json(json_t *json, OwnRules *own, Error *error) {
    OwnMetric *metric = declare_metric(own, text_in(json, "name"), error);
    if (!metric) {
        return false;
    }
    metric->is_scenarios = flag_in(json, "of_scenario");
    bool ok = declare_measure(metric, text_in(json, "count"), text_in(json, "sum"), error);
    json_t *where = json_object_get(json, "where"), *value;
    const char *field;
    json_object_foreach(where, field, value) {
        ok = ok && json_is_string(value) && declare_condition(metric, field, json_string_value(value), error);
    }
    return ok;
}

static bool read_each(json_t *list, bool (*read)(json_t *, OwnRules *, Error *), OwnRules *own) {
    Error unused;
    bool ok = json_is_array(list);
    for (size_t index = 0; ok && index < json_array_size(list); index++) {
        ok = read(json_array_get(list, index), own, &unused);
    }
    return ok;
}

bool own_rules_from_json(json_t *json, OwnRules *own) {
    return read_each(json_object_get(json, "crimes"), crime_from_json, own) &&
           read_each(json_object_get(json, "events"), event_from_json, own) &&
           read_each(json_object_get(json, "metrics"), metric_from_json, own);
}
