// civetweb on loopback, for the live view and for a server's monitoring.
#pragma once

#include <civetweb.h>
#include <stdbool.h>
#include <stdint.h>

enum { HTTP_OK = 200, HTTP_FORBIDDEN = 403, HTTP_NOT_FOUND = 404, HTTP_UNAVAILABLE = 503 };

// Listens on `*port`, or on any for 0, which it then sets. It serves only what handlers answer: no file and
// no CGI. `begin_request` may be NULL, and `context` is each request's `user_data`. NULL on failure.
struct mg_context *http_start(uint32_t *port, int threads, int (*begin_request)(struct mg_connection *),
                              void *context);
// Takes NULL too.
void http_stop(struct mg_context *server);
