// Opens a server, ticks its matches, repairs its cluster, and drains it.
#include "common/base/clock.h"
#include "common/base/guard.h"
#include "common/memory.h"
#include "orchestrator/analysis/own_metrics.h"
#include "orchestrator/cluster/placement.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/json.h"
#include "orchestrator/pace.h"
#include "orchestrator/runs/serve/state.h"
#include "orchestrator/texts.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

// Repairs with no tick between them. One may be for a successor, and one may find no match at fault.
enum { MOST_FAILURES = 5 };
// Finding a match that hangs a service takes several deadlines.
#define PATIENCE_DEADLINES 15

static void log_notice(void *context, uint32_t tick, const char *text) {
    (void)tick;
    MatchServer *server = context;
    serve_log(LOG_WARNING, "cluster", NULL, "%s", text);
    for (uint32_t number = 0; number < server->options->matches; number++) {
        recording_notice(server, &server->matches[number], text);
    }
}

static void log_output(const char *label, const char *line) {
    serve_log(LOG_INFO, "service_output", json_pack("{ss}", "role", label), "%s", line);
}

// The scenario's humans are seats, and any more are like the last of them.
static bool add_seats(Setup *setup, uint32_t wanted, Error *error) {
    SetupPlayers *players = &setup->players;
    SetupPlayersRow seat = {.bot = BOT_HUMAN, .join_tick = JOIN_BY_INPUT};
    uint32_t count = 0;
    for (uint32_t player = 0; player < players->count; player++) {
        if (players->bot[player] == BOT_HUMAN) {
            players->join_tick[player] = JOIN_BY_INPUT;
            seat = setup_players_get(players, player);
            count++;
        }
    }
    seat.placed = false;
    for (; count < wanted; count++) {
        if (players->count == MAX_PLAYERS) {
            return fail(error, EXIT_USAGE,
                        "--seats %u: with the bots, that is past the limit of 4,096 players", wanted);
        }
        setup_players_add(players, seat);
    }
    return true;
}

typedef struct {
    MatchServer *server;
    Scenario *scenario;
    bool (*read)(MatchServer *server, Scenario *scenario, Error *error);
    bool ok;
    Error *error;
} ScenarioLoad;

static void do_load(void *context) {
    ScenarioLoad *load = context;
    load->ok = load->read(load->server, load->scenario, load->error);
}

