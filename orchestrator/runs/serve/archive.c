// Keeps the list of a server's closed runs, and deletes the oldest.
#include "orchestrator/runs/serve/archive.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/runs/serve/log.h"
#include "orchestrator/store/results_folder.h"
#include "orchestrator/store/run_format.h"
#include "orchestrator/web/report/report.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The numbers rise across all matches, so they give the order of age.
#define RUN_PATH "%s/match-%u/run-%08lu"
enum { LARGEST_RUN = 32 << 20, FOLDER_BYTES = 4096 };

static const char *const RUN_FILES[] = {RUN_FILE, RUN_FILE "-wal", RUN_FILE "-shm", REPORT_FILE};

typedef struct {
    uint32_t match;
    unsigned long number;
    uint64_t bytes;
} ClosedRun;

typedef struct {
    ClosedRun run;
    Writer *writer;
} ClosingRun;

struct Archive {
    char *path;
    int folder;
    uint32_t match_count;
    uint64_t run_bytes, closed_room; // the shares of the cap
    unsigned long last_number;

    pthread_t thread;
    pthread_mutex_t lock; // for all that follows
    pthread_cond_t changed;
    bool is_running, is_closing;
    ClosingRun *queue;
    size_t queued, queue_capacity;
    ClosedRun *runs; // oldest first
    size_t run_count, run_capacity;
    uint64_t bytes;
};

static FilePath run_path(const Archive *archive, ClosedRun run) {
    return path_of(RUN_PATH, archive->path, run.match, run.number);
}

// `rest` is what follows the server's own path.
static bool read_path(const char *rest, ClosedRun *run) {
    char *end = NULL;
    run->match = (uint32_t)strtoul(rest + strlen("/match-"), &end, 10);
    run->number = strncmp(end, "/run-", strlen("/run-")) == 0 ? strtoul(end + strlen("/run-"), NULL, 10) : 0;
    return strcmp(path_of(RUN_PATH, "", run->match, run->number).text, rest) == 0;
}

static uint64_t bytes_in(const char *run) {
    uint64_t bytes = FOLDER_BYTES;
    for (size_t index = 0; index < COUNT_OF(RUN_FILES); index++) {
        struct stat status;
        bytes += stat(path_in(run, RUN_FILES[index]).text, &status) == 0 ? (uint64_t)status.st_size : 0;
    }
    return bytes;
}

// A file of the user's own stays, and so does the folder round it.
static void delete_run(const char *run) {
    for (size_t index = 0; index < COUNT_OF(RUN_FILES); index++) {
        unlink(path_in(run, RUN_FILES[index]).text);
    }
    rmdir(run);
}

static void add_run(Archive *archive, ClosedRun run) {
    FilePath path = run_path(archive, run);
    run.bytes = bytes_in(path.text);
    if (run.bytes == FOLDER_BYTES) {
        rmdir(path.text);
        return;
    }
    pthread_mutex_lock(&archive->lock);
    archive->runs = memory_reserve(archive->runs, &archive->run_capacity, archive->run_count + 1, sizeof run);
    size_t place = archive->run_count++;
    for (; place > 0 && archive->runs[place - 1].number > run.number; place--) {
        archive->runs[place] = archive->runs[place - 1];
    }
    archive->runs[place] = run;
    archive->bytes += run.bytes;
    pthread_mutex_unlock(&archive->lock);
}

// A match is resumed from its latest.
static bool is_needed(const Archive *archive, size_t place) {
    size_t later = place + 1;
    while (later < archive->run_count && archive->runs[later].match != archive->runs[place].match) {
        later++;
    }
    return later == archive->run_count && archive->runs[place].match < archive->match_count;
}

static void prune(Archive *archive) {
    for (size_t place = 0; archive->bytes > archive->closed_room && place < archive->run_count;) {
        if (is_needed(archive, place)) {
            place++;
            continue;
        }
        ClosedRun run = archive->runs[place];
        pthread_mutex_lock(&archive->lock);
        memmove(&archive->runs[place], &archive->runs[place + 1],
                (--archive->run_count - place) * sizeof run);
        archive->bytes -= run.bytes;
        pthread_mutex_unlock(&archive->lock);
        FilePath path = run_path(archive, run);
        delete_run(path.text);
        serve_log(LOG_INFO, "run_deleted",
                  json_pack("{si so}", "match", run.match, "run", text_json(path.text)),
                  "The oldest run was deleted, to keep under the cap.");
    }
}

static void *close_runs(void *context) {
    Archive *archive = context;
    pthread_mutex_lock(&archive->lock);
    while (archive->queued || !archive->is_closing) {
        if (!archive->queued) {
            pthread_cond_wait(&archive->changed, &archive->lock);
            continue;
        }
        ClosingRun closing = archive->queue[0];
        pthread_mutex_unlock(&archive->lock);
        writer_close(closing.writer);
        add_run(archive, closing.run);
        prune(archive);
        pthread_mutex_lock(&archive->lock);
        memmove(archive->queue, archive->queue + 1, --archive->queued * sizeof closing);
        pthread_cond_broadcast(&archive->changed);
    }
    pthread_mutex_unlock(&archive->lock);
    return NULL;
}

