// Checks, names and makes a folder for results.
#include "orchestrator/store/results_folder.h"

#include "common/memory.h"
#include "orchestrator/path.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>

#define RESULTS_FOLDER "runs"

bool results_folder_check(const char *out, Error *error) {
    if (!out) {
        return true;
    }
    if (!out[0]) {
        return fail(error, EXIT_USAGE, "--out needs the name of a folder");
    }
    struct stat status;
    if (stat(out, &status) == 0 && !S_ISDIR(status.st_mode)) {
        return fail(error, EXIT_USAGE, "--out %s is a file, which is never overwritten; name a new folder",
                    out);
    }
    DIR *folder = opendir(out);
    if (!folder) {
        return true; // making it tells what is wrong, if anything
    }
    const struct dirent *entry = readdir(folder);
    while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)) {
        entry = readdir(folder);
    }
    bool empty = !entry;
    closedir(folder);
    return empty ||
           fail(error, EXIT_USAGE,
                "--out %s is not empty, and an earlier result is never overwritten; name a new folder", out);
}

static bool make_parents(char *path, Error *error) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool ok = mkdir(path, 0777) == 0 || errno == EEXIST ||
                  fail(error, EXIT_STORAGE, "cannot make the folder %s: %s", path, strerror(errno));
        *slash = '/';
        if (!ok) {
            return false;
        }
    }
    return true;
}

// Such as "runs/downtown-20260131-142500".
static FilePath dated_path(const char *label) {
    const char *slash = strrchr(label, '/'), *base = slash ? slash + 1 : label;
    char name[48], date[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(base, "."), base);
    for (char *letter = name; *letter; letter++) {
        *letter = isalnum((unsigned char)*letter) ? *letter : '-';
    }
    time_t now = time(NULL);
    struct tm local;
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    return path_of(RESULTS_FOLDER "/%s-%s", name[0] ? name : "run", date);
}

static char *new_folder(const char *label, Error *error) {
    FilePath first = dated_path(label), path = first;
    bool ok = make_parents(path.text, error);
    for (unsigned number = 2; ok && mkdir(path.text, 0777) != 0; number++) {
        ok = errno == EEXIST ||
             fail(error, EXIT_STORAGE, "cannot make the folder %s: %s", path.text, strerror(errno));
        path = path_of("%s-%u", first.text, number);
    }
    return ok ? memory_text(path.text) : NULL;
}

char *results_folder_make(const char *out, const char *label, Error *error) {
    if (!out) {
        return new_folder(label, error);
    }
    FilePath inside = path_in(out, "");
    return results_folder_check(out, error) && make_parents(inside.text, error) ? memory_text(out) : NULL;
}

// A file system that has no locks is no reason to refuse.
bool results_folder_lock(const char *folder, const char *taken, int *descriptor, Error *error) {
    *descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*descriptor < 0) {
        return fail(error, EXIT_STORAGE, "cannot open %s: %s", folder, strerror(errno));
    }
    return flock(*descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           fail(error, EXIT_USAGE, "%s %s", taken, folder);
}
