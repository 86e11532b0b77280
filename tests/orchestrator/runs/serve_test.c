// `dragnet serve` and `dragnet ctl`.
#include "tests/support/brief_chase.h"

TestSuite(serve, .init = brief_chase_scenario, .timeout = 600);

// `start FLAGS` starts a server of two matches in `s`, as $server; `past TICK` waits until both are past it.
#define SERVER                                                                                               \
    SHELL_HELPERS                                                                                            \
    "set -e; trap 'kill -KILL $server 2>/dev/null || :' EXIT\n"                                              \
    "start() { rm -f first; $limit dragnet serve chase.yaml --set tick_rate=120 --matches 2 --out s --json " \
    "\"$@\" >first 2>>log & server=$!; await '[ -s first ] || ! alive $server'; }\n"                         \
    "ctl() { dragnet ctl s \"$@\"; }\n"                                                                      \
    "status() { ctl status --json | jq -er \"$1\"; }\n"                                                      \
    "past() { await \"status '[.matches[].tick] | min > $1' >/dev/null\"; }\n"                               \
    "later() { past $(($(status '[.matches[].tick] | max') + $1)); }\n"                                      \
    "pid() { status \".services[] | select(.role == \\\"$1\\\").pid\"; }\n"                                  \
    "get() { python3 -c 'import sys, urllib.request as r; print(r.build_opener(r.ProxyHandler({})).open("    \
    "sys.argv[1]).read().decode(), end=\"\")' $(jq -r .http first)$1; }\n"                                   \
    "stop() { ctl stop >/dev/null; wait $server; }\n"

static void expect_runs_replay(const char *flags) {
    shell_ok("for run in s/match-*/run-*; do dragnet replay $run %s >/dev/null || exit; done", flags);
}

static void expect_no_tick_is_missing(void) {
    EXPECT_JSON("for run in s/match-0/*; do dragnet hashes $run; done",
                "length > 0 and map(.tick) == [range(length)]");
}

Test(serve, a_chain_of_runs_holds_what_one_run_would) {
    shell_ok("dragnet serve chase.yaml --matches 2 --seats 0 --seed 4 --duration 6 --run-length 2 --flat-out "
             "--out s");
    cr_expect_str_eq(shell_ok("ls s/match-1 | wc -l"), "3\n");
    brief_chase("whole", "--seed 5");
    shell_ok("for part in hashes events trace; do dragnet $part whole >whole.txt; "
             "for run in s/match-1/*; do dragnet $part $run; done | cmp - whole.txt || exit; done");
    expect_runs_replay("--check twin");
}

Test(serve, every_command_works_on_a_run_that_starts_in_a_chase) {
    shell_ok("dragnet serve chase.yaml --seats 0 --duration 6 --run-length 3 --flat-out --out s; rm -r "
             "s/match-0/*1");
    shell_ok("set -e; run=$(echo s/match-0/*); dragnet report $run; dragnet check $run; dragnet why $run; "
             "dragnet fork $run --at 4 --out fork; dragnet diff $run fork; dragnet replay fork");
    cr_expect_neq(shell("grep -q 'stored no frames' s/match-0/*/report.html").code, 0);
    EXPECT_FAILURE(shell("dragnet why s/match-0/* --at 1"), 2, "starts at 3 s");
    EXPECT_FAILURE(shell("dragnet fork s/match-0/* --at 1 --out early"), 2, "before the start");
    brief_chase("whole", "");
    EXPECT_JSON("{ dragnet replay whole --json; dragnet replay s/match-0/* --json; }",
                "(.[0].bodies / .[1].bodies - 1 | fabs) < 0.2");
}

Test(serve, sigterm_drains_and_the_same_command_resumes_after_that_or_a_kill) {
    shell_ok(SERVER
             "start; past 130; kill -TERM $server; wait $server\n"
             "start; ctl set police.sight_reach=70; later 100; kill -KILL $server; wait $server || :\n"
             "start; status '.settings[\"police.sight_reach\"] == 70 and .matches[0].wanted == 1'; stop\n"
             "start --set police.sight_reach=60; status '.settings[\"police.sight_reach\"] == 60'; stop");
    expect_no_tick_is_missing();
    expect_runs_replay("");
    EXPECT_JSON("cat log", "all(.time and .level and .event and .message) and "
                           "(map(select(.event == \"match_resumed\" and .level == \"info\")) | length) == 6");
}

