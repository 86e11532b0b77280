// A shadow: it runs each tick from the state of the real service, and its outputs are compared.
#include "orchestrator/cluster/state.h"

static Peer *shadow_peer(Cluster *cluster) {
    return &cluster->peers.all[PEER_COUNT + EXTRA_SHADOW];
}

Peer *shadow_of(Cluster *cluster, Role role) {
    Peer *shadow = shadow_peer(cluster);
    return cluster->shadow_runs && shadow->state == PEER_IDLE && !shadow->in_background &&
                   shadow->role == role
               ? shadow
               : NULL;
}

// `snapshot` is NULL at the start of a world.
static bool bring_into_step(Cluster *cluster, World *world, const Bundle *snapshot, Error *error) {
    Peer *shadow = shadow_peer(cluster);
    const Declaration *declaration = &peers_program(&cluster->peers, shadow)->declaration;
    if (!world->shadow_holds || !snapshot) {
        Settings settings = {0};
        settings_add_all(&settings, &world->settings);
        settings_hand_over(&settings, shadow->role, &declaration->settings);
        world->shadow_holds = request_load_in(cluster, shadow, world, &settings, error);
        settings_free(&settings);
    }
    bool foreign = declaration->info.fingerprint != cluster_service(cluster, shadow->role)->fingerprint;
    return world->shadow_holds &&
           (!snapshot || request_restore_in(cluster, shadow, world, snapshot, foreign, error));
}

bool shadow_prepare(Cluster *cluster, World **worlds, size_t count, Error *error) {
    Peer *shadow = shadow_peer(cluster);
    for (size_t index = 0; index < count && shadow->state == PEER_IDLE; index++) {
        World *world = worlds[index];
        bool is_in_step =
            world->shadow_holds && world->shadow_agrees && world->shadow_tick == world->next_tick;
        world->shadow_agrees = false;
        if (is_in_step) {
            continue;
        }
        const Bundle *snapshot = NULL;
        if (world->next_tick) {
            snapshot = request_snapshot(cluster, &cluster->peers.all[shadow->role], world, error);
            if (!snapshot) {
                return false;
            }
        }
        Error cause;
        if (!bring_into_step(cluster, world, snapshot, &cause)) {
            peers_lose_extra(&cluster->peers, shadow, &cause);
        }
    }
    return true;
}

static void note_difference(ShadowReport *report, const World *world, PublicTable table, uint32_t rows,
                            const char *block) {
    const TableSlot *slot = &PUBLIC_SPECS[table].slot;
    Frame other = world->frame;
    table_view(frame_table(&other, table), slot->schema(), rows, block);
    Bundle *real = bundle_of(&world->frame, slot, 1), *shadow = bundle_of(&other, slot, 1);
    report->last = (struct ShadowDifference){.seed = world->frame.seed, .tick = world->next_tick};
    snapshots_differ(real, shadow, report->role, false, &report->last.cell);
    if (report->differing_ticks++ == 0) {
        report->first = report->last;
    }
    bundle_free(real);
    bundle_free(shadow);
}

void shadow_compare(Cluster *cluster, World **worlds, size_t count) {
    Peer *shadow = shadow_peer(cluster);
    const PublicTable *public_as = peers_program(&cluster->peers, shadow)->declaration.public_as;
    const Wire__Ticked *ticked = shadow->reply->ticked;
    const char *blocks[PUBLIC_COUNT];
    for (size_t part = 0; part < ticked->n_parts; part++) {
        blocks[part] = envelope_aligned(&shadow->envelope, FIRST_PART_FRAME + part);
    }
    for (size_t index = 0; index < count; index++) {
        World *world = worlds[index];
        world->shadow_agrees = true;
        world->shadow_tick = world->next_tick + 1;
        cluster->shadow.ticks++;
        for (size_t part = 0; part < ticked->n_parts; part++) {
            PublicTable table = public_as[ticked->parts[part]->table];
            uint32_t rows = ticked->parts[part]->rows[index];
            size_t size = table_block_size(PUBLIC_SPECS[table].slot.schema(), rows);
            if (PUBLIC_SPECS[table].in_output_hash && world->frame.present >> table & 1 &&
                block_hash(blocks[part], size, rows) != table_hash(frame_table(&world->frame, table))) {
                cluster->shadow.by_table[table]++;
                if (world->shadow_agrees) {
                    note_difference(&cluster->shadow, world, table, rows, blocks[part]);
                }
                world->shadow_agrees = false;
            }
            blocks[part] += size;
        }
    }
}

void shadow_unload(Cluster *cluster, const World *world) {
    Peer *shadow = shadow_peer(cluster);
    Error cause;
    if (world->shadow_holds && shadow->state == PEER_IDLE &&
        !request_unload_in(cluster, shadow, world, &cause)) {
        peers_lose_extra(&cluster->peers, shadow, &cause);
    }
}

const ShadowReport *cluster_shadow_report(const Cluster *cluster) {
    return cluster->shadow.name ? &cluster->shadow : NULL;
}
