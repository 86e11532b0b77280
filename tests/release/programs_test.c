// The programs that the first release's manual shows (programs/README.md) still build and do their jobs.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

#define HERE "\"$DRAGNET_SOURCE\"/tests/release/"
#define RUN "dragnet run --check chain --no-recovery --no-report --out run "
#define CC "$CC -Werror=implicit-function-declaration -Werror=incompatible-pointer-types "
#define PKG_CONFIG "PKG_CONFIG_PATH=\"$DRAGNET_BUILD/sdk/lib/pkgconfig\" pkg-config "

TestSuite(programs, .timeout = 300);

static void copy_programs(void) {
    shell_ok("cp -r " HERE "programs/* . && protoc --python_out=. dragnet.proto");
}

static void build(const char *name, const char *package) {
    copy_programs();
    shell_ok(CC "-o program %s/main.c $(" PKG_CONFIG "--cflags --libs %s)", name, package);
}

static json_int_t metric(const json_t *summary, const char *name) {
    return json_integer_value(json_object_get(json_object_get(summary, "metrics"), name));
}

static void expect_an_arrest(const char *flags) {
    copy_programs();
    cr_expect_eq(metric(shell_json(RUN "standstill.yaml --json %s", flags), "arrests"), 1);
}

Test(programs, the_lazy_police_sends_no_car_to_a_player_whom_no_one_sees) {
    build("lazy", "dragnet-police");
    json_t *summary = shell_json(RUN "standstill.yaml --json --duration 15 --set 'expect=[]' "
                                     "--service police=./program");
    cr_expect_eq(metric(summary, "chases"), 1);
    cr_expect_eq(metric(summary, "dispatches"), 0);
}

Test(programs, the_cutoff_police_takes_its_settings_and_makes_an_arrest) {
    build("cutoff_police", "dragnet-police");
    expect_an_arrest("--service 'police=./program' --set police.cutoff_hold=2");
}

Test(programs, the_lead_foot_drives_the_officers_cars) {
    build("lead_foot", "dragnet");
    shell_ok(RUN "standstill.yaml --duration 15 --set 'expect=[]' --service npc=./program");
    shell_ok("dragnet trace run | jq -se 'any(.kind == \"police_car\" and .speed > 20)'");
}

Test(programs, the_c_sdk_has_the_headers_and_functions_that_its_page_named) {
    shell_ok(
        "for header in services/police/police common/service/service common/city/roads common/city/walls "
        "common/sight common/car_model common/random common/geometry; do\n"
        "    echo \"#include <$header.h>\"\n"
        "done >names.c\n"
        "for name in charge arrest unit_is_due may_appear send_unit squad leader order lay_strip lift_strip "
        "own stock_crimes stock_arrests stock_dispatch stock_goals stock_strips; do\n"
        "    echo \"void *has_$name = police_$name;\"\n"
        "done >>names.c\n"
        "echo 'PoliceSteps steps = {.crimes = police_stock_crimes, .arrests = police_stock_arrests, "
        ".dispatch = police_stock_dispatch, .goals = police_stock_goals, .strips = police_stock_strips};"
        "int main(void) {}' >>names.c\n" CC "names.c $(" PKG_CONFIG "--cflags --libs dragnet-police)");
}

Test(programs, the_python_sdk_has_its_names_codes_and_fields) {
    const char *lost =
        shell_ok("pairs() { awk '{ for (at = 1; at <= NF; at++) print $1, $at }' \"$1\" | sort; }\n"
                 "dragnet-python " HERE "python_names.py >names && pairs names >today &&\n"
                 "pairs " HERE "python_names.txt | comm -23 - today");
    cr_assert_str_empty(lost, "%.1000s", lost);
}

Test(programs, the_short_police_makes_an_arrest) {
    expect_an_arrest("--service 'police=dragnet-python short_police.py'");
}

Test(programs, the_minimal_sim_carries_a_scene_to_an_arrest) {
    expect_an_arrest("--service 'sim=dragnet-python minimal_sim.py'");
}

Test(programs, the_minimal_npc_service_carries_a_scene_to_an_arrest) {
    expect_an_arrest("--service 'npc=dragnet-python minimal_npc.py'");
}

Test(programs, the_tutorials_helicopter_makes_an_arrest) {
    expect_an_arrest("--service 'police=dragnet-python helicopter.py' --set police.cars=3");
}

Test(programs, the_tutorials_first_police_hears_of_a_crime) {
    copy_programs();
    Outcome outcome = shell(RUN "getaway.yaml --duration 1 --service 'police=dragnet-python listener.py'");
    cr_assert(outcome.code == 0 && contains(outcome.err, "[police] player 0 did something"), "%s",
              outcome.err);
}

Test(programs, the_evader_drives_off) {
    copy_programs();
    shell_ok(RUN "getaway.yaml --duration 8 --service 'players=dragnet-python evader.py'");
    shell_ok("dragnet trace run | jq -se 'any(.kind == \"player\" and .speed > 5 and .stars > 0)'");
}

Test(programs, the_wanderers_walk) {
    copy_programs();
    shell_ok(RUN "getaway.yaml --duration 2 --service 'npc=dragnet-python wanderers.py' --set npc.count=3");
    shell_ok("dragnet trace run | jq -se 'map(select(.kind == \"pedestrian\" and .speed > 0).id) | unique | "
             "length == 3'");
}

Test(programs, the_service_with_no_sdk_plays_a_run) {
    copy_programs();
    json_t *summary =
        shell_json(RUN "chase --duration 2 --json --service 'npc=/usr/bin/python3 bare_npc.py'");
    cr_assert_eq(json_integer_value(json_object_get(summary, "ticks")), 60);
}

// One role at a time, so that the others send it real rows.
Test(programs, every_role_is_sent_and_may_send_the_tables_of_protocol_1) {
    copy_programs();
    const char *changed = shell_ok(
        "set -e; cp " HERE "protocol1.* .\n"
        "for role in sim police npc players; do\n"
        "    rm -rf run\n"
        "    " RUN
        "chase --duration 2 --service \"$role=/usr/bin/python3 protocol1.py protocol1.txt $role\" >&2\n"
        "    grep -vxFf $role.told protocol1.txt || [ $? = 1 ]\n"
        "done");
    cr_assert_str_empty(changed, "no longer sent so: %.1000s", changed);
}
