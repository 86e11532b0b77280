// A plan that adds arms as it goes finds its runs again, and gets the same ones from any jobs or from a task.
#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/batches/study.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

TestSuite(study, .timeout = 120);

static Error error;
#define OK(call) cr_assert(call, "%s", error.message)

static const char *folder(const char *name) {
    static char path[1024];
    snprintf(path, sizeof path, "%s/%s", shell_ok("printf %%s \"$PWD\""), name);
    return path;
}

static void prepare(Study *study, const char *out, uint32_t jobs) {
    static char *words[] = {"plan"};
    *study = (Study){.out = out, .jobs = jobs, .argc = 1, .argv = words};
    char *path =
        memory_format("%s/tests/orchestrator/studies/experiments/quick.yaml", getenv("DRAGNET_SOURCE"));
    Scenario *scenario = scenario_open(path, &error);
    free(path);
    OK(scenario);
    design_add(&study->design, memory_text("base"), scenario, &(ClusterOptions){0});
    OK(study_prepare(study, &error));
}

static void start(Study *study, const char *name, uint32_t jobs) {
    prepare(study, folder(name), jobs);
    OK(study_open(study, NULL, NULL, &error));
}

static Span seeds_of(Study *study, const char *change, uint32_t seeds) {
    uint32_t arm = 0;
    OK(study_vary(study, 0, &change, 1, &arm, &error));
    return (Span){0, seeds, arm, arm + 1};
}

static bool add_digest(void *digest, RunId id, const RunResult *run) {
    *(uint64_t *)digest += (id.number + 1) * strtoull(run->digest, NULL, 16);
    return true;
}

static uint64_t digest_of(const Study *study, Span span) {
    uint64_t digest = 0;
    results_db_visit_runs(study->results, span, add_digest, &digest);
    return digest;
}

Test(study, variants_are_found_again_by_what_they_are) {
    Study study;
    start(&study, "out", 1);
    Span spans[] = {seeds_of(&study, "duration=1", 2), seeds_of(&study, "duration=0.5", 3)};
    OK(study_play(&study, spans, 2, PURPOSE_MAIN, &error));
    uint64_t digest = digest_of(&study, spans[1]);
    double ticks_a_second = study_total(&study, spans[0]).tally.sums[SUM_TICKS] / 2;
    study_close(&study);

    start(&study, "out", 1);
    Span again = seeds_of(&study, "duration=0.5", 3);
    cr_assert(!study.is_new && digest_of(&study, again) == digest);
    cr_assert_eq(study_total(&study, again).tally.sums[SUM_TICKS], 1.5 * ticks_a_second);
    cr_assert_eq(study_total(&study, seeds_of(&study, "duration=2", 3)).runs, 0);
    study_close(&study);

    start(&study, "other", 2);
    again = seeds_of(&study, "duration=0.5", 3);
    OK(study_play(&study, &again, 1, PURPOSE_MAIN, &error));
    cr_assert_eq(digest_of(&study, again), digest, "neither the jobs nor the arm's number may matter");
    study_close(&study);
}

Test(study, a_bad_variant_is_refused_and_leaves_no_arm) {
    Study study;
    start(&study, "out", 1);
    const char *const changes[] = {"police.no_such_setting=1", "seed=987", "map.size=700"};
    for (size_t index = 0; index < COUNT_OF(changes); index++) {
        uint32_t arm = 0;
        cr_assert_not(study_vary(&study, 0, &changes[index], 1, &arm, &error), "%s", changes[index]);
        cr_assert_eq(study.design.arm_count, 1);
    }
    study_close(&study);
}

Test(study, a_task_plays_a_variant_under_the_submitters_number) {
    Study study, task;
    start(&study, "out", 1);
    seeds_of(&study, "duration=2", 1);
    Span span = seeds_of(&study, "duration=1", 1);
    OK(study_play(&study, &span, 1, PURPOSE_MAIN, &error));
    json_t *order = json_pack("{so s[[iii]] s{sO}}", "fingerprint", design_fingerprint(&study.design),
                              "seeds", 0, 2, 3, "variants", "2", study.design.arms[2].variant);
    prepare(&task, NULL, 1);
    task.task_flags.task = folder("0.order");
    json_dump_file(order, task.task_flags.task, 0);
    OK(study_run_task(&task, &error));
    json_t *records = json_load_file(folder("0.order.result"), 0, NULL), *record = json_array_get(records, 0);
    cr_assert(json_array_size(records) == 1 && record_id(record).arm == 2);
    cr_assert_eq(strtoull(text_in(record, "digest"), NULL, 16), digest_of(&study, span));
    cr_assert_eq(number_in(json_object_get(record, "sums"), "worlds"), 1);
    json_decref(records);
    json_decref(order);
    study_close(&task);
    study_close(&study);
}
