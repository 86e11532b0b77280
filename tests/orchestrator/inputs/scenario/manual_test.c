// The manual's pages on scenarios and settings, against the program.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(manual, .timeout = 600);

Test(manual, the_page_of_settings_is_current) {
    Outcome outcome = shell("dragnet settings --markdown | diff \"$DRAGNET_SOURCE/docs/settings.md\" -");
    cr_assert_eq(outcome.code, 0, "docs/settings.md is stale: run `make docs`\n%.1000s%s", outcome.out,
                 outcome.err);
}

Test(manual, the_scene_on_the_page_of_scenarios_meets_its_expectation) {
    shell_ok("sed -n '/^# scene.yaml/,/^expect/p' \"$DRAGNET_SOURCE/docs/scenarios.md\" >scene.yaml");
    json_t *summary = shell_json("dragnet run scene.yaml --check chain --no-report --json");
    cr_assert_eq(json_integer_value(json_object_get(json_object_get(summary, "metrics"), "chases")), 1);
}

Test(manual, the_built_in_scenarios_name_only_settings_that_the_stock_services_have) {
    cr_assert_str_empty(
        shell_ok("for file in \"$DRAGNET_SOURCE\"/scenarios/*.yaml; do\n"
                 "    dragnet run \"$file\" --duration 0.1 --no-report >/dev/null || echo \"$file\"\n"
                 "done"));
}
