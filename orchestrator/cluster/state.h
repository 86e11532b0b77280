// The inside of a cluster, shared by the files of this folder alone.
#pragma once

#include "orchestrator/cluster/peers.h"
#include "orchestrator/cluster/placement.h"

// What is needed to run one tick again, and to know that it came out the same.
typedef struct {
    TickHashes hashes;
    uint32_t first_input, input_count; // in the world's past_inputs
} LoggedTick;

typedef struct {
    Bundle *tables;
    uint64_t state_hash;
} LiveOutput;

// A live service's outputs for one world, and how far its process has got with that world.
typedef struct {
    LiveOutput *outputs; // of the ticks from `first_tick` on; the last may be of a step that failed
    size_t count, capacity;
    uint32_t first_tick;
    uint64_t loaded_by; // the first serial of the process that holds the world, or 0
    bool is_known;      // that process is ready for `next_tick`, in the state `state_hash`
    uint32_t next_tick;
    uint64_t state_hash;
} LiveLog;

struct World {
    uint32_t number; // never used again, so that no old part can be taken for this world's
    Settings settings;
    Bundle *setup;
    const OwnRules *given_rules;
    Setup frame_setup; // the caller's tables, with those rules and the services' together
    uint32_t next_tick;
    TickHashes hashes;
    Frame frame; // views of the services' last replies or, for the tables in `restored`, of the checkpoint
    TableSet restored;
    Inputs inputs;

    Checkpoint checkpoint; // without snapshots, the world recovers from its start
    LoggedTick *log;       // the ticks since then
    size_t log_count, log_capacity;
    Inputs past_inputs;
    LiveLog live[ROLE_COUNT];

    bool shadow_holds, shadow_agrees; // the shadow has loaded it; and is in step with it up to `shadow_tick`
    uint32_t shadow_tick;
    char *fault;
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

    enum { START_HELLO, START_WELCOME, START_CITY, START_DONE } extra_starts[EXTRA_COUNT]; // what is awaited
    ShadowReport shadow;
    char shadow_name[64];
    bool shadow_runs; // in this step, which is no repeat
};

typedef bool Attempt(Cluster *cluster, World *world, Error *error);
// cluster.c. Makes attempts until one succeeds, and recovers the services that are lost on the way.
bool cluster_persist(Cluster *cluster, Attempt *attempt, World *world, Error *error);
// Notes what the services publish now.
void world_note_tables(const Cluster *cluster, World *world);
// The same for what they declare of crimes, events and metrics.
bool world_note_rules(const Cluster *cluster, World *world, Error *error);
// Puts the keys that are held in its frame.
void world_hold_inputs(World *world);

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
// These two send, and do not wait.
bool request_send_welcome(Peers *peers, Peer *peer, Error *error);
bool request_send_city(Cluster *cluster, Peer *peer, Error *error);
// For one peer alone, whose Done has the state hash. A foreign snapshot is cut down to its public tables.
bool request_load_in(Cluster *cluster, Peer *peer, const World *world, const Settings *settings,
                     Error *error);
bool request_restore_in(Cluster *cluster, Peer *peer, const World *world, const Bundle *snapshot,
                        bool foreign, Error *error);
bool request_unload_in(Cluster *cluster, Peer *peer, const World *world, Error *error);
// Points the frame at the public tables in a snapshot of the role's. Fails with the table and the cause.
bool world_view_snapshot(World *world, Role role, const Bundle *snapshot, Error *error);

// live.c
static inline bool role_is_live(const Cluster *cluster, Role role) {
    return cluster->peers.programs[role].declaration.info.live;
}
// The output of this tick, or NULL.
const LiveOutput *live_output(const World *world, Role role, uint32_t tick);
// Whether the process that runs now holds the world, in a state that is known.
bool live_is_loaded(const Cluster *cluster, const World *world, Role role);
// Puts the logged output of the world's next tick in its frame.
bool live_play(World *world, Role role, Error *error);
// Brings the process to the world's next tick, if it is not there.
bool live_prepare(Cluster *cluster, World *world, Role role, Error *error);
// Logs the tick that the service has just run. `snapshot` may be NULL.
void live_log(World *world, Role role, const Bundle *snapshot);
// The role's part of a checkpoint, for the caller to free; NULL on failure.
Bundle *live_snapshot(Cluster *cluster, World *world, Role role, Error *error);
// Drops the outputs from before the world's last tick.
void live_trim(World *world);
// Drops them all. The process's state is then not known.
void live_forget(World *world, Role role);

// shadow.c. A failure of the shadow's own ends it, and no more.
// The shadow of this role, if one is to run in this step; or NULL.
Peer *shadow_of(Cluster *cluster, Role role);
// Gives it the state of the role's service in each world in which it has parted from that.
bool shadow_prepare(Cluster *cluster, World **worlds, size_t count, Error *error);
// Compares its reply, whose form is sound, with the worlds' frames.
void shadow_compare(Cluster *cluster, World **worlds, size_t count);
void shadow_unload(Cluster *cluster, const World *world);

// extras.c. Replaces the role's settings in the list by those that another service declares. Any that were
// changed keep their values, if it takes them.
void settings_hand_over(Settings *settings, Role role, const Settings *declared);

// step.c. Steps the worlds, and leaves their logs alone. If `kept` is given, it gets the first world's
// tables as each service hashed them.
bool step_worlds(Cluster *cluster, World **worlds, size_t count, Checkpoint *kept, Error *error);

// tick_reply.c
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
