// Carries out what `dragnet ctl` asks for, between two ticks, and keeps the changes for a later server.
#include "common/memory.h"
#include "orchestrator/analysis/own_metrics.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/json.h"
#include "orchestrator/runs/serve/state.h"
#include "orchestrator/texts.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// For this long after a swap, the old service can take over again with no help from the new.
enum { CAREFUL_SECONDS = 3, POLL_MICROSECONDS = 1000 };

static json_t *given_value(const MatchServer *server, const Setting *setting) {
    const Setting *given = settings_find(&server->given, setting->name);
    return json_real(given ? given->value : setting->default_value);
}

// Each change is kept with what the command line gave. If that is other at the next start, it has the last
// word.
static void save_changes(MatchServer *server) {
    json_t *settings = json_object(), *services = json_object();
    for (size_t index = 0; index < server->settings.count; index++) {
        const Setting *setting = &server->settings.items[index];
        json_t *given = given_value(server, setting);
        if (json_real_value(given) != setting->value) {
            json_object_set_new(settings, setting->name,
                                json_pack("{sO sf}", "from", given, "to", setting->value));
        }
        json_decref(given);
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        json_t *from = text_or_null_json(server->options->cluster.commands[role]);
        json_t *to = text_or_null_json(cluster_command(server->cluster, role));
        if (!json_equal(from, to)) {
            json_object_set_new(services, role_name(role), json_pack("{sO sO}", "from", from, "to", to));
        }
        json_decref(from);
        json_decref(to);
    }
    Error cause;
    if (!archive_save(server->archive, SERVER_FILE,
                      json_pack("{so so}", "settings", settings, "services", services), &cause)) {
        serve_log(LOG_ERROR, "change_not_saved", NULL, "A restart would undo the change: %s.", cause.message);
    }
}

// A run has one set of settings and services, so each match begins a new one.
static void note_change(MatchServer *server, uint32_t caller, LogLevel level, const char *event,
                        const char *text) {
    json_t *ticks = json_array();
    for (Match *match = server->matches; match < server->matches + server->options->matches; match++) {
        recording_notice(server, match, text);
        recording_end(server, match, RUN_FINISHED);
        json_array_append_new(ticks, json_integer(match->next_tick));
    }
    server->figures.changes++;
    save_changes(server);
    serve_log(level, event, json_pack("{sO}", "ticks", ticks), "%s", text);
    control_answer(server->control, caller, json_pack("{so so}", "message", text_json(text), "ticks", ticks));
}

static bool check_live_settings(const MatchServer *server, const Settings *wanted, Error *cause) {
    for (size_t index = 0; index < wanted->count; index++) {
        const Setting *setting = &wanted->items[index];
        Role role = setting_role(setting);
        if (setting->value != server->settings.items[index].value &&
            !cluster_service(server->cluster, role)->snapshots) {
            return fail(cause, EXIT_USAGE, "%s cannot change, as the %s service has no snapshots",
                        setting->name, role_name(role));
        }
    }
    return true;
}

static bool change_settings(MatchServer *server, uint32_t caller, const Texts *assignments, Error *error) {
    Settings wanted = {0};
    settings_add_all(&wanted, &server->settings);
    Error text;
    if (!settings_assign(&wanted, assignments->items, assignments->count, "set", &text) ||
        !check_live_settings(server, &wanted, &text)) {
        control_refuse(server->control, caller, &text);
        settings_free(&wanted);
        return true;
    }
    error_set(&text, EXIT_DONE, "Set");
    for (size_t index = 0; index < assignments->count; index++) {
        error_append(&text, "%s %s", index ? "," : "", assignments->items[index]);
    }
    error_append(&text, ".");
    // Once the worlds are at their checkpoints, they have the settings whatever else befalls the cluster.
    for (Match *match = server->matches; match < server->matches + server->options->matches; match++) {
        if (match->next_tick && !cluster_checkpoint(server->cluster, match->played.world, error)) {
            control_refuse(server->control, caller, error);
            settings_free(&wanted);
            return false;
        }
    }
    settings_free(&server->settings);
    server->settings = wanted;
    bool ok = cluster_change_settings(server->cluster, &server->settings, error);
    note_change(server, caller, LOG_INFO, "set", text.message);
    return ok;
}

// A command means what it would in the caller's folder. NULL is the stock service.
static char *command_of(const ControlRequest *request) {
    if (!request->command[0]) {
        return NULL;
    }
    char *here = getcwd(NULL, 0);
    bool moves = request->folder && access(request->folder, X_OK) == 0 &&
                 !(here && strcmp(here, request->folder) == 0);
    free(here);
    char *command = NULL;
    text_append(&command, "%s", moves ? "env --chdir=" : "");
    for (const char *letter = request->folder; moves && *letter; letter++) {
        text_append(&command, "%s%c", strchr(" \t\n\v\f\r'\"\\", *letter) ? "\\" : "", *letter);
    }
    text_append(&command, "%s%s", moves ? " " : "", request->command);
    return command;
}

