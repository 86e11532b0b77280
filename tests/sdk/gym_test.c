// dragnet.gym. DRAGNET_GYM_PYTHON names a Python that has Gymnasium.
#include "tests/sdk/python.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

TestSuite(gym, .timeout = 900, .init = need_loadable_libraries);

#define GYM_PYTHON                                                 \
    "PYTHONPATH=\"$DRAGNET_BUILD/sdk/lib/python3/dist-packages\" " \
    "\"${DRAGNET_GYM_PYTHON:-/usr/bin/python3}\" -B"

static void check(const char *name) {
    if (!getenv("DRAGNET_GYM_PYTHON") && shell(GYM_PYTHON " -c 'import gymnasium'").code != 0) {
        fprintf(stderr, "skipped %s: it needs a Python with Gymnasium in DRAGNET_GYM_PYTHON\n",
                criterion_current_test->name);
        cr_skip_test();
    }
    shell_ok(GYM_PYTHON " \"$DRAGNET_SOURCE/tests/sdk/gym_checks.py\" %s", name);
}

Test(gym, passes_the_checks_of_gymnasium) {
    check("gymnasium_accepts_it");
}

Test(gym, an_arrest_or_an_escape_terminates_and_the_clock_truncates) {
    check("endings");
}

Test(gym, the_agent_observes_only_what_a_player_could) {
    check("only_what_a_player_sees");
}

Test(gym, the_vector_forms_play_the_seeds_that_a_single_one_does) {
    check("vector_forms");
}

Test(gym, a_policy_as_a_service_observes_the_same_bits) {
    check("a_service_observes_the_same");
}

Test(gym, a_mistake_is_named) {
    check("mistakes_are_named");
}

Test(gym, a_policy_needs_no_gymnasium_and_goes_on_from_a_snapshot) {
    scratch_write("agent.py", "from dragnet import *\n"
                              "serve_policy(lambda seen: (1, int(named(seen)['walls'][0] < 0.3), 0))\n");
    shell_ok("dragnet run chase --duration 3 --no-report --out whole" SERVICE("players", "agent.py"));
    shell_ok("dragnet fork whole --at 1.1 --no-report --out fork" SERVICE("players", "agent.py"));
    cr_assert_str_eq(shell_ok("dragnet hashes fork | tail -n 1"),
                     shell_ok("dragnet hashes whole | tail -n 1"));
}

Test(gym, the_listings_of_the_manual_run) {
    shell_ok("\"$DRAGNET_SOURCE/tests/sdk/follow.sh\" \"$DRAGNET_SOURCE/docs/learning.md\"");
}

Test(gym, a_mistake_in_a_policy_ends_the_run) {
    scratch_write("agent.py", "from dragnet import *\nserve_policy(lambda seen: (1, 7, 0))\n");
    EXPECT_FAILURE(shell("dragnet run chase --duration 1" SERVICE("players", "agent.py")), 4, "an action is");
}