static void find_runs(Archive *archive) {
    FilePath folder = path_of("/proc/self/fd/%d", archive->folder);
    glob_t found = {0};
    glob(path_in(folder.text, "match-*/run-*").text, GLOB_ONLYDIR, NULL, &found);
    for (size_t index = 0; index < found.gl_pathc; index++) {
        ClosedRun run;
        if (read_path(found.gl_pathv[index] + strlen(folder.text), &run)) {
            archive->last_number = run.number > archive->last_number ? run.number : archive->last_number;
            add_run(archive, run);
        }
    }
    globfree(&found);
}

static bool take_folder(Archive *archive, Error *error) {
    bool is_new = !path_exists(path_in(archive->path, SERVER_FILE));
    char *made = is_new ? results_folder_make(archive->path, "", error) : memory_text(archive->path);
    free(made);
    if (!made) {
        return false;
    }
    if (!results_folder_lock(archive->path, "another server is running in", &archive->folder, error)) {
        return false;
    }
    return !is_new || archive_save(archive, SERVER_FILE, json_object(), error);
}

Archive *archive_open(const char *folder, uint32_t match_count, uint64_t most_bytes, Error *error) {
    Archive *archive = memory_zeroed(1, sizeof *archive);
    // A match may have one run open and one being closed, which for a moment holds its log twice.
    uint64_t share = most_bytes / 6 / match_count, run_bytes = share < LARGEST_RUN ? share : LARGEST_RUN;
    *archive = (Archive){.path = memory_text(folder),
                         .folder = -1,
                         .match_count = match_count,
                         .run_bytes = run_bytes,
                         .closed_room = most_bytes - 3 * run_bytes * match_count,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER};
    if (!take_folder(archive, error)) {
        archive_close(archive);
        return NULL;
    }
    find_runs(archive);
    prune(archive);
    archive->is_running = pthread_create(&archive->thread, NULL, close_runs, archive) == 0;
    INVARIANT(archive->is_running);
    return archive;
}

void archive_close(Archive *archive) {
    if (!archive) {
        return;
    }
    if (archive->is_running) {
        pthread_mutex_lock(&archive->lock);
        archive->is_closing = true;
        pthread_cond_broadcast(&archive->changed);
        pthread_mutex_unlock(&archive->lock);
        pthread_join(archive->thread, NULL);
    }
    if (archive->folder >= 0) {
        close(archive->folder);
    }
    free(archive->queue);
    free(archive->runs);
    free(archive->path);
    free(archive);
}

char *archive_new_run(Archive *archive, uint32_t match, Error *error) {
    FilePath path = run_path(archive, (ClosedRun){.match = match, .number = ++archive->last_number});
    return results_folder_make(path.text, "", error);
}

void archive_take_run(Archive *archive, const char *run, Writer *writer) {
    ClosingRun closing = {.writer = writer};
    INVARIANT(read_path(run + strlen(archive->path), &closing.run));
    pthread_mutex_lock(&archive->lock);
    // Only a disk that cannot keep up at all holds the ticks back.
    while (archive->queued >= 2 * (size_t)archive->match_count) {
        pthread_cond_wait(&archive->changed, &archive->lock);
    }
    MEMORY_APPEND(archive->queue, archive->queued, archive->queue_capacity, closing);
    pthread_cond_broadcast(&archive->changed);
    pthread_mutex_unlock(&archive->lock);
}

char *archive_latest_run(Archive *archive, uint32_t match, size_t skipped) {
    char *path = NULL;
    pthread_mutex_lock(&archive->lock);
    for (size_t place = archive->run_count; !path && place-- > 0;) {
        if (archive->runs[place].match == match && skipped-- == 0) {
            path = memory_text(run_path(archive, archive->runs[place]).text);
        }
    }
    pthread_mutex_unlock(&archive->lock);
    return path;
}

bool archive_run_is_full(const Archive *archive, const char *run) {
    return bytes_in(run) >= archive->run_bytes;
}

uint64_t archive_bytes(Archive *archive) {
    pthread_mutex_lock(&archive->lock);
    uint64_t bytes = archive->bytes;
    pthread_mutex_unlock(&archive->lock);
    return bytes;
}

bool archive_save(const Archive *archive, const char *name, json_t *json, Error *error) {
    FilePath draft = path_of("%s.part", name);
    char *text = json_dumps(json, JSON_COMPACT);
    unlinkat(archive->folder, draft.text, 0);
    int file =
        openat(archive->folder, draft.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    bool written = file >= 0 && dprintf(file, "%s\n", text) > 0;
    written = (file >= 0 && close(file) == 0 && written &&
               renameat(archive->folder, draft.text, archive->folder, name) == 0) ||
              fail(error, EXIT_STORAGE, "cannot write %s/%s: %s", archive->path, name, strerror(errno));
    if (!written) {
        unlinkat(archive->folder, draft.text, 0);
    }
    free(text);
    json_decref(json);
    return written;
}

json_t *archive_load(const Archive *archive, const char *name) {
    int file = openat(archive->folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) {
        return NULL;
    }
    struct stat status;
    bool is_ours =
        fstat(file, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
    json_t *json = is_ours ? json_loadfd(file, 0, NULL) : NULL;
    close(file);
    if (!json) {
        serve_log(LOG_WARNING, "state_ignored", NULL, "%s/%s is ignored: %s.", archive->path, name,
                  is_ours ? "it is not JSON" : "another user could have written it");
    }
    return json;
}
