// Names and opens a SQLite file.
#include "orchestrator/store/sqlite_file.h"

#include "common/memory.h"

#include <string.h>

char *sqlite_file_path(const char *folder, const char *name) {
    return memory_format("%s%s/%s", strncmp(folder, "file:", strlen("file:")) ? "" : "./", folder, name);
}

int sqlite_file_open(const char *path, sqlite3 **connection, int flags, int patience_ms) {
    int status = sqlite3_open_v2(path, connection, flags, NULL);
    if (status == SQLITE_OK) {
        sqlite3_busy_timeout(*connection, patience_ms);
        sqlite3_db_config(*connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
        sqlite3_db_config(*connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
        sqlite3_db_config(*connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    }
    return status;
}