// Its warnings go to the log.
static bool read_logged(ScenarioLoad load) {
    PrintedText printed;
    FILE *warnings = text_stream(&printed);
    bool ok = guard_run(do_load, &load, warnings, load.error) == GUARD_RETURNED && load.ok;
    fclose(warnings);
    for (char *rest = NULL, *line = strtok_r(printed.text, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        serve_log(LOG_WARNING, "scenario", NULL, "%s", line);
    }
    free(printed.text);
    return ok;
}

static bool read_world(MatchServer *server, Scenario *scenario, Error *error) {
    return scenario_plan(scenario, &server->plan, error) && scenario_city(scenario, &server->city, error) &&
           scenario_setup(scenario, &server->city, &server->setup, error) &&
           add_seats(&server->setup, server->options->seats, error);
}

static bool read_settings(MatchServer *server, Scenario *scenario, Error *error) {
    settings_add_all(&server->given, cluster_settings(server->cluster));
    if (!scenario_settings(scenario, &server->given, error) ||
        !cluster_add_rules(server->cluster, &server->setup.own, error) ||
        !own_metrics_check(server->setup.own, error)) {
        return false;
    }
    scenario_warn(&server->city, &server->setup, &server->given);
    settings_add_all(&server->settings, &server->given);
    return true;
}

static bool open_folder_and_ports(MatchServer *server, Error *error) {
    const ServeOptions *options = server->options;
    server->archive = archive_open(options->out, options->matches, options->most_bytes, error);
    server->monitor =
        server->archive ? monitor_start(options->port, PATIENCE_DEADLINES * options->cluster.deadline, error)
                        : NULL;
    server->control = server->monitor ? control_open(options->out, error) : NULL;
    if (!server->control) {
        return false;
    }
    server->served = (Served){.folder = options->out,
                              .name = server->plan.name,
                              .other_map = server->plan.other_map,
                              .city = &server->city,
                              .setup = &server->setup,
                              .settings = &server->settings,
                              .check = options->cluster.check,
                              .match_count = options->matches,
                              .seats = seats_new(&server->setup, options->matches),
                              .addresses = json_pack("{ss}", "http", monitor_address(server->monitor))};
    return true;
}

static bool start_cluster(MatchServer *server, Error *error) {
    ClusterOptions options = server->options->cluster;
    options.notice = log_notice;
    options.notice_context = server;
    options.output = log_output;
    server->served.cluster = server->cluster = cluster_start(&options, error);
    return server->cluster &&
           (cluster_has_snapshots(server->cluster) ||
            fail(error, EXIT_USAGE,
                 "a served match needs checkpoints, so each service must have snapshots or be live")) &&
           cluster_set_city(server->cluster, &server->city, error);
}

// Their threads should not compete for the cluster's cores.
static bool open_front_ends(MatchServer *server, Error *error) {
    cpu_set_t claimed;
    bool widened = cores_widen(&claimed), ok = true;
    while (ok && server->open_front_ends < server->options->front_end_count) {
        const FrontEnd *front_end = &server->options->front_ends[server->open_front_ends];
        ok = front_end->open(front_end->context, &server->served, error);
        server->open_front_ends += ok;
    }
    if (widened) {
        cores_narrow(&claimed);
    }
    return ok;
}

static void announce(const MatchServer *server) {
    const ServeOptions *options = server->options;
    if (options->json) {
        json_t *line = json_copy(server->served.addresses);
        json_object_update_new(
            line, json_pack("{so si}", "out", text_json(options->out), "matches", options->matches));
        print_json_line(line);
    } else {
        printf("Serving %u match%s in %s\n", options->matches, options->matches == 1 ? "" : "es",
               options->out);
        const char *name;
        json_t *address;
        json_object_foreach(server->served.addresses, name, address) {
            printf("  %-9s %s\n", name, json_is_string(address) ? json_string_value(address) : "");
        }
    }
    fflush(stdout);
    serve_log(LOG_INFO, "started", json_pack("{ss}", "http", monitor_address(server->monitor)),
              "Dragnet %s is serving.", DRAGNET_VERSION);
}

static bool step_matches(MatchServer *server, Error *error) {
    Match *end = server->matches + server->options->matches;
    for (size_t index = 0; index < server->open_front_ends; index++) {
        const FrontEnd *front_end = &server->options->front_ends[index];
        if (front_end->gather) {
            front_end->gather(front_end->context);
        }
    }
    bool ok = true;
    for (Match *match = server->matches; ok && match < end; match++) {
        ok = match_prepare(server, match, error);
    }
    if (!ok || !cluster_step(server->cluster, error)) {
        return false;
    }
    server->ticks++;
    for (Match *match = server->matches; match < end; match++) {
        if (match->played.world) {
            match_take_step(server, match);
        }
    }
    for (Match *match = server->matches; ok && match < end; match++) {
        ok = match_checkpoint(server, match, error);
    }
    return ok;
}

static bool drop_faulty_matches(MatchServer *server, Error *error) {
    bool ok = cluster_find_faults(server->cluster, server->failures > 1, error);
    for (Match *match = server->matches; ok && match < server->matches + server->options->matches; match++) {
        if (match->played.world && world_fault(match->played.world)) {
            ok = match_fail(server, match, world_fault(match->played.world), error);
        }
    }
    return ok;
}

// After the cluster has given up. False if the server must too.
static bool repair(MatchServer *server, Error *error) {
    while (error->code != EXIT_INTERRUPTED && !server->options->cluster.no_recovery &&
           ++server->failures <= MOST_FAILURES) {
        Error cause = *error;
        Role role = cluster_failed_successor(server->cluster);
        serve_log(LOG_ERROR, "cluster_failed", NULL, "%s", cause.message);
        if (role != ROLE_COUNT ? operations_swap_back(server, role, cause.message, error)
                               : drop_faulty_matches(server, error)) {
            return true;
        }
    }
    return false;
}

static void update_figures(MatchServer *server, double seconds, bool has_stepped) {
    Figures *figures = &server->figures;
    figures_add_tick(figures, seconds);
    figures->late_ticks += seconds * server->setup.world.tick_rate[0] > 1;
    figures->matches = server->options->matches;
    figures->running_matches = figures->recorded_matches = 0;
    for (const Match *match = server->matches; match < server->matches + figures->matches; match++) {
        figures->running_matches += match->played.world != NULL;
        figures->recorded_matches += match->played.world && !match->is_unrecorded;
    }
    const StepTiming *timing = cluster_timing(server->cluster);
    for (Role role = 0; has_stepped && figures->running_matches && role < ROLE_COUNT; role++) {
        figures->service_seconds[role] +=
            (double)(timing->services[role].received - timing->services[role].sent) / 1e9;
    }
    const ShadowReport *shadow = cluster_shadow_report(server->cluster);
    figures->shadow_ticks = shadow ? shadow->ticks : 0;
    figures->shadow_differing_ticks = shadow ? shadow->differing_ticks : 0;
    figures->restarts = cluster_restarts(server->cluster);
    figures->stored_bytes = archive_bytes(server->archive);
    monitor_update(server->monitor, figures, true);
}

static bool is_over(const MatchServer *server) {
    const ServeOptions *options = server->options;
    bool over = server->is_stopping || interrupt_requested() ||
                (options->ends && server->ticks >= server->plan.ticks);
    for (const FrontEnd *each = options->front_ends; each != options->front_ends + options->front_end_count;
         each++) {
        over = over || (each->is_done && each->is_done(each->context));
    }
    return over;
}

static bool run_ticks(MatchServer *server, Error *error) {
    const ServeOptions *options = server->options;
    server->due = clock_seconds();
    bool is_announced = options->quiet;
    while (!is_over(server)) {
        double started = clock_seconds();
        bool sound = operations_tend(server, error) && step_matches(server, error);
        if (!sound && !repair(server, error)) {
            return false;
        }
        server->failures *= !sound;
        update_figures(server, clock_seconds() - started, sound);
        if (!is_announced) {
            announce(server);
            is_announced = true;
        }
        if (!options->flat_out || server->figures.running_matches == 0) {
            server->due = pace_next(server->due, server->setup.world.tick_rate[0], clock_seconds());
            pace_sleep_until(server->due);
        } else {
            server->due = clock_seconds();
        }
    }
    return true;
}

// With a last checkpoint, the next server need run no tick again, and so may have other services.
static void drain(MatchServer *server, bool is_sound) {
    server->is_stopping = true;
    operations_end_shadow(server, LOG_INFO, "the server is stopping");
    if (server->served.seats) {
        monitor_update(server->monitor, &server->figures, false);
        seats_close(server->served.seats);
    }
    while (server->open_front_ends > 0) {
        const FrontEnd *front_end = &server->options->front_ends[--server->open_front_ends];
        front_end->close(front_end->context);
    }
    for (Match *match = server->matches; match < server->matches + server->options->matches; match++) {
        Error unused;
        is_sound = is_sound && match_checkpoint(server, match, &unused);
        recording_end(server, match, RUN_FINISHED);
        if (server->ticks > 0) {
            match_save_seats(server, match);
        }
    }
}

static void close_server(MatchServer *server) {
    cluster_stop(server->cluster);
    monitor_stop(server->monitor);
    if (server->control) {
        control_stop_listening(server->control);
    }
    archive_close(server->archive);
    if (server->control) {
        control_answer(server->control, server->stopper,
                       json_pack("{ss}", "message", "The server has stopped."));
    }
    control_close(server->control);
    for (Match *match = server->matches; match < server->matches + server->options->matches; match++) {
        metrics_free(match->played.metrics);
        table_free(&match->inputs.table);
        free(match->run);
    }
    free(server->matches);
    seats_free(server->served.seats);
    json_decref(server->served.addresses);
    settings_free(&server->settings);
    settings_free(&server->given);
    setup_free(&server->setup);
    city_free(&server->city);
}

bool serve_scenario(Scenario *scenario, const ServeOptions *options, Error *error) {
    interrupt_catch();
    serve_log_from(options->quiet ? LOG_WARNING : LOG_INFO);
    signal(SIGPIPE, SIG_IGN);
    MatchServer server = {.options = options, .matches = memory_zeroed(options->matches, sizeof(Match))};
    city_init(&server.city);
    setup_init(&server.setup);
    bool ok = read_logged((ScenarioLoad){&server, scenario, read_world, false, error});
    for (uint32_t number = 0; number < options->matches; number++) {
        server.matches[number] = (Match){.number = number, .seed = server.plan.seed + number};
        table_init(&server.matches[number].inputs.table, inputs_schema());
    }
    ok = ok && open_folder_and_ports(&server, error) && start_cluster(&server, error) &&
         read_logged((ScenarioLoad){&server, scenario, read_settings, false, error}) &&
         operations_restore(&server, error) && resume_matches(&server, error) &&
         open_front_ends(&server, error) && run_ticks(&server, error);
    drain(&server, ok);
    ok = ok || error->code == EXIT_INTERRUPTED;
    if (server.ticks > 0) {
        serve_log(ok ? LOG_INFO : LOG_ERROR, "stopped", NULL, "%s",
                  ok ? "The server has stopped." : error->message);
    }
    close_server(&server);
    return ok;
}
