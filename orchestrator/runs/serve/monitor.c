// Answers probes and scrapes from a copy of the figures.
#include "orchestrator/runs/serve/monitor.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/texts.h"
#include "orchestrator/web/http.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// A server that has not ticked for this long should be sent no more players.
#define STALL_SECONDS 2.0

enum { THREADS = 72 };

static const double BUCKET_ENDS[TICK_BUCKETS] = {0.0005, 0.001, 0.002, 0.004, 0.008, 0.016,
                                                 0.033,  0.066, 0.125, 0.25,  0.5,   1};

typedef struct {
    Figures figures;
    bool is_serving;
    double updated; // 0 until the first tick
} MonitorFigures;

struct Monitor {
    struct mg_context *context;
    char *address;
    double patience;
    pthread_mutex_t lock;
    MonitorFigures latest;
};

void figures_add_tick(Figures *figures, double seconds) {
    figures->ticks++;
    figures->tick_seconds += seconds;
    for (size_t bucket = 0; bucket < TICK_BUCKETS; bucket++) {
        figures->tick_buckets[bucket] += seconds <= BUCKET_ENDS[bucket];
    }
}

void monitor_update(Monitor *monitor, const Figures *figures, bool is_serving) {
    pthread_mutex_lock(&monitor->lock);
    monitor->latest = (MonitorFigures){*figures, is_serving, clock_seconds()};
    pthread_mutex_unlock(&monitor->lock);
}

static MonitorFigures latest_figures(Monitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
    MonitorFigures latest = monitor->latest;
    pthread_mutex_unlock(&monitor->lock);
    return latest;
}

// Any other name is a web site that has had itself resolved to loopback.
static bool is_for_loopback(const struct mg_connection *connection) {
    const char *host = mg_get_header(connection, "Host");
    char *name = host ? memory_format("%.*s", (int)strcspn(host, ":"), host) : NULL;
    bool ours = !name || strcmp(name, "127.0.0.1") == 0 || strcasecmp(name, "localhost") == 0;
    free(name);
    return ours;
}

static int respond(struct mg_connection *connection, int status, const char *body) {
    if (!is_for_loopback(connection)) {
        status = HTTP_FORBIDDEN;
        body = "The Host is not this server's.\n";
    }
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
              "Content-Length: %zu\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n%s",
              status, mg_get_response_code_text(connection, status), strlen(body),
              strcmp(mg_get_request_info(connection)->request_method, "HEAD") == 0 ? "" : body);
    return status;
}

static int on_health(struct mg_connection *connection, void *context) {
    Monitor *monitor = context;
    MonitorFigures latest = latest_figures(monitor);
    return latest.is_serving && monitor->patience > 0 && clock_seconds() - latest.updated > monitor->patience
               ? respond(connection, HTTP_UNAVAILABLE, "stuck\n")
               : respond(connection, HTTP_OK, "ok\n");
}

static int on_readiness(struct mg_connection *connection, void *context) {
    MonitorFigures latest = latest_figures(context);
    const char *hindrance = latest.updated == 0                                ? "starting\n"
                            : !latest.is_serving                               ? "stopping\n"
                            : clock_seconds() - latest.updated > STALL_SECONDS ? "stalled\n"
                            : latest.figures.running_matches == 0              ? "no match is running\n"
                                                                               : NULL;
    return respond(connection, hindrance ? HTTP_UNAVAILABLE : HTTP_OK, hindrance ? hindrance : "ok\n");
}

static void print_heading(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP dragnet_%s %s\n# TYPE dragnet_%s %s\n", name, help, name, type);
}

static void print_value(FILE *out, const char *name, uint64_t value, const char *help) {
    print_heading(out, name, strstr(name, "_total") ? "counter" : "gauge", help);
    fprintf(out, "dragnet_%s %" PRIu64 "\n", name, value);
}

static void print_times(FILE *out, const Figures *figures) {
    print_heading(out, "tick_seconds", "histogram",
                  "Time to step and store all matches once, with any stall.");
    for (size_t bucket = 0; bucket < TICK_BUCKETS; bucket++) {
        fprintf(out, "dragnet_tick_seconds_bucket{le=\"%g\"} %" PRIu64 "\n", BUCKET_ENDS[bucket],
                figures->tick_buckets[bucket]);
    }
    fprintf(out,
            "dragnet_tick_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\ndragnet_tick_seconds_sum %.6f\n"
            "dragnet_tick_seconds_count %" PRIu64 "\n",
            figures->ticks, figures->tick_seconds, figures->ticks);
    print_heading(out, "service_seconds_total", "counter", "Time spent waiting for each service's ticks.");
    for (Role role = 0; role < ROLE_COUNT; role++) {
        fprintf(out, "dragnet_service_seconds_total{role=\"%s\"} %.6f\n", role_name(role),
                figures->service_seconds[role]);
    }
}

static int on_metrics(struct mg_connection *connection, void *context) {
    Figures figures = latest_figures(context).figures;
    PrintedText body;
    FILE *out = text_stream(&body);
    print_times(out, &figures);
    print_value(out, "late_ticks_total", figures.late_ticks,
                "Ticks that took longer than their share of a second.");
    print_value(out, "matches", figures.matches, "Matches that the server is to hold.");
    print_value(out, "running_matches", figures.running_matches, "Those that are not waiting after a fault.");
    print_value(out, "recorded_matches", figures.recorded_matches, "Those that are being stored.");
    print_value(out, "stored_bytes", figures.stored_bytes, "Size of the closed runs.");
    print_value(out, "service_restarts_total", figures.restarts,
                "Services restarted after a death or a hang.");
    print_value(out, "match_faults_total", figures.match_faults, "Matches that failed, and started again.");
    print_value(out, "write_failures_total", figures.write_failures, "Runs that could not be written.");
    print_value(out, "changes_total", figures.changes, "Changes of settings, and swaps.");
    print_value(out, "failed_swaps_total", figures.failed_swaps,
                "Swaps after which the old service went on.");
    print_value(out, "shadow_ticks_total", figures.shadow_ticks, "Ticks of a match that the shadow ran.");
    print_value(out, "shadow_differing_ticks_total", figures.shadow_differing_ticks,
                "Those in which it decided differently.");
    fclose(out);
    int status = respond(connection, HTTP_OK, body.text);
    free(body.text);
    return status;
}

Monitor *monitor_start(uint32_t port, double patience, Error *error) {
    Monitor *monitor = memory_zeroed(1, sizeof *monitor);
    *monitor = (Monitor){.patience = patience, .lock = PTHREAD_MUTEX_INITIALIZER};
    monitor->context = http_start(&port, THREADS, NULL, NULL);
    if (!monitor->context) {
        error_set(error, EXIT_USAGE, "cannot listen on 127.0.0.1:%u; is the port in use?", port);
        monitor_stop(monitor);
        return NULL;
    }
    mg_set_request_handler(monitor->context, "/healthz$", on_health, monitor);
    mg_set_request_handler(monitor->context, "/readyz$", on_readiness, monitor);
    mg_set_request_handler(monitor->context, "/metrics$", on_metrics, monitor);
    monitor->address = memory_format("http://127.0.0.1:%u", port);
    return monitor;
}

void monitor_stop(Monitor *monitor) {
    if (!monitor) {
        return;
    }
    http_stop(monitor->context);
    free(monitor->address);
    free(monitor);
}

const char *monitor_address(const Monitor *monitor) {
    return monitor->address;
}
