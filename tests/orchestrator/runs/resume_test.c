// Runs that are cut short, and `run --resume`.
#include "tests/support/brief_chase.h"

TestSuite(resume, .timeout = 600);

static void expect_resumes_as_whole(void) {
    shell_ok("dragnet replay cut && dragnet report cut");
    EXPECT_JSON("{ dragnet run --resume cut --json; dragnet replay whole --json; }",
                "map({digest, ticks, metrics, bodies, hashes_checked}) | .[0] == .[1]");
    shell_ok("for run in whole cut; do for part in events hashes trace; do dragnet $part $run; done "
             ">$run.txt; done; cmp whole.txt cut.txt");
    cr_expect_str_eq(shell_ok("ls cut"), "report.html\nrun.db\n");
}

static Outcome cut_by(const char *signal) {
    brief_chase("whole", "");
    return shell(SHELL_HELPERS "env --default-signal dragnet run chase.yaml --check chain --realtime "
                               "--checkpoint-every 0.3 --json --out cut & run=$!\n"
                               "await 'ticking cut'; kill -%s $run; wait $run",
                 signal);
}

Test(resume, after_ctrl_c) {
    Outcome outcome = cut_by("INT");
    EXPECT_FAILURE(outcome, 130, "dragnet run --resume cut");
    cr_expect(contains(outcome.out, "\"state\": \"interrupted\""), "%s", outcome.out);
    expect_resumes_as_whole();
}

Test(resume, after_sigkill) {
    cr_assert_eq(cut_by("KILL").code, 128 + 9);
    expect_resumes_as_whole();
}

// A limit on the size of files stands in for the disk. The pace makes sure that some ticks are committed
// first.
Test(resume, after_a_full_disk) {
    brief_chase("whole", "");
    EXPECT_FAILURE(shell("prlimit --fsize=900000 dragnet run chase.yaml --check chain --realtime --out cut"),
                   5, "cannot write cut/run.db", "--resume cut");
    EXPECT_JSON("dragnet hashes cut", "length > 0 and length < 180");
    expect_resumes_as_whole();
}

Test(resume, the_command_that_is_advised_can_be_pasted) {
    brief_chase("whole", "");
    EXPECT_FAILURE(shell("prlimit --fsize=900000 dragnet run chase.yaml --check chain --realtime "
                         "--service 'police=env dragnet-police' --out 'cut short' 2>said; code=$?; cat said "
                         ">&2; exit $code"),
                   5, "--resume 'cut short' --service 'police=env dragnet-police'");
    shell_ok("sed -n 's/.*To finish it: //p' said | sh && dragnet diff whole 'cut short'");
}

Test(resume, a_disk_with_no_room_at_all_leaves_no_false_run) {
    brief_chase_scenario();
    EXPECT_FAILURE(shell("prlimit --fsize=20000 dragnet run chase.yaml --out cut"), 5,
                   "cannot write cut/run.db");
    cr_expect_str_empty(shell_ok("ls cut"));
}

Test(resume, after_a_service_that_kept_failing_is_mended) {
    brief_chase("whole", "");
    EXPECT_FAILURE(shell("dragnet run chase.yaml --check chain --checkpoint-every 3 --out cut --service "
                         "'npc=faulty npc exit@110'"),
                   4, "tick 110", "dragnet replay cut");
    expect_resumes_as_whole();
    cr_expect_str_eq(shell_ok("sqlite3 cut/run.db 'select count(*), min(tick) from notices'"), "3|110\n");
}

Test(resume, it_changes_nothing_about_the_run) {
    const char *digest = brief_chase("whole", "--duration 1");
    cr_expect_str_eq(DIGEST_IN(shell_ok("dragnet run --resume whole --json")), digest);
    EXPECT_FAILURE(shell("dragnet run --resume whole --seed 3"), 2, "--resume");
    shell("dragnet run chase.yaml --no-report --no-recovery --out cut --service 'npc=faulty npc exit@9'");
    EXPECT_FAILURE(shell("dragnet run --resume cut --service police=police_cheats"), 2,
                   "another police service");
}

Test(resume, a_run_that_is_still_going_is_left_alone) {
    brief_chase_scenario();
    EXPECT_FAILURE(
        shell(SHELL_HELPERS
              "dragnet run chase.yaml --realtime --duration 600 --no-report --out going >/dev/null 2>&1 & "
              "run=$!\n"
              "await 'ticking going'; dragnet run --resume going; code=$?; kill $run; wait; exit $code"),
        2, "another process");
}

// The edit shows only before the last checkpoint, and the service has the name and tables that it had.
Test(resume, a_service_that_was_edited_is_refused) {
    brief_chase_scenario();
    shell("dragnet run chase.yaml --check chain --checkpoint-every 1 --no-recovery --out cut "
          "--service 'police=police_drifts 1000' --service 'npc=faulty npc exit@130'");
    EXPECT_FAILURE(shell("dragnet run --resume cut --service 'police=police_drifts 40'"), 2, "in tick 40",
                   "police service no longer does");
    shell_ok("dragnet run --resume cut --service 'police=police_drifts 1000' && dragnet replay cut");
}
