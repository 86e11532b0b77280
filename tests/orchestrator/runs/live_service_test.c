// Services that take outside input, in plain runs.
#include "tests/support/brief_chase.h"

#include <stdlib.h>

TestSuite(live_service, .timeout = 600);

#define RUN "dragnet run chase.yaml --duration 2 --checkpoint-every 0.5 --json --no-report "

static void expect_each_tick_asked_once(void) {
    cr_expect_str_eq(shell_ok("sort asked | uniq -d | wc -l; wc -l <asked"), "0\n60\n");
}

Test(live_service, has_no_twin_and_replays_without_being_started) {
    brief_chase_scenario();
    EXPECT_JSON(
        "{ " RUN "--service 'sim=live_service sim' --out a; dragnet replay a --json; "
        "dragnet replay a --json --service 'sim=live_service sim' --out copy; dragnet replay copy --json; }",
        "length == 4 and (map(.digest) | unique | length) == 1 and .[0].check == \"twin\"");
    expect_each_tick_asked_once();
    shell_ok(RUN "--service 'sim=live_service sim' --out b");
    cr_expect_eq(shell("dragnet diff a b").code, 1, "the clock must make each run another");
}

// The police run beside the players, and the NPCs after them.
Test(live_service, is_not_asked_again_when_another_service_is_restarted) {
    brief_chase_scenario();
    EXPECT_JSON(RUN "--check chain --service players=live_service --service 'police=faulty police kill!@20' "
                    "--service 'npc=faulty npc kill!@40' --out a",
                ".[0].restarts == 2");
    expect_each_tick_asked_once();
    shell_ok("dragnet replay a");
}

Test(live_service, goes_on_from_its_last_tick_when_it_is_restarted_itself) {
    brief_chase_scenario();
    shell_ok(SHELL_HELPERS RUN
             "--realtime --service 'sim=live_service sim' --out a >summary & run=$!\n"
             "await '[ \"$(wc -l <asked)\" -gt 5 ]'; kill -KILL $(pgrep -P $run live_service); wait $run");
    EXPECT_JSON("{ cat summary; dragnet replay a --json; }",
                ".[0].restarts == 1 and .[0].digest == .[1].digest");
    cr_expect_leq(atoi(shell_ok("wc -l <asked")), 61, "only the tick that it died in may be asked again");
}

Test(live_service, must_be_given_to_go_past_the_end_of_its_outputs) {
    brief_chase_scenario();
    shell_ok(RUN "--service players=live_service --out a");
    EXPECT_FAILURE(shell("dragnet fork a --at 1.2 --out b"), 2, "live players service", "--service players=");
    shell_ok("dragnet fork a --at 1.2 --service players=live_service --out b && dragnet replay b");
}

Test(live_service, in_python_needs_no_snapshots_for_the_others_to_recover) {
    brief_chase_scenario();
    scratch_write("live.py",
                  "import random\n"
                  "from dragnet import Control, Npc, serve\n"
                  "class Shaky(Npc):\n"
                  "    live, snapshots = True, False\n"
                  "    def tick(self, frame):\n"
                  "        for brief in frame.briefs.values():\n"
                  "            self.controls[brief.id] = Control(brief.id, complex(random.random(), 1))\n"
                  "serve(Shaky)\n");
    EXPECT_JSON("{ " RUN
                "--service 'npc=dragnet-python live.py' --service 'sim=faulty sim kill!@40' --check chain "
                "--out a; dragnet replay a --json; }",
                ".[0].restarts == 1 and .[0].digest == .[1].digest");
}
