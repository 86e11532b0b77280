// Both ends of the control socket.
#include "orchestrator/runs/serve/control.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET_FILE "control"
#define SILENCE_SECONDS 5.0
enum { MOST_CALLERS = 16, ANSWER_BYTES = 1 << 20, PATIENCE_SECONDS = 120 };

typedef struct {
    uint32_t number; // 0 for none
    int socket;
    double came;
    bool has_asked;
} ControlConnection;

struct Control {
    int folder, socket;
    uint32_t last_number;
    ControlConnection callers[MOST_CALLERS];
};

// An address holds 107 bytes, and the folder's path may not.
static struct sockaddr_un address_in(int folder) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" SOCKET_FILE, folder);
    return address;
}

Control *control_open(const char *folder, Error *error) {
    Control *control = memory_zeroed(1, sizeof *control);
    control->folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    control->socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_un address = address_in(control->folder);
    unlinkat(control->folder, SOCKET_FILE, 0);
    if (fchmod(control->socket, S_IRUSR | S_IWUSR) != 0 ||
        bind(control->socket, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(control->socket, MOST_CALLERS) != 0) {
        error_set(error, EXIT_STORAGE, "cannot make %s/" SOCKET_FILE ": %s", folder, strerror(errno));
        control_close(control);
        return NULL;
    }
    return control;
}

static void hang_up(ControlConnection *caller) {
    if (caller->number) {
        close(caller->socket);
    }
    *caller = (ControlConnection){0};
}

void control_stop_listening(Control *control) {
    unlinkat(control->folder, SOCKET_FILE, 0);
}

void control_close(Control *control) {
    if (!control) {
        return;
    }
    close(control->socket);
    close(control->folder);
    for (size_t index = 0; index < MOST_CALLERS; index++) {
        hang_up(&control->callers[index]);
    }
    free(control);
}

void control_answer(Control *control, uint32_t caller, json_t *answer) {
    for (ControlConnection *each = control->callers; caller && each < control->callers + MOST_CALLERS;
         each++) {
        if (each->number == caller) {
            char *text = json_dumps(answer, JSON_COMPACT | JSON_REAL_PRECISION(ANSWER_DIGITS));
            setsockopt(each->socket, SOL_SOCKET, SO_SNDBUF, &(int){ANSWER_BYTES}, sizeof(int));
            send(each->socket, text, strlen(text), MSG_NOSIGNAL);
            free(text);
            hang_up(each);
        }
    }
    json_decref(answer);
}

void control_refuse(Control *control, uint32_t caller, const Error *cause) {
    control_answer(control, caller,
                   json_pack("{so si}", "error", text_json(cause->message), "code", cause->code));
}

// Root could act as our user in any case.
static bool is_allowed(int socket) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

static void let_in(Control *control) {
    ControlConnection *caller = control->callers;
    while (caller < control->callers + MOST_CALLERS && caller->number) {
        caller++;
    }
    int socket = caller < control->callers + MOST_CALLERS
                     ? accept4(control->socket, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)
                     : -1;
    if (socket >= 0 && !is_allowed(socket)) {
        close(socket);
    } else if (socket >= 0) {
        control->last_number += control->last_number == UINT32_MAX ? 2 : 1;
        *caller = (ControlConnection){control->last_number, socket, clock_seconds(), false};
    }
}

static bool hear(Control *control, ControlConnection *caller, ControlRequest *request) {
    char bytes[CONTROL_MOST_BYTES + 1];
    ssize_t size = recv(caller->socket, bytes, sizeof bytes, 0);
    if (size <= 0) {
        if (size == 0 || clock_seconds() - caller->came > SILENCE_SECONDS) {
            hang_up(caller);
        }
        return false;
    }
    Error cause;
    caller->has_asked = control_parse(bytes, (size_t)size, request, &cause);
    if (!caller->has_asked) {
        control_request_free(request);
        control_refuse(control, caller->number, &cause);
    }
    return caller->has_asked;
}

uint32_t control_take(Control *control, ControlRequest *request) {
    let_in(control);
    for (ControlConnection *caller = control->callers; caller < control->callers + MOST_CALLERS; caller++) {
        if (caller->number && !caller->has_asked && hear(control, caller, request)) {
            return caller->number;
        }
    }
    return 0;
}

// -1 on failure.
static int connect_to(const char *path, Error *error) {
    int folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    int link = folder < 0 ? -1 : socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = address_in(folder);
    if (link < 0 || connect(link, (struct sockaddr *)&address, sizeof address) != 0) {
        error_set(error, EXIT_USAGE,
                  errno == EACCES ? "the server in %s is another user's: %s"
                                  : "no server is running in %s: %s",
                  path, strerror(errno));
        close(link);
        link = -1;
    }
    close(folder);
    return link;
}

// NULL on failure.
static char *request_text(const char *verb, const Texts *arguments, Error *error) {
    json_t *list = json_array();
    bool is_text = true;
    for (size_t index = 0; index < arguments->count; index++) {
        is_text &= json_array_append_new(list, json_string(arguments->items[index])) == 0;
    }
    char *here = getcwd(NULL, 0);
    json_t *json =
        json_pack("{so so so*}", "do", text_json(verb), "arguments", list, "folder", json_string(here));
    char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    free(here);
    ControlRequest request = {0};
    bool sound = is_text ? control_parse(text, strlen(text), &request, error)
                         : fail(error, EXIT_USAGE, "an argument is not UTF-8");
    control_request_free(&request);
    if (!sound) {
        free(text);
    }
    return sound ? text : NULL;
}

static json_t *receive_answer(int link, const char *folder, Error *error) {
    char *bytes = memory_zeroed(ANSWER_BYTES, 1);
    setsockopt(link, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){PATIENCE_SECONDS, 0}, sizeof(struct timeval));
    ssize_t size = recv(link, bytes, ANSWER_BYTES, 0);
    json_t *answer = size > 0 ? json_loadb(bytes, (size_t)size, 0, NULL) : NULL;
    free(bytes);
    if (!answer) {
        error_set(error, EXIT_SERVICE, "the server in %s did not answer", folder);
    } else if (json_object_get(answer, "error")) {
        error_set(error, number_in(answer, "code") == EXIT_USAGE ? EXIT_USAGE : EXIT_SERVICE, "%s",
                  text_in(answer, "error"));
        json_decref(answer);
        answer = NULL;
    }
    return answer;
}

json_t *control_call(const char *folder, const char *verb, const Texts *arguments, Error *error) {
    char *text = request_text(verb, arguments, error);
    int link = text ? connect_to(folder, error) : -1;
    json_t *answer = NULL;
    if (link >= 0) {
        send(link, text, strlen(text), MSG_NOSIGNAL);
        answer = receive_answer(link, folder, error);
        close(link);
    }
    free(text);
    return answer;
}
