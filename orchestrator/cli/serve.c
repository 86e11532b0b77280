// `dragnet serve`: holds matches in real time until it is stopped.
#include "orchestrator/runs/serve/serve.h"

#include "common/memory.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/launch.h"
#include "orchestrator/runs/run.h"
#include "orchestrator/runs/serve/browsers.h"
#include "orchestrator/runs/serve/clients/clients.h"

enum { DEFAULT_SEATS = 32, MOST_MEGABYTES = 1 << 30 };
// Every match waits for a service that hangs.
#define SERVED_DEADLINE 2.0

typedef struct {
    const char *scenario;
    uint32_t megabytes;
    ServeOptions options;
    Clients clients;
    Browsers browsers;
    ScenarioFlags scenario_flags;
    ClusterFlags cluster_flags;
} ServeRequest;

static bool read_options(ServeRequest *request, Error *error) {
    ServeOptions *options = &request->options;
    if (!options->out) {
        return fail(error, EXIT_USAGE,
                    "--out DIR is needed: it holds the matches, and names the server to ctl");
    }
    if (request->megabytes < LEAST_MEGABYTES_A_MATCH * options->matches) {
        return fail(error, EXIT_USAGE, "--max-disk %u: each match needs at least %d MB", request->megabytes,
                    LEAST_MEGABYTES_A_MATCH);
    }
    options->most_bytes = request->megabytes * 1000000ULL;
    options->ends = request->scenario_flags.duration != NULL;
    if (!cluster_flags_options(&request->cluster_flags, CHECK_CHAIN, &options->cluster, error)) {
        return false;
    }
    options->cluster.deadline = request->cluster_flags.deadline ? options->cluster.deadline : SERVED_DEADLINE;
    return true;
}

static bool serve(ServeRequest *request, Error *error) {
    Scenario *scenario = read_options(request, error)
                             ? scenario_flags_open(&request->scenario_flags, request->scenario, error)
                             : NULL;
    bool ok = scenario && serve_scenario(scenario, &request->options, error);
    scenario_free(scenario);
    return ok;
}

bool command_serve(int argc, char **argv, Error *error) {
    ServeRequest request = {.scenario = "play",
                            .megabytes = DEFAULT_MEGABYTES,
                            .options = {.matches = 1,
                                        .seats = DEFAULT_SEATS,
                                        .frame_rate = DEFAULT_FRAME_RATE,
                                        .checkpoint_seconds = DEFAULT_CHECKPOINT_SECONDS,
                                        .run_seconds = DEFAULT_RUN_SECONDS}};
    ServeOptions *options = &request.options;
    ClientAccess *access = &request.clients.access;
    const FrontEnd front_ends[] = {clients_front_end(&request.clients),
                                   browsers_front_end(&request.browsers)};
    options->front_ends = front_ends;
    options->front_end_count = COUNT_OF(front_ends);
    scenario_flags_init(&request.scenario_flags);
    cluster_flags_init(&request.cluster_flags);
    const Option own[] = {
        {"out", "DIR", "Where the matches are stored: a new folder, or an earlier server's to resume them",
         .text = &options->out},
        {"matches", "N", "How many matches to hold (default 1)", .integer = &options->matches, .minimum = 1,
         .maximum = MOST_MATCHES},
        {"seats", "N", "How many clients a match takes (default 32, or the scenario's humans if more)",
         .integer = &options->seats, .maximum = MAX_PLAYERS},
        {"port", "PORT", "The loopback port of /healthz, /readyz and /metrics (default: any)",
         .integer = &options->port, .maximum = UINT16_MAX},
        {"client-listen", "HOST[:PORT]",
         "Where clients connect (default: loopback, and the same port as last time)",
         .text = &access->listen},
        {"client-secret-key", "FILE", "The server's key, which is needed beyond loopback and for other users",
         .text = &access->secret_key},
        {"client-allowed-keys", "FILE", "The public keys of the clients who may join, one a line",
         .text = &access->allowed_keys},
        {"max-disk", "MB", "The most that DIR may hold (default 4096); the oldest runs are deleted",
         .integer = &request.megabytes, .minimum = 1, .maximum = MOST_MEGABYTES},
        {"run-length", "SECONDS", "The most of a match in one stored run (default 300)",
         .number = &options->run_seconds, .minimum = 1, .maximum = 86400},
        {"frame-rate", "HZ", "How often positions are stored (default 10); 0 for never",
         .number = &options->frame_rate, .maximum = 1000},
        {"checkpoint-every", "SECONDS", "Simulated time between stored checkpoints (default 10)",
         .number = &options->checkpoint_seconds, .minimum = 0.1, .maximum = 86400},
        {"flat-out", NULL, "Do not pace the ticks by the clock, as for a soak test",
         .flag = &options->flat_out},
        {"json", NULL, "Print the addresses as one JSON object", .flag = &options->json},
        {0},
    };
    const Option *const lists[] = {own, request.scenario_flags.options, request.cluster_flags.options,
                                   request.cluster_flags.remote_options, NULL};
    const Usage usage = {
        .examples = "dragnet serve --matches 10 --out matches\n"
                    "dragnet serve play --map london.osm.pbf --port 9470 --max-disk 20000 --out london",
        .operands = "[SCENARIO]",
        .about =
            "Holds matches in real time, for clients to join, until SIGTERM, `dragnet ctl DIR stop` or a "
            "given --duration. Each match is stored as a chain of runs, and the same command resumes them. "
            "The log is JSON lines on standard error. The default SCENARIO is play, the default --check is "
            "chain, and the default --deadline is 2.",
        .options = lists,
        .operand_values = &request.scenario,
        .most = 1,
    };
    bool ok = arguments_parse(&usage, argc, argv, error) && serve(&request, error);
    scenario_flags_free(&request.scenario_flags);
    cluster_flags_free(&request.cluster_flags);
    return ok;
}
