// Runs sbatch, squeue, scancel and scontrol.
#include "orchestrator/studies/slurm/slurm.h"

#include "common/memory.h"
#include "orchestrator/path.h"
#include "orchestrator/store/file.h"
#include "orchestrator/texts.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// All that varies reaches it as arguments, so a path or value is never read as shell code.
static const char JOB_SCRIPT[] = "#!/bin/sh\n"
                                 "order=$1/$(($2 + SLURM_ARRAY_TASK_ID)).order program=$4 command=$5\n"
                                 "cd \"$3\" || exit\n"
                                 "shift 5\n"
                                 "exec \"$program\" \"$command\" --task \"$order\" \"$@\"\n";

typedef struct {
    char **items; // ends with NULL
    size_t count, capacity;
} CommandLine;

__attribute__((format(printf, 2, 3))) static void add_word(CommandLine *words, const char *format, ...) {
    words->items = memory_reserve(words->items, &words->capacity, words->count + 2, sizeof *words->items);
    va_list arguments;
    va_start(arguments, format);
    INVARIANT(vasprintf(&words->items[words->count++], format, arguments) >= 0);
    va_end(arguments);
    words->items[words->count] = NULL;
}

static void command_line_free(CommandLine *words) {
    for (size_t index = 0; index < words->count; index++) {
        free(words->items[index]);
    }
    free(words->items);
}

// A user's own filters would hide our jobs from squeue and scancel. Their defaults for sbatch hold, but for
// those that keep it from returning or take the log elsewhere.
static CommandLine slurm_environment(void) {
    static const char *const DROPPED[] = {"SQUEUE_",      "SCANCEL_",      "SCONTROL_",
                                          "SBATCH_WAIT=", "SBATCH_ERROR=", "SLURM_CLUSTERS="};
    CommandLine variables = {.items = memory_zeroed(1, sizeof(char *)), .capacity = 1};
    for (char **variable = environ; *variable; variable++) {
        bool is_dropped = false;
        for (size_t index = 0; index < COUNT_OF(DROPPED); index++) {
            is_dropped |= text_starts_with(*variable, DROPPED[index]);
        }
        if (!is_dropped) {
            add_word(&variables, "%s", *variable);
        }
    }
    // The other commands must look where sbatch puts the jobs.
    const char *clusters = getenv(getenv("SBATCH_CLUSTERS") ? "SBATCH_CLUSTERS" : "SLURM_CLUSTERS");
    if (clusters) {
        add_word(&variables, "SLURM_CLUSTERS=%s", clusters);
    }
    return variables;
}

static int spawn(pid_t *child, char *const *words, int output, int complaints) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, complaints, STDERR_FILENO);
    // Out of the reach of Ctrl-C, which must not cut a submission or a cancellation short.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    CommandLine variables = slurm_environment();
    int fault = posix_spawnp(child, words[0], &files, &attributes, words, variables.items);
    command_line_free(&variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return fault;
}

static char *read_all(int descriptor) {
    FILE *file = fdopen(descriptor, "r");
    INVARIANT(file);
    rewind(file);
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&text, &capacity, '\0', file);
    fclose(file);
    char *trimmed = memory_format("%.*s", length > 0 ? (int)length - (text[length - 1] == '\n') : 0,
                                  length > 0 ? text : "");
    free(text);
    return trimmed;
}

