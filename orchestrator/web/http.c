// Starts and stops an HTTP server.
#include "orchestrator/web/http.h"

#include <stdio.h>

struct mg_context *http_start(uint32_t *port, int threads, int (*begin_request)(struct mg_connection *),
                              void *context) {
    char place[32], thread_count[16];
    snprintf(place, sizeof place, "127.0.0.1:%u", *port);
    snprintf(thread_count, sizeof thread_count, "%d", threads);
    // clang-format off
    const char *options[] = {
        "listening_ports", place,
        "num_threads", thread_count,
        "request_timeout_ms", "5000",
        "tcp_nodelay", "1",
        "access_control_allow_origin", "",
        NULL,
    };
    // clang-format on
    mg_init_library(MG_FEATURES_WEBSOCKET);
    struct mg_context *server =
        mg_start(&(struct mg_callbacks){.begin_request = begin_request}, context, options);
    if (!server) {
        mg_exit_library();
        return NULL;
    }
    struct mg_server_port bound = {0};
    mg_get_server_ports(server, 1, &bound);
    *port = (uint32_t)bound.port;
    return server;
}

void http_stop(struct mg_context *server) {
    if (server) {
        mg_stop(server);
        mg_exit_library();
    }
}
