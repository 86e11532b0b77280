// Reads the short frames of RFC 6455, section 5.2, and refuses any other by its first two bytes.
#include "orchestrator/web/live/websocket.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>

enum { WHOLE_BIT = 0x80, OPCODE_BITS = 0x0f, MASKED_BIT = 0x80, LENGTH_BITS = 0x7f };
enum { LONGEST_SHORT_FRAME = 125, MASK_BYTES = 4, STOP_CHECK_MILLISECONDS = 50 };
_Static_assert((int)MESSAGE_MOST_BYTES <= (int)LONGEST_SHORT_FRAME, "a longer length takes more bytes");

static bool carries(int descriptor, const struct mg_request_info *request) {
    struct sockaddr_in ours = {0}, theirs = {0};
    socklen_t our_size = sizeof ours, their_size = sizeof theirs;
    return getsockname(descriptor, (struct sockaddr *)&ours, &our_size) == 0 && ours.sin_family == AF_INET &&
           ntohs(ours.sin_port) == request->server_port &&
           getpeername(descriptor, (struct sockaddr *)&theirs, &their_size) == 0 &&
           ntohs(theirs.sin_port) == request->remote_port &&
           theirs.sin_addr.s_addr == inet_addr(request->remote_addr);
}

// civetweb gives a connection's two ends, but not its descriptor.
int websocket_descriptor(const struct mg_connection *connection) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) {
        return -1;
    }
    int found = -1;
    for (const struct dirent *entry; found < 0 && (entry = readdir(folder));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        found = carries(descriptor, mg_get_request_info(connection)) ? descriptor : -1;
    }
    closedir(folder);
    return found;
}

static bool receive(int descriptor, const atomic_bool *stopping, void *bytes, size_t size) {
    size_t done = 0;
    while (done < size && !*stopping) {
        poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, STOP_CHECK_MILLISECONDS);
        ssize_t got = recv(descriptor, (char *)bytes + done, size - done, MSG_DONTWAIT);
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
            break;
        }
    }
    return done == size;
}

WebSocketResult websocket_read(int descriptor, const atomic_bool *stopping, WebSocketFrame *frame) {
    unsigned char head[2] = {0}, mask[MASK_BYTES] = {0};
    if (!receive(descriptor, stopping, head, sizeof head)) {
        return WEBSOCKET_ENDED;
    }
    *frame = (WebSocketFrame){
        .opcode = head[0] & OPCODE_BITS, .whole = head[0] & WHOLE_BIT, .size = head[1] & LENGTH_BITS};
    if (frame->size > sizeof frame->bytes) {
        return WEBSOCKET_TOO_LONG;
    }
    if (!(head[1] & MASKED_BIT)) {
        return WEBSOCKET_UNMASKED;
    }
    if (!receive(descriptor, stopping, mask, sizeof mask) ||
        !receive(descriptor, stopping, frame->bytes, frame->size)) {
        return WEBSOCKET_ENDED;
    }
    for (size_t index = 0; index < frame->size; index++) {
        frame->bytes[index] = (char)(frame->bytes[index] ^ mask[index % MASK_BYTES]);
    }
    return WEBSOCKET_FRAME;
}

void websocket_shut(int descriptor) {
    shutdown(descriptor, SHUT_RDWR);
    // No more can arrive now, so this ends with what the system had already taken in.
    char unread[4096];
    while (recv(descriptor, unread, sizeof unread, MSG_DONTWAIT) > 0) {
    }
}
