// `dragnet gate` as a user runs it.
#include "common/memory.h"
#include "orchestrator/json.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <math.h>

#define GATE "dragnet gate suites/suite.yaml --jobs 1"

TestSuite(gate, .timeout = 240);

static void write_suite(const char *text) {
    shell_ok(
        "mkdir -p suites; cp \"$DRAGNET_SOURCE/tests/orchestrator/studies/experiments/quick.yaml\" suites");
    char *whole = memory_format("scenario: quick.yaml\nset: {duration: 2}\n%s", text);
    scratch_write("suites/suite.yaml", whole);
    free(whole);
}

static const json_t *case_of(const json_t *answer, size_t index) {
    return json_array_get(json_object_get(answer, "cases"), index);
}

static const json_t *check_of(const json_t *answer, size_t case_index, size_t index) {
    return json_array_get(json_object_get(case_of(answer, case_index), "checks"), index);
}

static const char MIXED[] = "seeds: 40\n"
                            "cases:\n"
                            "  - {name: clear, expect: [wanted_seconds > 1, wanted_seconds > 30]}\n"
                            "  - {name: never, set: {seed: 70}, expect: stalemates == 0}\n"
                            "  - {name: close, expect: [arrest_rate <= 0.01, time_to_arrest < 5]}\n";

Test(gate, only_a_case_in_doubt_takes_more_seeds) {
    write_suite(MIXED);
    json_t *answer = shell_json(GATE " --json --out out; [ $? = 1 ]");
    cr_expect(json_is_false(json_object_get(answer, "pass")));
    cr_expect_str_eq(
        shell_ok("sqlite3 out/experiment.db 'select min(seed), count(*) from runs group by arm'"),
        "1|20\n70|40\n1|40\n");
    cr_expect_str_eq(text_in(check_of(answer, 0, 0), "verdict"), "pass");
    cr_expect_str_eq(text_in(check_of(answer, 0, 1), "verdict"), "fail");
    cr_expect_str_eq(text_in(check_of(answer, 1, 0), "verdict"), "pass");
    cr_expect_gt(number_in(check_of(answer, 1, 0), "high"), 0);
    cr_expect_str_eq(text_in(check_of(answer, 2, 0), "verdict"), "undecided");
    cr_expect(isnan(number_in(check_of(answer, 2, 1), "value")));
    Outcome again = shell("mv out/junit.xml first.xml; rm out/report.html; dragnet report out");
    cr_expect(again.code == 1 && contains(again.out, "2 pass, 1 fail, 2 undecided"), "%s", again.out);
    shell_ok("cmp out/junit.xml first.xml && test -s out/report.html");
}

Test(gate, neither_the_jobs_nor_a_kill_change_the_answer) {
    write_suite("seeds: 80\ncases: [{name: one, expect: [seen_seconds > 0.01, stalemates == 0]}]");
    const char *figures = "--json | jq -c 'del(.out, .wall_seconds)'";
    const char *whole = shell_ok("dragnet gate suites/suite.yaml --jobs 3 --out whole %s", figures);
    shell(GATE " --seeds 100000 & run=$!\n"
               "until [ \"$(sqlite3 runs/*/experiment.db 'select count(*) from runs' 2>/dev/null)\" -gt 0 ] "
               "2>/dev/null; do sleep 0.02; done; kill -9 $run; wait $run");
    Outcome cut = shell("dragnet report runs/*");
    cr_expect(cut.code == 1 && contains(cut.err, "unfinished"), "%s", cut.err);
    Outcome resumed = shell(GATE " %s", figures);
    cr_expect(contains(resumed.err, "Resuming") && contains(whole, "\"pass\":true"), "%s", resumed.err);
    cr_expect_str_eq(resumed.out, whole);
}

Test(gate, is_finished_once_its_verdict_is_out_even_if_that_is_no) {
    write_suite("seeds: 2\ncases: [{name: one, expect: chases == 7}]");
    cr_assert_eq(shell(GATE " --junit /dev/full").code, 5);
    Outcome again = shell(GATE);
    cr_assert(again.code == 1 && contains(again.err, "Resuming"), "%s", again.err);
    cr_assert_str_eq(shell_ok(GATE " >answer; ls runs | wc -l"), "2\n");
}

Test(gate, slurm_gives_the_local_answer) {
    write_suite(
        "seeds: 3\ncases: [{name: a, expect: chases == 1}, {name: b, set: {seed: 9}, expect: shots < 9}]");
    const char *runs =
        "sqlite3 out/experiment.db 'select seed, arm, digest from runs order by 2, 1'; rm -r out";
    const char *local = shell_ok(GATE " --out out --json | jq -c .cases; %s", runs);
    cr_expect_str_eq(shell_ok("PATH=\"$DRAGNET_SOURCE/tests/slurm/fake:$PATH\" " GATE
                              " --on slurm --task-seeds 6 --out out --json | jq -c .cases; %s",
                              runs),
                     local);
    cr_expect(contains(local, "\n11|1|") && contains(shell_ok("cat calls"), "submit"));
}

