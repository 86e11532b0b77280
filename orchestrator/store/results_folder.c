// Checks, names and makes a folder for results.
#include "orchestrator/store/results_folder.h"

#include "common/memory.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

static char *named_folder(const char *out, Error *error) {
    char *inside = memory_format("%s/", out);
    bool ok = results_folder_check(out, error) && make_parents(inside, error);
    free(inside);
    return ok ? memory_text(out) : NULL;
}

// Such as "runs/downtown-20260131-142500".
static char *dated_path(const char *label) {
    const char *slash = strrchr(label, '/'), *base = slash ? slash + 1 : label;
    char name[48], date[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(base, "."), base);
    for (char *letter = name; *letter; letter++) {
        *letter = isalnum((unsigned char)*letter) ? *letter : '-';
    }
    time_t now = time(NULL);
    struct tm local;
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    return memory_format(RESULTS_FOLDER "/%s-%s", name[0] ? name : "run", date);
}

static char *new_folder(const char *label, Error *error) {
    char *first = dated_path(label), *path = memory_text(first);
    bool ok = make_parents(path, error);
    for (unsigned number = 2; ok && mkdir(path, 0777) != 0; number++) {
        ok = errno == EEXIST ||
             fail(error, EXIT_STORAGE, "cannot make the folder %s: %s", path, strerror(errno));
        free(path);
        path = memory_format("%s-%u", first, number);
    }
    free(first);
    if (!ok) {
        free(path);
        return NULL;
    }
    return path;
}

char *results_folder_make(const char *out, const char *label, Error *error) {
    return out ? named_folder(out, error) : new_folder(label, error);
}