void operations_end_shadow(MatchServer *server, LogLevel level, const char *cause) {
    if (server->has_shadow) {
        server->has_shadow = false;
        serve_log(level, "shadow_ended", json_pack("{so}", "shadow", status_shadow_json(server)),
                  "The shadow has ended: %s.", cause);
    }
}

static void start_extra(MatchServer *server, uint32_t caller, const ControlRequest *request) {
    ExtraKind kind = request->verb == CONTROL_SWAP ? EXTRA_SUCCESSOR : EXTRA_SHADOW;
    char *command = command_of(request);
    Error cause;
    if (server->waiting[kind]) {
        error_set(&cause, EXIT_USAGE, "another %s is still starting",
                  kind == EXTRA_SHADOW ? "shadow" : "swap");
        control_refuse(server->control, caller, &cause);
    } else if (kind == EXTRA_SHADOW && !command) {
        operations_end_shadow(server, LOG_INFO, "it was asked to");
        cluster_end_extra(server->cluster, kind);
        control_answer(
            server->control, caller,
            json_pack("{ss so}", "message", "No shadow is running.", "shadow", status_shadow_json(server)));
    } else {
        if (kind == EXTRA_SHADOW) {
            operations_end_shadow(server, LOG_INFO, "another is to run");
            cluster_end_extra(server->cluster, kind);
        }
        server->extra_roles[kind] = request->role;
        if (cluster_start_extra(server->cluster, kind, request->role, command, &cause)) {
            server->waiting[kind] = caller;
        } else {
            control_refuse(server->control, caller, &cause);
        }
    }
    free(command);
}

static void refuse_swap(MatchServer *server, Error *cause) {
    const char *role = role_name(server->extra_roles[EXTRA_SUCCESSOR]);
    cause->code = EXIT_SERVICE;
    error_prefix(cause, "the old %s service goes on, as ", role);
    serve_log(LOG_WARNING, "swap_failed", json_pack("{ss}", "role", role), "%s", cause->message);
    server->figures.failed_swaps++;
    control_refuse(server->control, server->waiting[EXTRA_SUCCESSOR], cause);
}

static bool swap(MatchServer *server, Error *error) {
    Role role = server->extra_roles[EXTRA_SUCCESSOR];
    Error text = {.code = EXIT_SERVICE, .message = "the cluster failed"};
    bool ok = cluster_swap(server->cluster, &server->settings, &text, error);
    if (text.code != EXIT_DONE) {
        cluster_end_extra(server->cluster, EXTRA_SUCCESSOR);
        refuse_swap(server, &text);
        return ok;
    }
    error_set(&text, EXIT_DONE, "The %s service is now %s.", role_name(role),
              cluster_service(server->cluster, role)->name);
    server->careful_until = server->ticks + (uint64_t)CAREFUL_SECONDS * server->setup.world.tick_rate[0];
    note_change(server, server->waiting[EXTRA_SUCCESSOR], LOG_INFO, "swap", text.message);
    return ok;
}

static bool check_successors_rules(const MatchServer *server, Error *cause) {
    OwnRules *own = NULL;
    own_rules_add(&own, server->setup.own);
    bool ok = cluster_add_rules(server->cluster, &own, cause) &&
              (own_rules_add(&own, cluster_extra_rules(server->cluster, EXTRA_SUCCESSOR)) ||
               fail(cause, EXIT_USAGE, "the new one brings the declared metrics past %d", MOST_OWN)) &&
              own_metrics_check(own, cause);
    free(own);
    return ok;
}

static bool tend_successor(MatchServer *server, ExtraState *state, Error *error) {
    Error cause;
    *state = cluster_tend_extra(server->cluster, EXTRA_SUCCESSOR, &cause);
    if (*state == EXTRA_READY && !check_successors_rules(server, &cause)) {
        cluster_end_extra(server->cluster, EXTRA_SUCCESSOR);
        *state = EXTRA_FAILED;
    }
    bool ok = *state != EXTRA_READY || swap(server, error);
    if (*state == EXTRA_FAILED) {
        refuse_swap(server, &cause);
    }
    server->waiting[EXTRA_SUCCESSOR] *= *state == EXTRA_STARTING;
    return ok;
}

