// Shell lines and scratch folders for tests. Criterion gives each test a process, and so its own globals.
#include "tests/support/shell.h"

#include "common/memory.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/dragnet-test-XXXXXX";
static pid_t folder_owner;
static struct {
    void **items;
    size_t count, capacity;
} kept;

// Memory that stays reachable is no leak.
static void *keep(void *memory) {
    kept.items = memory_reserve(kept.items, &kept.capacity, kept.count + 1, sizeof(void *));
    return kept.items[kept.count++] = memory;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(void) {
    if (getpid() == folder_owner) {
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
}

const char *scratch_path(const char *name) {
    if (!folder_owner) {
        cr_assert_not_null(mkdtemp(folder));
        folder_owner = getpid();
        atexit(remove_folder);
    }
    return keep(memory_format("%s/%s", folder, name));
}

const char *scratch_write(const char *name, const char *text) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
    return path;
}

static const char *text_of(FILE *file) {
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    char *text = keep(memory_zeroed(size + 1, 1));
    fseek(file, 0, SEEK_SET);
    cr_assert_eq(fread(text, 1, size, file), size);
    fclose(file);
    return text;
}

static Outcome run_line(const char *line) {
    cr_assert_not_null(getenv("DRAGNET_BUILD"), "run the tests through make, which sets DRAGNET_BUILD");
    // The last two are Criterion's, and would make a child that is a test program act as its worker.
    char *script = keep(memory_format("cd '%s'; PATH=\"$DRAGNET_BUILD:$DRAGNET_BUILD/tests/programs:$PATH\"\n"
                                      "unset MAKEFLAGS MAKELEVEL BXFI_MAP LD_PRELOAD\n%s",
                                      scratch_path(""), line));
    FILE *out = tmpfile(), *err = tmpfile();
    cr_assert(out && err);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(err), STDERR_FILENO);
    pid_t child = 0;
    int status = 0;
    cr_assert_eq(posix_spawnp(&child, "sh", &files, NULL, (char *[]){"sh", "-c", script, NULL}, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    cr_assert_eq(waitpid(child, &status, 0), child);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), text_of(out),
                     text_of(err)};
}

__attribute__((format(printf, 1, 0))) static const char *line_of(const char *format, va_list arguments) {
    char *line = NULL;
    cr_assert_geq(vasprintf(&line, format, arguments), 0);
    return keep(line);
}

static const char *output_of(const char *line) {
    Outcome outcome = run_line(line);
    cr_assert_eq(outcome.code, 0, "`%.1000s` exited %d: %.2000s", line, outcome.code, outcome.err);
    return outcome.out;
}

Outcome shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = line_of(format, arguments);
    va_end(arguments);
    return run_line(line);
}

const char *shell_ok(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = line_of(format, arguments);
    va_end(arguments);
    return output_of(line);
}

json_t *shell_json(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = line_of(format, arguments);
    va_end(arguments);
    json_error_t fault;
    json_t *value = json_loads(output_of(line), JSON_DECODE_ANY, &fault);
    cr_assert_not_null(value, "`%.1000s` printed no JSON: %s", line, fault.text);
    return keep(value);
}

const char *real_map(const char *name) {
    const char *maps = getenv("DRAGNET_MAPS");
    const char *path = keep(memory_format("%s/%s", maps ? maps : "", name));
    if (access(path, R_OK) != 0) {
        fprintf(stderr, "skipped %s: it needs %s in the folder DRAGNET_MAPS\n", criterion_current_test->name,
                name);
        cr_skip_test();
    }
    return path;
}

bool contains(const char *text, const char *part) {
    return strstr(text, part) != NULL;
}
