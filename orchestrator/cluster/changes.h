// Changing and repairing a cluster between two steps, while its worlds go on. All need snapshots.
#pragma once

#include "orchestrator/cluster/cluster.h"

// Gives every world these settings from the next step on.
bool cluster_change_settings(Cluster *cluster, const Settings *settings, Error *error);

// Services beside the four. Their failures never fail a call on the cluster.
typedef enum {
    EXTRA_SHADOW,    // gets the inputs of its role; its outputs are compared, and not used
    EXTRA_SUCCESSOR, // is being made ready for cluster_swap
    EXTRA_STANDBY,   // was last swapped out
    EXTRA_COUNT
} ExtraKind;

typedef enum { EXTRA_NONE, EXTRA_STARTING, EXTRA_READY, EXTRA_FAILED } ExtraState;

// Starts a shadow or a successor, in place of any that there is, and does not wait for it. A NULL command is
// the stock service.
bool cluster_start_extra(Cluster *cluster, ExtraKind kind, Role role, const char *command, Error *error);
// Takes its start as far as it goes without waiting. It is EXTRA_FAILED once, with the cause, and then gone.
ExtraState cluster_tend_extra(Cluster *cluster, ExtraKind kind, Error *error);
void cluster_end_extra(Cluster *cluster, ExtraKind kind);
// The command of a role's service as it is now; NULL for the stock one.
const char *cluster_command(const Cluster *cluster, Role role);

// The successor, which is ready, takes over every world, and is tried for a tick. If it passes, `settings`,
// which are the worlds', gain its own; if not, the old service goes on, and `refusal` says why (otherwise its
// code is EXIT_DONE). False only if the cluster has failed.
bool cluster_swap(Cluster *cluster, Settings *settings, Error *refusal, Error *error);

// Where a shadow's public tables were not those of the service. It is then given that one's state, so each
// tick is a comparison of its own.
typedef struct {
    Role role;
    const char *name;
    uint64_t ticks, differing_ticks; // of all worlds
    uint64_t by_table[PUBLIC_COUNT];
    struct ShadowDifference {
        uint64_t seed; // of its world
        uint32_t tick;
        Difference cell; // `a` is the service's value, and `b` the shadow's
    } first, last;
} ShadowReport;

// Of the latest shadow, even one that has ended; NULL if none has been ready.
const ShadowReport *cluster_shadow_report(const Cluster *cluster);

// The repairs, after a call that failed with EXIT_SERVICE or EXIT_DESYNC.

// The role of the standby if the failure was its successor's, or else ROLE_COUNT.
Role cluster_failed_successor(const Cluster *cluster);
// The standby takes over again. `settings` are as for cluster_swap.
bool cluster_swap_back(Cluster *cluster, Settings *settings, Error *error);
// Tries each world's next tick by itself, and makes the cluster fit to go on with those that pass. If all do
// and `must_blame` is set, the slowest is at fault. Unload each that has a fault before anything else.
bool cluster_find_faults(Cluster *cluster, bool must_blame, Error *error);
// What went wrong in it, or NULL.
const char *world_fault(const World *world);

// The crimes, events and metrics that an extra which is ready declares.
const OwnRules *cluster_extra_rules(Cluster *cluster, ExtraKind kind);
