// Starting, watching and ending a service's process.
#include "orchestrator/cluster/process.h"

#include "common/memory.h"
#include "common/wire/shared_memory.h"
#include "orchestrator/path.h"

#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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
            MEMORY_APPEND(all, count, capacity, *variable);
        }
    }
    do {
        MEMORY_APPEND(all, count, capacity, *variables);
    } while (*variables++);
    return all;
}

// The file that a program's name stands for in PATH; an empty path if there is none.
static FilePath find_program(const char *name) {
    if (strchr(name, '/')) {
        return path_of("%s", name);
    }
    FilePath found = {""};
    const char *folders = getenv("PATH");
    for (const char *rest = folders ? folders : _PATH_DEFPATH;; rest++) {
        int length = (int)strcspn(rest, ":");
        FilePath path = path_of("%.*s%s%s", length, rest, length ? "/" : "", name);
        struct stat status;
        if (stat(path.text, &status) == 0 && S_ISREG(status.st_mode)) {
            found = path;
        }
        rest += length;
        if (!*rest || access(found.text, X_OK) == 0) {
            return found;
        }
    }
}

typedef struct {
    FilePath program;
    const char *const *words;
    char **environment;
    int lifeline, output, shared_memory;
    volatile int fault; // set by the child
} Launch;

static bool inherit(int descriptor, int as) {
    return dup2(descriptor, as) == as && fcntl(as, F_SETFD, 0) == 0;
}

// Unlike a parent's death signal, this reaches a service behind a wrapper, and one that is stopped. The child
// arms it while it still has a copy of the other end, so there is no moment at which our death would go
// unnoticed.
static bool arm_lifeline(int read_end) {
    return fcntl(read_end, F_SETOWN, -getpid()) == 0 && fcntl(read_end, F_SETSIG, SIGKILL) == 0 &&
           fcntl(read_end, F_SETFL, O_ASYNC) == 0;
}

// It runs in our memory, so it makes only system calls.
static _Noreturn void become_service(Launch *launch) {
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    // In a group of its own it does not get the terminal's Ctrl-C, so the tick can end in good order.
    if (setpgid(0, 0) == 0 && arm_lifeline(launch->lifeline) && inherit(launch->lifeline, STDIN_FILENO) &&
        inherit(launch->output, STDOUT_FILENO) && inherit(launch->output, STDERR_FILENO) &&
        (launch->shared_memory < 0 || inherit(launch->shared_memory, SHARED_MEMORY_DESCRIPTOR)) &&
        inherit(STDIN_FILENO, SPARE_LIFELINE)) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        execve(launch->program.text, (char *const *)launch->words, launch->environment);
    }
    launch->fault = errno;
    _exit(EXIT_FAILURE);
}

// Gives 0 or an error number. posix_spawn has no way to arm the lifeline, and fork would stall a large
// server.
static int spawn(Launch *launch, pid_t *pid) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (child == 0) {
        become_service(launch); // NOLINT(clang-analyzer-unix.Vfork)
    }
    int fault = child < 0 ? errno : launch->fault;
    if (child > 0 && fault) {
        waitpid(child, NULL, 0);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    *pid = child;
    return fault;
}

bool process_start(Process *process, const char *const *words, char *const *variables, int shared_memory,
                   const char *label, Error *error) {
    int output[2] = {-1, -1}, lifeline[2] = {-1, -1};
    pid_t pid = 0;
    int fault = pipe2(output, O_CLOEXEC) || pipe2(lifeline, O_CLOEXEC) ? errno : 0;
    Launch launch = {find_program(words[0]), words, environment_with(variables), lifeline[0], output[1],
                     shared_memory,          0};
    fault = fault ? fault : spawn(&launch, &pid);
    free(launch.environment);
    if (!fault) {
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
    char text[128];
    path_read_start(path_of("/proc/%d/schedstat", process->pid), text, sizeof text);
    // Nanoseconds on a core, then nanoseconds waiting for one.
    return strtod(strchrnul(text, ' '), NULL) / 1e9;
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
