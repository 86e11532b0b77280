// Fuzzes scenarios with their drawn maps, scripts and settings, up to what a cluster would load.
#include "common/service/service.h"
#include "orchestrator/inputs/scenario/scenario.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static bool read_settings(Scenario *scenario, Error *error) {
    const Service *const services[] = {&SIM_SERVICE, &POLICE_SERVICE, &NPC_SERVICE, &PLAYERS_SERVICE};
    Settings settings = {0};
    for (int index = 0; index < ROLE_COUNT; index++) {
        for (size_t group = 0; group < services[index]->setting_count; group++) {
            settings_add_group(&settings, &services[index]->settings[group]);
        }
    }
    bool ok = scenario_settings(scenario, &settings, error);
    settings_free(&settings);
    return ok;
}

// The linker sends this call here (mk/fuzz.mk). A large city is no fault, only slow.
// NOLINTBEGIN(bugprone-reserved-identifier)
void __real_generate_city(Draft *draft, float size, uint64_t seed);
void __wrap_generate_city(Draft *draft, float size, uint64_t seed);
void __wrap_generate_city(Draft *draft, float size, uint64_t seed) {
    __real_generate_city(draft, size < 400 ? size : 400, seed);
}
// NOLINTEND(bugprone-reserved-identifier)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // With neither, a map's path stays in the working folder.
    if (memchr(data, '/', size) || memchr(data, '\\', size)) {
        return 0;
    }
    Error error = {0};
    ScenarioPlan plan;
    City city = {0};
    Setup setup = {0};
    Scenario *scenario = scenario_parse((const char *)data, size, "fuzz.yaml", &error);
    if (!scenario || !scenario_plan(scenario, &plan, &error) || !read_settings(scenario, &error) ||
        !scenario_city(scenario, &city, &error) || !scenario_setup(scenario, &city, &setup, &error)) {
        fuzz_expect_refusal(&error);
    }
    setup_free(&setup);
    city_free(&city);
    scenario_free(scenario);
    return 0;
}
