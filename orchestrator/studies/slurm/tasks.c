// Submits orders in rounds, and gathers their results. Only a result file is trusted, never a job's state.
#include "orchestrator/studies/slurm/tasks.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/pace.h"
#include "orchestrator/path.h"
#include "orchestrator/store/file.h"
#include "orchestrator/studies/slurm/slurm.h"
#include "orchestrator/texts.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROUND_PREFIX "dragnet-"
#define RESULT_SUFFIX ".result"

enum { FRUITLESS_ROUNDS = 3, LOG_TAIL = 1500, STATUS_SIZE = 160 };
// In seconds, between tries of sbatch. Each is twice the one before.
#define FIRST_PAUSE 0.25
#define LAST_PAUSE 16.0

// One submission. Its folder's name is that of its jobs.
typedef struct {
    const TaskWork *work;
    char *folder;
    bool *answered; // for each order
    size_t count, answers;
    uint32_t array_limit;
    bool enough;
} Round;

static const char *job_name(const Round *round) {
    return strrchr(round->folder, '/') + 1;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

typedef bool FileVisitor(Round *round, const char *path, Error *error);

static bool visit_files(Round *round, const char *suffix, FileVisitor *visit, Error *error) {
    DIR *folder = opendir(round->folder);
    bool ok = folder || fail(error, EXIT_STORAGE, "cannot read %s: %s", round->folder, strerror(errno));
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        if (entry->d_name[0] != '.' && ends_with(entry->d_name, suffix)) {
            ok = visit(round, path_in(round->folder, entry->d_name).text, error);
        }
    }
    if (folder) {
        closedir(folder);
    }
    return ok;
}

// A result that does not parse is dropped, so that its work is ordered again.
static bool merge_result(Round *round, const char *path, Error *error) {
    json_error_t fault;
    json_t *result = json_load_file(path, 0, &fault);
    if (!result) {
        fprintf(stderr, "%s is damaged, so its task counts as failed: %s\n", path, fault.text);
    } else if (!round->work->merge(round->work->context, result, error)) {
        json_decref(result);
        error_prefix(error, "%s: ", path);
        return false;
    }
    size_t order = strtoul(strrchr(path, '/') + 1, NULL, 10);
    if (result && order < round->count && !round->answered[order]) {
        round->answered[order] = true;
        round->answers++;
    }
    json_decref(result);
    unlink(path);
    return true;
}

static bool remove_unless_worth_reading(Round *round, const char *path, Error *error) {
    (void)round, (void)error;
    struct stat status;
    if (!ends_with(path, RESULT_SUFFIX) &&
        (!ends_with(path, ".log") || (stat(path, &status) == 0 && !status.st_size))) {
        unlink(path);
    }
    return true;
}

static bool end_round(Round *round, Error *error) {
    slurm_cancel(job_name(round));
    bool ok = visit_files(round, RESULT_SUFFIX, merge_result, error) &&
              visit_files(round, "", remove_unless_worth_reading, error);
    rmdir(round->folder);
    return ok;
}

static bool end_earlier_round(Round *parent, const char *path, Error *error) {
    Round round = {.work = parent->work, .folder = (char *)path};
    return !text_starts_with(job_name(&round), ROUND_PREFIX) || end_round(&round, error);
}

static bool pause_for(double seconds, Error *error) {
    pace_sleep_until(clock_seconds() + seconds);
    return !interrupt_requested() || fail(error, EXIT_INTERRUPTED, "interrupted, and the jobs are cancelled");
}

static bool is_bad_option(const Error *error) {
    return strcasestr(error->message, "invalid") || strcasestr(error->message, "unrecognized");
}

// A controller that is busy refuses for a while, or takes the job and fails to say so.
static bool submit_patiently(const TaskFlags *flags, const Round *round, const SlurmArray *array,
                             Error *error) {
    char status[STATUS_SIZE];
    double pause = FIRST_PAUSE;
    while (!slurm_submit(flags, round->work, array, error)) {
        if (pause > LAST_PAUSE || error->code != EXIT_USAGE || is_bad_option(error)) {
            return false;
        }
        fprintf(stderr, "%s\nTrying again in %g s.\n", error->message, pause);
        if (!pause_for(pause, error)) {
            return false;
        }
        if (slurm_queue(array->name, status, sizeof status) == QUEUE_BUSY) {
            break;
        }
        pause *= 2;
    }
    return true;
}

static bool write_orders(const SlurmArray *array, const json_t *orders, Error *error) {
    bool ok = true;
    for (uint32_t index = array->first; ok && index < array->first + array->count; index++) {
        FilePath path = path_of("%s/%u.order", array->folder, index);
        ok = json_dump_file(json_array_get(orders, index), path.text, JSON_COMPACT) == 0 ||
             fail(error, EXIT_STORAGE, "cannot write %s: %s", path.text, strerror(errno));
    }
    return ok;
}

static uint32_t least(uint32_t one, uint32_t other) {
    return one < other ? one : other;
}

