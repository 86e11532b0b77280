// The cluster: four services in lockstep over a batch of worlds, with every hash checked.
//
// It knows no game rule. When a service dies or misses its deadline, it restarts it and brings every
// world back to where it was, so callers see each tick once. After a call fails, only the queries and
// cluster_stop may follow, or the repairs of changes.h; but after a desync the cluster is of use again once
// all its worlds are unloaded.
#pragma once

#include "common/model/frame.h"
#include "common/model/settings.h"
#include "common/model/tick.h"
#include "orchestrator/cluster/checkpoint.h"

enum { DEFAULT_DEADLINE = 10 }; // seconds

typedef enum { CHECK_CHAIN, CHECK_TWIN } Check;

typedef enum {
    PLACE_AUTO,   // on one core that no other cluster holds, or on `threads` of them
    PLACE_NOWHERE // leave it to the system
} Placement;

// Something that the user should hear of, such as a restart. `text` is a sentence.
typedef void ClusterNotice(void *context, uint32_t tick, const char *text);

typedef struct {
    const char *name;
    uint32_t behaviour;
    uint64_t fingerprint; // of its name and its tables' schemas: equal for copies of one implementation
    bool stock;           // not given by a command or remote
    bool snapshots;
    bool live; // it takes outside input, so its outputs are logged, and it is never asked to repeat a tick
    TableSet publishes;
    int pid; // 0 if remote
} ServiceInfo;

typedef struct {
    const char *commands[ROLE_COUNT]; // split into words, with no shell; NULL for the stock service
    Check check;
    bool sync_test;   // restores the twins from a snapshot before every tick
    uint32_t threads; // 0 means 1
    double deadline;  // seconds that a service may take over a tick; 0 for none
    bool no_recovery;
    Placement placement;
    ClusterNotice *notice; // NULL prints to standard error
    void *notice_context;
    // Takes each line that a service prints; NULL passes them on to standard error.
    void (*output)(const char *label, const char *line);
    // A live service that is not started: world_give_output stands in for it.
    const ServiceInfo *absent[ROLE_COUNT];

    bool remote[ROLE_COUNT];  // wait for this service on TCP
    const char *listen;       // HOST or HOST:PORT; NULL for loopback and any port
    const char *secret_key;   // the orchestrator's key file; with allowed_keys, turns CURVE on
    const char *allowed_keys; // a file with a public key on each line
} ClusterOptions;

// Where the last step's time went, in nanoseconds of CLOCK_MONOTONIC.
typedef struct {
    uint64_t started, finished;
    struct {
        uint64_t sent, received;                // by the orchestrator
        uint64_t started, work, hashing, total; // as the service reports them; 0 if it does not
    } services[ROLE_COUNT];
    uint64_t hashing; // the orchestrator's own checks
    uint64_t bytes;   // sent and received
} StepTiming;

typedef struct Cluster Cluster;
typedef struct World World;

// Starts the services and waits for their hellos. NULL on failure. One process may hold several clusters.
Cluster *cluster_start(const ClusterOptions *options, Error *error);
// Stops the services and frees the cluster and its worlds.
void cluster_stop(Cluster *cluster);

const ServiceInfo *cluster_service(const Cluster *cluster, Role role);
// Whether every service that may have to repeat a tick can give its state and take it back.
bool cluster_has_snapshots(const Cluster *cluster);
// All that the services declare, at their defaults.
const Settings *cluster_settings(const Cluster *cluster);
// Lays the crimes, events and metrics that they declare over `*own`. A world's frame has them already.
bool cluster_add_rules(const Cluster *cluster, OwnRules **own, Error *error);
uint32_t cluster_restarts(const Cluster *cluster);
// The process of a service, or of its twin, as it is now; 0 if there is none on this machine.
int cluster_pid(const Cluster *cluster, Role role, bool twin);
const StepTiming *cluster_timing(const Cluster *cluster);

// Sends the map, while no world is loaded. The city must outlive the worlds.
bool cluster_set_city(Cluster *cluster, const City *city, Error *error);
// Adds a world to the batch; NULL on failure. `setup` must outlive it, and `settings` is copied.
World *cluster_load(Cluster *cluster, const Setup *setup, const Settings *settings, uint64_t seed,
                    Error *error);
bool cluster_unload(Cluster *cluster, World *world, Error *error);

// Steps every world once. An error is EXIT_DESYNC, with the field and both values where they can be
// found, EXIT_SERVICE, or EXIT_INTERRUPTED if a signal came while a service kept it waiting.
bool cluster_step(Cluster *cluster, Error *error);

// Takes every service's tables as they are after the last step, checked against its hashes. The result
// belongs to the world, which recovers from it, and lasts until the next call on the cluster. NULL on
// failure.
const Checkpoint *cluster_checkpoint(Cluster *cluster, World *world, Error *error);
// Puts a loaded world in the checkpoint's state. A service with another fingerprint gets the public
// tables alone; if it refuses them, the error is EXIT_USAGE.
bool cluster_restore(Cluster *cluster, World *world, const Checkpoint *checkpoint, Error *error);

// The keys that are held from the next step on. They are copied.
void world_set_inputs(World *world, const Inputs *inputs);
// All public tables of the last step, checked for sense. They last until the next step or restore.
const Frame *world_frame(const World *world);
const TickHashes *world_hashes(const World *world);
uint32_t world_next_tick(const World *world);

// What a live service made of the last step: its snapshot or, if it has none, its public tables. It lasts as
// long as the frame.
const Bundle *world_live_output(const World *world, Role role);
// Makes the next step use such an output, which it takes over, and not ask the live service.
void world_give_output(World *world, Role role, Bundle *output, uint64_t state_hash);