// Its caller is answered once it has run a tick.
static void tend_shadow(MatchServer *server) {
    Error cause;
    uint32_t *caller = &server->waiting[EXTRA_SHADOW];
    ExtraState state = cluster_tend_extra(server->cluster, EXTRA_SHADOW, &cause);
    const ShadowReport *report = cluster_shadow_report(server->cluster);
    if (state == EXTRA_FAILED) {
        operations_end_shadow(server, LOG_WARNING, cause.message);
        control_refuse(server->control, *caller, &cause);
        *caller = 0;
    } else if (state == EXTRA_READY && *caller && report->ticks > 0) {
        char *text = memory_format("%s now shadows the %s service.", report->name, role_name(report->role));
        for (Match *match = server->matches; match < server->matches + server->options->matches; match++) {
            recording_notice(server, match, text);
        }
        serve_log(LOG_INFO, "shadow", json_pack("{ss}", "role", role_name(report->role)), "%s", text);
        control_answer(server->control, *caller, json_pack("{ss}", "message", text));
        free(text);
        server->has_shadow = true;
        server->shadow_has_differed = false;
        *caller = 0;
    }
    if (server->has_shadow && report->differing_ticks > 0 && !server->shadow_has_differed) {
        server->shadow_has_differed = true;
        serve_log(LOG_INFO, "shadow_differs", json_pack("{so}", "shadow", status_shadow_json(server)),
                  "The shadow has decided differently for the first time.");
    }
}

static bool carry_out(MatchServer *server, uint32_t caller, const ControlRequest *request, Error *error) {
    switch (request->verb) {
    case CONTROL_SET:
        return change_settings(server, caller, &request->arguments, error);
    case CONTROL_SWAP:
    case CONTROL_SHADOW:
        start_extra(server, caller, request);
        return true;
    case CONTROL_STOP:
        server->is_stopping = true;
        server->stopper = caller;
        return true;
    default:
        control_answer(server->control, caller, status_json(server));
        return true;
    }
}

bool operations_tend(MatchServer *server, Error *error) {
    ControlRequest request;
    uint32_t caller = control_take(server->control, &request);
    bool ok = !caller || carry_out(server, caller, &request, error);
    if (caller) {
        control_request_free(&request);
    }
    tend_shadow(server);
    ExtraState state;
    return ok && tend_successor(server, &state, error);
}

bool operations_swap_back(MatchServer *server, Role role, const char *cause, Error *error) {
    char *text = memory_format("The old %s service has taken over again, as the new one failed: %s",
                               role_name(role), cause);
    bool ok = cluster_swap_back(server->cluster, &server->settings, error);
    server->figures.failed_swaps++;
    note_change(server, 0, LOG_ERROR, "swap_undone", text);
    free(text);
    return ok;
}

static bool swap_again(MatchServer *server, Role role, const char *command, Error *error) {
    Error cause;
    server->extra_roles[EXTRA_SUCCESSOR] = role;
    if (!cluster_start_extra(server->cluster, EXTRA_SUCCESSOR, role, command, &cause)) {
        refuse_swap(server, &cause);
        return true;
    }
    bool ok = true;
    for (ExtraState state = EXTRA_STARTING; ok && state == EXTRA_STARTING; usleep(POLL_MICROSECONDS)) {
        ok = interrupt_check(error) && tend_successor(server, &state, error);
    }
    return ok;
}

static void set_again(MatchServer *server, const json_t *changes) {
    for (size_t index = 0; index < server->settings.count; index++) {
        Setting *setting = &server->settings.items[index];
        const json_t *change = json_object_get(changes, setting->name);
        json_t *given = given_value(server, setting);
        double value = number_in(change, "to");
        if (json_equal(json_object_get(change, "from"), given) && value >= setting->minimum &&
            value <= setting->maximum) {
            setting->value = value;
            serve_log(LOG_INFO, "set", NULL, "Set %s=%g, as before the restart.", setting->name, value);
        }
        json_decref(given);
    }
}

bool operations_restore(MatchServer *server, Error *error) {
    json_t *saved = archive_load(server->archive, SERVER_FILE);
    bool ok = true;
    for (Role role = 0; ok && role < ROLE_COUNT; role++) {
        const json_t *change = json_object_get(json_object_get(saved, "services"), role_name(role));
        json_t *given = text_or_null_json(server->options->cluster.commands[role]);
        ok = !json_equal(json_object_get(change, "from"), given) ||
             swap_again(server, role, json_string_value(json_object_get(change, "to")), error);
        json_decref(given);
    }
    if (ok) {
        set_again(server, json_object_get(saved, "settings"));
        save_changes(server);
    }
    json_decref(saved);
    return ok;
}
