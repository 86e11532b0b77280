// Services that die, hang or dawdle, and an orchestrator that is killed.
#include "common/base/ids.h"
#include "common/memory.h"
#include "common/random.h"
#include "tests/support/small_run.h"
#include "tests/support/trials.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

TestSuite(recovery, .timeout = 3600);

Test(recovery, a_service_that_always_dies_on_one_tick_ends_the_run_with_its_last_words) {
    EXPECT_FAILURE(small_run("--service 'police=faulty police exit@40' --out run"), 4, "3 failures",
                   "police service", "exited with code 7 during tick 40", "my sirens are broken");
    cr_expect_str_eq(shell_ok("dragnet hashes run | wc -l"), "40\n");
    EXPECT_FAILURE(shell("dragnet replay run --service 'police=faulty police exit@40'"), 4, "tick 40");
}

Test(recovery, a_program_that_is_no_service_is_named_at_start_up) {
    EXPECT_FAILURE(small_run("--service 'npc=sh -c \"echo no such module; exit 1\"'"), 4, "npc service",
                   "start-up", "no such module");
}

Test(recovery, the_deadline_names_a_stopped_service_and_a_spinning_one) {
    EXPECT_FAILURE(
        small_run("--check chain --deadline 0.5 --no-recovery --service 'sim=faulty sim freeze@9'"), 4,
        "sim service missed its deadline of 0.5 s during tick 9");
    EXPECT_FAILURE(small_run("--check chain --deadline 0.5 --no-recovery --service 'npc=faulty npc spin@9'"),
                   4, "npc service missed its deadline of 0.5 s during tick 9");
}

Test(recovery, a_slow_service_inside_the_deadline_is_left_alone) {
    Outcome slow =
        small_run("--duration 2 --deadline 0.9 --service 'police=faulty police slow@9 slow@10 slow@11'");
    cr_assert_str_empty(slow.err);
    cr_assert_str_eq(DIGEST_IN(slow.out), DIGEST_IN(small_run("--duration 2").out));
}

Test(recovery, without_snapshots_it_is_off_and_says_so) {
    EXPECT_FAILURE(small_run("--check chain --service 'sim=faulty sim no-snapshots@hello kill!@30'"), 4,
                   "recovery and fork are off", "sim service died of signal 9");
}

Test(recovery, a_service_with_hidden_state_is_not_recovered_in_silence) {
    EXPECT_FAILURE(
        small_run(
            "--check chain --service 'police=faulty police global@5' --service 'npc=faulty npc kill!@30'"),
        3, "tick 5 in the police service", "outside its tables");
}

// One run's faults: a kill or a freeze in a random phase and, to reach a recovery's own phases, one before
// it.
static char *chaos_flags(uint32_t trial) {
    static const char *const PHASES[] = {"hello", "welcome", "city",     "load",    "tick",
                                         "tick",  "tick",    "snapshot", "restore", "stop"};
    static const char *const KINDS[] = {"kill", "freeze", "kill-late", "freeze-late", "kill-after"};
    const char *role = role_name((trial + trial / COUNT_OF(PHASES) / 2) % ROLE_COUNT),
               *phase = PHASES[trial % COUNT_OF(PHASES)];
    // A stop has no reply to be late with.
    const char *kind = KINDS[random_below(1, 0, trial, 0, phase[1] == 't' ? 2 : COUNT_OF(KINDS))];
    char tick[16];
    snprintf(tick, sizeof tick, "%u", random_below(1, 1, trial, 0, 1190));
    return memory_format("--deadline 1 --check %s --service '%s=faulty %s %s!@%s%s'",
                         random_below(1, 2, trial, 0, 3) ? "chain" : "twin", role, role, kind,
                         phase[0] == 't' ? tick : phase, phase[0] == 'r' ? " kill!@1195" : "");
}

