// Turns "the hashes differ" into the table, the entity, the field and both values.
#include "orchestrator/cluster/state.h"

// What is found, and what it should have been. Both are the caller's to free.
typedef struct {
    Bundle *found, *expected;
    const char *found_as, *expected_as;
} Sides;

static Bundle *snapshot_of(Cluster *cluster, Peer *peer, const World *world) {
    Error unused;
    const Bundle *snapshot = request_snapshot(cluster, peer, world, &unused);
    return snapshot ? bundle_copy(snapshot) : NULL;
}

// The state as it was hashed is gone, so the ticks since the checkpoint are run again to make it.
static Bundle *state_as_reported(Cluster *cluster, World *world, Peer *peer) {
    Error unused;
    Checkpoint kept = {0};
    Bundle *state = NULL;
    if (!world->log_count && world->checkpoint.snapshots[peer->role]) {
        state = bundle_copy(world->checkpoint.snapshots[peer->role]);
    } else if (cluster_has_snapshots(cluster) && recovery_rewind(cluster, &world, 1, &kept, &unused)) {
        state = world->log_count ? kept.snapshots[peer->role] : snapshot_of(cluster, peer, world);
        kept.snapshots[peer->role] = NULL;
    }
    checkpoint_free(&kept);
    return state;
}

static Sides sides_of(Cluster *cluster, Desync desync) {
    Sides sides = {0};
    if (desync.kind == DESYNC_TWIN) {
        sides = (Sides){.found = snapshot_of(cluster, desync.peer, desync.world),
                        .found_as = "in the service",
                        .expected_as = "in its twin"};
        sides.expected = snapshot_of(cluster, peers_twin(&cluster->peers, desync.peer->role), desync.world);
    } else if (desync.kind == DESYNC_STRAY_WRITE) {
        sides = (Sides){.found = snapshot_of(cluster, desync.peer, desync.world),
                        .found_as = "now",
                        .expected_as = "as the last tick left it"};
        sides.expected = state_as_reported(cluster, desync.world, desync.peer);
    } else if (desync.kind == DESYNC_DAMAGED_TABLE) {
        sides = (Sides){.found = bundle_of(&desync.world->frame, &PUBLIC_SPECS[desync.table].slot, 1),
                        .found_as = "as it arrived",
                        .expected_as = "in the service"};
        sides.expected = snapshot_of(cluster, desync.peer, desync.world);
    }
    return sides;
}

void explain_desync(Cluster *cluster, Error *error) {
    Desync desync = cluster->desync;
    if (desync.kind == DESYNC_NONE ||
        !cluster->peers.programs[desync.peer->role].declaration.info.snapshots) {
        return;
    }
    Sides sides = sides_of(cluster, desync);
    Difference difference;
    if (sides.found && sides.expected &&
        snapshots_differ(sides.found, sides.expected, desync.peer->role, false, &difference)) {
        error_append(error, "\n  table %s, %s, field %s: %s %s, %s %s", difference.table, difference.entity,
                     difference.field, difference.a, sides.found_as, difference.b, sides.expected_as);
    }
    bundle_free(sides.found);
    bundle_free(sides.expected);
    cluster->desync = (Desync){0};
}
