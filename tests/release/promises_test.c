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
