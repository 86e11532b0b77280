// The check that `make lint` makes of the direction of includes.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

#define CHECK_INCLUDES "/usr/bin/python3 \"$DRAGNET_SOURCE/scripts/check_includes.py\" ."

Test(includes, one_that_runs_the_wrong_way_fails) {
    static const char *const PLANTED[][2] = {
        {"orchestrator/store/a.c", "orchestrator/analysis/metrics.h"},
        {"orchestrator/a.c", "orchestrator/inputs/maps/osm.h"},
        {"orchestrator/extras/a.c", "orchestrator/json.h"},
        {"orchestrator/runs/a.c", "services/police/police.h"},
        {"services/police/a.c", "services/npc/npc.h"},
        {"services/npc/street/a.h", "services/npc/people/people.h"},
        {"common/city/a.c", "common/model/frame.h"},
        {"common/base/a.c", "common/sight.h"},
        {"common/wire/a.c", "orchestrator/json.h"},
    };
    shell_ok("mkdir -p orchestrator/web && echo '#include \"orchestrator/store/store.h\"' "
             ">orchestrator/web/a.c && " CHECK_INCLUDES);
    for (size_t index = 0; index < sizeof PLANTED / sizeof *PLANTED; index++) {
        const char *file = PLANTED[index][0];
        Outcome outcome = shell("mkdir -p $(dirname %s) && echo '#include \"%s\"' >%s && " CHECK_INCLUDES,
                                file, PLANTED[index][1], file);
        cr_expect(outcome.code == 1 && contains(outcome.out, file), "%s: %s", file, outcome.err);
        shell_ok("rm %s", file);
    }
}
