// A game's own crimes, events and metrics, from their declaration to every answer.
#include "common/memory.h"
#include "tests/support/brief_chase.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(own_rules, .timeout = 900);

#define DOGS "police=police_with_dogs"
#define STREET                                     \
    "map:\n"                                       \
    "  roads: [{points: [[-900, 0], [900, 0]]}]\n" \
    "  spawns: [[-500, -8]]\n"                     \
    "duration: 3\n"
#define BANK_JOB                                                                                         \
    "crimes: {graffiti: 1, bank_job: {heat: 300, words: robs a <b>bank}}\n"                              \
    "players: [{at: [0, 0], script: [{time: 2, do: crime, kind: bank_job}, {time: 1, do: heat, amount: " \
    "7}]}]\n"
#define HEISTS "metrics:\n  heists: {count: crime, where: {kind: bank_job}}\n  heat: {sum: crime.amount}\n"

static void write_bank(const char *more) {
    char *text = memory_format(STREET BANK_JOB "%s", more);
    scratch_write("bank.yaml", text);
    free(text);
}

static void expect_json(const char *command, const char *condition) {
    Outcome outcome = shell("%s | tee /dev/stderr | jq -se '%s'", command, condition);
    cr_expect_eq(outcome.code, 0, "%s: not %s, in %s", command, condition, outcome.err);
}

static void expect_told(const char *command, int code, const char *words) {
    Outcome outcome = shell("%s 2>&1", command);
    cr_expect(outcome.code == code && contains(outcome.out, words), "%s: exit %d, %s", command, outcome.code,
              outcome.out);
}

Test(own_rules, a_six_star_ladder_with_its_own_crime_and_metric_runs_checks_replays_and_gets_a_verdict) {
    write_bank(HEISTS "expect: heists == 1\n"
                      "police:\n  ladder:\n"
                      "    - {heat: 50, lose: 30, fine: 100, units: 1, crew: 1, profile: tail}\n"
                      "    - {heat: 100, lose: 35, fine: 200, units: 2, crew: 1, profile: ram}\n"
                      "    - {heat: 150, lose: 40, fine: 300, units: 2, crew: 2, profile: shoot}\n"
                      "    - {heat: 200, lose: 45, fine: 400, units: 3, crew: 2, profile: shoot}\n"
                      "    - {heat: 250, lose: 50, fine: 500, units: 4, crew: 2, profile: shoot}\n"
                      "    - {heat: 300, lose: 55, fine: 600, units: 5, crew: 2, profile: shoot}\n");
    expect_told("dragnet run bank.yaml --duration 20 --out run", 0, "player 0 robs a <b>bank: six stars");
    shell_ok("dragnet check run && dragnet replay run");
    expect_json("dragnet ab bank.yaml --b-set crimes.bank_job=60 --metric heat --seeds 30 --jobs 1 --json",
                ".[0] | .verdict == \"lower\" and .metrics.heat.diff == -240");
}

Test(own_rules, a_crime_keeps_its_words_when_a_flag_changes_its_heat) {
    write_bank("");
    expect_told("dragnet run bank.yaml --set crimes.bank_job=60", 0, "player 0 robs a <b>bank: one star");
    expect_told("dragnet run bank.yaml --set 'crimes.bank_job={heat: 60}'", 0, "commits bank_job: one star");
}

Test(own_rules, a_scenarios_crime_and_metrics_reach_every_reader_of_a_stored_run) {
    write_bank(HEISTS);
    expect_json("dragnet run bank.yaml --out run --json", ".[0].metrics | .heists == 1 and .heat == 307");
    shell_ok("rm bank.yaml");
    expect_json("dragnet events run", "map(select(.type == \"crime\").kind) == [\"scripted\", \"bank_job\"]");
    expect_told("sqlite3 run/run.db \"SELECT fields ->> 'kind' FROM events WHERE type = 'crime'\"", 0,
                "bank_job");
    expect_told("sqlite3 run/run.db 'SELECT * FROM metrics'", 0, "heists|1");
    expect_told("dragnet why run --at 2.5", 0, "bank_job");
    expect_json("dragnet replay run --json", ".[0].metrics.heists == 1");
    expect_json("dragnet fork run --at 2.5 --out fork --json",
                ".[0].metrics | .heists == 1 and .heat == 307");
}

Test(own_rules, a_services_declarations_reach_every_reader_too) {
    write_bank("metrics: {dog_speed: {sum: dog.speed, where: {player: 0, speed: 2.5}}}\nexpect: dogs == 3\n");
    expect_told("dragnet run bank.yaml --out run --service " DOGS, 0, "a dog </script>'s after player 0 %s");
    expect_json("dragnet events run", "map(select(.type == \"dog\").speed) == [2.5, 2.5, 2.5]");
    expect_told("sqlite3 run/run.db \"SELECT sum(fields ->> 'speed') FROM events WHERE type = 'dog'\"", 0,
                "7.5");
    expect_told("dragnet why run --at 1", 0, "loitering");
    shell_ok("dragnet check run && ! grep -F \"</script>'s\" run/report.html");
    expect_json("dragnet replay run --json --service " DOGS,
                ".[0].metrics | .dogs == 3 and .loiterers == 3 and .dog_speed == 7.5");
}

Test(own_rules, a_resumed_run_counts_as_a_whole_one) {
    write_bank(HEISTS);
    shell(SHELL_HELPERS "env --default-signal dragnet run bank.yaml --duration 6 --realtime "
                        "--checkpoint-every 0.3 --out cut --service " DOGS " & run=$!\n"
                        "await 'ticking cut'; kill -INT $run; wait $run");
    expect_json("dragnet run --resume cut --json --service " DOGS,
                ".[0].metrics | .dogs == 6 and .heists == 1");
}

