// Each limit, met through the command line under a cap on memory. Those of map files are in
// tests/orchestrator/inputs/maps.
#include "tests/support/small_run.h"

#include <criterion/criterion.h>

TestSuite(limits, .timeout = 600);

// A sanitizer reserves more address space than any cap allows.
#ifdef DRAGNET_SANITIZED
#define CAP ""
#else
#define CAP "ulimit -v 700000; "
#endif

static Outcome run_on_output_of(const char *command) {
    return shell("(%s) >bad.yaml; " CAP "dragnet run bad.yaml --duration 1", command);
}

Test(limits, a_scenario_past_one_is_refused_in_bounded_memory) {
    const char *const cases[][2] = {
        {"truncate -s 1G bad.yaml", "16 MiB"},
        {"head -c 8M /dev/zero | tr '\\0' '['", "16 deep"},
        {"yes - | head -n 1000000 | tr '\\n' ' '", "16 deep"},
        {"echo 'players: [&p {script: [&s {do: stop}'; yes ', *s' | head -n 100000; echo ']}';"
         "yes ', *p' | head -n 4000; echo ']'",
         "aliases expand past the limit"},
        {"echo 'players: [{count: 2000000000}]'", "4,096 players"},
        {"echo '{city: {size: 64000}, traffic: {cars: 1000001}}'", "1,000,000 bodies"},
        {"echo 'traffic: {cars: 900000}'", "more than the roads hold"},
        {"echo 'map: {roads: [{points: [[0, 0], [900000, 0]]}]}'", "64 km"},
        {"echo 'map: {roads: ['; seq -f '{points: [[0, 0], [2000, %g]]},' 0 40 4000; echo ']}'",
         "101 roads meet at (0, 0); the limit is 100"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        EXPECT_FAILURE(run_on_output_of(cases[i][0]), 2, cases[i][1]);
    }
}
