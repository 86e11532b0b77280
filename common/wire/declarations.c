// Writes a service's declarations into its hello. The orchestrator checks them.
#include "common/wire/declarations.h"

static char *text_of(const char *text) {
    return (char *)(text ? text : "");
}

static void crimes_to_wire(const CrimeDeclaration *crimes, Wire__Hello *hello, Arena *arena) {
    while (crimes && crimes[hello->n_crimes].name) {
        hello->n_crimes++;
    }
    hello->crimes = arena_take(arena, hello->n_crimes, sizeof(Wire__Crime *));
    for (size_t index = 0; crimes && index < hello->n_crimes; index++) {
        Wire__Crime *wire = hello->crimes[index] = arena_take(arena, 1, sizeof *wire);
        wire__crime__init(wire);
        wire->name = text_of(crimes[index].name);
        wire->words = text_of(crimes[index].words);
    }
}

static void events_to_wire(const EventDeclaration *events, Wire__Hello *hello, Arena *arena) {
    while (events && events[hello->n_events].name) {
        hello->n_events++;
    }
    hello->events = arena_take(arena, hello->n_events, sizeof(Wire__Event *));
    for (size_t index = 0; events && index < hello->n_events; index++) {
        Wire__Event *wire = hello->events[index] = arena_take(arena, 1, sizeof *wire);
        wire__event__init(wire);
        wire->name = text_of(events[index].name);
        wire->words = text_of(events[index].words);
        wire->fields = (char **)events[index].fields;
        while (wire->n_fields < MOST_OWN_FIELDS && wire->fields[wire->n_fields]) {
            wire->n_fields++;
        }
    }
}

static Wire__Metric *metric_to_wire(const MetricDeclaration *metric, Arena *arena) {
    Wire__Metric *wire = arena_take(arena, 1, sizeof *wire);
    wire__metric__init(wire);
    wire->name = text_of(metric->name);
    wire->count = text_of(metric->count);
    wire->sum = text_of(metric->sum);
    wire->where = arena_take(arena, MOST_CONDITIONS, sizeof(Wire__Condition *));
    for (size_t index = 0; index < MOST_CONDITIONS && metric->where[index].field; index++) {
        Wire__Condition *condition = wire->where[wire->n_where++] = arena_take(arena, 1, sizeof *condition);
        wire__condition__init(condition);
        condition->field = text_of(metric->where[index].field);
        condition->value = text_of(metric->where[index].value);
    }
    return wire;
}

void declarations_to_wire(const Declarations *declared, Wire__Hello *hello, Arena *arena) {
    crimes_to_wire(declared->crimes, hello, arena);
    events_to_wire(declared->events, hello, arena);
    while (declared->metrics && declared->metrics[hello->n_metrics].name) {
        hello->n_metrics++;
    }
    hello->metrics = arena_take(arena, hello->n_metrics, sizeof(Wire__Metric *));
    for (size_t index = 0; declared->metrics && index < hello->n_metrics; index++) {
        hello->metrics[index] = metric_to_wire(&declared->metrics[index], arena);
    }
}
