// A scenario taken through every call that a run makes.
#include "tests/orchestrator/inputs/scenario/loaded.h"

#include "common/memory.h"

#include <criterion/criterion.h>
#include <string.h>

static const SettingSpec SPECS[] = {
    {"police.sight_reach", "m", "", 80, 0, 1000, 0},         {"police.cool_delay", "s", "", 10, 0, 600, 0},
    {"police.units_one", "count", "", 1, 0, 100, 0},         {"police.arrest_in_car", "flag", "", 0, 0, 1, 0},
    {"police.crimes.punch", "Heat", "", 5, 0, 1000, 0},      {"sim.grip", "m/s2", "", 10, 1, 50, 0},
    {"npc.profiles.ram.daring", "factor", "", 0.5, 0, 1, 0}, {"players.lookout", "m", "", 100, 0, 1000, 0},
};

// Each test runs in a process of its own.
static Loaded *latest(void) {
    static Loaded loaded;
    return &loaded;
}

void loaded_forget(void) {
    Loaded *loaded = latest();
    if (loaded->scenario) {
        scenario_free(loaded->scenario);
        city_free(&loaded->city);
        setup_free(&loaded->setup);
        settings_free(&loaded->settings);
    }
    *loaded = (Loaded){0};
}

Loaded *load_scenario(Scenario *scenario, const Error *error, const char *const *overrides) {
    loaded_forget();
    Loaded *loaded = latest();
    if (!scenario) {
        loaded->error = *error;
        return loaded;
    }
    loaded->scenario = scenario;
    city_init(&loaded->city);
    setup_init(&loaded->setup);
    for (size_t i = 0; i < COUNT_OF(SPECS); i++) {
        settings_add(&loaded->settings, &SPECS[i]);
    }
    bool ok = true;
    for (; ok && overrides && *overrides; overrides++) {
        ok = scenario_override(scenario, *overrides, "--set", &loaded->error);
    }
    loaded->ok = ok && scenario_plan(scenario, &loaded->plan, &loaded->error) &&
                 scenario_settings(scenario, &loaded->settings, &loaded->error) &&
                 scenario_city(scenario, &loaded->city, &loaded->error) &&
                 scenario_setup(scenario, &loaded->city, &loaded->setup, &loaded->error);
    return loaded;
}

Loaded *load_text(const char *text, const char *const *overrides) {
    Error error = {0};
    return load_scenario(scenario_parse(text, strlen(text), "test.yaml", &error), &error, overrides);
}

Loaded *load_file(const char *path, const char *const *overrides) {
    Error error = {0};
    return load_scenario(scenario_open(path, &error), &error, overrides);
}

Loaded *accepted(Loaded *loaded) {
    cr_assert(loaded->ok, "%s", loaded->error.message);
    cr_assert(setup_check(&loaded->setup, &loaded->error), "%s", loaded->error.message);
    return loaded;
}

void refused(const Loaded *loaded, const char *const *parts) {
    cr_assert_not(loaded->ok, "accepted, where the message should hold '%s'", parts[0]);
    cr_assert_eq(loaded->error.code, EXIT_USAGE);
    for (; *parts; parts++) {
        cr_assert(strstr(loaded->error.message, *parts), "'%s' is not in: %s", *parts, loaded->error.message);
    }
}

double setting_of(const Loaded *loaded, const char *name) {
    return settings_find(&loaded->settings, name)->value;
}

static uint64_t mix(uint64_t hash, uint64_t more) {
    return hash_combine((uint64_t[]){hash, more}, 2);
}

uint64_t world_hash(const Loaded *loaded) {
    uint64_t hash = mix(mix(loaded->plan.seed, loaded->plan.ticks), loaded->plan.ends_with_chase);
    for (size_t i = 0; i < CITY_TABLE_COUNT; i++) {
        hash = mix(hash, table_hash(table_at(&loaded->city, &CITY_TABLES[i])));
    }
    for (size_t i = 0; i < SETUP_TABLE_COUNT; i++) {
        hash = mix(hash, table_hash(table_at(&loaded->setup, &SETUP_TABLES[i])));
    }
    for (size_t i = 0; i < loaded->settings.count; i++) {
        hash = mix(hash, block_hash(&loaded->settings.items[i].value, sizeof(double), 1));
    }
    return hash;
}