// DRAGNET_CHAOS sets the count of runs. Frozen services use no core, so ten runs go at once.
Test(recovery, kills_and_freezes_in_every_phase_leave_the_run_as_it_would_have_been) {
    const char *asked = getenv("DRAGNET_CHAOS");
    uint32_t trials = asked ? (uint32_t)strtoul(asked, NULL, 10) : TRIALS(20, 10);
    Outcome calm = small_run("--out calm");
    FILE *script = fopen(scratch_path("chaos.sh"), "w");
    for (uint32_t trial = 0; trial < trials; trial++) {
        char *flags = chaos_flags(trial);
        fprintf(script, "(mkdir %u; cd %u; dragnet run ../small.yaml --json --out run %s >out 2>err) &\n%s",
                trial, trial, flags, trial % 10 == 9 ? "wait\n" : "");
        free(flags);
    }
    fputs("wait\n", script);
    fclose(script);
    shell_ok("sh chaos.sh; for part in events hashes trace; do dragnet $part calm; done >calm.txt");
    for (uint32_t trial = 0; trial < trials; trial++) {
        char *flags = chaos_flags(trial);
        Outcome outcome = shell("cd %u; cat out; cat err >&2; ls | grep -q '!@' && for part in events hashes "
                                "trace; do dragnet $part run; done | cmp -s - ../calm.txt",
                                trial);
        cr_assert_eq(outcome.code, 0, "%s: the fault must strike, and nothing be lost or stored twice: %s",
                     flags, outcome.err);
        cr_assert_str_eq(DIGEST_IN(outcome.out), DIGEST_IN(calm.out), "%s", flags);
        cr_assert(contains(flags, "@stop") || contains(outcome.err, "restarted"),
                  "%s: the run must say what happened", flags);
        free(flags);
    }
}

static void expect_nothing_left_after(const char *signal, int code) {
    small_scenario();
    // One service is behind a wrapper, and one is stopped: neither would notice by itself.
    Outcome outcome =
        shell(SHELL_HELPERS
              "mkdir tmp; TMPDIR=$PWD/tmp env --default-signal dragnet run small.yaml --realtime --duration "
              "600 --out run "
              "--service 'npc=sh -c \"dragnet-npc; true\"' >/dev/null & run=$!\n"
              "await 'ticking run'; children=$(pgrep -d, -P $run); all=\"$(pgrep -P $run,$children)\"\n"
              "[ $(echo $all | wc -w) = 10 ] || exit 98\n"
              "kill -STOP ${children%%%%,*}; kill -%s $run; wait $run; code=$?\n"
              "for pid in $all; do await \"! alive $pid\"; done\n"
              "[ -z \"$(ls tmp)\" ] && ticking run && exit $code",
              signal);
    cr_expect_eq(outcome.code, code, "exit %d: %s", outcome.code, outcome.err);
    cr_expect_eq(small_run("--duration 1").code, 0);
}

// On one core the service gets in first, before the orchestrator has come back from starting it.
Test(recovery, a_kill_as_a_service_starts_leaves_no_process) {
    scratch_write("sim.sh", "echo $$ >>started; kill -KILL $PPID; exec sleep 150\n");
    shell_ok(SHELL_HELPERS
             "core=$(ps -o psr= -p $$ | tr -d ' ')\n"
             "for trial in $(seq 20); do taskset -c $core chrt --batch 0 dragnet settings --service 'sim=sh "
             "sim.sh'; done\n"
             "[ $(wc -l <started) = 20 ] && for pid in $(cat started); do await \"! alive $pid\"; done");
}

Test(recovery, sigint_leaves_no_process_and_keeps_what_ran) {
    expect_nothing_left_after("INT", 130);
}

Test(recovery, sigterm_leaves_no_process_and_keeps_what_ran) {
    expect_nothing_left_after("TERM", 130);
}

Test(recovery, sigkill_leaves_no_process_and_keeps_what_ran) {
    expect_nothing_left_after("KILL", 128 + 9);
}
