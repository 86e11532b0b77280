// What the readers and the writer of a run agree on: the cells of each table, and the open store.
#pragma once

#include "orchestrator/store/codec.h"
#include "orchestrator/store/packer.h"
#include "orchestrator/store/run_format.h"
#include "orchestrator/store/store.h"

#include <jansson.h>

enum { PART_NAME, PART_VALUE };
enum {
    TICK_TICK,
    TICK_STATES,
    TICK_OUTPUTS = TICK_STATES + ROLE_COUNT,
    TICK_AI = TICK_OUTPUTS + ROLE_COUNT,
    TICK_INPUTS
};
enum { FRAME_TICK, FRAME_NUMBER, FRAME_KEY_TICK, FRAME_DATA };
enum { CHECKPOINT_TICK, CHECKPOINT_DIGEST, CHECKPOINT_METRICS, CHECKPOINT_SNAPSHOTS };
// Notices and events both start so. An event's columns follow in their own order.
enum { LOG_NUMBER, LOG_TICK, LOG_BODY };

struct Store {
    Database database;
    Packer packer;
    char *folder;
    json_t *facts_json;
    RunFacts facts;
    RunProgress progress;
    Setup setup;
    Settings settings;
    Metrics *metrics;
    City city;
    bool has_city;

    Cursor ticks;
    Cursor frames; // at the row after `frame`
    uint64_t next_frame_number;
    Codec codec;
    Frame frame;
};

// Moves `cursor` to the document or blob with this name, which must be there.
bool store_part(Store *store, Cursor *cursor, StoredTable table, const char *name, Error *error);
