// Steps one cluster for each group in turn, and finds which world of a batch a failure belongs to.
#include "orchestrator/studies/batches/batch.h"

#include "common/memory.h"
#include "orchestrator/analysis/metrics.h"
#include "orchestrator/analysis/own_metrics.h"
#include "orchestrator/cluster/placement.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/json.h"
#include "orchestrator/runs/played_world.h"
#include "orchestrator/studies/batches/results_db.h"

#include <stdlib.h>

typedef struct {
    RunId id;
    PlayedWorld played;
    uint64_t outputs;
} BatchRun;

typedef struct {
    const Design *design;
    const BatchFeed *feed;
    const ArmGroup *group;
    Cluster *cluster; // NULL until it is needed, and after a failure
    BatchRun *plays;
    uint32_t count;
} Batch;

static json_t *chases_json(const Chases *chases, double tick_rate) {
    json_t *list = json_array();
    for (uint32_t row = 0; row < chases->count; row++) {
        ChasesRow chase = chases_get(chases, row);
        json_array_append_new(list, json_pack("[sifff]", chase_outcome_name(chase.outcome), chase.stars,
                                              (chase.last_tick - chase.first_tick) / tick_rate, chase.end_x,
                                              chase.end_y));
    }
    return list;
}

static void give(const Batch *batch, RunId id, json_t *record) {
    json_object_set_new(record, "number", json_integer(id.number));
    json_object_set_new(record, "arm", json_integer(id.arm));
    batch->feed->give(batch->feed->context, record);
    json_decref(record);
}

static void give_result(const Batch *batch, const BatchRun *play) {
    Tally tally = metrics_tally(play->played.metrics);
    double tick_rate = batch->design->arms[play->id.arm].setup.world.tick_rate[0];
    give(batch, play->id,
         json_pack("{so so so so}", "digest", hash_json(play->played.digest), "outputs",
                   hash_json(play->outputs), "sums", record_sums(&tally), "chases",
                   chases_json(metrics_chases(play->played.metrics), tick_rate)));
}

static bool join(Batch *batch, RunId id, Error *error) {
    const Arm *arm = &batch->design->arms[id.arm];
    BatchRun *play = &batch->plays[batch->count++];
    *play = (BatchRun){.id = id};
    if (!batch->cluster) {
        batch->cluster = cluster_start(&arm->options, error);
        if (!batch->cluster || !cluster_set_city(batch->cluster, batch->group->city, error)) {
            return false;
        }
    }
    bool ok = played_world_load(&play->played, batch->cluster, &arm->setup, &arm->settings,
                                arm->plan.seed + id.number, &(StoredCheckpoint){0}, error);
    own_metrics_start(play->played.metrics, arm->setup.own);
    return ok;
}

static void take_tick(BatchRun *play) {
    const TickHashes *hashes = world_hashes(play->played.world);
    played_world_count_tick(&play->played);
    play->outputs = hash_combine((uint64_t[]){play->outputs, hash_combine(hashes->output, ROLE_COUNT)}, 2);
}

static bool is_over(const Batch *batch, const BatchRun *play) {
    const ScenarioPlan *plan = &batch->design->arms[play->id.arm].plan;
    return world_next_tick(play->played.world) >= plan->ticks ||
           (plan->ends_with_chase && metrics_chase_is_over(play->played.metrics));
}

static bool step(Batch *batch, Error *error) {
    if (!cluster_step(batch->cluster, error)) {
        return false;
    }
    for (uint32_t index = 0; index < batch->count; index++) {
        take_tick(&batch->plays[index]);
    }
    for (uint32_t index = batch->count; index-- > 0;) {
        BatchRun play = batch->plays[index];
        if (is_over(batch, &play)) {
            give_result(batch, &play);
            metrics_free(play.played.metrics);
            batch->plays[index] = batch->plays[--batch->count];
            if (!played_world_unload(&play.played, batch->cluster, error)) {
                return false;
            }
        }
    }
    return true;
}

static void clear(Batch *batch) {
    cluster_stop(batch->cluster);
    batch->cluster = NULL;
    while (batch->count) {
        metrics_free(batch->plays[--batch->count].played.metrics);
    }
}

static void play_alone(Batch *batch, RunId id) {
    Error error;
    bool ok = join(batch, id, &error);
    while (ok && batch->count && !interrupt_requested()) {
        ok = step(batch, &error);
    }
    if (!ok && batch->count && !interrupt_requested()) {
        give(batch, id, json_pack("{si so}", "code", error.code, "failure", text_json(error.message)));
    }
    if (!ok) {
        clear(batch);
    }
}

// A run's result must not depend on its neighbours, so only one that also fails alone counts as failed.
static void replay_each_alone(Batch *batch, const Error *error) {
    uint32_t count = batch->count;
    RunId *ids = memory_zeroed(count + 1, sizeof *ids);
    for (uint32_t index = 0; index < count; index++) {
        ids[index] = batch->plays[index].id;
    }
    clear(batch);
    if (!interrupt_requested()) {
        fprintf(stderr, "A batch failed, so its %u runs are played again, each alone: %s\n", count,
                error->message);
    }
    for (uint32_t index = 0; index < count && !interrupt_requested(); index++) {
        play_alone(batch, ids[index]);
    }
    free(ids);
}

static uint32_t in_play(const Batch *batches, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t index = 0; index < count; index++) {
        total += batches[index].count;
    }
    return total;
}

static void play_all(const Design *design, const BatchFeed *feed, uint32_t width, Batch *batches) {
    Error error;
    for (bool more = true; (more || in_play(batches, design->group_count)) && !interrupt_requested();) {
        RunId id;
        while (more && !interrupt_requested() && in_play(batches, design->group_count) < width &&
               (more = feed->take(feed->context, &id))) {
            Batch *batch = &batches[design->arms[id.arm].group];
            INVARIANT(batch->design);
            if (!join(batch, id, &error)) {
                replay_each_alone(batch, &error);
            }
        }
        for (Batch *batch = batches; batch < batches + design->group_count; batch++) {
            if (batch->count && !step(batch, &error)) {
                replay_each_alone(batch, &error);
            }
        }
    }
}

bool batch_play(const Design *design, const BatchFeed *feed, uint32_t width) {
    CoreClaim cores = {0};
    cores_claim(&cores, design_threads(design));
    Batch batches[MOST_ARM_GROUPS] = {0};
    for (uint32_t index = 0; index < design->group_count; index++) {
        batches[index] =
            (Batch){design, feed, &design->groups[index], .plays = memory_zeroed(width, sizeof(BatchRun))};
    }
    play_all(design, feed, width, batches);
    for (uint32_t index = 0; index < design->group_count; index++) {
        clear(&batches[index]);
        free(batches[index].plays);
    }
    cores_release(&cores);
    return !interrupt_requested();
}
