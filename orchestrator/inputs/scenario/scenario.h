// Scenarios: a YAML file or a built-in name, with overrides, made into what a cluster loads.
// Every error is EXIT_USAGE, and names the file, line and key, or the flag.
#pragma once

#include "common/city/city.h"
#include "common/model/settings.h"
#include "common/model/setup.h"
#include "orchestrator/inputs/maps/draft.h"

typedef struct Scenario Scenario;

enum { MOST_LAPS = 1000 }; // of a script's `go`

// What concerns the run rather than the world. The texts belong to the scenario.
typedef struct {
    const char *name;
    const char *other_map; // the name of a map file that a flag put in place of the scenario's own, or NULL
    uint64_t seed;
    uint32_t ticks;
    bool ends_with_chase;
    const char *const *expectations;       // such as "arrests >= 1"
    const char *const *expectation_places; // where each was written, such as "chase.yaml:12", for messages
    size_t expectation_count;
} ScenarioPlan;

// Both give NULL on failure. `label` names the text in messages.
Scenario *scenario_open(const char *name_or_path, Error *error);
Scenario *scenario_parse(const char *text, size_t size, const char *label, Error *error);
// For its map alone: also takes `city`, an OpenStreetMap file or a drawn map's file.
Scenario *scenario_open_map(const char *name_or_path, Error *error);
// A copy, overrides included, that takes overrides of its own and may outlive the original. It is cheap.
Scenario *scenario_copy(Scenario *scenario);
void scenario_free(Scenario *scenario);

// The text of a built-in scenario; NULL, with the cause, if there is none of this name.
const char *scenario_builtin(const char *name, Error *error);

// Applies KEY=VALUE, for any key of a scenario (`seed`, `map`, `players.0.skill`) or any setting.
// `origin` is the flag that gave it, for messages. A bad value is reported by the call that reads it.
bool scenario_override(Scenario *scenario, const char *assignment, const char *origin, Error *error);

// Also checks every key but the settings and the map's contents, so call it first.
bool scenario_plan(Scenario *scenario, ScenarioPlan *plan, Error *error);
// Makes and opens the city, which the caller frees (after a failure it is empty). Warnings go to standard
// error.
bool scenario_city(Scenario *scenario, City *city, Error *error);
// The same, and also says what an import left out.
bool scenario_survey(Scenario *scenario, City *city, LeftOut *left_out, Error *error);
// The size of its generated city; 0 if it has another map. Call scenario_plan first.
float scenario_generated_size(Scenario *scenario);
// Whether both give the same city, so that one will do for both.
bool scenario_same_map(const Scenario *a, const Scenario *b);
// Makes the setup, which the caller frees. Unless `city` is NULL, a built-in scenario's counts are lowered to
// suit it, with a note on standard error, and the user's own are refused if they do not fit.
bool scenario_setup(Scenario *scenario, const City *city, Setup *setup, Error *error);
// Writes the values that the scenario gives into `settings`, which holds all that the services declare.
bool scenario_settings(Scenario *scenario, Settings *settings, Error *error);
// Warns on standard error of what shows only when the three are put together: no road on which a police
// car could appear. Call it once.
void scenario_warn(const City *city, const Setup *setup, const Settings *settings);

// Applies each KEY=VALUE to `settings` with no scenario, so KEY must be a setting.
bool settings_assign(Settings *settings, const char *const *assignments, size_t count, const char *origin,
                     Error *error);
