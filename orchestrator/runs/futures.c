// Runs the futures of a moment, a batch of worlds at a time.
#include "orchestrator/runs/futures.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/runs/batch_size.h"
#include "orchestrator/terminal.h"

#include <stdlib.h>

static void choose_chases(Futures *futures, const Metrics *metrics) {
    const Chases *chases = metrics ? metrics_chases(metrics) : &(Chases){0};
    futures->rows = memory_zeroed(chases->count + 1, sizeof *futures->rows);
    futures->players = memory_zeroed(chases->count + 1, sizeof *futures->players);
    for (uint32_t player = 0; metrics && player < MAX_PLAYERS; player++) {
        if (metrics_open_chase(metrics, player) != NO_ROW) {
            futures->rows[futures->chase_count] = metrics_open_chase(metrics, player);
            futures->players[futures->chase_count++] = (int32_t)player;
        }
    }
    if (futures->chase_count == 0) {
        futures->rows[0] = chases->count;
        futures->players[futures->chase_count++] = NO_PLAYER;
    }
}

// Gives whether they are final. The sim may apply an arrest a tick after the stars went.
static bool note_endings(const Futures *futures, uint32_t number, const Chases *chases, uint32_t tick) {
    uint8_t *endings = futures->endings + (size_t)number * futures->chase_count;
    bool final = true;
    for (uint32_t chase = 0; chase < futures->chase_count; chase++) {
        uint32_t row = futures->rows[chase];
        endings[chase] = row < chases->count ? chases->outcome[row] : ENDING_NO_CHASE;
        final &= row < chases->count && chases->last_tick[row] < tick;
    }
    return final;
}

static bool step_batch(Runner *runner, PlayedWorld *batch, uint32_t size, uint32_t tick, Error *error) {
    if (!interrupt_check(error) || !store_inputs(runner->source, tick, &runner->inputs, error)) {
        return false;
    }
    for (PlayedWorld *future = batch; future < batch + size; future++) {
        if (future->world) {
            world_set_inputs(future->world, &runner->inputs);
        }
    }
    return cluster_step(runner->cluster, error);
}

static bool run_batch(Futures *futures, Fork *fork, uint32_t first, uint32_t size, Error *error) {
    Runner *runner = &fork->runner;
    PlayedWorld batch[WIDEST_BATCH] = {0};
    bool ok = true;
    for (uint32_t index = 0; ok && index < size; index++) {
        ok = played_world_load(&batch[index], runner->cluster, store_setup(runner->source), &runner->settings,
                               futures->first_seed + first + index, &fork->moment, error);
    }
    for (uint32_t tick = futures->tick, running = size; ok && running > 0; tick++) {
        ok = step_batch(runner, batch, size, tick, error);
        futures->ticks += running;
        bool over[WIDEST_BATCH] = {0};
        for (uint32_t index = 0; ok && index < size; index++) {
            if (batch[index].world) {
                played_world_count_tick(&batch[index]);
                over[index] =
                    note_endings(futures, first + index, metrics_chases(batch[index].metrics), tick) ||
                    tick + 1 == futures->end_tick;
            }
        }
        for (uint32_t index = 0; ok && index < size; index++) {
            if (over[index]) {
                ok = played_world_unload(&batch[index], runner->cluster, error);
                running--;
            }
        }
    }
    for (uint32_t index = 0; index < size; index++) {
        metrics_free(batch[index].metrics);
    }
    return ok;
}

bool futures_run(Futures *futures, Fork *fork, uint32_t count, Error *error) {
    const RunFacts *facts = &fork->facts;
    *futures = (Futures){.count = count,
                         .tick = facts->fork_tick,
                         .end_tick = facts->planned_ticks,
                         .tick_rate = facts->tick_rate,
                         .first_seed = facts->seed};
    choose_chases(futures, fork->moment.metrics);
    futures->endings = memory_zeroed(count, futures->chase_count);
    uint32_t size = batch_size(store_setup(fork->runner.source), count);
    double started = clock_seconds();
    bool ok = true;
    for (uint32_t first = 0; ok && first < count; first += size) {
        terminal_status("%u of %u futures", first, count);
        ok = run_batch(futures, fork, first, count - first < size ? count - first : size, error);
    }
    terminal_clear_status();
    futures->wall_seconds = clock_seconds() - started;
    return ok;
}

void futures_free(Futures *futures) {
    free(futures->rows);
    free(futures->players);
    free(futures->endings);
}