Test(own_rules, a_fork_counts_a_new_services_metrics_and_keeps_the_names_of_the_past) {
    write_bank(HEISTS);
    shell_ok("dragnet run bank.yaml --out stock --no-report");
    expect_json("dragnet fork stock --at 1 --out dogs --json --service " DOGS,
                ".[0].metrics | .dogs == 2 and .heists == 1");
    expect_told("dragnet fork dogs --at 2 --parent-service " DOGS " --service '" DOGS " renamed'", 2,
                "holds the crime 'loitering', in whose place a service now declares 'idling'");
}

Test(own_rules, every_arm_of_a_study_counts_what_one_arm_declares) {
    write_bank("metrics: {dog_speed: {sum: dog.speed}}\n");
    expect_json("dragnet ab bank.yaml --b-service " DOGS " --metric dogs --seeds 30 --jobs 1 --out ab --json",
                ".[0] | .verdict == \"higher\" and .metrics.dogs.a == 0 and .metrics.dog_speed.b == 7.5");
    expect_told("dragnet report ab", 0, "B's dogs is higher");
    expect_told("head -1 ab/runs.csv", 0, "\"dog_speed\",\"dogs\",\"loiterers\"");
    shell_ok("dragnet ab bank.yaml --b-service " DOGS " --show 1 --out ab");
    expect_told("dragnet ab bank.yaml --b-service " DOGS " --metric dgos", 2, "did you mean 'dogs'");
}

Test(own_rules, sweep_gate_and_tune_take_declared_metrics) {
    write_bank(HEISTS);
    expect_json(
        "dragnet sweep bank.yaml --vary crimes.bank_job=100,200 --target heat=200..210 --seeds 3 --jobs 1 "
        "--json",
        ".[0].target | .cell == 1 and .confirmed");
    scratch_write("suite.yaml",
                  "seeds: 20\ncases: [{name: bank, scenario: bank.yaml, expect: [heists == 1]}]\n");
    expect_json("dragnet gate suite.yaml --jobs 1 --json", ".[0].pass");
    expect_json("dragnet tune suite.yaml --vary police.sight_reach=40..90 --jobs 1 --json", ".[0].met");
    scratch_write("suite.yaml", "cases:\n  - {name: bank, scenario: bank.yaml, expect: [hiests == 1]}\n");
    expect_told("dragnet gate suite.yaml", 2,
                "suite.yaml:2: expect: there is no metric 'hiests'; did you mean 'heists'");
}

Test(own_rules, a_bad_declaration_is_refused_with_its_file_line_and_key) {
    static const char *const CASES[][2] = {
        {"crimes: {job: -1}", ":5: crimes.job: "},
        {"crimes: {kill: 5}", ":5: crimes.kill: 'kill' is built in"},
        {"crimes: {'=job': 5}", ":5: crimes.=job: '=job' is no name"},
        {"crimes: {job: 5, JOB: 6}", "'JOB' is declared twice"},
        {"crimes: {job: {words: robs}}", "'heat'"},
        {"crimes: {job: 5}\nplayers: [{script: [{do: crime, kind: jbo}]}]",
         ":6: kind: 'jbo' is not one of the scenario's `crimes`; did you mean 'job'"},
        {"metrics:\n  m: {count: crim}",
         ":6: metrics.m.count: there is no event 'crim'; did you mean 'crime'"},
        {"metrics:\n  m: {sum: crime.amont}",
         ":6: metrics.m.sum: `crime` has no field 'amont' to add up; did you mean"},
        {"metrics:\n  m: {sum: crime.kind}", "cannot be added up"},
        {"metrics:\n  m: {count: crime, sum: crime.amount}", "either `count: EVENT` or"},
        {"metrics:\n  m:\n    count: crime\n    where: {kind: speding}",
         ":8: metrics.m.where.kind: `crime` has no kind 'speding'; did you mean 'speeding'"},
        {"metrics:\n  m: {count: crime, where: {seen: maybe}}", "expected true or false"},
        {"metrics:\n  arrests: {count: arrest}", ":6: metrics.arrests: 'arrests' is a built-in metric"},
        {"metrics: {heists: {count: crime}}\nexpect: hiests > 0",
         ":6: expect: there is no metric 'hiests'; did you mean"},
    };
    for (size_t index = 0; index < COUNT_OF(CASES); index++) {
        char *text = memory_format(STREET "%s\n", CASES[index][0]);
        scratch_write("bad.yaml", text);
        free(text);
        expect_told("dragnet run bad.yaml --check chain --out never", 2, CASES[index][1]);
    }
    shell_ok("test ! -e never");
    write_bank("");
    expect_told("dragnet run bank.yaml --set crimes.bank_jb=5", 2, "did you mean 'bank_job'");
}

Test(own_rules, a_service_that_misuses_its_declarations_is_caught) {
    write_bank("");
    expect_told("dragnet run bank.yaml --service '" DOGS " bad_name'", 4, "it declares a bad event, '=dog'");
    expect_told("dragnet run bank.yaml --service '" DOGS " undeclared'", 4, "impossible type");
    expect_told("dragnet run bank.yaml --service '" DOGS " mistyped'", 2,
                "the police service's metric dogs: there is no event 'dgo'; did you mean 'dog'");
    shell_ok("dragnet run bank.yaml --no-report --out run --service '" DOGS " invents'");
    expect_told("dragnet check run", 1, "graffiti is charged with no such act");
}
