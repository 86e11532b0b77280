// `dragnet events`: prints a stored run's events.
#include "orchestrator/analysis/event_json.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/run_operand.h"
#include "orchestrator/json.h"
#include "orchestrator/store/store.h"

static bool print_event(void *context, uint32_t tick, const EventsRow *event) {
    print_json_line(event_json(store_setup(context)->own, tick, store_facts(context)->tick_rate, event));
    return !ferror(stdout);
}

static bool list_events(Store *store, void *context, Error *error) {
    (void)context;
    return store_visit_events(store, 0, print_event, store, error);
}

bool command_events(int argc, char **argv, Error *error) {
    const Usage usage = {
        .examples = "dragnet events RUN\n"
                    "dragnet events RUN | jq -c 'select(.type == \"stars\")'",
        .about = "Prints every event of a stored run, in order, as JSON Lines.",
    };
    return run_operand_list(usage, NULL, argc, argv, list_events, NULL, error);
}
