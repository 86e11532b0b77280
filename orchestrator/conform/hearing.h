// What the conformance tests share: the service on trial, and the scenes that it plays.
#pragma once

#include "orchestrator/conform/conform.h"
#include "orchestrator/scenario/scenario.h"

// A scene, ready to load. A zeroed one may be freed.
typedef struct {
    Scenario *scenario;
    ScenarioPlan plan;
    City city;
    Setup setup;
} Piece;

typedef struct {
    const ConformOptions *options;
    Cluster *cluster; // a test starts one as it needs, and it is stopped after the test
    bool has_snapshots;
    Piece piece;          // the protocol's tests all play this one
    TickHashes *expected; // of its first playing, for each tick; NULL until that has passed
    char detail[512];     // for a test that passes
} Hearing;

// False, with the cause, if the service fails it.
typedef bool ConformTest(Hearing *hearing, Error *error);

ConformTest conform_handshake, conform_ticks, conform_repeatability, conform_restore, conform_reuse,
    conform_independence;
ConformTest conform_rules, conform_no_cheating;

// Starts the four services afresh, in place of any that are running.
bool hearing_start(Hearing *hearing, Check check, Error *error);
// Adds a world, with every setting at its default. The cluster must have the piece's city.
World *hearing_load(Hearing *hearing, const Piece *piece, uint64_t seed, Error *error);
// Steps all worlds, unless the user has interrupted.
bool hearing_step(Hearing *hearing, Error *error);

typedef enum {
    PIECE_BUSY_TOWN,     // a little of everything, for the protocol
    PIECE_SCRIPTED_TOWN, // an arrest, an escape, speeding, strips and a respray, with no traffic
    PIECE_CITY,          // outlaws in the generated city
    PIECE_HIDE_NEAR,     // these two differ only in where an unseen player goes
    PIECE_HIDE_FAR,
} PieceName;

// Free the piece even if this fails.
bool piece_open(Piece *piece, PieceName name, Error *error);
void piece_free(Piece *piece);