Test(serve, starts_afresh_when_the_scenario_is_another) {
    shell_ok(SERVER "start; past 5; stop; start --set traffic.cars=2; stop");
    EXPECT_JSON("cat log", "(map(select(.event == \"match_not_resumed\")) | length) == 2");
}

Test(serve, a_setting_changes_at_a_tick_and_a_bad_one_changes_nothing) {
    shell_ok(SERVER
             "start; past 125; ctl set police.two_stars=400 --json >set.json\n"
             "if ctl set police.two_stars=300 police.sight_rech=1 2>refusal; then exit 1; fi; later 2\n"
             "status '.settings == {\"police.two_stars\": 400}'; stop");
    cr_expect(contains(shell_ok("cat refusal"), "did you mean 'police.sight_reach'"));
    EXPECT_JSON("{ cat set.json; dragnet events $(ls -d s/match-0/* | tail -n 1); }",
                ".[0].ticks[0] as $at | map(select(.type == \"stars\"))[0] | .tick == $at and .from == 2 and "
                ".to == 1");
    expect_runs_replay("");
}

Test(serve, a_swap_keeps_the_chase_and_outlasts_a_restart) {
    shell_ok(
        SERVER
        "start --check twin; past 125; sim=$(pid sim); old=$(pid police)\n"
        "mkdir 'an office'; ln -s $(command -v other_police) 'an office/mine'\n"
        "(cd 'an office'; dragnet ctl ../s swap 'police=./mine hot'); later 5\n"
        "[ $(pid sim) = $sim ]; [ $(pid police) != $old ]; status 'all(.matches[]; .wanted == 1)'; stop\n"
        "start; status '.services[2].name == \"other-police\"'; ctl swap police=\n"
        "status '.services[2].name == \"dragnet-police\"'; stop");
    expect_no_tick_is_missing();
    shell_ok("for run in s/match-0/*; do dragnet replay $run || "
             "dragnet replay $run --service 'police=other_police hot' || exit; done");
}

Test(serve, the_old_service_goes_on_if_the_new_one_fails) {
    shell_ok(SERVER
             "start; past 125; old=$(pid police)\n"
             "for new in false no-such-program dragnet-npc 'faulty police kill@city' "
             "'faulty police kill@restore' 'other_police crash 2 0'; do\n"
             "  if ctl swap \"police=$new\"; then exit 1; fi; later 1; [ $(pid police) = $old ]; done\n"
             "ctl swap \"police=other_police crash 2 $(($(status '.matches[0].tick') + 240))\" || :\n"
             "await '[ $(pid police) = $old ]'; later 1; status 'all(.matches[]; .seed < 3)'; stop");
    expect_no_tick_is_missing();
}

Test(serve, a_shadow_says_where_it_differs_and_changes_nothing) {
    shell_ok(SERVER
             "start --seats 0; past 125; ctl shadow npc=dragnet-npc; later 10\n"
             "status '.shadow | .ticks >= 20 and .differing_ticks == 0'\n"
             "if ctl shadow 'npc=faulty npc kill@restore'; then exit 1; fi\n"
             "ctl shadow 'police=other_police hot'; later 40; ctl shadow police= --json >shadow.json; stop");
    EXPECT_JSON("cat shadow.json",
                ".[0].shadow | .differing_ticks >= 8 and .differing_ticks < .ticks / 2 and "
                ".tables.suspects > 0 and (.running | not) and .tables[.last.table] > 0");
    expect_runs_replay("");
}

static void expect_only_the_second_match_ends(const char *fault) {
    shell_ok(SERVER "start --deadline 0.3 --flat-out --service 'police=other_police %s 2 50'\n"
                    "past 100; status '[.matches[].seed] == [1, 258]'; stop",
             fault);
    expect_no_tick_is_missing();
    EXPECT_JSON("cat log", "map(select(.event == \"match_failed\") | [.match, .tick]) == [[1, 50]]");
}

Test(serve, a_match_that_crashes_a_service_ends_alone) {
    expect_only_the_second_match_ends("crash");
    EXPECT_FAILURE(
        shell("dragnet replay $(ls -d s/match-1/* | head -n 1) --service 'police=other_police crash 2 50'"),
        4, "tick 50");
}

Test(serve, a_match_that_hangs_a_service_ends_alone) {
    expect_only_the_second_match_ends("hang");
}

