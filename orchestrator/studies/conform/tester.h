// What the conformance tests share: the service on trial, and the scenes that it plays.
#pragma once

#include "orchestrator/inputs/scenario/scenario.h"
#include "orchestrator/studies/conform/conform.h"

// A scene, ready to load. A zeroed one may be freed.
typedef struct {
    Scenario *scenario;
    ScenarioPlan plan;
    City city;
    Setup setup;
} TestScene;

typedef struct {
    const ConformOptions *options;
    Cluster *cluster; // a test starts one as it needs, and it is stopped after the test
    bool has_snapshots;
    TestScene scene;      // the protocol's tests all play this one
    TickHashes *expected; // of its first playing, for each tick; NULL until that has passed
    char detail[512];     // for a test that passes
} Tester;

// False, with the cause, if the service fails it.
typedef bool ConformTest(Tester *tester, Error *error);

ConformTest conform_handshake, conform_ticks, conform_repeatability, conform_restore, conform_reuse,
    conform_independence;
ConformTest conform_rules, conform_no_cheating;

// Starts the four services afresh, in place of any that are running.
bool tester_start(Tester *tester, Check check, Error *error);
// Gives the cluster the scene's city, and adds its world as below.
World *tester_load_first(Tester *tester, const TestScene *scene, uint64_t seed, Error *error);
// Adds a world, with every setting at its default. The cluster must have the scene's city.
World *tester_load(Tester *tester, const TestScene *scene, uint64_t seed, Error *error);
// Steps all worlds, unless the user has interrupted.
bool tester_step(Tester *tester, Error *error);

typedef enum {
    SCENE_BUSY_TOWN,     // a little of everything, for the protocol
    SCENE_SCRIPTED_TOWN, // an arrest, an escape, speeding, strips and a respray, with no traffic
    SCENE_CITY,          // outlaws in the generated city
    SCENE_HIDE_NEAR,     // these two differ only in where an unseen player goes
    SCENE_HIDE_FAR,
    SCENE_YARD_NEAR, // the same, from a yard that officers must search on foot
    SCENE_YARD_FAR,
} TestSceneName;

// Free the scene even if this fails.
bool test_scene_open(TestScene *scene, TestSceneName name, Error *error);
void test_scene_free(TestScene *scene);
