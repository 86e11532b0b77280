// Starting, watching and ending a service's process.
#include "orchestrator/cluster/process.h"

#include "common/memory.h"
#include "common/wire/shared_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SPARE_LIFELINE = 3, // for a service whose wrapper gives it another standard input
    MOST_READS = 64,    // so that a service that prints without end cannot hold us
};

static bool is_overridden(const char *variable, char *const *variables) {
    size_t length = strcspn(variable, "=") + 1;
    while (*variables && strncmp(*variables, variable, length) != 0) {
        variables++;
    }
    // Keys are for a service on another host, and would make a local one fail its handshake.
    return *variables || strncmp(variable, "DRAGNET_SERVER_KEY=", length) == 0 ||
           strncmp(variable, "DRAGNET_SECRET_KEY=", length) == 0;
}

static char **environment_with(char *const *variables) {
    char **all = NULL;
    size_t count = 0, capacity = 0;
    for (char **variable = environ; *variable; variable++) {
        if (!is_overridden(*variable, variables)) {
            all = memory_reserve(all, &capacity, count + 1, sizeof *all);
            all[count++] = *variable;
        }
    }
    do {
        all = memory_reserve(all, &capacity, count + 1, sizeof *all);
        all[count++] = *variables;
    } while (*variables++);
    return all;
}

static int spawn(pid_t *pid, const char *const *words, char *const *variables, int input, int output,
                 int shared_memory) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    if (shared_memory >= 0) {
        posix_spawn_file_actions_adddup2(&files, shared_memory, SHARED_MEMORY_DESCRIPTOR);
    }
    posix_spawn_file_actions_adddup2(&files, STDIN_FILENO, SPARE_LIFELINE);
    // In a group of its own it does not get the terminal's Ctrl-C, so the tick can end in good order.
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    char **environment = environment_with(variables);
    int fault = posix_spawnp(pid, words[0], &files, &attributes, (char *const *)words, environment);
    free(environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return fault;
}

// Unlike a parent's death signal, this reaches a service behind a wrapper, and one that is stopped.
static void arm_lifeline(int read_end, pid_t group) {
    fcntl(read_end, F_SETOWN, -group);
    fcntl(read_end, F_SETSIG, SIGKILL);
    fcntl(read_end, F_SETFL, O_ASYNC);
}

bool process_start(Process *process, const char *const *words, char *const *variables, int shared_memory,
                   const char *label, Error *error) {
    int output[2] = {-1, -1}, lifeline[2] = {-1, -1};
    pid_t pid = 0;
    int fault = pipe2(output, O_CLOEXEC) || pipe2(lifeline, O_CLOEXEC)
                    ? errno
                    : spawn(&pid, words, variables, lifeline[0], output[1], shared_memory);
    if (!fault) {
        arm_lifeline(lifeline[0], pid);
        fcntl(output[0], F_SETFL, O_NONBLOCK);
        *process = (Process){.pid = pid, .output = output[0], .lifeline = lifeline[1], .label = label};
    } else {
        close(output[0]);
        close(lifeline[1]);
    }
    close(output[1]);
    close(lifeline[0]);
    return !fault || fail(error, EXIT_USAGE, "cannot run '%s': %s", words[0], strerror(fault));
}

static void finish_line(Process *process) {
    process->line[process->line_length] = '\0';
    if (process->label && process->print) {
        process->print(process->label, process->line);
    } else if (process->label) {
        fprintf(stderr, "[%s] %s\n", process->label, process->line);
    }
    char *words = process->last_words;
    while (strlen(words) + process->line_length + sizeof "\n    " > sizeof process->last_words) {
        const char *second = strchrnul(words + 1, '\n');
        memmove(words, second, strlen(second) + 1);
    }
    size_t used = strlen(words);
    snprintf(words + used, sizeof process->last_words - used, "\n    %s", process->line);
    process->line_length = 0;
}

static void take_character(Process *process, unsigned char character) {
    if (character != '\n' && character != '\r') {
        process->line[process->line_length++] = character < ' ' && character != '\t' ? '?' : (char)character;
    }
    if (character == '\n' || process->line_length == sizeof process->line - 1) {
        finish_line(process);
    }
}

void process_listen(Process *process) {
    unsigned char bytes[4096];
    ssize_t count = 1;
    for (int reads = 0; process->pid && count > 0 && reads < MOST_READS; reads++) {
        count = read(process->output, bytes, sizeof bytes);
        for (ssize_t index = 0; index < count; index++) {
            take_character(process, bytes[index]);
        }
    }
}

bool process_has_ended(const Process *process, char *how, size_t size) {
    // It is left unreaped, so that its number cannot pass to another process before its group is killed.
    siginfo_t info = {0};
    if (!process->pid || waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        !info.si_pid) {
        return false;
    }
    if (info.si_code == CLD_EXITED) {
        snprintf(how, size, "exited with code %d", info.si_status);
    } else {
        snprintf(how, size, "died of signal %d (%s)", info.si_status, strsignal(info.si_status));
    }
    return true;
}

double process_starved_seconds(const Process *process) {
    char path[64], text[128] = "";
    snprintf(path, sizeof path, "/proc/%d/schedstat", process->pid);
    FILE *file = process->pid ? fopen(path, "re") : NULL;
    if (!file) {
        return 0;
    }
    // Nanoseconds on a core, then nanoseconds waiting for one.
    const char *second = fgets(text, sizeof text, file) ? strchrnul(text, ' ') : "";
    fclose(file);
    return strtod(second, NULL) / 1e9;
}

void process_end(Process *process) {
    if (!process->pid) {
        return;
    }
    kill(-process->pid, SIGKILL);
    kill(process->pid, SIGKILL);
    while (waitpid(process->pid, NULL, 0) < 0 && errno == EINTR) {
    }
    process_listen(process);
    if (process->line_length) {
        finish_line(process);
    }
    close(process->output);
    close(process->lifeline);
    process->pid = 0;
}
