// Feeds the checker from a stored run.
#include "orchestrator/analysis/checker/checker.h"

typedef struct {
    Store *store;
    Checker *checker;
    const Frame *frame; // read, and not yet given
    bool ok;
    Error *error;
} CheckerFeed;

static bool give_frames_before(CheckerFeed *feed, uint32_t tick) {
    while (feed->ok && feed->frame && feed->frame->tick < tick) {
        checker_take_frame(feed->checker, feed->frame);
        feed->ok = store_next_frame(feed->store, &feed->frame, feed->error);
    }
    return feed->ok;
}

static bool give_event(void *context, uint32_t tick, const EventsRow *event) {
    CheckerFeed *feed = context;
    if (give_frames_before(feed, tick)) {
        checker_take_event(feed->checker, tick, event);
    }
    return feed->ok;
}

bool checker_check_run(Store *store, Findings *findings, Error *error) {
    const RunFacts *facts = store_facts(store);
    uint32_t ticks = store_progress(store)->ticks;
    CheckerFeed feed = {.store = store, .ok = true, .error = error};
    const City *city = store_city(store, error);
    if (!city || !store_next_frame(store, &feed.frame, error)) {
        return false;
    }
    feed.checker = checker_open(city, store_settings(store), facts->tick_rate, facts->fork_tick);
    if (facts->first_tick > 0) {
        checker_start_late(feed.checker, facts->first_tick);
    }
    bool ok = store_visit_events(store, 0, give_event, &feed, error) && give_frames_before(&feed, ticks);
    checker_close(feed.checker, ticks, findings);
    return ok;
}
