// The measurements taken so far, kept in the results' folder so that the same command can go on from them.
#pragma once

#include "orchestrator/studies/load/level.h"

// A zeroed database is closed.
typedef struct {
    char *folder;
    json_t *command, *measurements;
    json_t *fingerprint; // of what the measurements measured; NULL for a test stored in format 1
    int lock;
    bool is_new, has_database;
} MeasurementsDb;

typedef struct {
    const char *out, *label; // as for results_folder_make
    int argc;
    char **argv;
    uint64_t fingerprint; // a stored test with another is refused
    bool takes_finished;  // a finished test of the same command is reported again, rather than refused
} MeasurementsDbRequest;

// Close it after a failure too.
bool measurements_db_open(MeasurementsDb *db, const MeasurementsDbRequest *request, Error *error);
// A new folder in which nothing was measured is removed.
void measurements_db_close(MeasurementsDb *db);

// Those of any stored test, in an array that the caller owns; NULL on failure.
json_t *measurements_db_read(const char *folder, Error *error);

// NULL if it has not been taken.
json_t *measurements_db_find(const MeasurementsDb *db, Level level, uint32_t repeat);
// Stores a measurement, unless it has that level's repeat already. One with another fingerprint is refused.
bool measurements_db_add(MeasurementsDb *db, const json_t *measurement, Error *error);
bool measurements_db_finish(MeasurementsDb *db, Error *error);
