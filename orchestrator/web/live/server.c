// Lets browsers in, or refuses them. civetweb gives each connection a thread, which alone waits for it.
#include "orchestrator/web/live/server.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/texts.h"
#include "orchestrator/web/http.h"
#include "orchestrator/web/live/websocket.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#define SOCKET_PATH "/socket"
// How long the end of a run waits for browsers to be told of it.
#define FAREWELL_SECONDS 1.0

enum { TOKEN_LENGTH = 32, SPARE_THREADS = 8, MOST_SOCKETS = 4 * ROOM_MOST_GUESTS };
enum { CLOSE_NORMAL = 1000, CLOSE_RUN_OVER = 1001, CLOSE_POLICY = 1008, CLOSE_TOO_BIG = 1009 };

struct Server {
    struct mg_context *context;
    Room *const *rooms;
    uint32_t room_count;
    PageBlob city;
    char token[TOKEN_LENGTH + 1];
    char *address;
    atomic_bool stopping;
    atomic_int open_sockets;
};

static int respond(struct mg_connection *connection, int status, const char *type, const char *body,
                   size_t size) {
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %zu\r\n"
              "Cache-Control: no-store\r\nReferrer-Policy: no-referrer\r\nX-Frame-Options: DENY\r\n"
              "X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type, size);
    mg_write(connection, body, size);
    return status;
}

static int refuse(struct mg_connection *connection, int status, const char *reason) {
    return respond(connection, status, "text/plain", reason, strlen(reason));
}

// Any other name is a web site that has had itself resolved to loopback.
static bool is_our_host(const char *host, int port) {
    char *number = memory_format("127.0.0.1:%d", port), *name = memory_format("localhost:%d", port);
    bool ours = host && (strcmp(host, number) == 0 || strcasecmp(host, name) == 0);
    free(number);
    free(name);
    return ours;
}

// Browsers give an Origin whenever one site's page calls on another.
static bool is_our_origin(const char *origin, const char *host) {
    const char scheme[] = "http://";
    return !origin ||
           (strncmp(origin, scheme, strlen(scheme)) == 0 && strcasecmp(origin + strlen(scheme), host) == 0);
}

// Takes as long whichever digit is wrong.
static bool has_token(const Server *server, const char *query) {
    char given[TOKEN_LENGTH + 1];
    if (!query || mg_get_var(query, strlen(query), "token", given, sizeof given) != TOKEN_LENGTH) {
        return false;
    }
    int differences = 0;
    for (size_t index = 0; index < TOKEN_LENGTH; index++) {
        differences |= given[index] ^ server->token[index];
    }
    return differences == 0;
}

// NULL if the query names a match that there is not.
static Room *room_named(const Server *server, const char *query) {
    char digits[8], *end;
    int length = mg_get_var(query, strlen(query), "match", digits, sizeof digits);
    if (length == -1) {
        return server->rooms[0];
    }
    unsigned long match = strtoul(digits, &end, 10);
    return length > 0 && !*end && match < server->room_count ? server->rooms[match] : NULL;
}

static int send_page(struct mg_connection *connection, const Server *server, Room *room) {
    json_t *data = room_description(room);
    Page page = {.title = "Dragnet",
                 .style = "viewer/screen/screen.css",
                 .script = "viewer/live/live.js",
                 .data = data,
                 .blobs = &server->city,
                 .blob_count = 1};
    PrintedText html;
    FILE *out = text_stream(&html);
    page_print(out, &page);
    fclose(out);
    int status = respond(connection, HTTP_OK, "text/html", html.text, html.size);
    free(html.text);
    json_decref(data);
    return status;
}

// Sees every request first. Gives the status with which it answered, or 0 to let the WebSocket open.
static int on_request(struct mg_connection *connection) {
    const struct mg_request_info *request = mg_get_request_info(connection);
    const Server *server = request->user_data;
    const char *host = mg_get_header(connection, "Host");
    if (!is_our_host(host, request->server_port)) {
        return refuse(connection, HTTP_FORBIDDEN, "The Host is not this server's.\n");
    }
    if (!is_our_origin(mg_get_header(connection, "Origin"), host)) {
        return refuse(connection, HTTP_FORBIDDEN, "The Origin is not this server's.\n");
    }
    if (!has_token(server, request->query_string)) {
        return refuse(connection, HTTP_FORBIDDEN,
                      "The token is missing or wrong. Open the whole address that dragnet printed.\n");
    }
    Room *room = room_named(server, request->query_string);
    if (!room) {
        return refuse(connection, HTTP_NOT_FOUND, "There is no such match.\n");
    }
    bool gets = strcmp(request->request_method, "GET") == 0 && request->local_uri;
    if (gets && strcmp(request->local_uri, SOCKET_PATH) == 0) {
        return 0;
    }
    if (gets && strcmp(request->local_uri, "/") == 0) {
        return send_page(connection, server, room);
    }
    return refuse(connection, HTTP_NOT_FOUND, "There is no such page.\n");
}

// Gives false, as the connection is not to go on.
static bool hang_up(struct mg_connection *connection, int code, const char *reason) {
    char *payload = memory_format("%c%c%s", code >> 8, code & 0xff, reason);
    mg_websocket_write(connection, MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE, payload, 2 + strlen(reason));
    free(payload);
    return false;
}

