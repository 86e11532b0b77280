// Matches events against declared metrics, by name.
#include "orchestrator/analysis/own_metrics.h"

#include "common/memory.h"
#include "orchestrator/suggest.h"

#include <stdlib.h>
#include <string.h>

// A declared metric's count is stored as PREFIX, the tables that it needs as a number, a dot and its name.
#define PREFIX "own."

static bool is_named(const char *name, const char *wanted) {
    return name && strcasecmp(name, wanted) == 0;
}

// One with no name if there is none. `near`, unless it is NULL, is offered the others.
static EventField field_named(const OwnRules *own, uint32_t type, const char *name, Suggestion *near) {
    EventFields fields = event_fields(own, type);
    const EventField *field = fields.list;
    for (; field->name && !is_named(field->name, name); field++) {
        if (near) {
            suggestion_offer(near, field->name);
        }
    }
    return *field;
}

// NAN if it is neither a number nor a flag.
static double number_of(const char *text) {
    if (is_named(text, "true") || is_named(text, "false")) {
        return is_named(text, "true");
    }
    char *end;
    double number = strtod(text, &end);
    return *end == '\0' && fabs(number) <= UINT32_MAX ? number : NAN;
}

static bool check_word(const OwnRules *own, uint32_t type, const OwnCondition *condition, Error *error) {
    Suggestion near = {.word = condition->value};
    for (uint32_t kind = 0; kind <= UINT8_MAX; kind++) {
        const char *word = event_kind_name(own, &(EventsRow){.type = (u8)type, .kind = (u8)kind});
        if (is_named(word, condition->value)) {
            return true;
        }
        if (word) {
            suggestion_offer(&near, word);
        }
    }
    return fail(error, EXIT_USAGE, "`%s` has no %s '%s'%s", event_type_name(own, type), condition->field,
                condition->value, suggestion_text(&near));
}

static bool check_condition(const OwnRules *own, uint32_t type, const OwnCondition *condition, Error *error) {
    Suggestion near = {.word = condition->field};
    suggestion_offer(&near, "player");
    EventField field = field_named(own, type, condition->field, &near);
    if (!field.name && !is_named(condition->field, "player")) {
        return fail(error, EXIT_USAGE, "`%s` has no field '%s'%s", event_type_name(own, type),
                    condition->field, suggestion_text(&near));
    }
    if (field.kind == FIELD_WORD) {
        return check_word(own, type, condition, error);
    }
    double number = number_of(condition->value);
    bool is_flag = field.kind == FIELD_FLAG;
    return (is_flag ? number == 0 || number == 1 : !isnan(number)) ||
           fail(error, EXIT_USAGE, "expected %s, not '%s'", is_flag ? "true or false" : "a number",
                condition->value);
}

static bool check_summed(const OwnMetric *metric, const OwnRules *own, uint32_t type, Error *error) {
    Suggestion near = {.word = metric->summed};
    EventField field = field_named(own, type, metric->summed, &near);
    if (!field.name) {
        return fail(error, EXIT_USAGE, "`%s` has no field '%s' to add up%s", metric->event, metric->summed,
                    suggestion_text(&near));
    }
    return (field.kind != FIELD_WORD && field.kind != FIELD_ID) ||
           fail(error, EXIT_USAGE, "%s.%s is no amount, and cannot be added up", metric->event, field.name);
}

static bool find_type(const OwnRules *own, const char *name, uint32_t *type, Error *error) {
    Suggestion near = {.word = name};
    for (*type = 0; *type < OWN_EVENTS_END; ++*type) {
        const char *candidate = event_type_name(own, *type);
        if (is_named(candidate, name)) {
            return true;
        }
        if (candidate) {
            suggestion_offer(&near, candidate);
        }
    }
    return fail(error, EXIT_USAGE, "there is no event '%s'%s", name, suggestion_text(&near));
}

static bool check_name(const char *name, Error *error) {
    static const char *const COLUMNS[] = {"seed", "arm", "digest", "ticks", "failure", "purpose", "unmet"};
    for (size_t index = 0; index < COUNT_OF(COLUMNS); index++) {
        if (is_named(COLUMNS[index], name)) {
            return fail(error, EXIT_USAGE, "'%s' is taken by a column of runs.csv", name);
        }
    }
    Metric metric;
    return !metric_named(&(MetricNames){0}, name, &metric, error) ||
           fail(error, EXIT_USAGE, "'%s' is a built-in metric", name);
}

static bool placed(bool ok, const char *place, Error *error) {
    if (!ok) {
        error_prefix(error, "%s: ", place);
    }
    return ok;
}

bool own_metric_check(const OwnMetric *metric, const OwnRules *own, Error *error) {
    uint32_t type = 0;
    bool ok = placed(check_name(metric->name, error), metric->places.name, error) &&
              placed(find_type(own, metric->event, &type, error) &&
                         (!metric->summed[0] || check_summed(metric, own, type, error)),
                     metric->places.event, error);
    for (size_t index = 0; ok && index < MOST_CONDITIONS && metric->where[index].field[0]; index++) {
        ok = placed(check_condition(own, type, &metric->where[index], error), metric->places.where[index],
                    error);
    }
    return ok;
}

