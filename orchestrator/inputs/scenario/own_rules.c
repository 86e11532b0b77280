// Reads a scenario's `crimes` and `metrics`.
#include "orchestrator/inputs/own_declarations.h"
#include "orchestrator/inputs/scenario/parts.h"
#include "orchestrator/suggest.h"

#include <stdio.h>
#include <string.h>

// Such as "metrics.heists.where".
typedef struct {
    char text[160];
} KeyPath;

static KeyPath key_path(const char *parent, const char *key) {
    KeyPath path;
    snprintf(path.text, sizeof path.text, "%.90s.%.60s", parent, key);
    return path;
}

// Puts the place before the error of a declaration.
static bool placed(bool ok, const Node *node, const char *key, Error *error) {
    if (!ok) {
        error_prefix(error, "%s: %s: ", node_place(node).text, key);
    }
    return ok;
}

// A flag may add a name, but one that is nearly the file's is a slip, which would leave that as it was.
static bool expect_no_slip(const Node *mapping, const Node *name, const char *key, Error *error) {
    Suggestion near = {.word = name->text};
    for (uint32_t i = 0; i < mapping->count; i += 2) {
        if (mapping->items[i].source->rank < name->source->rank) {
            suggestion_offer(&near, mapping->items[i].text);
        }
    }
    return !near.best || near.distance > 2 ||
           node_fail(name, key, error, "the scenario has no '%.60s'%s", name->text, suggestion_text(&near));
}

static bool read_crime(const Node *name, uint32_t kind, OwnRules *own, Error *error) {
    const Node *value = name + 1, *heat = value, *words = NULL;
    KeyPath key = key_path("crimes", name->text);
    if (value->kind == NODE_MAPPING) {
        heat = NULL;
        if (!read_fields(value, key.text, (const Field[]){{"heat", &heat}, {"words", &words}, {0}}, error) ||
            !expect_given(heat, value, key.text, "heat", error)) {
            return false;
        }
    }
    float amount = 0;
    const char *text = "";
    return read_float(heat, key.text, 0, MAX_SCRIPTED_HEAT, &amount, error) &&
           read_text(words, key_path(key.text, "words").text, &text, error) &&
           placed(declare_crime(own, kind, name->text, text, amount, error), name, key.text, error);
}

static bool read_crimes(const Node *crimes, Setup *setup, Error *error) {
    bool ok = expect_mapping(crimes, "crimes", error);
    for (uint32_t i = 0; ok && i < node_count(crimes); i += 2) {
        const Node *name = &crimes->items[i];
        ok = (i / 2 < MOST_OWN || node_fail(name, "crimes", error, "the limit is %d crimes", MOST_OWN)) &&
             expect_no_decimal_comma(crimes, i, error) && expect_no_slip(crimes, name, "crimes", error) &&
             read_crime(name, SCENARIO_CRIMES + i / 2, own_rules_made(&setup->own), error);
    }
    return ok;
}

static void note_place(char place[OWN_PLACE_SIZE], const Node *node, const char *key) {
    enum { ROOM = OWN_PLACE_SIZE - 100 };
    Place whole = node_place(node);
    size_t length = strlen(whole.text);
    snprintf(place, OWN_PLACE_SIZE, "%.*s: %.90s", ROOM, whole.text + (length > ROOM ? length - ROOM : 0),
             key);
}

static bool read_conditions(const Node *where, const char *parent, OwnMetric *metric, Error *error) {
    bool ok = expect_mapping(where, parent, error);
    for (uint32_t i = 0; ok && i < node_count(where); i += 2) {
        const Node *field = &where->items[i];
        KeyPath key = key_path(parent, field->text);
        const char *value = "";
        ok = read_text(field + 1, key.text, &value, error) &&
             placed(declare_condition(metric, field->text, value, error), field, key.text, error);
        if (ok) {
            note_place(metric->places.where[i / 2], field + 1, key.text);
        }
    }
    return ok;
}

static bool read_metric(const Node *name, OwnRules *own, Error *error) {
    KeyPath key = key_path("metrics", name->text);
    const Node *count = NULL, *sum = NULL, *where = NULL;
    const Field fields[] = {{"count", &count}, {"sum", &sum}, {"where", &where}, {0}};
    OwnMetric *metric = declare_metric(own, name->text, error);
    if (!metric) {
        return placed(false, name, key.text, error);
    }
    if (!read_fields(name + 1, key.text, fields, error)) {
        return false;
    }
    const Node *measure = sum ? sum : count ? count : name;
    KeyPath measure_key = measure == name ? key : key_path(key.text, sum ? "sum" : "count");
    const char *counted = "", *summed = "";
    metric->is_scenarios = true;
    note_place(metric->places.name, name, key.text);
    note_place(metric->places.event, measure, measure_key.text);
    return read_text(count, measure_key.text, &counted, error) &&
           read_text(sum, measure_key.text, &summed, error) &&
           placed(declare_measure(metric, counted, summed, error), measure, measure_key.text, error) &&
           read_conditions(where, key_path(key.text, "where").text, metric, error);
}

bool read_own_rules(const Sections *sections, Setup *setup, Error *error) {
    const Node *metrics = sections->metrics;
    bool ok = read_crimes(sections->crimes, setup, error) && expect_mapping(metrics, "metrics", error);
    for (uint32_t i = 0; ok && i < node_count(metrics); i += 2) {
        ok = read_metric(&metrics->items[i], own_rules_made(&setup->own), error);
    }
    return ok;
}

bool read_crime_kind(const Node *node, const Setup *setup, uint8_t *kind, Error *error) {
    const char *name = "";
    if (!read_text(node, "kind", &name, error)) {
        return false;
    }
    Suggestion near = {.word = name};
    for (*kind = SCENARIO_CRIMES; own_crime(setup->own, *kind); ++*kind) {
        if (strcasecmp(name, own_crime(setup->own, *kind)->name) == 0) {
            return true;
        }
        suggestion_offer(&near, own_crime(setup->own, *kind)->name);
    }
    return node_fail(node, "kind", error, "'%.60s' is not one of the scenario's `crimes`%s", name,
                     suggestion_text(&near));
}
