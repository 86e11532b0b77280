// What holds for every flag of every command. The flags are read from the help, so a new one is tested too.
#include "orchestrator/cli/commands.h"
#include "tests/support/brief_chase.h"

#include <stdio.h>
#include <string.h>

TestSuite(flags, .timeout = 600);

typedef void FlagCheck(const char *command, const char *flag, const char *argument, bool repeatable);

// Calls `check` for each flag that takes a value, and counts them.
static unsigned visit_flags_of(const char *command, FlagCheck *check) {
    const char *lines = shell_ok("ARGP_HELP_FMT=rmargin=1000,opt-doc-col=60 dragnet %s --help | "
                                 "sed -n 's/^      --\\([a-z-]*\\)=/\\1 /p'",
                                 command);
    unsigned count = 0;
    char flag[64], argument[64], help[1000];
    for (int used = 0; sscanf(lines, "%63s %63s %999[^\n]%n", flag, argument, help, &used) == 3;
         lines += used) {
        check(command, flag, argument, contains(help, "repeatable"));
        count++;
    }
    return count;
}

static void visit_flags(FlagCheck *check) {
    unsigned count = 0;
#define VISIT(name, summary) count += visit_flags_of(#name, check);
    COMMANDS(VISIT)
    cr_assert_gt(count, 100);
}

static void give_twice(const char *command, const char *flag, const char *argument, bool repeatable) {
    (void)argument;
    // The help ends the command before it does anything, if both values are taken.
    int value = strcmp(flag, "budget") == 0 ? 256 : 2;
    Outcome outcome = shell("dragnet %s --%s=%d --%s=%d --help", command, flag, value, flag, value);
    cr_expect(repeatable ? outcome.code == 0 : outcome.code == 2 && contains(outcome.err, "given twice"),
              "%s --%s: %d: %s", command, flag, outcome.code, outcome.err);
}

Test(flags, a_second_value_is_refused_unless_the_flag_is_repeatable) {
    visit_flags(give_twice);
}

Test(flags, a_role_takes_one_service_and_the_last_override_wins) {
    EXPECT_FAILURE(shell("dragnet run --service police=a --service POLICE=b"), 2, "twice for police");
    brief_chase_scenario();
    EXPECT_JSON("dragnet run chase.yaml --duration 0.1 --set seed=5 --seed 6 --json", ".[0].seed == 6");
    EXPECT_JSON("dragnet run chase.yaml --duration 0.1 --seed 6 --set seed=5 --json", ".[0].seed == 5");
}

// Each is a command that would write to the path that follows it.
static const char *const OUTPUTS[] = {
    "map in/scene.yaml --svg",
    "load in/scene.yaml --profile",
    "load in/scene.yaml --out",
    "run in/scene.yaml --out",
    "replay in/run --out",
    "fork in/run --at 0.1 --out",
    "ab in/scene.yaml --b-set police.sight_reach=9 --out",
    "sweep in/scene.yaml --vary police.sight_reach=8,9 --out",
    "gate in/suite.yaml --out",
    "gate in/suite.yaml --junit",
    "tune in/suite.yaml --vary police.sight_reach=8..90 --out",
    "tune in/suite.yaml --vary police.sight_reach=8..90 --junit",
    "probe in/scene.yaml --out",
    "serve in/scene.yaml --out",
};

static void expect_listed(const char *command, const char *flag, const char *argument, bool repeatable) {
    (void)repeatable;
    static const char READ_ONLY[] =
        " allowed-keys secret-key client-allowed-keys client-secret-key task baseline ";
    char word[80], end[80];
    snprintf(word, sizeof word, " %s ", flag);
    snprintf(end, sizeof end, " --%s", flag);
    bool listed =
        contains(READ_ONLY, word) || (strcmp(argument, "FILE") != 0 && strcmp(argument, "DIR") != 0);
    for (size_t index = 0; index < sizeof OUTPUTS / sizeof *OUTPUTS; index++) {
        listed |= strncmp(OUTPUTS[index], command, strlen(command)) == 0 && contains(OUTPUTS[index], end);
    }
    cr_expect(listed, "%s --%s names a path: add it to OUTPUTS, or to READ_ONLY", command, flag);
}

Test(flags, no_output_replaces_an_input_or_a_stored_result) {
    visit_flags(expect_listed);
    shell_ok(
        "mkdir in && cd in && cp \"$DRAGNET_SOURCE/tests/fuzz/seeds/hamlet.osm\" map.osm\n"
        "echo 'roads: [{points: [[0, 0], [400, 0]]}]' >drawn.yaml && echo 'import dragnet' >service.py\n"
        "echo '{map: map.osm, duration: 0.5, players: [{bot: idle}]}' >scene.yaml && dragnet keygen\n"
        "echo '{scenario: scene.yaml, seeds: 2, cases: [{name: a, expect: chases == 0}]}' >suite.yaml\n"
        "ln -s scene.yaml link && ln scene.yaml hard && dragnet run scene.yaml --out run &&\n"
        "dragnet ab scene.yaml --seeds 2 --jobs 1 --b-set police.sight_reach=7 --out ab &&\n"
        "dragnet load scene.yaml --players 1 --cars 1 --pedestrians 0 --hold 0.1 --warm-up 0 --out load\n"
        "cd .. && cp -a in before");
    for (size_t index = 0; index < sizeof OUTPUTS / sizeof *OUTPUTS; index++) {
        const char *taken = shell_ok(
            "for path in $(find in ! -type d) in in/run; do\n"
            "    dragnet %s $path >/dev/null 2>said; [ $? = 2 ] && grep -qF $path said || echo $path\n"
            "done; diff -r before in",
            OUTPUTS[index]);
        cr_expect_str_empty(taken, "%s took %s", OUTPUTS[index], taken);
    }
}
