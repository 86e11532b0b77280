// Names and opens a SQLite file.
#include "orchestrator/store/sqlite_file.h"

#include "common/memory.h"
#include "orchestrator/path.h"
#include "orchestrator/texts.h"

#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

// In SQLite's header, this byte is 2 for as long as the file has a write-ahead log.
enum { READ_VERSION_OFFSET = 19, WITH_LOG = 2 };

char *sqlite_file_path(const char *folder, const char *name) {
    return memory_format("%s%s/%s", text_starts_with(folder, "file:") ? "./" : "", folder, name);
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

static bool has_beside(const char *path, const char *suffix) {
    struct stat status;
    return stat(path_of("%s%s", path, suffix).text, &status) == 0 && status.st_size > 0;
}

bool sqlite_file_lacks_log(const char *path) {
    // Closing a file drops the process's locks on it, so one that is being written is not opened here.
    int file = has_beside(path, "-wal") ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    unsigned char version = 0;
    bool lacks = pread(file, &version, 1, READ_VERSION_OFFSET) == 1 && version == WITH_LOG;
    close(file);
    return lacks;
}

static bool can_write_beside(const char *path) {
    FilePath copy = path_of("%s", path);
    return access(dirname(copy.text), W_OK) == 0;
}

static int open_with(const char *path, const char *parameter, sqlite3 **connection) {
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, "file:");
    for (; *path; path++) {
        sqlite3_str_appendf(uri, "%%%02X", (unsigned char)*path);
    }
    sqlite3_str_appendf(uri, "?%s", parameter);
    char *text = sqlite3_str_finish(uri);
    int status =
        sqlite_file_open(text, connection, SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, 0);
    sqlite3_free(text);
    return status;
}

// To read a file with a log, SQLite makes the log and its index (-shm) if they are missing. Where it cannot,
// no one is writing the file either, so it needs no locks, and an exclusive reader keeps the index in memory.
int sqlite_file_read(const char *path, sqlite3 **connection, int patience_ms) {
    if (!can_write_beside(path) && !has_beside(path, "-shm") && has_beside(path, "-wal")) {
        int status = open_with(path, "vfs=unix-none", connection);
        return status ? status
                      : sqlite3_exec(*connection, "PRAGMA locking_mode = EXCLUSIVE", NULL, NULL, NULL);
    }
    if (!can_write_beside(path) && sqlite_file_lacks_log(path)) {
        return open_with(path, "immutable=1", connection);
    }
    return sqlite_file_open(path, connection, SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READONLY, patience_ms);
}
