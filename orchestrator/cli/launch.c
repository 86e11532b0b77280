// The shared flags of the commands that launch a cluster.
#include "orchestrator/cli/launch.h"

#include "common/memory.h"
#include "common/wire/envelope.h"
#include "orchestrator/cluster/command_line.h"
#include "orchestrator/suggest.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_DEADLINE = 86400 };

void scenario_flags_init(ScenarioFlags *flags) {
    *flags = (ScenarioFlags){
        .options = {
            {"map", "MAP", "`city`, an OpenStreetMap file or a drawn map", .text = &flags->map,
             .short_for = &flags->sets},
            {"seed", "N", "The seed of all that is random", .text = &flags->seed, .short_for = &flags->sets},
            {"duration", "SECONDS", "How much time to simulate", .text = &flags->duration,
             .short_for = &flags->sets},
            {"set", "KEY=VALUE", "Override a setting or a key of the scenario; repeatable",
             .texts = &flags->sets},
        }};
}

void scenario_flags_free(ScenarioFlags *flags) {
    free((void *)flags->sets.items);
}

static bool override_key(Scenario *scenario, const char *flag, const char *value, Error *error) {
    if (!value) {
        return true;
    }
    char *assignment = memory_format("%s=%s", flag + strlen("--"), value);
    bool ok = scenario_override(scenario, assignment, flag, error);
    free(assignment);
    return ok;
}

bool launch_override(Scenario *scenario, const Texts *assignments, const char *flag, Error *error) {
    for (size_t index = 0; index < assignments->count; index++) {
        if (!scenario_override(scenario, assignments->items[index], flag, error)) {
            return false;
        }
    }
    return true;
}

bool scenario_flags_apply(const ScenarioFlags *flags, Scenario *scenario, Error *error) {
    return override_key(scenario, "--map", flags->map, error) &&
           override_key(scenario, "--seed", flags->seed, error) &&
           override_key(scenario, "--duration", flags->duration, error) &&
           launch_override(scenario, &flags->sets, "--set", error);
}

Scenario *scenario_flags_open(const ScenarioFlags *flags, const char *name_or_path, Error *error) {
    Scenario *scenario = scenario_open(name_or_path, error);
    if (scenario && !scenario_flags_apply(flags, scenario, error)) {
        scenario_free(scenario);
        return NULL;
    }
    return scenario;
}

void cluster_flags_init(ClusterFlags *flags) {
    *flags = (ClusterFlags){
        .options =
            {
                {"service", "ROLE=COMMAND", "Run COMMAND as sim, police, npc or players; repeatable",
                 .texts = &flags->services},
                {"check", "twin|chain",
                 "Check hashes against a second copy of each service, or only along the chain",
                 .text = &flags->check},
                {"threads", "N", "Threads that a service may use; never changes a hash",
                 .integer = &flags->threads, .minimum = 1, .maximum = MOST_THREADS},
                {"deadline", "SECONDS",
                 "How long a service may take over a tick (default 10); `none` for a debugger",
                 .text = &flags->deadline},
                {"no-recovery", NULL, "End the run when a service dies or hangs, and do not restart it",
                 .flag = &flags->no_recovery},
            },
        .remote_options = {
            {"remote", "ROLE", "Wait for this service to connect over TCP; repeatable",
             .texts = &flags->remotes},
            {"listen", "HOST[:PORT]", "Where to wait for remote services (default: loopback, any port)",
             .text = &flags->listen},
            {"secret-key", "FILE", "The orchestrator's key, from `dragnet keygen`",
             .text = &flags->secret_key},
            {"allowed-keys", "FILE", "The public keys of the services that may connect",
             .text = &flags->allowed_keys},
        }};
}

void cluster_flags_free(ClusterFlags *flags) {
    free((void *)flags->services.items);
    free((void *)flags->remotes.items);
}

bool launch_services(const Texts *services, const char *flag, ClusterOptions *options, Error *error) {
    bool given[ROLE_COUNT] = {0};
    for (size_t index = 0; index < services->count; index++) {
        const char *text = services->items[index], *equals = strchr(text, '=');
        if (!equals || equals[1 + strspn(equals + 1, " \t")] == '\0') {
            return fail(error, EXIT_USAGE, "%s %s: expected ROLE=COMMAND, such as police=./my-police", flag,
                        text);
        }
        Role role;
        if (!command_line_role(text, (size_t)(equals - text), flag, &role, error)) {
            return false;
        }
        if (given[role]) {
            return fail(error, EXIT_USAGE, "%s is given twice for %s, which runs one command", flag,
                        role_name(role));
        }
        given[role] = true;
        options->commands[role] = equals + 1;
    }
    return true;
}

static bool read_check(const char *text, Check *check, Error *error) {
    if (!text) {
        return true;
    }
    *check = strcmp(text, "twin") == 0 ? CHECK_TWIN : CHECK_CHAIN;
    Suggestion near = {.word = text};
    suggestion_offer(&near, "twin");
    suggestion_offer(&near, "chain");
    return *check == CHECK_TWIN || strcmp(text, "chain") == 0 ||
           fail(error, EXIT_USAGE, "--check: '%s' is neither twin nor chain%s", text, suggestion_text(&near));
}

static bool read_deadline(const char *text, double *deadline, Error *error) {
    if (!text || strcmp(text, "none") == 0) {
        *deadline = text ? 0 : DEFAULT_DEADLINE;
        return true;
    }
    char *end = NULL;
    *deadline = strtod(text, &end);
    return (*end == '\0' && *deadline > 0 && *deadline <= LONGEST_DEADLINE) ||
           fail(error, EXIT_USAGE, "--deadline: '%s' is neither `none` nor seconds, above 0 and at most %d",
                text, LONGEST_DEADLINE);
}

static bool read_remotes(const ClusterFlags *flags, ClusterOptions *options, Error *error) {
    for (size_t index = 0; index < flags->remotes.count; index++) {
        Role role;
        if (!command_line_role(flags->remotes.items[index], strlen(flags->remotes.items[index]), "--remote",
                               &role, error)) {
            return false;
        }
        if (options->commands[role]) {
            return fail(error, EXIT_USAGE, "%s is given by both --service and --remote; choose one",
                        role_name(role));
        }
        options->remote[role] = true;
    }
    return flags->remotes.count > 0 || !(flags->listen || flags->secret_key || flags->allowed_keys) ||
           fail(error, EXIT_USAGE,
                "--listen, --secret-key and --allowed-keys need a --remote ROLE to wait for");
}

bool cluster_flags_options(const ClusterFlags *flags, Check check, ClusterOptions *options, Error *error) {
    *options = (ClusterOptions){.check = check,
                                .threads = flags->threads,
                                .no_recovery = flags->no_recovery,
                                .listen = flags->listen,
                                .secret_key = flags->secret_key,
                                .allowed_keys = flags->allowed_keys};
    return read_check(flags->check, &options->check, error) &&
           read_deadline(flags->deadline, &options->deadline, error) &&
           launch_services(&flags->services, "--service", options, error) &&
           read_remotes(flags, options, error);
}
