// What the viewer is told of a run, stored or live, apart from its frames (viewer/data/types.js).
#pragma once

#include "common/model/frame.h"
#include "common/model/settings.h"
#include "orchestrator/web/report/frame_packer.h"

// What is settled before the first tick. The caller owns the object, and may add to it.
// A run on another map than its scenario's own is named after that map.
json_t *describe_run(const char *scenario, const char *other_map, uint64_t seed, uint32_t ticks,
                     const Setup *setup, const Settings *settings);
// Appends the city's tables, in the order of the run's `citySchemas`.
void describe_city(Bytes *bytes, const City *city);
// The names of the tables in the set.
json_t *describe_tables(TableSet tables);

// Whether the viewer has a use for the event.
bool describe_wants(const OwnRules *own, const EventsRow *event);
json_t *describe_event(const OwnRules *own, const TimedEvent *timed);
