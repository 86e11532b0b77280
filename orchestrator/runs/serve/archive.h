// A server's folder: its runs, kept under a cap, and its small files of state.
//
// Runs are closed and deleted on a thread of its own, as both wait for the disk.
#pragma once

#include "orchestrator/store/writer.h"

#define SERVER_FILE "server.json"

typedef struct Archive Archive;

// Makes the folder, or takes up an earlier server's, and locks it. NULL on failure.
Archive *archive_open(const char *folder, uint32_t match_count, uint64_t most_bytes, Error *error);
// Waits until every run that it was given is closed. Takes NULL too.
void archive_close(Archive *archive);

// Makes the folder of a match's next run, and gives its path, which the caller frees. NULL on failure.
char *archive_new_run(Archive *archive, uint32_t match, Error *error);
// Takes over the writer of that run, which may be NULL.
void archive_take_run(Archive *archive, const char *run, Writer *writer);
// The path of the match's latest run but `skipped`, for the caller to free; NULL if there is none.
char *archive_latest_run(Archive *archive, uint32_t match, size_t skipped);
// Whether an open run has used its share of the cap.
bool archive_run_is_full(const Archive *archive, const char *run);
// Of the closed runs.
uint64_t archive_bytes(Archive *archive);

// A file that only our user can read, replaced whole, with no wait for the disk. It takes over the JSON.
bool archive_save(const Archive *archive, const char *name, json_t *json, Error *error);
// NULL if it is missing, is not JSON, or could have been written by another user.
json_t *archive_load(const Archive *archive, const char *name);