// Slurm limits the tasks at once for each array alone, so a round takes only the arrays among which `at_once`
// can be shared out. The orders past those, or past a quota on a user's jobs, are left to the next round.
static bool submit(const TaskFlags *flags, Round *round, const json_t *orders, Error *error) {
    uint32_t wanted = (uint32_t)round->count, room = round->work->at_once ? round->work->at_once : wanted;
    for (round->count = 0; round->count < wanted && room > 0;) {
        uint32_t first = (uint32_t)round->count, count = least(wanted - first, round->array_limit);
        SlurmArray array = {job_name(round), round->folder, first, count, least(count, room)};
        if (!write_orders(&array, orders, error) ||
            (first == 0 && !submit_patiently(flags, round, &array, error))) {
            return false;
        }
        if (first > 0 && !slurm_submit(flags, round->work, &array, error)) {
            fprintf(stderr, "%s\nThe other tasks wait until these are done.\n", error->message);
            break;
        }
        round->count += count;
        room -= array.at_once;
    }
    return true;
}

// The longer it has run, the less often it troubles the file server and the controller.
static bool await_results(Round *round, Error *error) {
    char status[STATUS_SIZE] = "";
    double started = clock_seconds(), next_query = 0;
    for (bool busy = true; busy && !round->enough && round->answers < round->count;) {
        double waited = clock_seconds() - started;
        if (!pause_for(fmin(0.1 + waited / 100, 0.9), error)) {
            return false;
        }
        if (waited >= next_query) {
            busy = slurm_queue(job_name(round), status, sizeof status) != QUEUE_EMPTY;
            next_query = waited + fmin(0.5 + waited / 10, 30);
        }
        if (!visit_files(round, RESULT_SUFFIX, merge_result, error)) {
            return false;
        }
        round->enough = !round->work->watch(round->work->context, status);
    }
    return true;
}

static bool quote_log(Round *round, const char *path, Error *error) {
    (void)round;
    char tail[LOG_TAIL + 1] = "";
    FILE *log = fopen(path, "re");
    if (log) {
        fseek(log, -LOG_TAIL, SEEK_END);
        tail[fread(tail, 1, LOG_TAIL, log)] = '\0';
        fclose(log);
    }
    return fail(error, EXIT_SERVICE, "Slurm's tasks ended with no result, %d times over; %s ends:\n%s",
                FRUITLESS_ROUNDS, path, tail);
}

static bool explain_fruitless(Round *round, Error *error) {
    return visit_files(round, ".log", quote_log, error) &&
           fail(error, EXIT_USAGE,
                "Slurm's tasks ended with no result and no log: the nodes must share the folder %s; "
                "name one that they do with --out",
                round->work->folder);
}

static bool run_round(const TaskFlags *flags, Round *round, const json_t *orders, bool is_last,
                      Error *error) {
    if (!mkdtemp(round->folder)) {
        return fail(error, EXIT_STORAGE, "cannot make %s: %s", round->folder, strerror(errno));
    }
    bool ok = submit(flags, round, orders, error) && await_results(round, error) &&
              (round->answers || round->enough || !is_last || explain_fruitless(round, error));
    Error later;
    return end_round(round, ok ? error : &later) && ok;
}

static bool run_rounds(const TaskFlags *flags, const TaskWork *work, const char *folder, Error *error) {
    uint32_t array_limit = 0;
    bool ok = slurm_array_limit(&array_limit, error), done = !work->watch(work->context, "");
    for (int fruitless = 0; ok && !done;) {
        json_t *orders = work->orders(work->context, error);
        Round round = {.work = work,
                       .folder = memory_format("%s/" ROUND_PREFIX "XXXXXX", folder),
                       .count = json_array_size(orders),
                       .array_limit = array_limit};
        round.answered = memory_zeroed(round.count + 1, sizeof *round.answered);
        ok = orders &&
             (!round.count || run_round(flags, &round, orders, fruitless == FRUITLESS_ROUNDS - 1, error));
        done = !round.count || round.enough;
        fruitless = round.answers ? 0 : fruitless + 1;
        if (ok && !done && round.answers < round.count) {
            fprintf(stderr, "%zu of %zu tasks left no result, and are submitted again.\n",
                    round.count - round.answers, round.count);
        }
        free(round.answered);
        free(round.folder);
        json_decref(orders);
    }
    return ok;
}

bool tasks_run(const TaskFlags *flags, const TaskWork *work, Error *error) {
    FilePath relative = path_in(work->folder, "tasks");
    mkdir(relative.text, 0777);
    Round all = {.work = work, .folder = realpath(relative.text, NULL)};
    bool ok =
        (all.folder || fail(error, EXIT_STORAGE, "cannot make %s: %s", relative.text, strerror(errno))) &&
        visit_files(&all, "", end_earlier_round, error) && run_rounds(flags, work, all.folder, error);
    rmdir(relative.text);
    free(all.folder);
    return ok;
}

json_t *task_read_order(const TaskFlags *flags, Error *error) {
    json_error_t fault;
    json_t *order = json_load_file(flags->task, 0, &fault);
    if (!order) {
        error_set(error, EXIT_USAGE, "cannot read the order %s: %s", flags->task, fault.text);
    }
    return order;
}

bool task_write_result(const TaskFlags *flags, const json_t *result, Error *error) {
    return file_write_json(path_of("%s" RESULT_SUFFIX, flags->task).text, result, JSON_COMPACT, error);
}
