// Opens the SQLite file of a run or an experiment, which may have come from anyone.
#pragma once

#include <sqlite3.h>
#include <stdbool.h>

// The path of a file in a folder, in a form that SQLite does not take for a URI. The caller frees it.
char *sqlite_file_path(const char *folder, const char *name);
// As sqlite3_open_v2, but none of the file's own SQL will run: no view and no trigger.
int sqlite_file_open(const char *path, sqlite3 **connection, int flags, int patience_ms);
// The same, to read it, also where nothing can be written beside it.
int sqlite_file_read(const char *path, sqlite3 **connection, int patience_ms);
// Whether the file was left with a write-ahead log, and none with anything in it lies beside it.
bool sqlite_file_lacks_log(const char *path);
