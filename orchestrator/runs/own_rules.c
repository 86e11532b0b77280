// Makes the declarations of today's services fit the past of a stored run.
#include "orchestrator/runs/own_rules.h"

#include "orchestrator/analysis/own_metrics.h"

#include <string.h>

static bool refuse_change(const Store *store, const char *what, const char *then, const char *now,
                          Error *error) {
    return fail(error, EXIT_USAGE,
                "%s holds the %s '%s', in whose place a service now declares %s'%s'; to go on from that run, "
                "keep its declarations as they were and add new ones after them",
                store_folder(store), what, then, strcmp(then, now) == 0 ? "other fields for " : "", now);
}

static bool keeps_fields(const OwnEvent *then, const OwnEvent *now) {
    bool same = true;
    for (size_t index = 0; index < MOST_OWN_FIELDS && then->fields[index][0]; index++) {
        same &= strcmp(then->fields[index], now->fields[index]) == 0;
    }
    return same;
}

typedef struct {
    Runner *runner;
    const OwnRules *own;
    uint32_t next_tick;
    bool fits;
    Error *error;
} Recount;

static bool means_the_same(const Recount *recount, const EventsRow *event) {
    const Store *store = recount->runner->source;
    const OwnRules *stored = store_setup(store)->own;
    const OwnEvent *then = own_event(stored, event->type), *now = own_event(recount->own, event->type);
    if (then && now && (strcmp(then->name, now->name) != 0 || !keeps_fields(then, now))) {
        return refuse_change(store, "event", then->name, now->name, recount->error);
    }
    const char *was = event_kind_name(stored, event), *is = event_kind_name(recount->own, event);
    return !was || !is || strcmp(was, is) == 0 || refuse_change(store, "crime", was, is, recount->error);
}

static bool count_again(void *context, uint32_t tick, const EventsRow *event) {
    Recount *recount = context;
    if (tick >= recount->next_tick) {
        return false;
    }
    own_metrics_count(recount->runner->played.metrics, recount->own, event);
    recount->fits = means_the_same(recount, event);
    return recount->fits;
}

bool runner_take_own_rules(Runner *runner, uint32_t next_tick, Error *error) {
    Recount recount = {runner, world_frame(runner->played.world)->setup->own, next_tick, true, error};
    if (!own_metrics_check(recount.own, error)) {
        return false;
    }
    if (next_tick == 0 || runner->source) {
        own_metrics_start(runner->played.metrics, recount.own);
    }
    return next_tick == 0 || !runner->source || !recount.own ||
           (store_visit_events(runner->source, 0, count_again, &recount, error) && recount.fits);
}
