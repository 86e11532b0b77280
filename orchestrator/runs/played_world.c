// Keeps a world's metrics and digest in step with it.
#include "orchestrator/runs/played_world.h"

bool played_world_load(PlayedWorld *played, Cluster *cluster, const Setup *setup, const Settings *settings,
                       uint64_t seed, const StoredCheckpoint *from, Error *error) {
    metrics_free(played->metrics);
    played->metrics = from->metrics ? metrics_copy(from->metrics) : metrics_new();
    played->digest = from->digest;
    played->world = cluster_load(cluster, setup, settings, seed, error);
    return played->world && (from->checkpoint.next_tick == 0 ||
                             cluster_restore(cluster, played->world, &from->checkpoint, error));
}

void played_world_count_tick(PlayedWorld *played) {
    metrics_feed(played->metrics, world_frame(played->world));
    played->digest = digest_add(played->digest, world_hashes(played->world));
}

bool played_world_unload(PlayedWorld *played, Cluster *cluster, Error *error) {
    World *world = played->world;
    played->world = NULL;
    return cluster_unload(cluster, world, error);
}
