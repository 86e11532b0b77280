// What a service is: its tables, its settings and its tick. The shell does the protocol and the hashes.
#pragma once

#include "common/model/declarations.h"
#include "common/model/frame.h"
#include "common/model/settings.h"

// A service keeps each world in a struct of its own, `world_size` bytes, which the shell zeroes and
// fills with empty tables and the settings. All that it remembers must be in those tables. Anything
// else in the struct is a cache: a restored world starts with none, and must give the same hashes.
typedef struct {
    Role role;
    const char *name;
    uint32_t behaviour; // raise it whenever the same inputs would give other hashes
    TableSet reads;

    size_t world_size;
    // One that has the name of a public table of the role is published each tick. The shell empties
    // `events` and `requests` before each tick.
    const TableSlot *tables;
    size_t table_count;
    const SettingGroup *settings;
    size_t setting_count;

    void (*tick)(void *world, const Frame *frame);

    // The rest may be NULL.
    // What all worlds on a city share, such as lanes or scratch memory. Worlds tick one at a time.
    void *(*open_city)(const City *city);
    void (*close_city)(void *shared);
    // Sets up and frees a world's caches. They leave the tables alone: a first tick fills those.
    void (*open_world)(void *world, void *shared);
    void (*close_world)(void *world);
    // Makes the private tables fit public ones that were restored from another implementation.
    // The frame has no tables. Without this, the service refuses such a fork.
    void (*adopt)(void *world, const Frame *frame);

    // It takes input from outside the cluster, such as a game's clients or a clock. Its tables are then
    // logged each tick, and it is never asked to run one again.
    bool live;
    // Reads the settings that no group can name, such as the rows that a scenario adds. It allocates nothing.
    void (*read_settings)(void *world, const Settings *settings);

    Declarations declares; // crimes, events and metrics of its own
    bool keeps_settings;   // the list that `read_settings` is given must last as long as the world
} Service;

// Serves the orchestrator named in the environment until told to stop. Returns the exit code.
int service_main(const Service *service, int argc, char **argv);

// The stock services.
extern const Service SIM_SERVICE, POLICE_SERVICE, NPC_SERVICE, PLAYERS_SERVICE;
