// The tables of run.db.
#include "orchestrator/store/run_format.h"

static const DatabaseTable TABLES[STORED_TABLES] = {
    [STORED_DOCUMENTS] = {"documents", "tt", "name TEXT PRIMARY KEY, json TEXT", NULL},
    [STORED_BLOBS] = {"blobs", "tb", "name TEXT PRIMARY KEY, data BLOB", NULL},
    [STORED_TICKS] = {"ticks", "iiiiiiiiiib",
                      "tick INTEGER PRIMARY KEY, sim INTEGER, players INTEGER, police INTEGER, npc INTEGER, "
                      "sim_output INTEGER, players_output INTEGER, police_output INTEGER, "
                      "npc_output INTEGER, ai INTEGER, inputs BLOB",
                      NULL},
    [STORED_EVENTS] =
        {"event_rows", "iiiiiiirrrrrr",
         "number INTEGER PRIMARY KEY, tick INTEGER, type INTEGER, kind INTEGER, player INTEGER, "
         "actor INTEGER, target INTEGER, x REAL, y REAL, a REAL, b REAL, c REAL, d REAL",
         NULL},
    [STORED_FRAMES] = {"frames", "iiib",
                       "tick INTEGER PRIMARY KEY, number INTEGER, key_tick INTEGER, data BLOB", NULL},
    [STORED_CHECKPOINTS] = {"checkpoints", "iibbbbb",
                            "tick INTEGER PRIMARY KEY, digest INTEGER, metrics BLOB, sim BLOB, players BLOB, "
                            "police BLOB, npc BLOB",
                            NULL},
    [STORED_NOTICES] = {"notices", "iit", "number INTEGER PRIMARY KEY, tick INTEGER, text TEXT", NULL},
};

const DatabaseFormat RUN_DATABASE = {.file = RUN_FILE,
                                     .holds = "a run",
                                     .application_id = 0x44524147 /* "DRAG" */,
                                     .number = RUN_FORMAT,
                                     .tables = TABLES,
                                     .table_count = STORED_TABLES};
