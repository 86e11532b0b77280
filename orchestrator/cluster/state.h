// The inside of a cluster, shared by the files of this folder alone.
#pragma once

#include "orchestrator/cluster/peers.h"
#include "orchestrator/cluster/placement.h"

// What is needed to run one tick again, and to know that it came out the same.
typedef struct {
    TickHashes hashes;
    uint32_t first_input, input_count; // in the world's past_inputs
} LoggedTick;

struct World {
    uint32_t number; // never used again, so that no old part can be taken for this world's
    Settings settings;
    Bundle *setup;
    uint32_t next_tick;
    TickHashes hashes;
    Frame frame; // views of the services' last replies or, for the tables in `restored`, of the checkpoint
    TableSet restored;
    Inputs inputs;

    Checkpoint checkpoint; // without snapshots, the world recovers from its start
    LoggedTick *log;       // the ticks since then
    size_t log_count, log_capacity;
    Inputs past_inputs;
};

// A public table as its writer last sent it, for all the worlds of that step.
typedef struct {
    const Wire__Part *part; // NULL if there is none
    zmq_msg_t *frame;
} Published;

typedef enum { DESYNC_NONE, DESYNC_TWIN, DESYNC_STRAY_WRITE, DESYNC_DAMAGED_TABLE } DesyncKind;

// Where the last check failed, for the explanation.
typedef struct {
    DesyncKind kind;
    World *world;
    Peer *peer;
    PublicTable table;
} Desync;

struct Cluster {
    Peers peers;
    CoreClaim cores;
    Settings settings;
    const City *city;
    World **worlds;
    size_t world_count, world_capacity;
    uint32_t last_number;

    Envelope outputs[ROLE_COUNT];
    Published published[PUBLIC_COUNT];
    Envelope outgoing; // the frames of the request that is being made, and memory for its header
    StepTiming timing;
    Desync desync;
    uint32_t restarts;
};

// Each of these makes one attempt: cluster.c recovers and tries again.

// requests.c. Those that take a world make all the services hold it so, and make the world agree.
bool request_newcomers(Cluster *cluster, Error *error);
bool request_city(Cluster *cluster, Error *error);
bool request_load(Cluster *cluster, World *world, Error *error);
bool request_restore(Cluster *cluster, World *world, Error *error); // from its checkpoint
bool request_unload(Cluster *cluster, const World *world, Error *error);
bool request_checkpoint(Cluster *cluster, World *world, Error *error);
// One peer's tables, not checked against any hash. They last until its next reply. NULL on failure.
const Bundle *request_snapshot(Cluster *cluster, Peer *peer, const World *world, Error *error);
// Restores the role's twin from the other copy's tables, as they are now.
bool request_twin_reset(Cluster *cluster, Role role, const World *world, Error *error);

// step.c. Steps the worlds, and leaves their logs alone. If `kept` is given, it gets the first world's
// tables as each service hashed them.
bool step_worlds(Cluster *cluster, World **worlds, size_t count, Checkpoint *kept, Error *error);
// Hashes a role's public tables in the frame; `known` may give the hashes of those in the role's reply.
uint64_t step_output_hash(const Frame *frame, Role role, const uint64_t *known);
// Fails with EXIT_DESYNC, and notes where. The caller appends what was wrong.
void step_desync(Cluster *cluster, Desync desync, uint32_t tick, Error *error);

// recovery.c
void world_log_tick(World *world);
void world_forget_log(World *world);
// Loads every world afresh, and runs it forward from its checkpoint, checked against its log. `kept` is as
// for step_worlds, and needs a batch of one.
bool recovery_rewind(Cluster *cluster, World **worlds, size_t count, Checkpoint *kept, Error *error);

// explain.c. Adds the table, entity, field and both values to a desync's message, if they can be found.
void explain_desync(Cluster *cluster, Error *error);
