// What the files that read a scenario share.
#pragma once

#include "orchestrator/inputs/scenario/fit.h"
#include "orchestrator/inputs/scenario/scenario.h"
#include "orchestrator/inputs/scenario/values.h"

// A setting that a flag gave. The list runs from the last to the first.
typedef struct Override Override;
struct Override {
    const Override *earlier;
    const char *name;
    Node value;
};

struct Scenario {
    Document *document;
    const char *name;
    Node root;
    const Override *overrides;
    uint32_t flag_rank; // of the flags that it takes from now on
    Counts *last_fit;   // shared with its copies, so that the arms of an experiment tell of one fit once
};

#define SCENARIO_KEYS(X) \
    X(map)               \
    X(city)              \
    X(driving_side)      \
    X(seed)              \
    X(duration)          \
    X(end)               \
    X(tick_rate)         \
    X(traffic)           \
    X(players)           \
    X(posts)             \
    X(expect)            \
    X(crimes)            \
    X(metrics)           \
    X(police)            \
    X(sim)               \
    X(npc)               \
    X(settings)

// The value of each key of the scenario, or NULL.
#define SECTION_MEMBER(key) const Node *key;
typedef struct {
    SCENARIO_KEYS(SECTION_MEMBER)
} Sections;

// `what` names the kind of file in messages. NULL on failure.
Scenario *scenario_read(const char *path, const char *what, size_t most_bytes, Error *error);
bool scenario_sections(const Scenario *scenario, Sections *sections, Error *error);
// Whether the key describes the world or the run: `seed`, `traffic.cars` or `players.0.skill`.
bool is_world_key(const char *key);
// Whether it holds settings: `police`, `sim.grip`, `players.lookout` or `settings`.
bool is_settings_key(const char *key);

// The longest run, and so the latest moment in a script: thirty days.
#define MAX_SECONDS 2592000.0
#define MAX_SPEED 200.0
#define MAX_SCRIPTED_HEAT 1e6

static inline uint32_t ticks_in(double seconds, uint32_t tick_rate) {
    return (uint32_t)floor(seconds * tick_rate + 0.5);
}

// Checks the keys that choose the map, without opening it.
bool check_map_keys(const Sections *sections, Error *error);
// Adds a drawn map to the draft.
bool read_drawn_map(const Node *map, Draft *draft, Error *error);
// Fills an empty setup and, unless `city` is NULL, fits the built-in counts to it and checks the user's.
bool read_setup(const Sections *sections, const City *city, Setup *setup, Error *error);
// Reads `crimes` and `metrics`, before any script.
bool read_own_rules(const Sections *sections, Setup *setup, Error *error);
bool read_crime_kind(const Node *node, const Setup *setup, uint8_t *kind, Error *error);
// Adds the steps of a script, which may be NULL, in order of time.
bool read_script(const Node *script, Setup *setup, Error *error);
// Sets the key at a dotted path, such as `players.0.skill`, in new copies of the nodes on the way to it.
bool scenario_put(Scenario *scenario, const char *path, Node value, Error *error);
// Gives a key or a setting its value, over the file's. The name and the value must outlive the scenario.
bool scenario_assign(Scenario *scenario, const char *name, Node value, Error *error);
// Splits KEY=VALUE into a name and a node of the document.
bool read_assignment(Document *document, const char *assignment, const char *origin, uint32_t rank,
                     Override *override, Error *error);

// Refuses `node`, a key that `decider` leaves with no effect, unless `decider` came in a later layer of
// flags and so replaces it: `--map` does that to a file's `city`. `node` may be NULL.
bool expect_replaced(const Node *node, const char *key, const Node *decider, const char *reason,
                     Error *error);
