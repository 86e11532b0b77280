// What `dragnet ctl status` shows.
#include "orchestrator/json.h"
#include "orchestrator/runs/serve/state.h"

#include <unistd.h>

static json_t *match_json(MatchServer *server, const Match *match) {
    Rows players = {0};
    uint32_t wanted = 0;
    if (match->played.world) {
        const Frame *frame = world_frame(match->played.world);
        players = bodies_people_of(&frame->bodies, ROLE_PLAYERS);
        wanted = suspects_with_stars(&frame->suspects, 1);
    }
    json_t *json = match_fields(match);
    json_object_update_new(
        json,
        json_pack("{sb sI si si si so?}", "running", match->played.world != NULL, "seed",
                  (json_int_t)match->seed, "players", players.end - players.first, "clients",
                  seats_taken(server->served.seats, match->number), "wanted", wanted, "run",
                  match->played.world && !match->is_unrecorded && match->run ? text_json(match->run) : NULL));
    return json;
}

static json_t *service_json(const Cluster *cluster, Role role) {
    const ServiceInfo *info = cluster_service(cluster, role);
    const char *command = cluster_command(cluster, role);
    int pid = cluster_pid(cluster, role, false);
    return json_pack("{ss so? ss so? sb}", "role", role_name(role), "pid", pid ? json_integer(pid) : NULL,
                     "name", info->name, "command", text_or_null_json(command), "live", info->live);
}

static json_t *difference_json(const MatchServer *server, const struct ShadowDifference *difference) {
    const Difference *cell = &difference->cell;
    int match = (int)((difference->seed - server->plan.seed) % MOST_MATCHES);
    return json_pack("{si sI ss ss ss ss ss}", "match", match, "tick", (json_int_t)difference->tick, "table",
                     cell->table, "entity", cell->entity, "field", cell->field, "service", cell->a, "shadow",
                     cell->b);
}

json_t *status_shadow_json(const MatchServer *server) {
    const ShadowReport *report = cluster_shadow_report(server->cluster);
    if (!report) {
        return json_null();
    }
    json_t *tables = json_object();
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (report->by_table[table]) {
            json_object_set_new(tables, PUBLIC_SPECS[table].slot.name,
                                json_integer((json_int_t)report->by_table[table]));
        }
    }
    bool differs = report->differing_ticks > 0;
    return json_pack("{ss ss sb sI sI so so? so?}", "role", role_name(report->role), "name", report->name,
                     "running", server->has_shadow, "ticks", (json_int_t)report->ticks, "differing_ticks",
                     (json_int_t)report->differing_ticks, "tables", tables, "first",
                     differs ? difference_json(server, &report->first) : NULL, "last",
                     differs ? difference_json(server, &report->last) : NULL);
}

json_t *status_json(MatchServer *server) {
    json_t *matches = json_array(), *services = json_array(), *settings = json_object();
    for (uint32_t number = 0; number < server->options->matches; number++) {
        json_array_append_new(matches, match_json(server, &server->matches[number]));
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        json_array_append_new(services, service_json(server->cluster, role));
    }
    for (size_t index = 0; index < server->settings.count; index++) {
        const Setting *setting = &server->settings.items[index];
        if (setting->value != setting->default_value) {
            json_object_set_new(settings, setting->name, number_json(setting->value));
        }
    }
    json_t *status = json_copy(server->served.addresses);
    json_object_update_new(status, json_pack("{si so so so si so}", "pid", getpid(), "matches", matches,
                                             "services", services, "settings", settings, "restarts",
                                             cluster_restarts(server->cluster), "shadow",
                                             status_shadow_json(server)));
    return status;
}