static bool send_news(struct mg_connection *connection, Room *room, Guest *guest) {
    Bytes frame = {0};
    json_t *news = room_news(room, guest, &frame);
    char *text = json_dumps(news, JSON_COMPACT | JSON_REAL_PRECISION(ANSWER_DIGITS));
    bool sent = (frame.size == 0 || mg_websocket_write(connection, MG_WEBSOCKET_OPCODE_BINARY,
                                                       (const char *)frame.data, frame.size) > 0) &&
                text && mg_websocket_write(connection, MG_WEBSOCKET_OPCODE_TEXT, text, strlen(text)) > 0;
    free(text);
    json_decref(news);
    free(frame.data);
    return sent;
}

static bool answer_frame(struct mg_connection *connection, Room *room, Guest *guest,
                         const WebSocketFrame *frame) {
    if (frame->opcode == MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE) {
        return hang_up(connection, CLOSE_NORMAL, "");
    }
    Message message;
    if (frame->opcode != MG_WEBSOCKET_OPCODE_TEXT || !frame->whole ||
        !message_parse(frame->bytes, frame->size, &message)) {
        return hang_up(connection, CLOSE_POLICY, "A message made no sense.");
    }
    if (!room_hear(room, guest, message, clock_seconds())) {
        return hang_up(connection, CLOSE_POLICY, "Messages came too fast.");
    }
    return message.kind != MESSAGE_POLL || send_news(connection, room, guest);
}

static void serve_guest(struct mg_connection *connection, int descriptor, Server *server, Room *room,
                        Guest *guest) {
    WebSocketFrame frame;
    WebSocketResult result;
    while ((result = websocket_read(descriptor, &server->stopping, &frame)) == WEBSOCKET_FRAME) {
        if (!answer_frame(connection, room, guest, &frame)) {
            return;
        }
    }
    if (result == WEBSOCKET_TOO_LONG) {
        hang_up(connection, CLOSE_TOO_BIG, "A message was too long.");
    } else if (result == WEBSOCKET_UNMASKED) {
        hang_up(connection, CLOSE_POLICY, "A message made no sense.");
    } else if (server->stopping && send_news(connection, room, guest)) {
        hang_up(connection, CLOSE_RUN_OVER,
                "The run is over. Its terminal says how it ended, and where its report is.");
    }
}

// With no descriptor, civetweb would be left to read the frames. Gives 0 to let the WebSocket open.
static int on_connect(const struct mg_connection *connection, void *context) {
    (void)context;
    return websocket_descriptor(connection) < 0;
}

// Returns only when the connection is over.
static void on_ready(struct mg_connection *connection, void *context) {
    Server *server = context;
    bool has_thread = ++server->open_sockets <= MOST_SOCKETS;
    Room *room = room_named(server, mg_get_request_info(connection)->query_string);
    int descriptor = websocket_descriptor(connection);
    Guest *guest = descriptor < 0 || !has_thread ? NULL : room_enter(room, clock_seconds());
    if (guest) {
        serve_guest(connection, descriptor, server, room, guest);
        room_leave(room, guest, clock_seconds());
    } else {
        hang_up(connection, CLOSE_POLICY, "Too many browsers have joined.");
    }
    if (descriptor >= 0) {
        websocket_shut(descriptor);
    }
    server->open_sockets--;
}

static bool make_token(Server *server) {
    uint64_t halves[2];
    if (getentropy(halves, sizeof halves) != 0) {
        return false;
    }
    snprintf(server->token, sizeof server->token, "%016" PRIx64 "%016" PRIx64, halves[0], halves[1]);
    return true;
}

static bool listen_on_loopback(Server *server) {
    uint32_t port = 0;
    int threads = (server->room_count > 1 ? MOST_SOCKETS : ROOM_MOST_GUESTS) + SPARE_THREADS;
    server->context = http_start(&port, threads, on_request, server);
    if (!server->context) {
        return false;
    }
    mg_set_websocket_handler(server->context, SOCKET_PATH, on_connect, on_ready, NULL, NULL, server);
    server->address = memory_format("http://127.0.0.1:%u/?token=%s", port, server->token);
    return true;
}

Server *server_start(PageBlob city, Room *const *rooms, uint32_t room_count, Error *error) {
    Server *server = memory_zeroed(1, sizeof *server);
    server->rooms = rooms;
    server->room_count = room_count;
    server->city = city;
    if (!make_token(server) || !listen_on_loopback(server)) {
        error_set(error, EXIT_USAGE, "cannot start the live view's server on 127.0.0.1");
        server_stop(server);
        return NULL;
    }
    return server;
}

const char *server_address(const Server *server) {
    return server->address;
}

void server_stop(Server *server) {
    // civetweb sends nothing once it is stopping.
    server->stopping = true;
    double until = clock_seconds() + FAREWELL_SECONDS;
    while (server->open_sockets > 0 && clock_seconds() < until) {
        usleep(5000);
    }
    http_stop(server->context);
    free(server->address);
    free(server);
}
