// Opens the SQLite file of a run or an experiment, which may have come from anyone.
#pragma once

#include <sqlite3.h>

// The path of a file in a folder, in a form that SQLite does not take for a URI. The caller frees it.
char *sqlite_file_path(const char *folder, const char *name);
// As sqlite3_open_v2, but none of the file's own SQL will run: no view and no trigger.
int sqlite_file_open(const char *path, sqlite3 **connection, int flags, int patience_ms);
