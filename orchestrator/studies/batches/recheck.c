// Draws stored runs from each group, plays them, and compares their digests.
#include "orchestrator/studies/batches/recheck.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/batches/pool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// Runs for each group. A stock service also declares its behaviour, which the fingerprint covers.
enum { STOCK_SAMPLES = 4, SWAPPED_SAMPLES = 32 };

typedef struct {
    RunId id;
    char digest[17];
} StoredRun;

typedef struct {
    const Design *design;
    uint64_t seen[MOST_ARM_GROUPS];
    StoredRun drawn[MOST_ARM_GROUPS * SWAPPED_SAMPLES]; // a slot is empty if it has no digest
    size_t count, taken;
} Recheck;

static uint32_t samples_of(const Arm *arm) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (arm->options.commands[role]) {
            return SWAPPED_SAMPLES;
        }
    }
    return STOCK_SAMPLES;
}

// Reservoir sampling, so that all of a group's seeds and arms are as likely.
static bool draw(void *context, RunId id, const RunResult *run) {
    Recheck *recheck = context;
    const Arm *arm = &recheck->design->arms[id.arm];
    if (run->code != EXIT_DONE) {
        return true;
    }
    uint64_t seen = recheck->seen[arm->group]++;
    uint64_t slot = seen < samples_of(arm) ? seen : XXH3_64bits(&id, sizeof id) % (seen + 1);
    if (slot < samples_of(arm)) {
        StoredRun *stored = &recheck->drawn[(size_t)arm->group * SWAPPED_SAMPLES + slot];
        recheck->count += seen == slot;
        stored->id = id;
        memcpy(stored->digest, run->digest, sizeof stored->digest);
    }
    return true;
}

static bool next_drawn(void *context, RunId *id) {
    Recheck *recheck = context;
    while (recheck->taken < COUNT_OF(recheck->drawn)) {
        const StoredRun *stored = &recheck->drawn[recheck->taken++];
        if (stored->digest[0]) {
            *id = stored->id;
            return true;
        }
    }
    return false;
}

static bool compare(void *context, json_t *record, Error *error) {
    const Recheck *recheck = context;
    for (const StoredRun *stored = recheck->drawn; stored < recheck->drawn + COUNT_OF(recheck->drawn);
         stored++) {
        if (stored->digest[0] && stored->id.number == number_in(record, "number") &&
            stored->id.arm == number_in(record, "arm") &&
            strcmp(stored->digest, text_in(record, "digest")) != 0) {
            return fail(error, EXIT_DESYNC, "seed %" PRIu64 " of the arm '%s' no longer plays as it did",
                        recheck->design->arms[stored->id.arm].plan.seed + stored->id.number,
                        recheck->design->arms[stored->id.arm].label);
        }
    }
    return true;
}

bool recheck_runs(const Design *design, ResultsDb *results, uint32_t jobs, Error *error) {
    Recheck *recheck = memory_zeroed(1, sizeof *recheck);
    recheck->design = design;
    results_db_visit_runs(results, (Span){0, UINT32_MAX, 0, (uint32_t)design->arm_count}, draw, recheck);
    PoolWork work = {jobs, recheck->count, recheck, next_drawn, compare, NULL};
    bool ok = results_db_check(results, error) && (recheck->count == 0 || pool_run(design, &work, error));
    free(recheck);
    return ok;
}
