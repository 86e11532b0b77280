// As much of HTTP and WebSocket as the tests need.
#include "tests/orchestrator/web/visitor.h"

#include "tests/support/shell.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_FRAME = 0x81, CLOSE_FRAME = 0x88, MASKED = 0x80, TWO_BYTE_SIZE = 126, EIGHT_BYTE_SIZE = 127 };

Served served_start(const char *arguments) {
    shell_ok(": >served.log; (sh -c 'echo $$ >served.pid; exec dragnet run \"$@\" --serve --json --out "
             "served' - %s "
             "2>served.log >served.json; echo $? >served.part; mv served.part served.code) >/dev/null 2>&1 &",
             arguments);
    const char *log = shell_ok(
        "until grep -q token= served.log || [ -e served.code ]; do sleep 0.02; done; cat served.log");
    const char *address = strstr(log, "http://127.0.0.1:"), *token = strstr(log, "token=");
    cr_assert(address && token, "%s", log);
    Served served = {.port = (int)strtol(address + strlen("http://127.0.0.1:"), NULL, 10)};
    cr_assert_eq(sscanf(token, "token=%63s", served.token), 1);
    return served;
}

int served_finish(bool interrupt) {
    if (interrupt) {
        shell_ok("kill $(cat served.pid)");
    }
    return shell("until [ -e served.code ]; do sleep 0.02; done; exit $(cat served.code)").code;
}

static int connect_to(const Served *served) {
    int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), small = 1024;
    cr_assert_geq(descriptor, 0);
    // So that a visitor who stops reading soon blocks the server's writes.
    setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, &small, sizeof small);
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(served->port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    cr_assert_eq(connect(descriptor, (struct sockaddr *)&address, sizeof address), 0);
    return descriptor;
}

static void print_if(int descriptor, const char *before, const char *value) {
    if (value) {
        dprintf(descriptor, "%s%s", before, value);
    }
}

int visit_status(const Served *served, Visit visit, int *socket) {
    int descriptor = connect_to(served);
    dprintf(descriptor, "GET %s", visit.path);
    print_if(descriptor, "?token=", visit.token);
    dprintf(descriptor, " HTTP/1.1");
    print_if(descriptor, "\r\nHost: ", visit.host);
    print_if(descriptor, "\r\nOrigin: ", visit.origin);
    print_if(
        descriptor,
        "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ",
        visit.upgrade ? "AAAAAAAAAAAAAAAAAAAAAA==" : NULL);
    dprintf(descriptor, "\r\n\r\n");
    char head[2048] = "";
    for (size_t size = 0; size + 1 < sizeof head && !strstr(head, "\r\n\r\n"); size++) {
        cr_assert_eq(read(descriptor, head + size, 1), 1, "after: %s", head);
    }
    if (socket) {
        *socket = descriptor;
    } else {
        close(descriptor);
    }
    return (int)strtol(head + strlen("HTTP/1.1 "), NULL, 10);
}

int visitor_join(const Served *served) {
    char origin[64];
    snprintf(origin, sizeof origin, "http://127.0.0.1:%d", served->port);
    int socket = -1;
    Visit visit = {"/socket", served->token, origin + strlen("http://"), origin, true};
    cr_assert_eq(visit_status(served, visit, &socket), 101);
    return socket;
}

// With a mask of zeros. The server may have hung up, which is for the test to find.
void visitor_send(int socket, const char *text) {
    unsigned char frame[1024] = {TEXT_FRAME};
    size_t size = strlen(text), head = size < TWO_BYTE_SIZE ? 6 : 8;
    cr_assert_lt(head + size, sizeof frame);
    if (size < TWO_BYTE_SIZE) {
        frame[1] = MASKED | size;
    } else {
        memcpy(frame + 1, (unsigned char[]){MASKED | TWO_BYTE_SIZE, size >> 8, size & 0xff}, 3);
    }
    memcpy(frame + head, text, size + 1);
    send(socket, frame, head + size, MSG_NOSIGNAL);
}

static size_t read_number(int socket, size_t bytes) {
    size_t number = 0;
    for (unsigned char byte = 0; bytes > 0; bytes--) {
        cr_assert_eq(read(socket, &byte, 1), 1, "the server hung up without a word");
        number = number << 8 | byte;
    }
    return number;
}

int visitor_close_code(int socket) {
    for (;;) {
        size_t kind = read_number(socket, 1), size = read_number(socket, 1);
        if (kind == CLOSE_FRAME) {
            int code = (int)read_number(socket, 2);
            close(socket);
            return code;
        }
        read_number(socket,
                    size < TWO_BYTE_SIZE ? size : read_number(socket, size == EIGHT_BYTE_SIZE ? 8 : 2));
    }
}