Test(serve, each_service_can_be_killed_even_a_live_one) {
    shell_ok(SERVER
             "start --service players=live_service\n"
             "for role in sim police npc players; do later 10; kill -KILL $(pid $role); done; later 10\n"
             "ctl set police.sight_reach=70; ctl swap 'sim=live_service sim'; later 10\n"
             "status '.restarts == 4'; kill -KILL $server; wait $server || :\n"
             "start --service players=live_service; later 10; stop");
    expect_no_tick_is_missing();
    expect_runs_replay("");
}

Test(serve, deletes_the_oldest_runs_to_keep_under_its_cap) {
    shell_ok("dragnet serve chase.yaml --seats 0 --max-disk 16 --duration 100 --run-length 1 --flat-out "
             "--out s 2>log");
    shell_ok("[ $(du -sb s | cut -f 1) -le 16000000 ] && [ ! -e s/match-0/run-00000001 ] && "
             "dragnet replay s/match-0/run-00000100");
}

// A limit on the size of files stands in for the disk.
Test(serve, a_full_disk_stops_the_recording_and_not_the_game) {
    shell_ok(
        SERVER
        "limit='prlimit --fsize=100000:unlimited'; start; past 20; status 'all(.matches[]; .run == null)'\n"
        "get /readyz; get /metrics | grep -x 'dragnet_recorded_matches 0'\n"
        "prlimit --pid $server --fsize=unlimited; await \"status 'all(.matches[]; .run)'\"; later 5; stop");
    expect_runs_replay("");
}

Test(serve, answers_probes_and_scrapes) {
    shell_ok(SERVER "start; past 3; get /healthz; get /readyz; get /metrics >metrics; stop\n"
                    "grep -q '^dragnet_tick_seconds_bucket{le=\"+Inf\"} [1-9]' metrics");
    if (shell("command -v promtool").code != 0) {
        cr_skip_test("promtool, of the package prometheus, is not installed");
    }
    shell_ok("promtool check metrics <metrics");
}

Test(serve, refuses_a_folder_that_is_in_use_or_is_not_a_servers) {
    EXPECT_FAILURE(shell(SERVER "start; dragnet serve chase.yaml --out s"), 2, "another server is running");
    EXPECT_FAILURE(shell("dragnet serve chase.yaml --out ."), 2, "is not empty");
    EXPECT_FAILURE(shell("dragnet ctl . status"), 2, "no server is running");
    EXPECT_FAILURE(shell("dragnet ctl s swop police=x"), 2, "did you mean 'swap'");
    EXPECT_FAILURE(shell("dragnet ctl s swap cops=x"), 2, "'cops' is not a role");
}

Test(serve, keeps_another_user_from_its_control_socket) {
    if (shell("setpriv --reuid 65534 true").code != 0) {
        cr_skip_test("only root can act as another user");
    }
    shell_ok(SERVER
             "start; chmod 755 .; cp $(command -v dragnet) copy; other='setpriv --reuid 65534 ./copy ctl s'\n"
             "$other stop 2>&1 | grep \"another user's\"\n"
             "chmod 666 s/control; $other stop 2>&1 | grep 'did not answer'; later 1; stop");
}

Test(serve, a_python_service_with_private_state_adopts_a_match) {
    scratch_write("mine.py", "from dragnet import Npc, serve\n"
                             "class Counting(Npc):\n"
                             "    ticks: int\n"
                             "    def adopt(self, tick):\n"
                             "        self.ticks = tick\n"
                             "    def tick(self, frame):\n"
                             "        assert self.ticks == frame.tick\n"
                             "        self.ticks += 1\n"
                             "serve(Counting)\n");
    shell_ok(SERVER "start; past 5; ctl swap 'npc=dragnet-python mine.py'; later 5\n"
                    "status '.services[3].name == \"Counting\" and .restarts == 0'; stop");
}

Test(serve, a_swap_brings_its_own_crimes_and_metrics_and_a_mistyped_one_is_refused) {
    shell_ok(SERVER "start --seats 0; past 10\n"
                    "if ctl swap 'police=police_with_dogs mistyped' 2>refusal; then exit 1; fi\n"
                    "grep \"did you mean 'dog'\" refusal\n"
                    "ctl swap police=police_with_dogs; later 60; stop");
    EXPECT_JSON("dragnet events $(ls -d s/match-0/run-* | tail -1)", "any(.kind == \"loitering\")");
    EXPECT_JSON("dragnet replay $(ls -d s/match-0/run-* | tail -1) --service police=police_with_dogs --json",
                ".[0].metrics.dogs > 0");
}
