// Forks the workers. Ids go down one pipe that all read, and each sends back a line of JSON for a run.
#include "orchestrator/studies/batches/pool.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/cores.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/runs/batch_size.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WATCH_MILLISECONDS = 100,
    READ_SIZE = 1 << 16,
};

typedef struct {
    pid_t pid;
    char *text; // read, and not yet a whole line
    size_t size, capacity;
} Worker;

typedef struct {
    const PoolWork *work;
    Worker *workers;
    struct pollfd *pipes; // each worker's records, then the ids; -1 once closed
    uint32_t count, running;
    int id_source;
} Pool;

typedef struct {
    int ids;
    FILE *records;
} WorkerEnds;

static bool read_id(void *context, RunId *id) {
    return read(((WorkerEnds *)context)->ids, id, sizeof *id) == sizeof *id;
}

static void write_record(void *context, const json_t *record) {
    FILE *records = ((WorkerEnds *)context)->records;
    json_dumpf(record, records, JSON_COMPACT);
    fputc('\n', records);
    fflush(records);
}

static void close_pipe(struct pollfd *pipe) {
    if (pipe->fd >= 0) {
        close(pipe->fd);
    }
    pipe->fd = -1;
}

// A worker dies a moment after its parent, and must not keep the folder's lock from the next command.
static void close_all_but(int one, int other) {
    int last = one > other ? one : other;
    for (int descriptor = STDERR_FILENO + 1; descriptor < last; descriptor++) {
        if (descriptor != one && descriptor != other) {
            close(descriptor);
        }
    }
    closefrom(last + 1);
}

static _Noreturn void be_worker(const Design *design, Pool *pool, pid_t parent, int records) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_IGN);
    close_all_but(pool->id_source, records);
    WorkerEnds ends = {pool->id_source, fdopen(records, "w")};
    BatchFeed feed = {&ends, read_id, write_record};
    uint32_t width = batch_size(&design->arms[0].setup, (pool->work->runs + pool->count - 1) / pool->count);
    bool done = getppid() == parent && ends.records && batch_play(design, &feed, width);
    _exit(done ? EXIT_DONE : EXIT_INTERRUPTED);
}

static bool start_worker(const Design *design, Pool *pool, uint32_t index, Error *error) {
    int ends[2] = {-1, -1};
    pid_t parent = getpid(), child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    int fault = errno;
    pool->pipes[index].fd = ends[0];
    if (child == 0) {
        be_worker(design, pool, parent, ends[1]);
    }
    close(ends[1]);
    if (child < 0) {
        return fail(error, EXIT_SERVICE, "cannot start job %u of %u: %s", index + 1, pool->count,
                    strerror(fault));
    }
    pool->workers[index].pid = child;
    pool->running++;
    return true;
}

static void send_ids(Pool *pool) {
    struct pollfd *queue = &pool->pipes[pool->count];
    // A pipe that can be written has room for this much, and takes it in one piece.
    RunId ids[PIPE_BUF / sizeof(RunId)];
    size_t count = 0;
    while (count < COUNT_OF(ids) && pool->work->next(pool->work->context, &ids[count])) {
        count++;
    }
    INVARIANT(write(queue->fd, ids, count * sizeof *ids) == (ssize_t)(count * sizeof *ids));
    if (count < COUNT_OF(ids)) {
        close_pipe(queue);
    }
}

static bool reap(Pool *pool, uint32_t index, Error *error) {
    int status = 0;
    close_pipe(&pool->pipes[index]);
    waitpid(pool->workers[index].pid, &status, 0);
    pool->workers[index].pid = 0;
    pool->running--;
    return status == 0 || fail(error, EXIT_SERVICE, "job %u ended early (%s)", index + 1,
                               WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it was interrupted");
}

static bool receive(Pool *pool, uint32_t index, Error *error) {
    Worker *worker = &pool->workers[index];
    worker->text = memory_reserve(worker->text, &worker->capacity, worker->size + READ_SIZE, 1);
    ssize_t size = read(pool->pipes[index].fd, worker->text + worker->size, READ_SIZE);
    if (size <= 0) {
        return reap(pool, index, error);
    }
    worker->size += (size_t)size;
    bool ok = true;
    for (const char *end; ok && (end = memchr(worker->text, '\n', worker->size));) {
        size_t length = (size_t)(end - worker->text) + 1;
        json_t *record = json_loadb(worker->text, length, 0, NULL);
        INVARIANT(record);
        ok = pool->work->store(pool->work->context, record, error);
        json_decref(record);
        worker->size -= length;
        memmove(worker->text, end + 1, worker->size);
    }
    return ok;
}

static bool serve(Pool *pool, Error *error) {
    bool ok = true;
    for (double next_watch = 0; ok && pool->running && !interrupt_requested();) {
        if (clock_seconds() >= next_watch) {
            next_watch = clock_seconds() + WATCH_MILLISECONDS / 1e3;
            if (pool->work->watch && !pool->work->watch(pool->work->context, "")) {
                break;
            }
        }
        if (poll(pool->pipes, pool->count + 1, WATCH_MILLISECONDS) <= 0) {
            continue;
        }
        if (pool->pipes[pool->count].revents) {
            send_ids(pool);
        }
        for (uint32_t index = 0; ok && index < pool->count; index++) {
            ok = !pool->pipes[index].revents || receive(pool, index, error);
        }
    }
    return interrupt_check(error) && ok;
}

static void stop_workers(Pool *pool) {
    for (uint32_t index = 0; index < pool->count; index++) {
        if (pool->workers[index].pid) {
            kill(pool->workers[index].pid, SIGTERM);
        }
    }
    for (uint32_t index = 0; index <= pool->count; index++) {
        close_pipe(&pool->pipes[index]);
    }
    close(pool->id_source);
    for (uint32_t index = 0; index < pool->count; index++) {
        if (pool->workers[index].pid) {
            waitpid(pool->workers[index].pid, NULL, 0);
        }
        free(pool->workers[index].text);
    }
    free(pool->workers);
    free(pool->pipes);
}

bool pool_run(const Design *design, const PoolWork *work, Error *error) {
    int queue[2];
    if (pipe2(queue, O_CLOEXEC) != 0) {
        return fail(error, EXIT_SERVICE, "cannot start the jobs: %s", strerror(errno));
    }
    Pool pool = {work, .count = work->runs < work->jobs ? (uint32_t)work->runs : work->jobs,
                 .id_source = queue[0]};
    pool.workers = memory_zeroed(pool.count + 1, sizeof *pool.workers);
    pool.pipes = memory_zeroed(pool.count + 1, sizeof *pool.pipes);
    for (uint32_t index = 0; index < pool.count; index++) {
        pool.pipes[index] = (struct pollfd){.fd = -1, .events = POLLIN};
    }
    pool.pipes[pool.count] = (struct pollfd){.fd = queue[1], .events = POLLOUT};
    bool ok = true;
    for (uint32_t index = 0; ok && index < pool.count; index++) {
        ok = start_worker(design, &pool, index, error);
    }
    ok = ok && serve(&pool, error);
    stop_workers(&pool);
    return ok;
}

uint32_t pool_default_jobs(const Design *design) {
    uint32_t jobs = cores_usable() / design_threads(design);
    return jobs ? jobs : 1;
}
