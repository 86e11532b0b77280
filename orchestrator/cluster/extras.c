// Starting a shadow or a successor, a step at a time, while the worlds go on.
#include "orchestrator/cluster/state.h"

#include <stdio.h>
#include <string.h>

// Nothing waits for it, so it can be given longer than a restart is.
#define STARTING_SECONDS 10.0

static bool is_of_role(const Setting *setting, Role role) {
    size_t length = strlen(role_name(role));
    return strncmp(setting->name, role_name(role), length) == 0 && setting->name[length] == '.';
}

void settings_hand_over(Settings *settings, Role role, const Settings *declared) {
    Settings merged = {0};
    for (Setting *setting = settings->items; setting != settings->items + settings->count; setting++) {
        if (!is_of_role(setting, role)) {
            settings_add_all(&merged, &(Settings){.items = setting, .count = 1});
        }
    }
    size_t first = merged.count;
    settings_add_all(&merged, declared);
    for (size_t index = first; index < merged.count; index++) {
        Setting *setting = &merged.items[index];
        const Setting *old = settings_find(settings, setting->name);
        if (old && old->value != old->default_value && old->value >= setting->minimum &&
            old->value <= setting->maximum) {
            setting->value = old->value;
        }
    }
    settings_free(settings);
    *settings = merged;
}

void cluster_end_extra(Cluster *cluster, ExtraKind kind) {
    Peer *peer = &cluster->peers.all[PEER_COUNT + kind];
    peers_end(peer, PEER_UNUSED);
    envelope_free(&peer->envelope);
    *peer = (Peer){0};
    program_free(&cluster->peers.programs[ROLE_COUNT + kind]);
    for (size_t index = 0; kind == EXTRA_SHADOW && index < cluster->world_count; index++) {
        cluster->worlds[index]->shadow_holds = false;
    }
}

static bool check_role(const Cluster *cluster, ExtraKind kind, Role role, Error *error) {
    if (kind == EXTRA_SUCCESSOR && cluster->peers.all[role].remote) {
        return fail(error, EXIT_USAGE, "the %s service is remote, so it cannot be swapped from here",
                    role_name(role));
    }
    if (!cluster_service(cluster, role)->snapshots) {
        return fail(error, EXIT_USAGE, "the %s service has no snapshots to hand over", role_name(role));
    }
    return kind != EXTRA_SHADOW || !role_is_live(cluster, role) ||
           fail(error, EXIT_USAGE, "the %s service is live, so no shadow would have its input",
                role_name(role));
}

bool cluster_start_extra(Cluster *cluster, ExtraKind kind, Role role, const char *command, Error *error) {
    Peers *peers = &cluster->peers;
    if (!check_role(cluster, kind, role, error)) {
        return false;
    }
    cluster_end_extra(cluster, kind);
    Peer *peer = &peers->all[PEER_COUNT + kind];
    *peer = (Peer){.role = role, .in_background = true};
    snprintf(peer->title, sizeof peer->title, kind == EXTRA_SHADOW ? "%s service's shadow" : "new %s service",
             role_name(role));
    cluster->extra_starts[kind] = START_HELLO;
    if (!program_init(peers_program(peers, peer), role, command, error) ||
        !peers_launch_one(peers, peer, error)) {
        cluster_end_extra(cluster, kind);
        return false;
    }
    peer->allowance = peer->allowance > 0 ? fmax(peer->allowance, STARTING_SECONDS) : 0;
    return true;
}

static void begin_report(Cluster *cluster, Peer *shadow) {
    snprintf(cluster->shadow_name, sizeof cluster->shadow_name, "%s",
             peers_program(&cluster->peers, shadow)->declaration.name);
    cluster->shadow = (ShadowReport){.role = shadow->role, .name = cluster->shadow_name};
    shadow->in_background = false;
}

// For one that has answered.
static bool go_on(Cluster *cluster, ExtraKind kind, Peer *peer, Error *error) {
    Peers *peers = &cluster->peers;
    const ServiceInfo *info = &peers_program(peers, peer)->declaration.info;
    peer->newcomer = false;
    switch (cluster->extra_starts[kind]++) {
    case START_HELLO:
        return (info->snapshots || fail(error, EXIT_SERVICE,
                                        "the %s (%s) has no snapshots, so it cannot take "
                                        "over a world",
                                        peer->title, info->name)) &&
               request_send_welcome(peers, peer, error);
    case START_WELCOME:
        return peers_expect(peers, peer, WIRE__REPLY__BODY_DONE, error) &&
               request_send_city(cluster, peer, error);
    default:
        if (kind == EXTRA_SHADOW) {
            begin_report(cluster, peer);
        }
        return peers_expect(peers, peer, WIRE__REPLY__BODY_DONE, error);
    }
}

ExtraState cluster_tend_extra(Cluster *cluster, ExtraKind kind, Error *error) {
    Peers *peers = &cluster->peers;
    Peer *peer = &peers->all[PEER_COUNT + kind];
    if (peer->state == PEER_UNUSED) {
        return EXTRA_NONE;
    }
    if (cluster->extra_starts[kind] != START_DONE) {
        peers_poll(peers);
        if (peer->state == PEER_IDLE && !go_on(cluster, kind, peer, error)) {
            peers_lose_extra(peers, peer, error);
        }
    }
    if (peer->state == PEER_LOST) {
        *error = peers->extra_faults[kind];
        cluster_end_extra(cluster, kind);
        return EXTRA_FAILED;
    }
    return cluster->extra_starts[kind] == START_DONE ? EXTRA_READY : EXTRA_STARTING;
}

const char *cluster_command(const Cluster *cluster, Role role) {
    return cluster->peers.programs[role].command;
}
