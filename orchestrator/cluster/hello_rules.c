// Reads the crimes, events and metrics that a hello declares.
#include "orchestrator/cluster/hello.h"
#include "orchestrator/inputs/own_declarations.h"

#include <jansson.h>
#include <stdio.h>

static bool expect_utf8(const char *words, Error *error) {
    json_t *text = json_string(words);
    bool is_utf8 = text;
    json_decref(text);
    return is_utf8 || fail(error, EXIT_SERVICE, "its words are not UTF-8");
}

static bool refuse(const char *what, char *name, Error *error) {
    text_made_safe(error->message);
    return fail(error, EXIT_SERVICE, "it declares a bad %s, '%.40s': %s", what, text_made_safe(name),
                error->message);
}

static bool read_crimes(OwnRules **own, const Wire__Hello *hello, Role role, Error *error) {
    static const uint32_t FIRST[ROLE_COUNT] = {
        [ROLE_POLICE] = POLICE_CRIMES, [ROLE_SIM] = SIM_CRIMES, [ROLE_PLAYERS] = PLAYERS_CRIMES};
    if (hello->n_crimes > 0 && FIRST[role] == 0) {
        return fail(error, EXIT_SERVICE, "it declares crimes, which only police, sim and players can report");
    }
    for (uint32_t index = 0; index < hello->n_crimes; index++) {
        const Wire__Crime *crime = hello->crimes[index];
        if (!expect_utf8(crime->words, error) ||
            !declare_crime(own_rules_made(own), FIRST[role] + index, crime->name, crime->words, 0, error)) {
            return refuse("crime", crime->name, error);
        }
    }
    return true;
}

static bool read_events(OwnRules **own, const Wire__Hello *hello, Role role, Error *error) {
    if (hello->n_events > 0 && role != ROLE_POLICE && role != ROLE_SIM) {
        return fail(error, EXIT_SERVICE, "it declares events, which only police and sim can report");
    }
    uint32_t first = role == ROLE_POLICE ? POLICE_OWN_EVENTS : SIM_OWN_EVENTS;
    for (uint32_t index = 0; index < hello->n_events; index++) {
        const Wire__Event *event = hello->events[index];
        if (!expect_utf8(event->words, error) ||
            !declare_event(own_rules_made(own), first + index, event->name, event->words,
                           (const char *const *)event->fields, event->n_fields, error)) {
            return refuse("event", event->name, error);
        }
    }
    return true;
}

static bool read_metric(OwnRules *own, const Wire__Metric *wire, Role role, Error *error) {
    OwnMetric *metric = declare_metric(own, wire->name, error);
    if (!metric || !declare_measure(metric, wire->count, wire->sum, error)) {
        return false;
    }
    char place[OWN_PLACE_SIZE];
    snprintf(place, sizeof place, "the %s service's metric %s", role_name(role), metric->name);
    snprintf(metric->places.name, OWN_PLACE_SIZE, "%s", place);
    snprintf(metric->places.event, OWN_PLACE_SIZE, "%s", place);
    for (size_t index = 0; index < wire->n_where; index++) {
        if (!declare_condition(metric, wire->where[index]->field, wire->where[index]->value, error)) {
            return false;
        }
        snprintf(metric->places.where[index], OWN_PLACE_SIZE, "%s", place);
    }
    return true;
}

bool declaration_read_rules(Declaration *declaration, const Wire__Hello *hello, Role role, Error *error) {
    if (hello->n_crimes > MOST_OWN || hello->n_events > MOST_OWN) {
        return fail(error, EXIT_SERVICE, "it declares more than %d crimes or events", MOST_OWN);
    }
    bool ok = read_crimes(&declaration->own, hello, role, error) &&
              read_events(&declaration->own, hello, role, error);
    for (size_t index = 0; ok && index < hello->n_metrics; index++) {
        ok = read_metric(own_rules_made(&declaration->own), hello->metrics[index], role, error) ||
             refuse("metric", hello->metrics[index]->name, error);
    }
    return ok;
}
