// What users stored with a release still opens, and the names that their programs use are still there.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

#define RELEASE "\"$DRAGNET_SOURCE/tests/release\""

TestSuite(promises, .timeout = 600);

static void expect_run_opens(const char *name) {
    shell_ok("mkdir run alone && cp " RELEASE "/format1/%s/run.db run && cp \"$DRAGNET_BUILD/dragnet\" alone",
             name);
    // With no service at hand.
    shell_ok("PATH=\"$PWD/alone:/usr/bin:/bin\" && " RELEASE
             "/format1/read.sh run >found.txt && diff " RELEASE
             "/format1/%s/expected.txt found.txt >&2 && dragnet report run && dragnet why run --at 10 && "
             "dragnet check run && dragnet diff run run",
             name);
    shell_ok("dragnet fork run --at 10 --duration 12 --check chain --out fork && dragnet replay fork --check "
             "chain");
    shell_ok("cmp run/run.db " RELEASE "/format1/%s/run.db", name);
}

Test(promises, a_run_of_format_1_on_the_generated_city_opens_whole) {
    expect_run_opens("city");
}

Test(promises, a_run_of_format_1_with_an_arrest_opens_whole) {
    expect_run_opens("chase");
}

// It is city/scenario.yaml, stopped by Ctrl-C after 17 of 60 ticks. The stock services have changed since.
Test(promises, an_interrupted_run_of_format_1_is_not_resumed_by_other_services_and_is_unharmed) {
    shell_ok("mkdir run && cp " RELEASE "/format1/interrupted/run.db run");
    Outcome refused = shell("dragnet run --resume run");
    cr_expect(refused.code == 2 && contains(refused.err, "its behaviour version was 1") &&
                  contains(refused.err, "made by another sim service"),
              "%d: %s", refused.code, refused.err);
    cr_expect_str_eq(shell_ok("ls run"), "run.db\n");
    shell_ok("dragnet report run && dragnet fork run --at 0 --no-report --out fork");
    shell_ok("cmp run/run.db " RELEASE "/format1/interrupted/run.db");
}

Test(promises, the_scenarios_of_the_release_run) {
    shell_ok("for file in " RELEASE "/format1/scenarios/*.yaml; do\n"
             "    dragnet run \"$file\" --duration 2 --check chain --no-report || exit\n"
             "done");
}

Test(promises, every_flag_setting_and_json_field_of_the_release_is_there) {
    const char *lost =
        shell_ok(RELEASE "/interface.sh >today.txt && LC_ALL=C comm -23 " RELEASE "/interface.txt today.txt");
    cr_expect_str_empty(lost, "these are gone:\n%s", lost);
}
