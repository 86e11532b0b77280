// Hands the crimes, events and metrics of a hello that Python made to the C police.
#include "sdk/stock/serving.h"

// Python has refused more than fit.
Declarations stock_declarations(const Wire__Hello *hello) {
    static CrimeDeclaration crimes[MOST_OWN + 1];
    static EventDeclaration events[MOST_OWN + 1];
    static MetricDeclaration metrics[MOST_OWN + 1];
    INVARIANT(hello->n_crimes <= MOST_OWN && hello->n_events <= MOST_OWN && hello->n_metrics <= MOST_OWN);
    for (size_t index = 0; index < hello->n_crimes; index++) {
        crimes[index] = (CrimeDeclaration){hello->crimes[index]->name, hello->crimes[index]->words};
    }
    for (size_t index = 0; index < hello->n_events; index++) {
        const Wire__Event *event = hello->events[index];
        events[index] = (EventDeclaration){.name = event->name, .words = event->words};
        for (size_t field = 0; field < event->n_fields && field < MOST_OWN_FIELDS; field++) {
            events[index].fields[field] = event->fields[field];
        }
    }
    for (size_t index = 0; index < hello->n_metrics; index++) {
        const Wire__Metric *metric = hello->metrics[index];
        metrics[index] =
            (MetricDeclaration){.name = metric->name, .count = metric->count, .sum = metric->sum};
        for (size_t condition = 0; condition < metric->n_where && condition < MOST_CONDITIONS; condition++) {
            metrics[index].where[condition].field = metric->where[condition]->field;
            metrics[index].where[condition].value = metric->where[condition]->value;
        }
    }
    return (Declarations){crimes, events, metrics};
}
