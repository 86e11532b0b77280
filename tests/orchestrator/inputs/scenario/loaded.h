// A scenario taken through every call that a run makes, with a few settings standing in for the services'.
#pragma once

#include "orchestrator/inputs/scenario/scenario.h"

typedef struct {
    bool ok;
    Error error;
    Scenario *scenario;
    ScenarioPlan plan;
    City city;
    Setup setup;
    Settings settings;
} Loaded;

// Takes the scenario, which is NULL if it failed to open with `error`. `overrides` ends with NULL, or is
// NULL. The result lasts until the next call, or until `loaded_forget`.
Loaded *load_scenario(Scenario *scenario, const Error *error, const char *const *overrides);
Loaded *load_text(const char *text, const char *const *overrides);
Loaded *load_file(const char *path, const char *const *overrides);
void loaded_forget(void);

#define SETS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Fails the test unless it loaded.
Loaded *accepted(Loaded *loaded);
// Fails the test unless it was refused as bad input, with a message that holds each part.
void refused(const Loaded *loaded, const char *const *parts);
#define SAYING(...) SETS(__VA_ARGS__)

double setting_of(const Loaded *loaded, const char *name);
// Of the city, the setup, the settings and the plan.
uint64_t world_hash(const Loaded *loaded);