bool own_metrics_check(const OwnRules *own, Error *error) {
    bool ok = true;
    for (uint32_t index = 0; ok && index < own_metric_count(own); index++) {
        ok = !own->metrics[index].places.name[0] || own_metric_check(&own->metrics[index], own, error);
    }
    return ok;
}

MetricNames own_metric_names(const OwnRules *own) {
    MetricNames names = {0};
    for (uint32_t index = 0; index < own_metric_count(own); index++) {
        metric_names_add(&names, own->metrics[index].name);
    }
    return names;
}

Words metric_meaning(const OwnRules *own, Metric metric) {
    if (metric < METRIC_COUNT) {
        return words_of("%s", METRIC_SPECS[metric].meaning);
    }
    if (metric - METRIC_COUNT >= own_metric_count(own)) {
        return (Words){""};
    }
    const OwnMetric *declared = &own->metrics[metric - METRIC_COUNT];
    Words words = declared->summed[0]
                      ? words_of("Sum of %s over %s events", declared->summed, declared->event)
                      : words_of("Count of %s events", declared->event);
    for (size_t index = 0; index < MOST_CONDITIONS && declared->where[index].field[0]; index++) {
        words = words_of("%s %s %s is %s", words.text, index ? "and" : "whose", declared->where[index].field,
                         declared->where[index].value);
    }
    return words;
}

// An event that no one declares needs no table: it never happens.
static Words count_name(const OwnMetric *metric) {
    TableSet needs = 0;
    for (uint32_t type = 0; type < POLICE_EVENTS_END; type++) {
        if (is_named(event_type_name(NULL, type), metric->event)) {
            needs = event_writer(type) == ROLE_POLICE ? TABLE_BIT(POLICE_EVENTS) : TABLE_BIT(SIM_EVENTS);
        }
    }
    return words_of(PREFIX "%u.%s", needs, metric->name);
}

void own_metrics_start(Metrics *metrics, const OwnRules *own) {
    const char *name;
    json_t *count;
    void *next;
    json_object_foreach_safe(metrics->counts, next, name, count) {
        if (strncmp(name, PREFIX, strlen(PREFIX)) == 0) {
            json_object_del(metrics->counts, name);
        }
    }
    for (uint32_t index = 0; index < own_metric_count(own); index++) {
        json_object_set_new(metrics->counts, count_name(&own->metrics[index]).text, json_real(0));
    }
}

static bool meets(const OwnRules *own, const EventsRow *event, const OwnCondition *condition) {
    if (is_named(condition->field, "player")) {
        return event->player == number_of(condition->value);
    }
    EventField field = field_named(own, event->type, condition->field, NULL);
    if (!field.name || field.kind == FIELD_WORD) {
        return field.name && is_named(event_kind_name(own, event), condition->value);
    }
    double value = event_value(event, &field), wanted = number_of(condition->value);
    if (field.kind == FIELD_FLAG) {
        return (value != 0) == wanted;
    }
    return value == (field.kind == FIELD_ID ? wanted : (float)wanted);
}

static double amount_of(const OwnMetric *metric, const OwnRules *own, const EventsRow *event) {
    if (!is_named(event_type_name(own, event->type), metric->event)) {
        return 0;
    }
    for (size_t index = 0; index < MOST_CONDITIONS && metric->where[index].field[0]; index++) {
        if (!meets(own, event, &metric->where[index])) {
            return 0;
        }
    }
    if (!metric->summed[0]) {
        return 1;
    }
    EventField field = field_named(own, event->type, metric->summed, NULL);
    return field.name ? event_value(event, &field) : 0;
}

void own_metrics_count(Metrics *metrics, const OwnRules *own, const EventsRow *event) {
    for (uint32_t index = 0; index < own_metric_count(own); index++) {
        double amount = amount_of(&own->metrics[index], own, event);
        json_t *total =
            amount != 0 ? json_object_get(metrics->counts, count_name(&own->metrics[index]).text) : NULL;
        if (total) {
            json_real_set(total, json_real_value(total) + amount);
        }
    }
}

void own_metrics_feed(Metrics *metrics, const Frame *frame) {
    const OwnRules *own = frame->setup->own;
    const Events *const sources[] = {&frame->police_events, &frame->sim_events};
    for (size_t source = 0; own_metric_count(own) > 0 && source < COUNT_OF(sources); source++) {
        for (uint32_t row = 0; row < sources[source]->count; row++) {
            EventsRow event = events_get(sources[source], row);
            own_metrics_count(metrics, own, &event);
        }
    }
}

void own_metrics_tally(const Metrics *metrics, Tally *tally) {
    const char *name;
    json_t *count;
    json_object_foreach(metrics->counts, name, count) {
        char *dot = NULL;
        unsigned long needs =
            strncmp(name, PREFIX, strlen(PREFIX)) == 0 ? strtoul(name + strlen(PREFIX), &dot, 10) : 0;
        if (dot && *dot == '.') {
            tally_put_own(tally, dot + 1, metrics->missing & needs ? NAN : json_real_value(count));
        }
    }
}
