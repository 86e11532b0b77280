// `dragnet probe` as a user runs it, on small levels with planted weaknesses.
#include "orchestrator/json.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(probe, .timeout = 600);

#define LEVEL(name) "\"$DRAGNET_SOURCE/tests/orchestrator/studies/probe/" name ".yaml\""
#define PROBE(name) "dragnet probe " LEVEL(name)
#define MAZE PROBE("maze") " --budget 2"
#define FIGURES " --json | jq -S 'del(.wall_seconds, .out, .findings[].scenario, .findings[].page)'"

// The command must exit 1.
static const json_t *first_finding(const char *command) {
    const json_t *answer = shell_json("%s --jobs 1 --out found --json; [ $? = 1 ]", command);
    const json_t *finding = json_array_get(json_object_get(answer, "findings"), 0);
    cr_assert(finding && number_in(answer, "chases") > number_in(finding, "seeds"));
    return finding;
}

// It is run from another folder, where it has no other file.
static Outcome run_alone(const json_t *finding, const char *flags) {
    return shell("cp %s \"$(mktemp -d alone.XXX)/it.yaml\" && cd $(ls -dt alone.* | head -n 1) && "
                 "dragnet run it.yaml --check chain --no-report %s",
                 text_in(finding, "scenario"), flags);
}

Test(probe, finds_that_no_one_resists_and_its_scenario_fails_until_that_is_mended) {
    const json_t *finding = first_finding(PROBE("town") " --set police.resist_time=0 --budget 8");
    cr_assert_str_eq(text_in(finding, "kind"), "stalemate");
    cr_assert_eq(number_in(finding, "stars"), 1);
    Outcome outcome = run_alone(finding, "");
    cr_assert(outcome.code == 1 && contains(outcome.err, "stalemates"), "%s", outcome.err);
    cr_assert_eq(run_alone(finding, "--set police.resist_time=20").code, 0);
}

Test(probe, finds_that_the_clocks_do_not_wait) {
    const json_t *finding =
        first_finding(PROBE("town") " --set 'police={response_time: 0, dispatch_delay: 20}' --budget 4");
    cr_assert_str_eq(text_in(finding, "kind"), "free_escape");
    cr_assert_eq(run_alone(finding, "").code, 1);
    cr_assert_eq(run_alone(finding, "--set police.response_time=25").code, 0);
}

Test(probe, finds_officers_who_never_leave_their_cars) {
    const json_t *finding = first_finding(PROBE("town") " --service npc=npc_stays_in_cars --budget 3");
    cr_assert_eq(run_alone(finding, "--service npc=npc_stays_in_cars").code, 1);
    cr_assert_eq(run_alone(finding, "").code, 0);
}

Test(probe, finds_a_maze_and_cuts_the_map_down_to_it) {
    const json_t *finding = first_finding(MAZE);
    cr_assert_str_eq(text_in(finding, "kind"), "free_escape");
    cr_assert(fabs(number_in(finding, "x") - 215) < 15 && fabs(number_in(finding, "y") + 80) < 50);
    cr_assert_geq(number_in(finding, "rate"), 0.9);
    cr_assert_eq(run_alone(finding, "").code, 1);
    cr_assert_lt(number_in(shell_json("dragnet map --json %s", text_in(finding, "scenario")), "buildings"),
                 number_in(shell_json("dragnet map --json " LEVEL("maze")), "buildings"));
}

Test(probe, finds_a_car_park_that_takes_too_long_to_walk) {
    const json_t *finding = first_finding(PROBE("car_park") " --budget 4");
    cr_assert(fabs(number_in(finding, "x") - 165) < 30 && fabs(number_in(finding, "y") + 145) < 50);
}

Test(probe, finds_nothing_where_nothing_is_planted) {
    const json_t *answer = shell_json(PROBE("town") " --budget 24 --jobs 1 --json");
    cr_assert_eq(json_array_size(json_object_get(answer, "findings")), 0);
    cr_assert_geq(number_in(answer, "chases"), 24);
}

Test(probe, what_works_in_the_open_is_one_finding_for_each_tactic) {
    shell(PROBE(
        "town") " --set 'police={max_stars: 1, units_one: 0, lose_one: 1}' --uniform --budget 8 --jobs 1 "
                "--json >answer");
    shell_ok("jq -e '[.findings[], .findings[].likes[]] | length == 8' answer");
    shell_ok("jq -e '.findings | length < 8 and (group_by(.tactic) | "
             "all(length == 1 or (map(select(.place == \"open_ground\")) | length) < 2))' answer");
}

Test(probe, a_games_own_ladder_is_tried_to_its_top_and_goes_into_the_scenario) {
    const json_t *finding = first_finding(
        MAZE " --set 'police.ladder=[{heat: 9}, {heat: 99, profile: x}, {heat: 200}, {heat: 300, units: 2}]' "
             "--set npc.profiles.x.like=ram");
    cr_assert_eq(run_alone(finding, "--set players.0.stars=4 --set 'expect=[]'").code, 0);
    cr_assert(contains(shell_ok("cat %s", text_in(finding, "scenario")), "npc.profiles.x.rams: true"));
    shell_ok("sqlite3 found/experiment.db \"select value from facts where name = 'probe'\" | jq "
             ".answer.attempts >four;" MAZE " --json | jq -e \".attempts * 4 == $(cat four) * 3\"");
}

Test(probe, gives_the_same_with_any_jobs_and_after_a_kill) {
    const char *probe = PROBE("maze") " --budget 30";
    shell_ok("%s --jobs 1 --out whole" FIGURES " >one", probe);
    shell_ok("%s --jobs 2 --out cut 2>/dev/null & run=$!\n"
             "until [ \"$(sqlite3 cut/experiment.db 'select count(*) from runs' 2>/dev/null)\" -gt 0 ] "
             "2>/dev/null; "
             "do sleep 0.01; done; kill -9 $run; wait $run; :",
             probe);
    shell_ok("%s --jobs 3 --out cut 2>said" FIGURES
             " | diff one - && grep -q Resuming said && for f in whole/findings/*.yaml; do cmp $f "
             "cut/${f#*/} || exit; done",
             probe);
}

Test(probe, gives_the_same_through_slurm) {
    shell_ok(MAZE " --out here" FIGURES " >one");
    shell_ok("PATH=\"$DRAGNET_SOURCE/tests/slurm/fake:$PATH\" " MAZE
             " --on slurm --task-seeds 9 --out there" FIGURES " | diff one - && grep -q submit calls");
}

Test(probe, report_gives_the_answer_again) {
    Outcome first = shell(MAZE " --out found");
    Outcome again = shell("rm found/report.html; dragnet report found");
    cr_assert(first.code == 1 && again.code == 1);
    cr_assert_str_eq(first.out, again.out);
    shell_ok("test -s found/report.html && test -s found/findings/*/report.html");
}

Test(probe, never_passes_a_police_that_it_could_not_judge) {
    Outcome outcome = shell(PROBE("town") " --set police.heat_max=10 --duration 2");
    cr_assert(outcome.code == 2 && contains(outcome.err, "no chase could be judged"), "%s", outcome.err);
    outcome = shell(PROBE("town") " --service 'police=faulty police kill@2' --budget 2");
    cr_assert(outcome.code == 4 && contains(outcome.err, "2 of the chases failed"), "%s", outcome.err);
    cr_assert_not(contains(outcome.out, "No cheap way"));
}
