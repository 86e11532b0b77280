// The file of a run (docs/format.md).
#pragma once

#include "orchestrator/store/database.h"

#define RUN_FILE "run.db"

enum { RUN_FORMAT = 2 };

typedef enum {
    STORED_DOCUMENTS,
    STORED_BLOBS,
    STORED_TICKS,
    STORED_EVENTS,
    STORED_FRAMES,
    STORED_CHECKPOINTS,
    STORED_NOTICES,
    STORED_TABLES
} StoredTable;

extern const DatabaseFormat RUN_DATABASE;
