// Runs the conformance tests in order, each on services of its own.
#include "common/memory.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/studies/conform/tester.h"

#include <stdlib.h>

typedef enum { NEEDS_NOTHING, NEEDS_HANDSHAKE, NEEDS_TICKS, NEEDS_SNAPSHOTS } Needs;

typedef struct {
    const char *name;
    ConformTest *run;
    Needs needs;
    bool is_of_the_rules;
} TestEntry;

static const TestEntry TESTS[] = {
    {"handshake", conform_handshake, NEEDS_NOTHING, false},
    {"ticks", conform_ticks, NEEDS_HANDSHAKE, false},
    {"repeatability", conform_repeatability, NEEDS_TICKS, false},
    {"restore", conform_restore, NEEDS_SNAPSHOTS, false},
    {"reuse", conform_reuse, NEEDS_TICKS, false},
    {"independence", conform_independence, NEEDS_TICKS, false},
    {"rules", conform_rules, NEEDS_TICKS, true},
    {"no-cheating", conform_no_cheating, NEEDS_TICKS, true},
};

// The only notice that can come, of a service with no snapshots, has its own line among the tests.
static void ignore_notice(void *context, uint32_t tick, const char *text) {
    (void)context;
    (void)tick;
    (void)text;
}

bool tester_start(Tester *tester, Check check, Error *error) {
    ClusterOptions options = {
        .check = check, .deadline = tester->options->deadline, .no_recovery = true, .notice = ignore_notice};
    options.commands[tester->options->role] = tester->options->command;
    cluster_stop(tester->cluster);
    tester->cluster = cluster_start(&options, error);
    return tester->cluster;
}

World *tester_load(Tester *tester, const TestScene *scene, uint64_t seed, Error *error) {
    return cluster_load(tester->cluster, &scene->setup, cluster_settings(tester->cluster), seed, error);
}

World *tester_load_first(Tester *tester, const TestScene *scene, uint64_t seed, Error *error) {
    return cluster_set_city(tester->cluster, &scene->city, error) ? tester_load(tester, scene, seed, error)
                                                                  : NULL;
}

bool tester_step(Tester *tester, Error *error) {
    return interrupt_check(error) && cluster_step(tester->cluster, error);
}

// NULL if the test can be run.
static const char *obstacle_to(const TestEntry *test, const Tester *tester, bool has_greeted) {
    if (test->needs >= NEEDS_HANDSHAKE && !has_greeted) {
        return "needs the handshake to pass";
    }
    if (test->needs >= NEEDS_TICKS && !tester->expected) {
        return "needs the ticks to pass";
    }
    return test->needs == NEEDS_SNAPSHOTS && !tester->has_snapshots
               ? "the service declares that it has no snapshots"
               : NULL;
}

static bool run_tests(Tester *tester, Error *error) {
    const ConformOptions *options = tester->options;
    bool has_greeted = false;
    for (const TestEntry *test = TESTS; test < TESTS + COUNT_OF(TESTS); test++) {
        if (test->is_of_the_rules && (options->protocol_only || options->role != ROLE_POLICE)) {
            continue;
        }
        const char *obstacle = obstacle_to(test, tester, has_greeted);
        if (obstacle) {
            options->report(options->context, test->name, VERDICT_SKIP, obstacle);
            continue;
        }
        bool passed = test->run(tester, error);
        cluster_stop(tester->cluster);
        tester->cluster = NULL;
        if (!passed && (error->code == EXIT_INTERRUPTED || (error->code == EXIT_USAGE && !has_greeted))) {
            return false;
        }
        has_greeted |= passed;
        options->report(options->context, test->name, passed ? VERDICT_PASS : VERDICT_FAIL,
                        passed ? tester->detail : error->message);
    }
    return true;
}

bool conform_run(const ConformOptions *options, Error *error) {
    interrupt_catch();
    Tester tester = {.options = options};
    bool ok = test_scene_open(&tester.scene, SCENE_BUSY_TOWN, error) && run_tests(&tester, error);
    test_scene_free(&tester.scene);
    free(tester.expected);
    return ok;
}
