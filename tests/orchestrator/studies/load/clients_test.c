// `dragnet load` with clients and matches. Times are only ever checked against stalls that the test plants.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(load_clients, .timeout = 600);

#define SMALL                                                                            \
    "dragnet load --set city.size=600 --set traffic.patrols=0 --cars 5 --pedestrians 5 " \
    "--warm-up 0 --json "

Test(load_clients, every_match_is_counted_and_the_recording_is_removed) {
    shell_ok(SMALL "--clients 6 --matches 2 --hold 0.5 --out o >a.json");
    shell_ok("jq -e '.realtime and (.levels[0] | .clients == 6 and .matches == 2 and .players == 0 and "
             ".ticks == 15 "
             "and .bodies > 16 and (.input_to_frame_ms | 0 < .p50 and .p50 <= .p99))' a.json");
    cr_assert_str_eq(shell_ok("ls o"), "load.csv\nload.db\nload.json\nreport.html\n");
}

Test(load_clients, a_stall_counts_against_every_control_that_it_holds_up) {
    // The later stall is for a hold that starts late, as clients were slow to join.
    Outcome outcome =
        shell(SMALL "--clients 2 --hold 2 --threshold 'input_p99<100ms' "
                    "--service 'police=faulty police slow@50 slow@51 slow@108 slow@109' >a.json");
    cr_assert_eq(outcome.code, 1, "%s", outcome.err);
    // One second of three was stalled. Timing only what was sent in step with the views would hide it.
    shell_ok("jq -e '.levels[0].input_to_frame_ms | .p99 > 500 and .mean > 100' a.json");
}

Test(load_clients, the_search_for_matches_keeps_the_clients_of_each) {
    shell_ok(SMALL "--find-max matches --clients 2 --hold 0.1 --threshold 'bodies<20' >a.json");
    shell_ok("jq -e '.capacity_of == \"matches\" and .capacity >= 1 and .limited_at == .capacity + 1 and "
             "all(.levels[]; .clients == 2 * .matches)' a.json");
}

Test(load_clients, counts_past_the_limits_are_refused) {
    cr_assert(contains(shell("dragnet load --clients 0").err, "at least one"));
    cr_assert(contains(shell("dragnet load --matches 257").err, "256 matches"));
    cr_assert(contains(shell("dragnet load --clients 5000").err, "4,096 players"));
}