// Gives the command's standard output, which the caller frees; NULL if it failed.
static char *ask(char *const *words, bool shows_warnings, Error *error) {
    int output = memfd_create("output", MFD_CLOEXEC), complaints = memfd_create("complaints", MFD_CLOEXEC);
    if (output < 0 || complaints < 0) {
        error_set(error, EXIT_USAGE, "cannot run %s: %s", words[0], strerror(errno));
        close(output);
        close(complaints);
        return NULL;
    }
    pid_t child = 0;
    int fault = spawn(&child, words, output, complaints), status = -1;
    while (!fault && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    char *text = read_all(output), *complaint = read_all(complaints);
    if (fault) {
        error_set(error, EXIT_USAGE, "--on slurm needs Slurm, but %s cannot be run here: %s", words[0],
                  strerror(fault));
    } else if (status != 0) {
        error_set(error, EXIT_USAGE, "Slurm's %s failed: %s", words[0], *complaint ? complaint : text);
    } else if (shows_warnings && *complaint) {
        fprintf(stderr, "%s\n", complaint);
    }
    free(complaint);
    if (status != 0) {
        free(text);
        return NULL;
    }
    return text;
}

// The number after the next equals sign; 0 if the key is not there.
static uint32_t configured(const char *configuration, const char *key) {
    const char *place = strcasestr(configuration, key), *equals = place ? strchr(place, '=') : NULL;
    return equals ? (uint32_t)strtoul(equals + 1, NULL, 10) : 0;
}

bool slurm_array_limit(uint32_t *limit, Error *error) {
    char *text = ask((char *[]){"scontrol", "show", "config", NULL}, false, error);
    if (!text) {
        return false;
    }
    uint32_t size = configured(text, "MaxArraySize"), tasks = configured(text, "max_array_tasks=");
    *limit = tasks && tasks < size ? tasks : size;
    free(text);
    return *limit > 0 || fail(error, EXIT_USAGE, "this Slurm has job arrays turned off (MaxArraySize)");
}

// Slurm reads the log's whole path as a pattern. A backslash turns that off, and then all tasks share a log.
static void add_log_option(CommandLine *words, const char *folder) {
    char special = strchr(folder, '\\') ? '\\' : '%', *escaped = memory_zeroed(2 * strlen(folder) + 1, 1);
    for (char *end = escaped; *folder; *end++ = *folder++) {
        if (*folder == special) {
            *end++ = special;
        }
    }
    add_word(words, "--output=%s/%s.log", escaped, special == '%' ? "%A_%a" : "all");
    add_word(words, "--open-mode=append");
    free(escaped);
}

static void add_options(CommandLine *words, const TaskFlags *flags, const TaskWork *work,
                        const SlurmArray *array) {
    add_word(words, "--cpus-per-task=%u", work->cores);
    const char *const named[][2] = {
        {"partition", flags->partition}, {"account", flags->account}, {"time", flags->time}};
    for (size_t index = 0; index < COUNT_OF(named); index++) {
        if (named[index][1]) {
            add_word(words, "--%s=%s", named[index][0], named[index][1]);
        }
    }
    for (size_t index = 0; index < flags->sbatch.count; index++) {
        add_word(words, "%s", flags->sbatch.items[index]);
    }
    // The later of two options holds, and these are how the tasks are found again.
    add_word(words, "--job-name=%s", array->name);
    add_word(words, "--array=0-%u%%%u", array->count - 1, array->at_once);
    add_word(words, "--chdir=%s", array->folder);
    add_log_option(words, array->folder);
}

bool slurm_submit(const TaskFlags *flags, const TaskWork *work, const SlurmArray *array, Error *error) {
    FilePath script = path_in(array->folder, "job.sh");
    char *answer = NULL, *here = realpath(".", NULL), *program = realpath("/proc/self/exe", NULL);
    if (!here || !program) {
        error_set(error, EXIT_USAGE, "the working folder or this program is gone: %s", strerror(errno));
    } else if (file_write_text(script.text, JOB_SCRIPT, error)) {
        CommandLine words = {0};
        add_word(&words, "sbatch");
        add_options(&words, flags, work, array);
        add_word(&words, "%s", script.text);
        add_word(&words, "%s", array->folder);
        add_word(&words, "%u", array->first);
        add_word(&words, "%s", here);
        add_word(&words, "%s", program);
        for (int index = 0; index < work->argc; index++) {
            add_word(&words, "%s", work->argv[index]);
        }
        answer = ask(words.items, true, error);
        command_line_free(&words);
    }
    bool submitted = answer;
    if (submitted) {
        fprintf(stderr, "%s (%u task%s)\n", answer, array->count, array->count == 1 ? "" : "s");
    }
    free(answer);
    free(here);
    free(program);
    return submitted;
}

static char *ask_about_job(const char *name, const char *const *command) {
    CommandLine words = {0};
    while (*command) {
        add_word(&words, "%s", *command++);
    }
    add_word(&words, "--name=%s", name);
    add_word(&words, "--user=%u", getuid());
    Error error;
    char *text = ask(words.items, false, &error);
    command_line_free(&words);
    return text;
}

// Among the tasks, squeue may name clusters, and a site's wrapper may print what it likes.
static bool is_task_line(const char *line) {
    size_t state = strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return state >= 1 && state <= strlen("OOM") && line[state] == ' ';
}

SlurmQueue slurm_queue(const char *name, char *status, size_t size) {
    char *text = ask_about_job(
        name, (const char *[]){"squeue", "--all", "--array", "--noheader", "--format=%t %r", NULL});
    if (!text) {
        snprintf(status, size, "Slurm does not answer");
        return QUEUE_UNKNOWN;
    }
    unsigned running = 0, waiting = 0;
    const char *reason = "None";
    for (char *rest = NULL, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        bool waits = text_starts_with(line, "PD ");
        reason = waits ? line + strlen("PD ") : reason;
        waiting += waits;
        running += !waits && is_task_line(line);
    }
    bool has_reason = strcmp(reason, "None") != 0;
    snprintf(status, size, "tasks: %u running, %u waiting%s%s", running, waiting, has_reason ? " on " : "",
             has_reason ? reason : "");
    free(text);
    return running + waiting > 0 ? QUEUE_BUSY : QUEUE_EMPTY;
}

void slurm_cancel(const char *name) {
    free(ask_about_job(name, (const char *[]){"scancel", NULL}));
}