Test(gate, a_scenario_s_own_expectation_holds_for_each_run) {
    write_suite("seeds: 4\ncases: [{name: own, set: {expect: [chases == 1, chases > 1]}}]");
    json_t *answer = shell_json(GATE " --json; [ $? = 1 ]");
    cr_expect_str_eq(text_in(check_of(answer, 0, 0), "verdict"), "pass");
    cr_expect_str_eq(text_in(check_of(answer, 0, 1), "verdict"), "fail");
}

Test(gate, nothing_passes_in_a_case_whose_runs_fail) {
    write_suite("seeds: 1\ncases: [{name: broken, expect: arrests >= 0}]");
    json_t *answer =
        shell_json(GATE " --json --junit j.xml --service 'police=faulty police kill@2'; [ $? = 4 ]");
    cr_expect_str_eq(text_in(check_of(answer, 0, 0), "verdict"), "undecided");
    shell_ok("grep -q 'failures=\"0\" errors=\"1\"' j.xml && grep -q '<error ' j.xml");
}

Test(gate, a_name_stays_text_in_the_xml) {
    write_suite(
        "seeds: 1\ncases: [{name: \"<a b='&amp;'>\\\"]]>\\e\\uFFFF\\n\\u00e9\", expect: arrests < 0}]");
    cr_expect_eq(shell(GATE " --junit j.xml").code, 1);
    cr_expect_str_eq(
        shell_ok("python3 -c \"import xml.etree.ElementTree as T; c = T.parse('j.xml').find('*/testcase');"
                 "print(ascii(c.get('classname')), c.get('name'), c.find('failure').get('type'))\""),
        "'<a b=\\'&amp;\\'>\"]]>??\\n\\xe9' arrests < 0 fail\n");
}

Test(gate, a_case_s_map_lies_beside_the_suite_and_replaces_the_generated_city) {
    write_suite("seeds: 1\ncases: [{name: drawn, map: road.yaml, set: {traffic: {}}, expect: chases == 1}]");
    scratch_write("suites/road.yaml", "roads: [{points: [[0, 0], [600, 0]]}]");
    shell_ok(GATE);
}

Test(gate, a_bad_suite_is_refused_with_its_file_line_and_key) {
    static const char *const BAD[][2] = {
        {"", ":1: a suite needs 'cases'"},
        {"cases: []", ":3: cases: expected 1 to"},
        {"seeds: 0\ncases: [{name: a}]", ":3: seeds: "},
        {"cases:\n- expect: arrests > 0", ":4: a case needs 'name'"},
        {"cases:\n- name: a", ":4: the case 'a' checks nothing"},
        {"cases:\n- name: a\n- name: a", ":5: name: 'a' is also"},
        {"cases:\n- name: a\n  expcet: x", ":5: unknown key 'expcet' in a case; did you mean 'expect'"},
        {"cases:\n- name: a\n  expect:\n  - arrests > 0\n  - arest_rate > 0",
         ":7: expect: there is no metric"},
        {"cases:\n- name: a\n  expect: arrest_rate > 40",
         ":5: expect: 'arrest_rate > 40': arrest_rate is a share"},
        {"cases:\n- name: a\n  scenario: gone.yaml", ":5: scenario: suites/gone.yaml"},
        {"cases:\n- name: a\n  map: gone.osm", ":5: cannot read the map suites/gone.osm"},
        {"cases:\n- name: a\n  set: {police.sight_reech: 1}", ":5: unknown setting 'police.sight_reech'"},
        {"cases:\n- name: a\n  set: {traffic.crs: 1}", ":5: unknown key 'crs'"},
        {"cases:\n- name: a\n  set: {seed: 1, seed: 2}", ":5: set: the key 'seed' is given twice"},
        {"cases:\n- name: a\n  set: {police.sight_reach: 1,5}",
         ":5: police.sight_reach: '1,5' is not a number"},
    };
    for (size_t index = 0; index < COUNT_OF(BAD); index++) {
        write_suite(BAD[index][0]);
        Outcome outcome = shell(GATE);
        cr_expect(outcome.code == 2 && contains(outcome.err, "suites/suite.yaml:") &&
                      contains(outcome.err, BAD[index][1]),
                  "%s gave %d: %s", BAD[index][0], outcome.code, outcome.err);
    }
    shell_ok("test ! -e runs");
}
